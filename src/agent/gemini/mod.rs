//! What Gemini CLI does with skills.

pub mod log;
pub mod skills;

use super::inventory::listing::FACTS;
use super::inventory::search::Search;
use super::inventory::{AgentListing, AgentSkill, InventoryRules, TextPlaces};
use super::switch::{ConfigEdit, NameLists, SwitchObstacle, Switching};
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

    fn inventory_rules(&self) -> Option<&'static dyn InventoryRules> {
        Some(&Gemini)
    }
}

impl InventoryRules for Gemini {
    fn version_run(&self) -> &'static str {
        &FACTS.gemini.version
    }

    fn find(&self, search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
        skills::load(search)
    }

    fn text_places(&self) -> TextPlaces {
        TextPlaces {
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
        }
    }

    fn dialect(&self) -> Dialect {
        Dialect::GeminiSettings
    }

    fn edits(&self, switching: &Switching<'_>) -> Result<Vec<ConfigEdit>, SwitchObstacle> {
        switching.edit_lists(&lists(switching))
    }

    fn why_still_on(&self) -> &'static str {
        "it reads a project's settings only once you trust the project"
    }

    fn has_fixed_order(&self) -> bool {
        false
    }
}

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
