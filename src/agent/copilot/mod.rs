//! What Copilot CLI does with skills.

pub mod log;
pub mod skills;
mod switch;

use super::CENTURY_IN_DAYS;
use super::inventory::facts::FACTS;
use super::inventory::search::Search;
use super::inventory::{AgentListing, AgentSkill, InventoryRules, TextPlaces};
use super::switch::{ConfigEdit, SwitchObstacle, Switching};
use super::{AdminFolders, Agent, AgentId, Logs, folder_in};
use crate::disk::configs::Dialect;
use crate::env::Env;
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
            paths: log::paths(env),
            keeps_days: CENTURY_IN_DAYS,
        }
    }

    fn inventory_rules(&self) -> Option<&'static dyn InventoryRules> {
        Some(&Copilot)
    }
}

impl InventoryRules for Copilot {
    fn version_run(&self) -> &'static str {
        &FACTS.copilot.version
    }

    fn find(&self, search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
        skills::load(search)
    }

    fn text_places(&self) -> TextPlaces {
        TextPlaces {
            memory: &["AGENTS.md", "CLAUDE.md", "GEMINI.md"],
            in_own_folders: &[
                "agents",
                "copilot-instructions.md",
                "hooks",
                "instructions",
                "prompts",
            ],
            switch_keys: &["disabledSkills", "disabled_skills"],
        }
    }

    fn dialect(&self) -> Dialect {
        Dialect::CopilotSettings
    }

    fn edits(&self, switching: &Switching<'_>) -> Result<Vec<ConfigEdit>, SwitchObstacle> {
        switching.edit_lists(&switch::lists(switching))
    }

    fn why_still_on(&self) -> &'static str {
        "it reads a project's settings only once you trust the project"
    }
}
