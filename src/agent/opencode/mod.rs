//! What opencode does with skills.

pub mod log;
pub mod skills;
mod switch;

use super::inventory::InventoryAgent;
use super::{AdminFolders, AgentId, CENTURY_IN_DAYS, Logs, folder_in};
use crate::agent::inventory::listing::{PlainFacts, parse_facts};
use crate::disk::configs::Dialect;
use crate::skill::candidate::Scope;
use skills::config::Config;
use std::sync::LazyLock;

pub const OPENCODE: AgentId = AgentId(&RULES);

static FACTS: LazyLock<PlainFacts> =
    LazyLock::new(|| parse_facts(include_str!("../../../assets/opencode.toml")));

static RULES: InventoryAgent = InventoryAgent {
    name: "opencode",
    title: "opencode",
    folder: |env| folder_in(env, "XDG_CONFIG_HOME", env.home.join(".config")).join("opencode"),
    project_folder: ".opencode",
    admin_folders: AdminFolders {
        in_etc: "opencode",
        macos: "/Library/Application Support/opencode",
        windows: "opencode",
    },
    call_sign: '/',
    honours_user_only: false,
    has_project_switch: true,
    logs: |env| Logs {
        format: &log::OpencodeDatabase,
        paths: log::paths(env),
        keeps_days: CENTURY_IN_DAYS,
    },
    version_run: || &FACTS.version,
    find: skills::load,
    memory: &["AGENTS.md", "CLAUDE.md", "CONTEXT.md"],
    in_own_folders: &[
        "agent", "agents", "command", "commands", "mode", "modes", "plugin", "plugins", "tool",
        "tools",
    ],
    switch_keys: &["permission"],
    dialect: Dialect::OpencodeConfig,
    edits: switch::edits,
    why_still_on: "a later rule allows it, such as \"*\" after \"skill\" in `permission`, \
                   or one in the project's config",
    complete_configs: Some(|configs, env, view| configs.opencode = Config::in_view(env, view)),
    widened: Some(switch::widened),
    collides: |_, other| other != Scope::Bundled,
    // Its permissions bind only the model.
    runs_when_typed_though_off: true,
    has_fixed_order: true,
    sends_first_path: false,
};
