//! Installs skills from a source, with a record of where they came from.

use super::draft::Draft;
use super::package::{Package, has_plugin_manifest};
use super::{Note, PackageNote, Question, Rejection, Summary};
use crate::agent::claude::discovery::Stray;
use crate::check::Severity;
use crate::env::parent;
use crate::skill::candidate::{Candidate, Kind, Root, Scope};
use crate::source::installs::InstallLock;
use std::path::Path;
use std::sync::Arc;

impl<'a> Draft<'a> {
    pub fn install(
        &mut self,
        packages: &[Package],
        scope: Scope,
        lock: Option<&InstallLock>,
    ) -> Result<Summary, Rejection> {
        let root = self.install_root(scope, lock)?;
        // One flawed skill does not stop the others. With no others, it is a refusal.
        let has_sound_package = packages.iter().any(|package| package.defect().is_none());
        let mut names = Vec::new();
        for package in packages {
            let name = package.candidate.name.to_string();
            if self.loads_from_source(package, root) {
                self.note(Note::Package(name, PackageNote::SameFolder));
            } else if has_sound_package && let Some(defect) = package.defect() {
                self.note(Note::Package(name, PackageNote::NotInstalled(defect)));
            } else {
                self.install_package(package, root, lock)?;
                names.push(name);
            }
        }
        self.ask(Question::Install(names.clone()));
        Ok(Summary::Install {
            names,
            folder: root.dir.join(Kind::Skill.folder()),
        })
    }

    /// A project's skills go beside its lock, which may be in a subfolder.
    fn install_root(
        &self,
        scope: Scope,
        lock: Option<&InstallLock>,
    ) -> Result<&'a Arc<Root>, Rejection> {
        let Some(lock) = lock else {
            return self.root_for(scope);
        };
        let mut roots = self.shelf.setup().roots.iter();
        let root = roots.find(|root| root.project.as_deref() == Some(parent(&lock.file)));
        root.map_or_else(|| self.root_for(scope), Ok)
    }

    /// Whether `root` has the package's very file already, as through a link.
    fn loads_from_source(&self, package: &Package, root: &Root) -> bool {
        let Some(file) = &package.candidate.real else {
            return false;
        };
        self.shelf.skills().iter().any(|row| {
            row.candidate.root.as_deref() == Some(root) && row.candidate.real.as_ref() == Some(file)
        })
    }

    fn install_package(
        &mut self,
        package: &Package,
        root: &Arc<Root>,
        lock: Option<&InstallLock>,
    ) -> Result<(), Rejection> {
        let candidate = &package.candidate;
        let path = self.create_in(root, Candidate::clone(candidate), package.content()?)?;
        if path.starts_with(&package.analysis.bundle.folder) {
            let name = candidate.name.to_string();
            return Err(Rejection::InsideOwnSource { name, path });
        }
        self.push(package.record_step(path.to_string_lossy().into_owned())?);
        if let Some(lock) = lock {
            self.enter_in_lock(package, lock)?;
        }
        let cost = PackageNote::Cost {
            listing_tokens: package.cost(self.shelf).tokens,
            body_tokens: self.shelf.body_tokens(candidate).unwrap_or(0),
        };
        self.note_package(package, cost);
        self.note_risks(package);
        Ok(())
    }

    fn enter_in_lock(&mut self, package: &Package, lock: &InstallLock) -> Result<(), Rejection> {
        let env = self.shelf.env();
        let name = &package.candidate.name;
        let source = &package.checkout.source;
        let mut new_source = Some(source);
        if let Some(entry) = lock.entry(name) {
            let known = entry.source(env, lock);
            let same_source = known.is_ok_and(|known| known.label() == source.label());
            if same_source && entry.hash() == package.source_hash() {
                return Ok(());
            }
            self.require_no_installer_copy(name, lock)?;
            if same_source {
                new_source = None;
                self.note_package(package, PackageNote::ChangedSinceLock);
            } else {
                self.note_package(package, PackageNote::LockSourceReplaced(source.label()));
            }
        }
        let mut steps = lock.steps_to_renew();
        steps.extend(package.lock_steps(env, lock, name, new_source));
        for step in steps {
            self.push(step);
        }
        Ok(())
    }

    /// A lock's entry also describes the installer's own copy, of which it must stay true.
    fn require_no_installer_copy(&self, name: &str, lock: &InstallLock) -> Result<(), Rejection> {
        let copy = parent(&lock.file).join(Path::new(".agents").join("skills").join(name));
        for (stray, _) in self.shelf.survey.strays.iter() {
            if matches!(stray, Stray::AgentsOnly(file) if parent(file) == copy) {
                return Err(Rejection::LockDescribesAnother {
                    name: name.to_owned(),
                    lock: lock.file.clone(),
                    copy,
                });
            }
        }
        Ok(())
    }

    /// Notes what a stranger's skill may do unasked.
    pub fn note_powers(&mut self, package: &Package) {
        let analysis = &package.analysis;
        for power in self.shelf.powers_of(&package.candidate, Some(analysis)) {
            self.note_package(package, PackageNote::Power(power));
        }
        if has_plugin_manifest(analysis) {
            self.note_package(package, PackageNote::LoadsAsPlugin);
        }
    }

    /// Notes that, and also what is wrong with the skill and what it lacks.
    pub fn note_risks(&mut self, package: &Package) {
        self.note_powers(package);
        for omission in &package.omissions {
            self.note_package(package, PackageNote::Omitted(omission.clone()));
        }
        if !package.companions.is_empty() {
            self.note_package(package, PackageNote::Companions(package.companions.clone()));
        }
        for finding in &package.findings {
            if finding.level != Severity::Note {
                self.note_package(package, PackageNote::Finding(Box::new(finding.clone())));
            }
        }
    }

    fn note_package(&mut self, package: &Package, note: PackageNote) {
        self.note(Note::Package(package.candidate.name.to_string(), note));
    }
}
