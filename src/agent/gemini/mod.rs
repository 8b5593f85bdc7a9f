//! What Gemini CLI does with skills.

pub mod log;
pub mod skills;

use super::inventory::InventoryAgent;
use super::switch::{NameLists, Switching};
use super::{AdminFolders, AgentId, Logs, folder_in};
use crate::agent::inventory::listing::{PlainFacts, parse_facts};
use crate::disk::configs::Dialect;
use std::sync::LazyLock;

pub const GEMINI: AgentId = AgentId(&RULES);

static FACTS: LazyLock<PlainFacts> =
    LazyLock::new(|| parse_facts(include_str!("../../../assets/gemini.toml")));

static RULES: InventoryAgent = InventoryAgent {
    name: "gemini",
    title: "Gemini CLI",
    folder: |env| folder_in(env, "GEMINI_CLI_HOME", env.home.clone()).join(".gemini"),
    project_folder: ".gemini",
    admin_folders: AdminFolders {
        in_etc: "gemini-cli",
        macos: "/Library/Application Support/GeminiCli",
        // It does not go by the variable.
        windows: r"C:\ProgramData\gemini-cli",
    },
    call_sign: '/',
    honours_user_only: false,
    has_project_switch: true,
    logs: |env| Logs {
        format: &log::GeminiChats,
        paths: log::paths(env),
        keeps_days: log::keeps_days(env),
    },
    version_run: || &FACTS.version,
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
