//! What Codex does with skills.

pub mod log;
pub mod skills;
mod switch;

use super::CENTURY_IN_DAYS;
use super::inventory::facts::FACTS;
use super::inventory::search::Search;
use super::inventory::{AgentListing, AgentSkill, InventoryRules, TextPlaces};
use super::switch::Configs;
use super::switch::{ConfigEdit, SwitchObstacle, Switching};
use super::{AdminFolders, Agent, AgentId, Logs, folder_in};
use crate::disk::View;
use crate::disk::configs::Dialect;
use crate::env::Env;
use crate::skill::candidate::Scope;
use std::path::PathBuf;

pub const CODEX: AgentId = AgentId(&Codex);

struct Codex;

impl Agent for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn title(&self) -> &'static str {
        "Codex"
    }

    fn folder(&self, env: &Env) -> PathBuf {
        folder_in(env, "CODEX_HOME", env.home.join(".codex"))
    }

    fn project_folder(&self) -> &'static str {
        ".codex"
    }

    fn admin_folder(&self, env: &Env) -> PathBuf {
        let folders = AdminFolders {
            in_etc: "codex",
            macos: "/etc/codex",
            windows: "OpenAI/Codex",
        };
        folders.locate(env)
    }

    fn call_sign(&self) -> char {
        '$'
    }

    fn has_project_switch(&self) -> bool {
        false
    }

    fn logs(&self, env: &Env) -> Logs {
        Logs {
            format: &log::CodexRollouts,
            paths: log::paths(env),
            keeps_days: CENTURY_IN_DAYS,
        }
    }

    fn inventory_rules(&self) -> Option<&'static dyn InventoryRules> {
        Some(&Codex)
    }
}

impl InventoryRules for Codex {
    fn version_run(&self) -> &'static str {
        &FACTS.codex.version
    }

    fn find(&self, search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
        skills::load(search)
    }

    fn preface(&self, listing: &AgentListing) -> Vec<String> {
        skills::root_lines(&listing.roots).collect()
    }

    fn text_places(&self) -> TextPlaces {
        TextPlaces {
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
        }
    }

    fn dialect(&self) -> Dialect {
        Dialect::CodexConfig
    }

    fn edits(&self, switching: &Switching<'_>) -> Result<Vec<ConfigEdit>, SwitchObstacle> {
        switch::edits(switching)
    }

    fn why_still_on(&self) -> &'static str {
        "it cannot read its config"
    }

    fn complete_configs(&self, configs: &mut Configs, env: &Env, view: &View) {
        configs.real_paths = switch::real_paths(configs, env, view);
    }

    fn collides(&self, _: Scope, _: Scope) -> bool {
        true
    }
}
