//! The files and folders that the shelf is read from. They need not exist.

use super::App;
use crate::agent::claude::plugins::{INSTALLED_FILE, MARKETPLACES_FILE, manifest_path};
use crate::disk;
use crate::disk::Stamp;
use crate::env::{parent, real, tidy};
use crate::skill::candidate::{Candidate, Kind};
use crate::store::schema::{DECISIONS, LEDGER};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

impl App {
    /// The files, and the folders with all below them.
    pub fn read_from(&self) -> Vec<PathBuf> {
        [config_paths(self), skill_paths(self)].concat()
    }

    /// The same and all in them that is or could become a skill, with their stamps. A folder's
    /// changes when it gains or loses an entry.
    pub fn stamps(&self) -> Vec<(PathBuf, Option<Stamp>)> {
        let setup = &self.inputs.setup;
        let mut stamps = Vec::new();
        let mut known = FxHashSet::default();
        for candidate in setup.skills_and_subagents() {
            if let Some(file) = &candidate.path {
                stamps.push((file.clone(), candidate.stamp.or_else(|| Stamp::of(file))));
                known.insert(candidate.entry.as_deref().unwrap_or(file));
            }
        }

        let mut paths = config_paths(self);
        for folder in skill_paths(self) {
            paths.extend(places_for_skills(&folder));
            paths.push(folder);
        }
        paths.push(self.env.claude_json.clone());
        for plugin in setup.plugins.iter() {
            paths.push(manifest_path(&plugin.root));
        }
        for store in [&LEDGER, &DECISIONS] {
            paths.push(self.env.data_dir.join(store.file));
            paths.push(self.env.data_dir.join(format!("{}-wal", store.file)));
        }
        for path in paths {
            if !known.contains(path.as_path()) {
                let stamp = Stamp::of(&path);
                stamps.push((path, stamp));
            }
        }
        stamps
    }
}

/// Commands and subagents lie at any depth of their folder, and the rest directly in theirs.
fn places_for_skills(folder: &Path) -> Vec<PathBuf> {
    let nests = |kind: Kind| folder.ends_with(kind.folder());
    if !nests(Kind::Command) && !nests(Kind::Subagent) {
        return disk::children(folder);
    }
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true);
    let entries = entries.into_iter().filter_map(Result::ok);
    entries.map(DirEntry::into_path).collect()
}

const FOLDERS_OF_A_ROOT: [&str; 7] = [
    "skills",
    "commands",
    "workflows",
    "skills.disabled",
    "commands.disabled",
    "agents",
    "agents.disabled",
];

/// Settings, registries, and the files that name skills.
fn config_paths(app: &App) -> Vec<PathBuf> {
    let env = &app.env;
    let setup = &app.inputs.setup;
    let plugins = &setup.plugin_store.folder;
    let mut paths = vec![
        env.config_file.clone(),
        env.managed_dir.join("managed-settings.d"),
        setup.project().join("skills-lock.json"),
        plugins.join(INSTALLED_FILE),
        plugins.join(MARKETPLACES_FILE),
    ];
    for layer in &setup.settings.layers {
        paths.push(layer.path.clone());
    }
    if let Some(survey) = &app.last_survey {
        paths.extend(survey.memory.iter().map(|file| file.path.clone()));
    }
    paths
}

fn skill_paths(app: &App) -> Vec<PathBuf> {
    let setup = &app.inputs.setup;
    let mut paths = Vec::new();
    for root in setup.roots.iter() {
        paths.extend(FOLDERS_OF_A_ROOT.map(|name| root.dir.join(name)));
    }
    for plugin in setup.plugins.iter() {
        if setup.is_on(plugin) {
            paths.extend(Kind::ALL.map(|kind| plugin.root.join(kind.folder())));
        }
    }
    let candidates = setup.candidates.iter();
    paths.extend(candidates.filter_map(|skill| path_behind_link(skill)));
    paths
}

fn path_behind_link(skill: &Candidate) -> Option<PathBuf> {
    let link = skill.link_at.as_ref()?;
    let target = tidy(&real(parent(link)).join(skill.link.as_ref()?));
    // Links mostly lead into one shared folder, and some systems allow only a few watches.
    if parent(&target).ends_with("skills") {
        return Some(parent(&target).to_owned());
    }
    Some(target)
}
