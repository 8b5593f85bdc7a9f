//! What Gemini CLI does with skills.

pub mod log;
pub mod skills;

use super::inventory::InventoryRules;
use super::inventory::listing::FACTS;
use super::switch::{NameLists, Switching};
use super::{AdminFolders, Agent, AgentId, Logs, folder_in};
use crate::disk::configs::Dialect;
use crate::env::Env;
use std::path::PathBuf;

pub const GEMINI: AgentId = AgentId(&Gemini);

struct Gemini;

impl Agent for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn title(&self) -> &'static str {
        "Gemini CLI"
    }

    fn folder(&self, env: &Env) -> PathBuf {
        folder_in(env, "GEMINI_CLI_HOME", env.home.clone()).join(".gemini")
    }

    fn project_folder(&self) -> &'static str {
        ".gemini"
    }

    fn admin_folder(&self, env: &Env) -> PathBuf {
        let folders = AdminFolders {
            in_etc: "gemini-cli",
            macos: "/Library/Application Support/GeminiCli",
            // It does not go by the variable.
            windows: r"C:\ProgramData\gemini-cli",
        };
        folders.locate(env)
    }

    fn logs(&self, env: &Env) -> Logs {
        Logs {
            format: &log::GeminiChats,
            paths: log::paths(env),
            keeps_days: log::keeps_days(env),
        }
    }

    fn inventory_rules(&self) -> Option<&'static InventoryRules> {
        Some(&RULES)
    }
}

static RULES: InventoryRules = InventoryRules {
    version_run: || &FACTS.gemini.version,
    find: skills::load,
    memory: &["GEMINI.md", "AGENTS.md"],
    in_own_folders: &[
        "agents",
        "commands",
        "extensions",
        "hooks",
        "policies",
        "system.md",
    ],
    switch_keys: &["skills"],
    dialect: Dialect::GeminiSettings,
    edits: |switching| switching.edit_lists(&lists(switching)),
    why_still_on: "it reads a project's settings only once you trust the project",
    complete_configs: None,
    widened: None,
    collides: |scope, other| scope == other,
    runs_when_typed_though_off: false,
    has_fixed_order: false,
    sends_first_path: true,
};

pub fn lists(switching: &Switching<'_>) -> NameLists {
    let env = switching.env;
    NameLists {
        spellings: &[&["skills", "disabled"]],
        user: GEMINI.folder(env).join("settings.json"),
        // Its project is the start folder, even within a repository.
        project: vec![env.cwd.join(".gemini").join("settings.json")],
        is_same_name: |a, b| a.to_lowercase() == b.to_lowercase(),
    }
}
