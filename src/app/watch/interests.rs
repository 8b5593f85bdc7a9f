//! Lists the files and trees whose changes matter to the shelf.

use super::Stale;
use crate::agent::claude::plugins::{INSTALLED_FILE, MARKETPLACES_FILE};
use crate::app::App;
use crate::env::{parent, real, tidy};
use crate::skill::candidate::{Candidate, Kind};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Files and trees, each with what a change to it makes stale. They need not exist.
pub type Interests = BTreeSet<(PathBuf, Stale)>;

const FOLDERS_OF_A_ROOT: [&str; 7] = [
    "skills",
    "commands",
    "workflows",
    "skills.disabled",
    "commands.disabled",
    "agents",
    "agents.disabled",
];

pub fn of(app: &App) -> Interests {
    let mut interests = Interests::new();
    for path in config_paths(app).iter().chain(&skill_paths(app)) {
        add(&mut interests, path, Stale::Files);
    }
    for path in other_agents_paths(app) {
        add(&mut interests, path, Stale::Files);
    }
    add(&mut interests, &app.env.claude_json, Stale::Profile);
    for folder in app.transcript_folders() {
        match folder.format.companion(&folder.path) {
            // A database is written all the time, and must not have every folder walked.
            Some(companion) => {
                let stale = Stale::Transcript(real(&folder.path));
                add(&mut interests, &companion, stale.clone());
                add(&mut interests, &folder.path, stale);
            }
            None => add(&mut interests, &folder.path, Stale::Usage),
        }
    }
    interests
}

/// A link matters both where it lies and where it leads.
fn add(interests: &mut Interests, path: &Path, stale: Stale) {
    let name = path.file_name().unwrap_or_default();
    interests.insert((real(parent(path)).join(name), stale.clone()));
    interests.insert((real(path), stale));
}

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
            paths.push(plugin.root.join(Kind::Skill.folder()));
            paths.push(plugin.root.join(Kind::Command.folder()));
            paths.push(plugin.root.join(Kind::Workflow.folder()));
            paths.push(plugin.root.join(Kind::Subagent.folder()));
        }
    }
    let candidates = setup.candidates.iter();
    paths.extend(candidates.filter_map(|skill| path_behind_link(skill)));
    paths
}

/// They look in many places, up to the top of the disk. The poll finds one that is new.
fn other_agents_paths(app: &App) -> Vec<&Path> {
    let mut paths = Vec::new();
    for inventory in &app.inputs.inventories {
        let own_folder = inventory.agent.folder(&app.env);
        for path in inventory.folders.iter().chain(&inventory.configs) {
            if parent(path) == own_folder || path.exists() {
                paths.push(path.as_path());
            }
        }
    }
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
