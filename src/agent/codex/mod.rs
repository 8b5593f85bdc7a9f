//! What Codex does with skills.

pub mod log;
pub mod skills;

use super::inventory::{AgentSkill, InventoryAgent};
use super::switch::{Configs, Switching};
use super::{AdminFolders, AgentId, CENTURY_IN_DAYS, Logs, folder_in};
use crate::agent::inventory::listing::{BundledSkill, parse_facts};
use crate::disk::View;
use crate::disk::configs::Dialect;
use crate::env::Env;
use crate::store::step::Step;
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const CODEX: AgentId = AgentId(&RULES);

static FACTS: LazyLock<Facts> =
    LazyLock::new(|| parse_facts(include_str!("../../../assets/codex.toml")));

static RULES: InventoryAgent = InventoryAgent {
    name: "codex",
    title: "Codex",
    folder: |env| folder_in(env, "CODEX_HOME", env.home.join(".codex")),
    project_folder: ".codex",
    admin_folders: AdminFolders {
        in_etc: "codex",
        macos: "/etc/codex",
        windows: "OpenAI/Codex",
    },
    call_sign: '$',
    honours_user_only: false,
    has_project_switch: false,
    logs: |env| Logs {
        format: &log::CodexRollouts,
        paths: log::paths(env),
        keeps_days: CENTURY_IN_DAYS,
    },
    version_run: || &FACTS.version,
    find: skills::load,
    memory: &["AGENTS.md", "AGENTS.override.md"],
    in_own_folders: &[
        "agents",
        "automations",
        "hooks",
        "hooks.json",
        "memories",
        "prompts",
        "rules",
    ],
    switch_keys: &["skills"],
    dialect: Dialect::CodexConfig,
    edits,
    why_still_on: "it cannot read its config",
    complete_configs: Some(resolve_paths),
    widened: None,
    collides: |_, _| true,
    runs_when_typed_though_off: false,
    has_fixed_order: true,
    sends_first_path: true,
};

const ENTRIES: &[&str] = &["skills", "config"];

fn config_file(env: &Env) -> PathBuf {
    CODEX.folder(env).join("config.toml")
}

fn resolve_paths(configs: &mut Configs, env: &Env, view: &View) {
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

/// The shape of `assets/codex.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    pub version: String,
    pub bundled: Vec<BundledSkill>,
    pub max_name: usize,
    pub max_description: usize,
    pub max_depth: usize,
    pub max_folders: usize,
    pub budget_percent: usize,
    pub max_budget: usize,
    pub unknown_model_window: usize,
    pub models: Vec<Model>,
    pub prose: Prose,
    /// The oldest first.
    pub releases: Vec<Release>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub names: Vec<String>,
    pub window: usize,
    pub ceiling: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prose {
    pub names_only: ProseBytes,
    pub descriptions: ProseBytes,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProseBytes {
    pub full: usize,
    pub short: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Release {
    pub since: String,
    pub default_model: String,
    pub sends_descriptions: bool,
}
