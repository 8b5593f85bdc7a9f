//! Gathers what an import needs: the file, and the skills in it that this machine lacks.

use super::App;
use super::catalog::{Fetcher, Wanted, contents_of};
use crate::disk;
use crate::env::parent;
use crate::plan::{Import, Package, RestoreObstacle, entry_path};
use crate::skill::candidate::{Kind, Scope};
use crate::source::export_file::{ExportFile, Pin, with_home};
use crate::source::fetch::FetchControl;
use crate::source::spec::{Host, Source};
use anyhow::{Context, Result};
use indexmap::IndexMap;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An import whose skills are still to be fetched.
pub struct ImportOrder {
    import: Import,
    missing: Vec<Missing>,
}

struct Missing {
    name: String,
    kind: Kind,
    pin: Pin,
}

impl App {
    pub fn order_import(&self, path: PathBuf) -> Result<ImportOrder> {
        let file = ExportFile::read(&self.env, &path)?;
        let setup = &self.inputs.setup;
        let root = setup.root_for(Scope::User);
        let root = root.context("there is no folder for the user's skills")?;
        let on_shelf: HashSet<&Path> = setup
            .candidates
            .iter()
            .filter_map(|candidate| candidate.entry.as_deref())
            .collect();
        let archive = self.inputs.archive.iter();
        let archived: HashSet<&Path> = archive.map(|item| item.origin.as_path()).collect();

        let mut import = Import::new(path, file.clone());
        let mut missing = Vec::new();
        for (kind, pins) in [(Kind::Skill, file.skills), (Kind::Command, file.commands)] {
            for (name, pin) in pins {
                let name = name.to_string();
                let entry = entry_path(root, kind, &name);
                if on_shelf.contains(entry.as_path()) {
                    import.present.push(name);
                } else if disk::taken(&entry) {
                    import.leave_out(name, RestoreObstacle::PathTaken(entry));
                } else if archived.contains(entry.as_path()) {
                    import.leave_out(name, RestoreObstacle::Archived);
                } else {
                    missing.push(Missing { name, kind, pin });
                }
            }
        }

        let own = setup.candidates.iter().filter(|it| it.scope == Scope::User);
        let names_here: HashSet<&str> = own.map(|candidate| candidate.name.as_str()).collect();
        for name in file.no_source {
            if !names_here.contains(name.as_str()) {
                import.leave_out(name, RestoreObstacle::NoSource);
            }
        }
        Ok(ImportOrder { import, missing })
    }
}

impl Fetcher {
    /// A source that fails does not stop the others.
    pub fn fetch_import(&self, order: ImportOrder, control: &FetchControl<'_>) -> Import {
        let ImportOrder {
            mut import,
            missing,
        } = order;
        let mut by_source: IndexMap<String, (Source, Vec<Wanted<'_>>)> = IndexMap::new();
        for Missing { name, kind, pin } in &missing {
            let skill = Wanted { name, pin };
            if pin.in_plugin.is_some() || *kind == Kind::Command {
                self.add_from_plugin(skill, *kind, &mut import);
                continue;
            }
            match self.source_of(pin, &import.path) {
                Ok(source) => {
                    let (_, skills) = by_source
                        .entry(source.label())
                        .or_insert((source, Vec::new()));
                    skills.push(skill);
                }
                Err(error) => import.leave_out(name.clone(), failure(&error)),
            }
        }
        for (source, skills) in by_source.into_values() {
            self.add_from_source(&source, &skills, control, &mut import);
        }
        import
    }

    fn add_from_plugin(&self, skill: Wanted<'_>, kind: Kind, import: &mut Import) {
        let name_there = skill.pin.in_plugin.as_deref().unwrap_or(skill.name);
        match self.original_in_plugin(&skill.pin.source, name_there, kind) {
            Ok(mut package) => {
                Arc::make_mut(&mut package.candidate).name = skill.name.into();
                add_package(skill, package, import);
            }
            Err(error) => import.leave_out(skill.name.to_owned(), failure(&error)),
        }
    }

    fn add_from_source(
        &self,
        source: &Source,
        skills: &[Wanted<'_>],
        control: &FetchControl<'_>,
        import: &mut Import,
    ) {
        let mut packages = Vec::new();
        let obstacle = match self.fetch_pinned(source, skills.to_vec(), control, &mut packages) {
            Ok(()) => RestoreObstacle::VersionGone(source.label()),
            Err(error) => failure(&error),
        };
        let mut by_name: IndexMap<String, Package> = packages
            .into_iter()
            .map(|package| (package.candidate.name.to_string(), package))
            .collect();
        for skill in skills {
            match by_name.swap_remove(skill.name) {
                Some(package) => add_package(*skill, package, import),
                None => import.leave_out(skill.name.to_owned(), obstacle.clone()),
            }
        }
    }

    /// A relative folder is taken from that of the export `file`.
    fn source_of(&self, pin: &Pin, file: &Path) -> Result<Source> {
        let spec = with_home(&self.env, &pin.source);
        Source::parse(&spec, &self.env, parent(file))?.with_reference(pin.reference.clone())
    }
}

fn add_package(skill: Wanted<'_>, package: Package, import: &mut Import) {
    let name = skill.name.to_owned();
    if let Some(defect) = package.defect() {
        import.leave_out(name, RestoreObstacle::Defect(defect.to_string()));
        return;
    }
    let contents = match contents_of(&package) {
        Ok(contents) => contents,
        Err(error) => return import.leave_out(name, failure(&error)),
    };
    // A plugin and a plain folder have no history, so theirs may be a later version.
    if let Some(hash) = &skill.pin.hash
        && package.checkout.source.host == Host::Local
        && !contents.is_source_of(hash)
    {
        import.other_version.push(name.clone());
    }
    if skill.pin.renamed_from.is_some()
        && let Some(edit) = contents.name_edit(&name)
    {
        import.name_edits.insert(name.clone(), edit);
    }
    if skill.pin.edited {
        import.without_edits.push(name);
    }
    import.packages.push(package);
}

fn failure(error: &anyhow::Error) -> RestoreObstacle {
    RestoreObstacle::SourceFailed(format!("{error:#}"))
}
