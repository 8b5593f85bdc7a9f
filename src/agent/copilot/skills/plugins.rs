//! The skills and commands of Copilot CLI's installed plugins.

use super::discovery::{commands_in, skills_in};
use super::settings::{InstalledPlugin, Settings};
use crate::agent::inventory::search::{Search, by_name};
use crate::agent::inventory::{AgentSkill, AgentStatus};
use crate::disk::configs::TrailingCommas;
use crate::env::tidy;
use crate::skill::candidate::Scope;
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

/// The first that a plugin has is its manifest. It need have none.
const MANIFESTS: [&str; 4] = [
    ".plugin/plugin.json",
    "plugin.json",
    ".github/plugin/plugin.json",
    ".claude-plugin/plugin.json",
];

pub fn skills(search: &mut Search<'_>, settings: &Settings) -> Vec<AgentSkill> {
    let mut skills = read_all(search, settings, "skills", skills_in);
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

pub fn commands(search: &mut Search<'_>, settings: &Settings) -> Vec<AgentSkill> {
    read_all(search, settings, "commands", commands_in)
}

/// `key` is both the field of the manifest that names the folders, and the folder without it.
fn read_all(
    search: &mut Search<'_>,
    settings: &Settings,
    key: &str,
    read: fn(&mut Search<'_>, &Path, Scope) -> Vec<AgentSkill>,
) -> Vec<AgentSkill> {
    let mut skills = Vec::new();
    for (plugin, switch) in &settings.plugins {
        for folder in folders(search, plugin, key) {
            for mut skill in read(search, &folder, Scope::Plugin) {
                skill.plugin = Some(plugin.id());
                if let Some(switch) = switch
                    && skill.is_listed()
                {
                    skill.status = AgentStatus::Off(switch.clone());
                }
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
