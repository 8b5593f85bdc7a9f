//! What Claude Code does: where it finds skills, how it reads them, what it lists and what it records.

pub mod blind_spots;
pub mod body;
pub mod budget;
mod cleaning;
pub mod discovery;
pub mod facts;
pub mod hooks;
pub mod listing;
pub mod main_agent;
pub mod memory;
pub mod model;
pub mod plugin_skills;
pub mod plugins;
pub mod precedence;
pub mod profile;
pub mod reach;
pub mod recorded_listing;
pub mod roots;
pub mod schema;
pub mod settings;
pub mod setup;
pub mod states_mod;
pub mod subagents;
pub mod transcript;
pub mod workflows;

use super::{Agent, AgentId, Logs, SwitchKind};
use crate::agent::claude::discovery::Reader;
use crate::agent::listing::{Listing, ListingEntry};
use crate::agent::reach::{OtherProjects, Reaches};
use crate::agent::setup::Setup;
use crate::env::Env;
use crate::time::Time;
use std::path::PathBuf;

pub const CLAUDE: AgentId = AgentId(&ClaudeCode);

/// For how long it keeps a transcript, unless its settings say otherwise.
pub const DEFAULT_CLEANUP_DAYS: i64 = 30;

struct ClaudeCode;

impl Agent for ClaudeCode {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn folder(&self, env: &Env) -> PathBuf {
        env.claude_dir.clone()
    }

    fn project_folder(&self) -> &'static str {
        ".claude"
    }

    fn admin_folder(&self, env: &Env) -> PathBuf {
        env.managed_dir.clone()
    }

    fn is_installed(&self, env: &Env) -> bool {
        env.claude_dir.exists() || env.claude_json.exists()
    }

    fn has_subagents(&self) -> bool {
        true
    }

    fn honours_user_only(&self) -> bool {
        true
    }

    fn logs(&self, env: &Env) -> Logs {
        Logs {
            format: &transcript::ClaudeTranscripts,
            paths: vec![env.claude_dir.join("projects")],
            keeps_days: DEFAULT_CLEANUP_DAYS,
        }
    }

    fn switch(&'static self) -> SwitchKind {
        SwitchKind::Settings
    }

    fn has_one_winner(&self) -> bool {
        true
    }

    fn is_main(&self) -> bool {
        true
    }

    fn find(&self, earlier: &Setup, reader: &Reader) -> Setup {
        earlier.find_in_claude(reader)
    }

    fn list(&self, setup: &Setup, now: Time) -> Listing {
        listing::list(setup, now)
    }

    fn entry_text(&self, setup: &Setup, listing: &Listing, entry: &ListingEntry) -> Option<String> {
        listing::text(setup, listing, entry)
    }

    fn assumption(&self, setup: &Setup, listing: &Listing) -> String {
        let budget = &listing.budget;
        let source = budget.model_source.text(&setup.env);
        format!("{} ({source}) · budget {}", budget.model, budget.source)
    }

    fn add_reach(&self, setup: &Setup, others: &OtherProjects<'_>, reaches: &mut Reaches) {
        reaches.here.add_claude_here(setup);
        reaches
            .elsewhere
            .add_claude_elsewhere(&setup.env, others.roots);
    }
}
