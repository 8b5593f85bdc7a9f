//! What Copilot CLI does with skills.

pub mod log;
pub mod skills;

use super::inventory::InventoryRules;
use super::inventory::listing::FACTS;
use super::switch::{NameLists, Switching};
use super::{AdminFolders, Agent, AgentId, CENTURY_IN_DAYS, Logs, folder_in};
use crate::disk::configs::Dialect;
use crate::env::{Env, parent};
use std::path::PathBuf;

pub const COPILOT: AgentId = AgentId(&Copilot);

struct Copilot;

impl Agent for Copilot {
    fn name(&self) -> &'static str {
        "copilot"
    }

    fn title(&self) -> &'static str {
        "Copilot CLI"
    }

    fn folder(&self, env: &Env) -> PathBuf {
        folder_in(env, "COPILOT_HOME", env.home.join(".copilot"))
    }

    fn project_folder(&self) -> &'static str {
        ".github"
    }

    fn admin_folder(&self, env: &Env) -> PathBuf {
        let folders = AdminFolders {
            in_etc: "copilot",
            macos: "/etc/copilot",
            windows: "copilot",
        };
        folders.locate(env)
    }

    fn honours_user_only(&self) -> bool {
        true
    }

    fn logs(&self, env: &Env) -> Logs {
        Logs {
            format: &log::CopilotEvents,
            paths: vec![self.folder(env).join("session-state")],
            keeps_days: CENTURY_IN_DAYS,
        }
    }

    fn inventory_rules(&self) -> Option<&'static InventoryRules> {
        Some(&RULES)
    }
}

static RULES: InventoryRules = InventoryRules {
    version_run: || &FACTS.copilot.version,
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
