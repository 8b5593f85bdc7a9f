//! Where Codex looks for skills, and what it calls them.

use super::config::Config;
use super::plugins::{self, Plugin, Prefixes};
use crate::agent::codex::{CODEX, FACTS, skills};
use crate::agent::inventory::AgentSkill;
use crate::agent::inventory::search::{Found, Search, merge_same_files};
use crate::agent::inventory::walk::Walk;
use crate::env::{leaf, parent};
use crate::skill::candidate::{SKILL_FILE, Scope};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Codex writes this when it has unpacked its own skills, and without it unpacks them afresh.
const UNPACKED_MARKER: &str = ".codex-system-skills.marker";

/// A folder that is searched.
pub struct SearchedFolder {
    /// With links resolved.
    pub folder: PathBuf,
    pub plugin: Option<Plugin>,
    /// The paths of the skills that were found in it.
    pub files: HashSet<PathBuf>,
}

/// Every skill, and the roots in the order in which they were searched.
pub fn discover(
    search: &mut Search<'_>,
    config: &Config,
) -> (Vec<AgentSkill>, Vec<SearchedFolder>) {
    let mut prefixes = Prefixes::default();
    let mut searched = HashSet::new();
    let mut roots = Vec::new();
    let mut skills = Vec::new();
    for (spelled, scope, plugin) in places(search, config) {
        let folder = search.view.real(&spelled);
        if !searched.insert(folder.clone()) {
            continue;
        }
        let mut found = read_root(search, &folder, scope);
        if plugin.as_ref().is_some_and(|plugin| plugin.is_flat) {
            found.retain(|skill| skill.paths().any(|file| parent(parent(file)) == folder));
        }
        if plugin.is_none() {
            prefixes.look_beside(search.view, &found);
        }
        for skill in found.iter_mut().filter(|skill| skill.is_listed()) {
            let prefix = match (&plugin, &skill.real) {
                (Some(plugin), _) => Some(plugin.name.clone()),
                (None, Some(real)) => prefixes.of(search.view, real),
                (None, None) => None,
            };
            if let Some(prefix) = prefix {
                skill.name = format!("{prefix}:{}", skill.name);
            }
        }
        if let Some(plugin) = &plugin {
            for skill in &mut found {
                skill.join_plugin(&plugin.id, plugin.switch.as_ref());
            }
        }
        roots.push(SearchedFolder {
            folder,
            plugin,
            files: found.iter().flat_map(|skill| skill.path.clone()).collect(),
        });
        skills.append(&mut found);
    }
    // A plugin that is off is not searched, so it must not claim a file that a link leads to.
    skills.sort_by_key(AgentSkill::is_off);
    (merge_same_files(skills), roots)
}

fn places(search: &mut Search<'_>, config: &Config) -> Vec<(PathBuf, Scope, Option<Plugin>)> {
    let env = search.env;
    let own = CODEX.user_skills(env);
    let mut places = Vec::new();
    for dir in &config.project_dirs {
        places.push((dir.join("skills"), Scope::Project, None));
    }
    places.extend([
        (own.clone(), Scope::User, None),
        (env.home.join(".agents/skills"), Scope::User, None),
        (own.join(".system"), Scope::Bundled, None),
        (CODEX.admin_folder(env).join("skills"), Scope::Managed, None),
    ]);
    for plugin in plugins::installed(search, config) {
        for folder in &plugin.skills_folders {
            places.push((folder.clone(), Scope::Plugin, Some(plugin.clone())));
        }
    }
    let is_top = |folder: &Path| {
        let mut markers = config.markers.iter();
        markers.any(|name| search.view.exists(&folder.join(name)))
    };
    let project = search.up_to(is_top).unwrap_or(vec![&env.cwd]);
    for folder in project.iter().rev() {
        places.push((folder.join(".agents/skills"), Scope::Project, None));
    }
    places
}

fn read_root(search: &mut Search<'_>, folder: &Path, scope: Scope) -> Vec<AgentSkill> {
    if scope == Scope::Bundled && !search.view.is_file(&folder.join(UNPACKED_MARKER)) {
        return not_yet_unpacked(folder);
    }
    let walk = Walk {
        max_depth: FACTS.max_depth,
        max_folders: FACTS.max_folders,
        breadth_first: true,
        linked_files: false,
        ..Walk::DEEP
    };
    let files = search.walk(folder, walk);
    let real_folder = |file: &Found| leaf(parent(&file.real));
    search.read_as(files, scope, skills::read_header, real_folder)
}

fn not_yet_unpacked(folder: &Path) -> Vec<AgentSkill> {
    let mut skills = Vec::new();
    for bundled in &FACTS.bundled {
        let mut skill = AgentSkill::unseen(bundled);
        skill.path = Some(folder.join(&bundled.name).join(SKILL_FILE));
        skill.real = skill.path.clone();
        skills.push(skill);
    }
    skills
}
