//! Codex's switch: the `[[skills.config]]` entries of the user's config, of which the last that
//! matches a skill counts.

use crate::agent::inventory::AgentSkill;
use crate::agent::other::OtherAgent;
use crate::agent::switch::{ConfigEdit, Configs, SwitchObstacle, Switching};
use crate::disk::View;
use crate::env::Env;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

const ENTRIES: &[&str] = &["skills", "config"];

fn config_file(env: &Env) -> PathBuf {
    OtherAgent::Codex.folder(env).join("config.toml")
}

pub(in crate::agent) fn real_paths(
    configs: &Configs,
    env: &Env,
    view: &View,
) -> HashMap<String, PathBuf> {
    let folder = OtherAgent::Codex.folder(env);
    let entries = configs.items(&config_file(env), ENTRIES).iter();
    let paths = entries.filter_map(|entry| entry["path"].as_str());
    let resolve = |path: &str| view.real(&env.locate_from(&folder, Path::new(path)));
    paths.map(|path| (path.to_owned(), resolve(path))).collect()
}

/// Takes out the entries that are about these skills alone, and adds one where that is not enough.
pub(in crate::agent) fn edits(
    switching: &Switching<'_>,
) -> Result<Vec<ConfigEdit>, SwitchObstacle> {
    if switching.project.is_some() {
        return Err(SwitchObstacle::OnlyEverywhere);
    }
    let file = config_file(switching.env);
    let files: HashSet<&PathBuf> = switching
        .skills
        .iter()
        .flat_map(|skill| &skill.real)
        .collect();
    let names: HashSet<&str> = switching
        .skills
        .iter()
        .map(|skill| skill.name.as_str())
        .collect();
    // The names that other skills have too.
    let mut shared = HashSet::new();
    for other in &switching.inventory.skills {
        if !other.is_refused()
            && other
                .real
                .as_ref()
                .is_some_and(|real| !files.contains(real))
        {
            shared.insert(other.name.as_str());
        }
    }

    let mut edits = Vec::new();
    // By name, whether the last entry that stays turns it on.
    let mut left_on = HashMap::new();
    for entry in switching.configs.items(&file, ENTRIES) {
        let is_about_these = match (
            entry["name"].as_str().map(str::trim),
            entry["path"].as_str(),
        ) {
            (Some(name), None) if shared.contains(name) => {
                left_on.insert(name, entry["enabled"] == true);
                false
            }
            (Some(name), None) => names.contains(name),
            (None, Some(path)) => switching
                .configs
                .real_paths
                .get(path)
                .is_some_and(|real| files.contains(real)),
            _ => false,
        };
        if is_about_these {
            edits.push(ConfigEdit::item(&file, ENTRIES, entry.clone(), false));
        }
    }
    for skill in switching.skills {
        let is_on = left_on.get(skill.name.as_str()) != Some(&false);
        if is_on != switching.on {
            let entry = entry_for(skill, shared.contains(skill.name.as_str()), switching.on);
            edits.push(ConfigEdit::item(&file, ENTRIES, entry, true));
        }
    }
    Ok(edits)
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
