//! What Codex does with skills.

pub mod log;
pub mod skills;
mod switch;

use super::inventory::InventoryAgent;
use super::{AdminFolders, AgentId, CENTURY_IN_DAYS, Logs, folder_in};
use crate::agent::inventory::listing::{BundledSkill, parse_facts};
use crate::disk::configs::Dialect;
use serde::Deserialize;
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
    edits: switch::edits,
    why_still_on: "it cannot read its config",
    complete_configs: Some(switch::resolve_paths),
    widened: None,
    collides: |_, _| true,
    runs_when_typed_though_off: false,
    has_fixed_order: true,
    sends_first_path: true,
};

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
