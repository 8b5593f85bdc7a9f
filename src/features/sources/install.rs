//! Installs skills from a source, with a record of where they came from.

use super::fetcher::{Checkouts, Picked, wanted_names};
use super::package::Package;
use super::with_hashes;
use crate::agent::claude::discovery::Stray;
use crate::app::App;
use crate::env::{leaf, parent};
use crate::error::refuse;
use crate::features::check::Severity;
use crate::features::plan::draft::Draft;
use crate::features::plan::{Request, Summary};
use crate::shelf::lookup::expand;
use crate::skill::candidate::{Candidate, Kind, Root, Scope};
use crate::source::fetch::FetchControl;
use crate::source::installs::{InstallLock, LockEntry};
use crate::words::{some_of, tokens};
use anyhow::{Context, Result};
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

impl<'a> Draft<'a> {
    pub fn install(
        &mut self,
        packages: &[Package],
        scope: Scope,
        lock: Option<&InstallLock>,
    ) -> Result<Summary> {
        let root = self.install_root(scope, lock)?;
        // One flawed skill does not stop the others. With no others, it is a refusal.
        let has_sound_package = packages.iter().any(|package| package.defect().is_none());
        let mut names = Vec::new();
        for package in packages {
            let name = package.candidate.name.to_string();
            if self.loads_from_source(package, root) {
                self.note(format!("{name} is that very folder already."));
            } else if has_sound_package && let Some(defect) = package.defect() {
                self.note(format!("Skipped {name}: {defect}."));
            } else {
                self.install_package(package, root, lock)?;
                names.push(name);
            }
        }
        let names = some_of(names);
        self.ask(format!("Install {names}?"));
        let folder = self.show(&root.dir.join(Kind::Skill.folder()));
        let object = format!("{names} to {folder}");
        Ok(Summary::new("install", "installed", object))
    }

    /// A project's skills go beside its lock, which may be in a subfolder.
    fn install_root(&self, scope: Scope, lock: Option<&InstallLock>) -> Result<&'a Arc<Root>> {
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
    ) -> Result<()> {
        let candidate = &package.candidate;
        let name = &candidate.name;
        let path = self.create_in(root, Candidate::clone(candidate), package.content()?)?;
        if path.starts_with(&package.analysis.bundle.folder) {
            let path = self.show(&path);
            return Err(refuse(
                format!("cannot install {name}: {path} would lie inside its own source"),
                "Install it with --to user, or from another folder. Nothing was changed.",
            ));
        }
        self.push(package.record_step(path.to_string_lossy().into_owned())?);
        if let Some(lock) = lock {
            self.enter_in_lock(package, lock)?;
        }
        self.note(format!(
            "{name} costs {} tokens in every session, and {} when run.",
            tokens(package.cost(self.shelf).tokens),
            tokens(self.shelf.body_tokens(candidate).unwrap_or(0))
        ));
        self.note_risks(package);
        Ok(())
    }

    fn enter_in_lock(&mut self, package: &Package, lock: &InstallLock) -> Result<()> {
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
                self.note(format!(
                    "{name} has changed in its source since the lock was written."
                ));
            } else {
                self.note(format!(
                    "The lock had {name} from another source, and now has it from {}.",
                    source.label()
                ));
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
    fn require_no_installer_copy(&self, name: &str, lock: &InstallLock) -> Result<()> {
        let copy = parent(&lock.file).join(Path::new(".agents").join("skills").join(name));
        for (stray, _) in self.shelf.survey.strays.iter() {
            if matches!(stray, Stray::AgentsOnly(file) if parent(file) == copy) {
                let lock = leaf(&lock.file);
                let copy = self.show(&copy);
                return Err(refuse(
                    format!("cannot install {name}: {lock} describes another one, in {copy}"),
                    "Update or remove that one first. Nothing was changed.",
                ));
            }
        }
        Ok(())
    }

    /// Notes what a stranger's skill may do unasked.
    pub fn note_powers(&mut self, package: &Package) {
        let name = &package.candidate.name;
        let analysis = &package.analysis;
        for (label, items) in self.shelf.powers(&package.candidate, Some(analysis)) {
            let label = label.to_lowercase();
            self.note(format!("{name}, unasked: {label} {items}"));
        }
        // In a skills folder, a folder with a manifest loads as a plugin.
        let mut files = analysis.bundle.files.iter();
        if files.any(|file| file.path == ".claude-plugin/plugin.json") {
            self.note(format!(
                "{name}, unasked: it has a plugin's manifest, \
                 so Claude Code also loads any hooks and servers in it."
            ));
        }
    }

    /// Notes that, and also what is wrong with the skill and what it lacks.
    pub fn note_risks(&mut self, package: &Package) {
        self.note_powers(package);
        let name = &package.candidate.name;
        for omission in &package.omissions {
            self.note(format!("{name}: {omission}."));
        }
        if !package.companions.is_empty() {
            self.note(format!(
                "{name} calls {}, which its source has and you do not.",
                some_of(&package.companions)
            ));
        }
        for finding in &package.findings {
            if finding.level != Severity::Note {
                let level = finding.level;
                self.note(format!("{name}, {level}: {}", finding.message));
            }
        }
    }
}

impl App {
    /// The lock's entries that restoring all of it leaves out, since only `skills` can fetch them.
    pub fn passed_over(&self) -> Result<Vec<LockEntry>> {
        let mut entries = self.project_lock()?.entries;
        entries.retain(|entry| entry.foreign_type().is_some());
        Ok(entries)
    }

    pub fn install_request(&self, packages: Vec<Package>, scope: Scope) -> Result<Request> {
        let lock = match scope {
            Scope::Project => Some(self.project_lock()?),
            _ => None,
        };
        let packages = packages.into_iter().map(with_hashes);
        let packages: Vec<Package> = packages.collect::<Result<_>>()?;
        let request = Request::new(move |draft| draft.install(&packages, scope, lock.as_ref()));
        Ok(request.about_claude())
    }

    /// The nearest one, or else a new one at the top of the project.
    fn project_lock(&self) -> Result<InstallLock> {
        for (root, folder) in self.roots_with_locks() {
            if root.scope == Scope::Project
                && InstallLock::file(&self.env, root.scope, folder).exists()
            {
                return InstallLock::load(&self.env, Scope::Project, folder);
            }
        }
        InstallLock::load(&self.env, Scope::Project, self.inputs.setup.project())
    }

    /// Fetches the skills that the project's lock names and that are not there. No `names` means all.
    pub fn fetch_locked(&self, names: &[String], control: &FetchControl<'_>) -> Result<Picked> {
        let lock = self.project_lock()?;
        let lock_file = self.env.show(&lock.file);
        // With no lock, all that it names is there. A skill that was asked for by name is not.
        if !lock.file.exists() && !names.is_empty() {
            return Err(refuse(
                format!("there is no {lock_file}"),
                "Name a source: skillshelf install owner/repo",
            ));
        }
        let locked: Vec<String> = lock.entries.iter().map(LockEntry::name).collect();
        let locked: Vec<&str> = locked.iter().map(String::as_str).collect();
        let what = format!("skill in {lock_file}");
        let names = wanted_names(&expand(names, &locked, &self.inputs.config.groups, &what)?);
        if let Some(name) = names.iter().find(|name| lock.entry(name).is_none()) {
            return Err(refuse(
                format!("{lock_file} has no skill named {name}"),
                "Name its source: skillshelf install owner/repo",
            ));
        }

        let present = self.project_skill_names(parent(&lock.file));
        let fetcher = self.fetcher();
        let mut checkouts = Checkouts::new(&self.env, control);
        let mut packages = Vec::new();
        for entry in &lock.entries {
            let name = entry.name();
            let is_wanted = if names.is_empty() {
                entry.foreign_type().is_none()
            } else {
                names.contains(&name)
            };
            if is_wanted && !present.contains(name.as_str()) {
                let package = entry.source(&self.env, &lock).and_then(|source| {
                    let path = entry.skill_path();
                    fetcher.refetch(
                        &source,
                        path,
                        &name,
                        &entry.name_in_source(),
                        &mut checkouts,
                    )
                });
                packages.push(package.with_context(|| format!("cannot restore {name}"))?);
            }
        }
        let skipped = Vec::new();
        Ok(Picked { packages, skipped })
    }

    /// The project's skills. An archived one counts, so that restoring the lock does not undo that.
    fn project_skill_names(&self, project: &Path) -> HashSet<&str> {
        let setup = &self.inputs.setup;
        let archived = self.inputs.archive.iter().map(|item| &item.candidate);
        let candidates = setup.candidates.iter().chain(archived);
        candidates
            .filter(|skill| skill.kind == Kind::Skill && skill.project() == Some(project))
            .map(|skill| skill.name.as_str())
            .collect()
    }
}
