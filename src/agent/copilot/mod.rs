//! What Copilot CLI does with skills.

pub mod log;
pub mod skills;

use super::inventory::InventoryAgent;
use super::switch::{NameLists, Switching};
use super::{AdminFolders, AgentId, CENTURY_IN_DAYS, Logs, folder_in};
use crate::agent::inventory::listing::{BundledSkill, parse_facts};
use crate::disk::configs::Dialect;
use crate::env::parent;
use serde::Deserialize;
use std::path::PathBuf;
use std::sync::LazyLock;

pub const COPILOT: AgentId = AgentId(&RULES);

static FACTS: LazyLock<Facts> =
    LazyLock::new(|| parse_facts(include_str!("../../../assets/copilot.toml")));

static RULES: InventoryAgent = InventoryAgent {
    name: "copilot",
    title: "Copilot CLI",
    folder: |env| folder_in(env, "COPILOT_HOME", env.home.join(".copilot")),
    project_folder: ".github",
    admin_folders: AdminFolders {
        in_etc: "copilot",
        macos: "/etc/copilot",
        windows: "copilot",
    },
    call_sign: '/',
    honours_user_only: true,
    has_project_switch: true,
    logs: |env| Logs {
        format: &log::CopilotEvents,
        paths: vec![COPILOT.folder(env).join("session-state")],
        keeps_days: CENTURY_IN_DAYS,
    },
    version_run: || &FACTS.version,
    find: skills::load,
    memory: &["AGENTS.md", "CLAUDE.md", "GEMINI.md"],
    in_own_folders: &[
        "agents",
        "copilot-instructions.md",
        "hooks",
        "instructions",
        "prompts",
    ],
    switch_keys: &["disabledSkills", "disabled_skills"],
    dialect: Dialect::CopilotSettings,
    edits: |switching| switching.edit_lists(&lists(switching)),
    why_still_on: "it reads a project's settings only once you trust the project",
    complete_configs: None,
    widened: None,
    collides: |scope, other| scope == other,
    runs_when_typed_though_off: false,
    has_fixed_order: true,
    sends_first_path: true,
};

pub fn lists(switching: &Switching<'_>) -> NameLists {
    let is_projects = |file: &&PathBuf| parent(file).ends_with(".github/copilot");
    let files = switching.configs.files.keys();
    let mut project: Vec<PathBuf> = files.filter(is_projects).cloned().collect();
    if let Some(folder) = switching.project {
        project.insert(0, folder.join(".github/copilot/settings.local.json"));
    }
    NameLists {
        spellings: &[&["disabledSkills"], &["disabled_skills"]],
        user: COPILOT.folder(switching.env).join("settings.json"),
        project,
        is_same_name: |a, b| a == b,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    pub version: String,
    pub bundled: Vec<BundledSkill>,
    pub budget: usize,
    pub room_for_names: usize,
    pub max_name: usize,
    pub max_description: usize,
}
