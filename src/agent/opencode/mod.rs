//! What opencode does with skills.

pub mod log;
pub mod skills;
mod switch;

use super::inventory::InventoryRules;
use super::inventory::listing::FACTS;
use super::{AdminFolders, Agent, AgentId, CENTURY_IN_DAYS, Logs, folder_in};
use crate::disk::configs::Dialect;
use crate::env::Env;
use crate::skill::candidate::Scope;
use skills::config::Config;
use std::path::PathBuf;

pub const OPENCODE: AgentId = AgentId(&Opencode);

struct Opencode;

impl Agent for Opencode {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn title(&self) -> &'static str {
        "opencode"
    }

    fn folder(&self, env: &Env) -> PathBuf {
        folder_in(env, "XDG_CONFIG_HOME", env.home.join(".config")).join("opencode")
    }

    fn project_folder(&self) -> &'static str {
        ".opencode"
    }

    fn admin_folder(&self, env: &Env) -> PathBuf {
        let folders = AdminFolders {
            in_etc: "opencode",
            macos: "/Library/Application Support/opencode",
            windows: "opencode",
        };
        folders.locate(env)
    }

    fn logs(&self, env: &Env) -> Logs {
        Logs {
            format: &log::OpencodeDatabase,
            paths: log::paths(env),
            keeps_days: CENTURY_IN_DAYS,
        }
    }

    fn inventory_rules(&self) -> Option<&'static InventoryRules> {
        Some(&RULES)
    }
}

static RULES: InventoryRules = InventoryRules {
    version_run: || &FACTS.opencode.version,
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
