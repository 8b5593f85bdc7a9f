//! Turns skills off or on through the entries of `skills.config` in Codex's `config.toml`.

use super::CODEX;
use crate::agent::inventory::AgentSkill;
use crate::agent::switch::{Configs, Switching};
use crate::disk::View;
use crate::env::Env;
use crate::store::step::Step;
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const ENTRIES: &[&str] = &["skills", "config"];

fn config_file(env: &Env) -> PathBuf {
    CODEX.folder(env).join("config.toml")
}

pub fn resolve_paths(configs: &mut Configs, env: &Env, view: &View) {
    let folder = CODEX.folder(env);
    let entries = configs.items(&config_file(env), ENTRIES).iter();
    let paths = entries.filter_map(|entry| entry["path"].as_str());
    let resolve = |path: &str| view.real(&env.locate_from(&folder, Path::new(path)));
    configs.real_paths = paths.map(|path| (path.to_owned(), resolve(path))).collect();
}

/// To turn a skill on, the entries that are about it alone go. To turn it off, the last of them is
/// changed where it stands. Where that is not enough, an entry is added.
pub fn edits(switching: &Switching<'_>) -> Result<Vec<Step>> {
    let file = config_file(switching.env);
    let entries = switching.configs.items(&file, ENTRIES);
    let shared = shared_names(switching);
    let mut additions = Vec::new();
    let mut others = Vec::new();
    for skill in switching.skills {
        let has_shared_name = shared.contains(skill.name.as_str());
        let is_own = |entry: &Value| entry["path"].is_string() || !has_shared_name;
        let mut matching: Vec<&Value> = entries.iter().collect();
        matching.retain(|entry| is_about(entry, skill, switching.configs));

        if switching.on {
            for &entry in matching.iter().filter(|entry| is_own(entry)) {
                others.push(switching.item(&file, ENTRIES, entry.clone(), false));
            }
            matching.retain(|entry| !is_own(entry));
        }
        let last = matching.last().copied();
        let is_on = last.is_none_or(|entry| entry["enabled"] == true);
        if is_on == switching.on {
            continue;
        }
        match last {
            Some(entry) if is_own(entry) => {
                let mut turned_off = entry.clone();
                turned_off["enabled"] = false.into();
                others.push(switching.item(&file, ENTRIES, entry.clone(), false));
                others.push(switching.item(&file, ENTRIES, turned_off, true));
            }
            _ => {
                let entry = entry_for(skill, has_shared_name, switching.on);
                // One that is there already is overruled, and has to move to the end.
                if entries.contains(&entry) {
                    additions.push(switching.item(&file, ENTRIES, entry.clone(), false));
                }
                additions.push(switching.item(&file, ENTRIES, entry, true));
            }
        }
    }
    // Additions come first, so that none takes the place of an entry that goes.
    additions.extend(others);
    Ok(additions)
}

/// The names of the skills that are not being switched.
fn shared_names<'a>(switching: &Switching<'a>) -> HashSet<&'a str> {
    let switched = switching.skills.iter();
    let switched: HashSet<&PathBuf> = switched.flat_map(|skill| &skill.real).collect();
    let mut names = HashSet::new();
    for other in &switching.inventory.skills {
        if let Some(real) = &other.real
            && !switched.contains(real)
            && !other.is_refused()
        {
            names.insert(other.name.as_str());
        }
    }
    names
}

/// Codex ignores an entry that has both a name and a path.
fn is_about(entry: &Value, skill: &AgentSkill, configs: &Configs) -> bool {
    match (entry["name"].as_str(), entry["path"].as_str()) {
        (Some(name), None) => name.trim() == skill.name,
        (None, Some(path)) => {
            skill.real.is_some() && configs.real_paths.get(path) == skill.real.as_ref()
        }
        _ => false,
    }
}

/// By its real path, as Codex's own menu does. A plugin's path changes with each version, so there
/// the name lasts longer.
fn entry_for(skill: &AgentSkill, has_shared_name: bool, enabled: bool) -> Value {
    match &skill.real {
        Some(real) if skill.plugin.is_none() || has_shared_name => {
            json!({"path": real.to_string_lossy(), "enabled": enabled})
        }
        _ => json!({"name": skill.name, "enabled": enabled}),
    }
}
