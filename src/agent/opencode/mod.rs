//! What opencode does with skills.

pub mod log;
pub mod skills;
mod switch;

use super::inventory::listing::FACTS;
use super::inventory::search::Search;
use super::inventory::{AgentListing, AgentSkill, InventoryRules, TextPlaces};
use super::switch::{ConfigEdit, Configs, SwitchObstacle, Switching};
use super::{AdminFolders, Agent, AgentId, CENTURY_IN_DAYS, Logs, folder_in};
use crate::disk::View;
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

    fn inventory_rules(&self) -> Option<&'static dyn InventoryRules> {
        Some(&Opencode)
    }
}

impl InventoryRules for Opencode {
    fn version_run(&self) -> &'static str {
        &FACTS.opencode.version
    }

    fn find(&self, search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
        skills::load(search)
    }

    fn text_places(&self) -> TextPlaces {
        TextPlaces {
            memory: &["AGENTS.md", "CLAUDE.md", "CONTEXT.md"],
            in_own_folders: &[
                "agent", "agents", "command", "commands", "mode", "modes", "plugin", "plugins",
                "tool", "tools",
            ],
            switch_keys: &["permission"],
        }
    }

    fn dialect(&self) -> Dialect {
        Dialect::OpencodeConfig
    }

    fn edits(&self, switching: &Switching<'_>) -> Result<Vec<ConfigEdit>, SwitchObstacle> {
        switch::edits(switching)
    }

    fn why_still_on(&self) -> &'static str {
        "a later rule allows it, such as \"*\" after \"skill\" in `permission`, or one in the project's config"
    }

    fn complete_configs(&self, configs: &mut Configs, env: &Env, view: &View) {
        configs.opencode = config(env, view);
    }

    fn widened(
        &self,
        env: &Env,
        [before, after]: [&View; 2],
        names: &[&str],
        lifted: &[&str],
    ) -> Option<String> {
        switch::widened(&config(env, before), &config(env, after), names, lifted)
    }

    fn collides(&self, _: Scope, other: Scope) -> bool {
        other != Scope::Bundled
    }

    /// Its permissions bind only the model.
    fn runs_when_typed_though_off(&self) -> bool {
        true
    }

    fn sends_first_path(&self) -> bool {
        false
    }
}

fn config(env: &Env, view: &View) -> Config {
    Config::load(&mut Search::new(env, view))
}
