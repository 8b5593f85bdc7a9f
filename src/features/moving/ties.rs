//! Reads what lies along a skill's route, and makes the request to move it.

use super::{Placing, Relocation, Route, files};
use crate::agent::claude::settings::{Layer, SettingsLevel};
use crate::app::App;
use crate::disk::{self, JSON_LIMIT};
use crate::env::{parent, real};
use crate::features::archive::dependents::GitExposure;
use crate::features::check::named;
use crate::features::command::lookup::lookup;
use crate::features::plan::Request;
use crate::shelf::lookup::Copies;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Kind, Root, SKILL_FILE};
use crate::skill::identity::SkillKey;
use crate::skill::name_field::NameEdit;
use crate::source::agents::{self, Synced, Target};
use crate::source::bundle::Bundle;
use crate::source::installs::{InstallLock, LockTransfer};
use crate::store::decisions::{self, Topic};
use anyhow::{Context, Result};
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Ties {
    /// Of the skill's own file. A file behind a link is never edited.
    pub name_edit: Option<NameEdit>,
    /// The links that move, and would no longer lead where they do now.
    pub links: Vec<Relink>,

    /// The folder that it really lies in, if a link leads there from within the skills folder.
    pub linked_folder: Option<PathBuf>,
    pub exposure: Option<GitExposure>,
    /// The settings files that do not apply here, of the folders in which the skill loads.
    pub other_settings: Vec<Layer>,
    /// skillshelf's record of where it came from.
    pub install: Option<Value>,
    pub lock: Option<LockTransfer>,
    pub synced: Vec<SyncedTie>,
    /// For its file and those of its synced copies, the real path afterwards by the one before.
    pub real_files: HashMap<PathBuf, PathBuf>,
    /// The files and lines of its own that go on naming it as it was.
    pub stale_lines: Vec<(PathBuf, usize)>,
}

/// A link at its new place, and what it must hold there.
#[derive(Clone, Debug)]
pub struct Relink {
    pub path: PathBuf,
    pub target: PathBuf,
}

/// A link or copy that `sync` made of the skill, and that nobody has changed.
#[derive(Clone, Debug)]
pub struct SyncedTie {
    pub placing: Placing,
    /// What is to be recorded of it at its new place.
    pub record: Synced,
    /// What a link holds there. `None` for a copy.
    pub link: Option<PathBuf>,
    /// Of a copy's own file.
    pub name_edit: Option<NameEdit>,
}

/// The one skill that `query` names, on the shelf or where Claude Code does not look.
pub fn find(shelf: &SurveyedShelf, query: &str) -> Result<SkillKey> {
    match lookup(shelf).find(query, Copies::Distinguish) {
        Ok(row) => Ok(row.key.clone()),
        Err(error) => {
            let stray = named::one_stray(shelf, query)?;
            stray.and_then(|finding| finding.key).ok_or(error)
        }
    }
}

impl App {
    pub fn move_request(&self, shelf: &SurveyedShelf, relocation: &Relocation) -> Result<Request> {
        let route = Route::of(shelf, relocation)?;
        let mut ties = Ties::default();
        if route.outdated_name_field().is_some() && route.before.link.is_none() {
            ties.name_edit = self.name_edit(route.old_file(), &route)?;
        }
        if route.from != route.to {
            ties.links = files::relinks(&route);
            ties.linked_folder = files::linked_folder(&route);
            ties.exposure = files::exposure(&self.env, &route);
        }
        if route.from != route.to && route.row.is_some() {
            let entry = route.from.to_string_lossy();
            ties.install = decisions::get(&mut self.decisions()?, Topic::Install, &entry)?;
            ties.other_settings = self.other_settings(&route);
            ties.lock = self.lock_tie(&route)?;
            ties.synced = self.synced_ties(shelf, &route, ties.name_edit.is_some())?;
            ties.real_files = real_files(&route, &ties.synced);
            ties.stale_lines = files::stale_lines(&route);
        }
        Ok(Request::new(move |draft| draft.relocate(&route, &ties)).about_claude())
    }

    fn name_edit(&self, file: &Path, route: &Route) -> Result<Option<NameEdit>> {
        let bytes = disk::read(file, JSON_LIMIT)
            .with_context(|| format!("cannot read {}", self.env.show(file)))?;
        Ok(NameEdit::find(&bytes, &route.after.name))
    }

    /// Of every known folder in which the skill loads, each file once.
    fn other_settings(&self, route: &Route) -> Vec<Layer> {
        let setup = &self.inputs.setup;
        let here = setup.settings.layers.iter();
        let mut seen: HashSet<_> = here.map(|layer| real(&layer.path)).collect();
        let mut layers = Vec::new();
        for folder in self.folders_that_load(route) {
            for layer in self.settings_in(folder).layers {
                let is_projects =
                    matches!(layer.level, SettingsLevel::Project | SettingsLevel::Local);
                if is_projects && layer.exists && seen.insert(real(&layer.path)) {
                    layers.push(layer);
                }
            }
        }
        layers
    }

    /// The projects that are known from the history or from a focus, if the skill loads there.
    fn folders_that_load(&self, route: &Route) -> Vec<&Path> {
        let project = route.before.project();
        let mut folders = Vec::new();
        for root in self.inputs.setup.roots.iter().chain(&self.other_roots) {
            // A worktree has its own copy of a project's skill, which keeps its name.
            let is_worktree = root.main_checkout != root.project;
            if project.is_none() || !is_worktree {
                folders.extend(root.project.as_deref());
            }
        }
        for local_file in self.inputs.focuses.keys() {
            folders.push(parent(parent(Path::new(local_file))));
        }
        folders.retain(|folder| project.is_none_or(|project| folder.starts_with(project)));
        folders
    }

    fn lock_tie(&self, route: &Route) -> Result<Option<LockTransfer>> {
        if route.before.kind != Kind::Skill {
            return Ok(None);
        }
        let Some(from) = self.lock_of(route.old_root())? else {
            return Ok(None);
        };
        let Some(entry) = from.entry(&route.before.name).cloned() else {
            return Ok(None);
        };
        let Some(to) = self.lock_of(route.new_root())? else {
            return Ok(None);
        };
        let mut hash = None;
        if let Some(recorded) = entry.hash()
            && let Some(contents) = Bundle::read(&route.from).contents_without_dependencies()
            && recorded == contents.tree_id()
        {
            hash = Some(contents.hash());
        }
        Ok(Some(LockTransfer {
            from,
            to,
            entry,
            hash,
        }))
    }

    /// `None` for a root that the installer does not fill, such as an added folder's.
    fn lock_of(&self, root: &Root) -> Result<Option<InstallLock>> {
        let mut locks = self.roots_with_locks();
        match locks.find(|(other, _)| ***other == *root) {
            Some((_, folder)) => InstallLock::load(&self.env, root.scope, folder).map(Some),
            None => Ok(None),
        }
    }

    /// `renames_copies` says whether their `name` fields change, as the skill's own does.
    fn synced_ties(
        &self,
        shelf: &SurveyedShelf,
        route: &Route,
        renames_copies: bool,
    ) -> Result<Vec<SyncedTie>> {
        let source = route.new_entry();
        let mut ties = Vec::new();
        for mut placing in route.placings(shelf) {
            let Some(Target::Ours(record)) = shelf.survey.synced.get(&placing.from) else {
                continue;
            };
            if record.source != route.from {
                continue;
            }
            // The agent's folder is the skills folder itself, under another name.
            if let Some(to) = &mut placing.to
                && real(parent(to)) == real(parent(source))
            {
                source.clone_into(to);
            }
            let mut tie = SyncedTie {
                record: Synced {
                    source: source.to_owned(),
                    hash: record.hash.clone(),
                    former_source: None,
                },
                link: None,
                name_edit: None,
                placing,
            };
            if record.hash.is_none() {
                let to = tie.placing.to.as_ref();
                tie.link = to.map(|to| agents::link_target(source, to, route.after.scope));
            } else if renames_copies {
                let copy = &tie.placing.from;
                tie.name_edit = self.name_edit(&copy.join(SKILL_FILE), route)?;
                let contents = Bundle::read(copy).contents()?;
                if let Some(renamed) = contents.with_name(&route.after.name) {
                    tie.record.hash = Some(renamed.copy_hash());
                }
            }
            ties.push(tie);
        }
        Ok(ties)
    }
}

fn real_files(route: &Route, synced: &[SyncedTie]) -> HashMap<PathBuf, PathBuf> {
    let before = real(route.old_file());
    let after = match route.before.link {
        Some(_) => before.clone(),
        None => real(route.new_file()),
    };
    let mut files = HashMap::from([(before, after)]);
    for tie in synced {
        if tie.record.hash.is_some()
            && let Some(to) = &tie.placing.to
        {
            files.insert(
                real(&tie.placing.from.join(SKILL_FILE)),
                real(&to.join(SKILL_FILE)),
            );
        }
    }
    files
}
