//! Where Copilot CLI looks for skills.

use super::settings::{InstalledPlugin, Settings};
use crate::agent::copilot::{COPILOT, FACTS, skills};
use crate::agent::inventory::AgentSkill;
use crate::agent::inventory::search::{Found, Search, by_name, merge_same_files};
use crate::agent::inventory::walk::Walk;
use crate::disk::configs::TrailingCommas;
use crate::env::{Env, leaf, stem, tidy};
use crate::skill::candidate::{Kind, SKILL_FILE, Scope};
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

/// Every skill, the strongest first.
pub fn discover(search: &mut Search<'_>, settings: &Settings) -> Vec<AgentSkill> {
    let env = search.env;
    let mut skills = Vec::new();
    for name in [".github", ".agents", ".claude"] {
        for folder in project_folders(search, name) {
            skills.extend(skills_in(search, &folder.join("skills"), Scope::Project));
        }
    }
    // Without `--agent copilot`, `--add-dir` is about Claude Code.
    if COPILOT.is_chosen(env) {
        for folder in &env.add_dirs {
            let folder = folder.join(".github/skills");
            skills.extend(skills_in(search, &folder, Scope::Project));
        }
    }
    let own = COPILOT.user_skills(env);
    skills.extend(skills_in(search, &own, Scope::User));
    // A `COPILOT_HOME` that is not the default takes the shared folder away.
    if COPILOT.folder(env) == env.home.join(".copilot") {
        let shared = env.home.join(".agents/skills");
        skills.extend(skills_in(search, &shared, Scope::User));
    }
    skills.extend(in_plugins(search, settings));
    for folder in added_folders(env, settings) {
        skills.extend(skills_in(search, &folder, Scope::Added));
    }
    skills.extend(bundled(search));
    for folder in project_folders(search, ".claude") {
        let folder = folder.join("commands");
        skills.extend(commands_in(search, &folder, Scope::Project));
    }
    skills.extend(read_plugins(search, settings, "commands", commands_in));
    merge_same_files(skills)
}

/// The folders of this name, nearest first. Outside a repository they go on up as far as the home
/// folder, of which only the `.claude` does not count.
fn project_folders(search: &Search<'_>, name: &str) -> Vec<PathBuf> {
    let env = search.env;
    let is_top =
        |folder: &Path| folder == env.real_home || search.view.exists(&folder.join(".git"));
    let mut folders = search
        .up_to(is_top)
        .unwrap_or_else(|| env.cwd.ancestors().collect());
    if name == ".claude" {
        folders.retain(|folder| *folder != env.real_home);
    }
    folders.iter().map(|folder| folder.join(name)).collect()
}

fn added_folders(env: &Env, settings: &Settings) -> Vec<PathBuf> {
    let listed = env.var("COPILOT_SKILLS_DIRS").unwrap_or_default();
    let listed = listed.split(',').map(str::trim);
    let listed = listed.filter(|path| !path.is_empty()).map(Path::new);
    let added = settings.added_folders.iter().map(PathBuf::as_path);
    listed.chain(added).map(|path| env.locate(path)).collect()
}

pub fn skills_in(search: &mut Search<'_>, folder: &Path, scope: Scope) -> Vec<AgentSkill> {
    let walk = Walk {
        inside_skills: false,
        ..Walk::DEEP
    };
    let files = search.walk(folder, walk);
    search.read(files, scope, skills::read_header)
}

/// Only the files that lie in the folder itself.
fn commands_in(search: &mut Search<'_>, folder: &Path, scope: Scope) -> Vec<AgentSkill> {
    search.folders.push(folder.to_owned());
    let mut files = Vec::new();
    for path in search.children(folder) {
        let name = leaf(&path).to_lowercase();
        if name.ends_with(".md") && !name.starts_with('.') && search.view.is_file(&path) {
            files.push(Found::at(search.view, path));
        }
    }
    let default_name = |file: &Found| stem(&file.path);
    let mut commands = search.read_as(files, scope, skills::read_command, default_name);
    for command in &mut commands {
        command.kind = Kind::Command;
        if let Some(path) = &command.path
            && command.is_refused()
        {
            command.name = stem(path);
        }
    }
    commands
}

fn bundled(search: &Search<'_>) -> Vec<AgentSkill> {
    let unpacked = unpacked_skills(search);
    let mut skills = Vec::new();
    // The folder also has skills that are not listed.
    for bundled in &FACTS.bundled {
        let folder = unpacked.as_ref().map(|folder| folder.join(&bundled.name));
        match folder.map(|folder| folder.join(SKILL_FILE)) {
            Some(file) if search.view.is_file(&file) => {
                let files = vec![Found::at(search.view, file)];
                skills.extend(search.read(files, Scope::Bundled, skills::read_header));
            }
            _ => skills.push(AgentSkill::unseen(bundled)),
        }
    }
    skills
}

/// Copilot CLI unpacks itself into `copilot/pkg/PLATFORM/VERSION` in the user's cache.
fn unpacked_skills(search: &Search<'_>) -> Option<PathBuf> {
    let cache = search.env.path_in("XDG_CACHE_HOME");
    let cache = cache.unwrap_or_else(|| search.env.home.join(search.env.platform.cache_in_home()));
    let mut versions = Vec::new();
    // Without these files the skills are known by their lengths.
    for platform in search.view.children(&cache.join("copilot/pkg")).ok()? {
        versions.extend(search.view.children(&platform).ok()?);
    }
    let number = |folder: &PathBuf| semver::Version::parse(&leaf(folder)).ok();
    Some(versions.into_iter().max_by_key(number)?.join("builtin"))
}

/// The first that a plugin has is its manifest. It need have none.
const MANIFESTS: [&str; 4] = [
    ".plugin/plugin.json",
    "plugin.json",
    ".github/plugin/plugin.json",
    ".claude-plugin/plugin.json",
];

fn in_plugins(search: &mut Search<'_>, settings: &Settings) -> Vec<AgentSkill> {
    let mut skills = read_plugins(search, settings, "skills", skills_in);
    // A name that several plugins have gets each one's as a prefix.
    for group in by_name(&skills, AgentSkill::is_listed) {
        let first_plugin = skills[group[0]].plugin.clone();
        if group
            .iter()
            .all(|&other| skills[other].plugin == first_plugin)
        {
            continue;
        }
        for position in group {
            let skill = &mut skills[position];
            let id = skill.plugin.as_deref().unwrap_or_default();
            let plugin = id.rsplit_once('@').map_or(id, |(name, _)| name);
            skill.name = format!("{plugin}:{}", skill.name);
        }
    }
    skills
}

/// `key` is both the field of the manifest that names the folders, and the folder without it.
fn read_plugins(
    search: &mut Search<'_>,
    settings: &Settings,
    key: &str,
    read: fn(&mut Search<'_>, &Path, Scope) -> Vec<AgentSkill>,
) -> Vec<AgentSkill> {
    let mut skills = Vec::new();
    for (plugin, switch) in &settings.plugins {
        for folder in folders(search, plugin, key) {
            for mut skill in read(search, &folder, Scope::Plugin) {
                skill.join_plugin(&plugin.id(), switch.as_ref());
                skills.push(skill);
            }
        }
    }
    skills
}

fn folders(search: &mut Search<'_>, plugin: &InstalledPlugin, key: &str) -> Vec<PathBuf> {
    let root = &plugin.cache_path;
    let mut files = MANIFESTS.iter().map(|name| root.join(name));
    let file = files.find(|file| search.view.is_file(file));
    let manifest: Option<Map<String, Value>> =
        file.and_then(|file| search.json(&file, TrailingCommas::Allowed));
    let paths = match manifest.as_ref().and_then(|manifest| manifest.get(key)) {
        Some(Value::String(path)) => vec![path.as_str()],
        Some(Value::Array(paths)) => paths.iter().filter_map(Value::as_str).collect(),
        _ => vec![key],
    };
    paths.iter().map(|path| tidy(&root.join(path))).collect()
}
