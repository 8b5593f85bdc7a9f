//! What an agent other than Claude Code finds from one folder, and what it tells its model.
//!
//! This folder has the result and the steps that the agents share. Their rules are in their own
//! modules, and docs/agents.md describes them.

mod config;
pub(super) mod facts;
pub(super) mod header;
mod listing;
pub(super) mod search;
mod skill;
mod status;
pub(super) mod walk;
pub(super) mod xml;

pub use listing::{AgentListing, EntryCost, Mode, Unit};
pub use search::Unreadable;
pub use skill::AgentSkill;
pub use status::{AgentStatus, Hiding, Origin, Refusal, Switch, SwitchRule};

use super::other::OtherAgent;
use super::{codex, copilot, gemini, opencode};
use crate::disk::View;
use crate::env::Env;
use search::Search;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Inventory {
    pub agent: OtherAgent,
    /// Each real file once, whether it loads or not.
    pub skills: Vec<AgentSkill>,
    pub listing: AgentListing,
    /// What may make any of this wrong.
    pub unreadable: Vec<Unreadable>,
    /// The folders that were searched for skills, whether they exist or not.
    pub folders: Vec<PathBuf>,
    /// The config files that were looked for.
    pub configs: Vec<PathBuf>,
}

impl Inventory {
    /// Skills and configs are read through `view`, so that this is the preview of a change too.
    pub fn load(agent: OtherAgent, env: &Env, view: &View) -> Inventory {
        Inventory::find(agent, Search::new(env, view))
    }

    /// What the agent finds from the folder of `env`, but for the folders that this one covers.
    pub fn load_elsewhere(&self, env: &Env, view: &View) -> Inventory {
        let mut search = Search::new(env, view);
        search.skipped = &self.folders;
        Inventory::find(self.agent, search)
    }

    fn find(agent: OtherAgent, mut search: Search<'_>) -> Inventory {
        let (skills, listing) = match agent {
            OtherAgent::Codex => codex::skills::load(&mut search),
            OtherAgent::Copilot => copilot::skills::load(&mut search),
            OtherAgent::Gemini => gemini::skills::load(&mut search),
            OtherAgent::Opencode => opencode::skills::load(&mut search),
        };
        Inventory {
            agent,
            skills,
            listing,
            unreadable: search.unreadable,
            folders: search.folders,
            configs: search.configs,
        }
    }

    /// The skills that the model is told of, in the order in which they are sent.
    pub fn entries(&self) -> impl Iterator<Item = &AgentSkill> {
        let positions = self.listing.entries.iter();
        positions.map(|&position| &self.skills[position])
    }

    /// The skills that are cut, sent by name only or left out, for want of room.
    pub fn over_budget(&self) -> impl Iterator<Item = &AgentSkill> {
        let skills = self.skills.iter();
        skills.filter(|skill| skill.status.is_over_budget())
    }

    /// The names of the skills for which the budget has no room at all.
    pub fn left_out(&self) -> impl Iterator<Item = &str> {
        let skills = self.skills.iter();
        let left_out = skills.filter(|skill| skill.status == AgentStatus::LeftOut);
        left_out.map(|skill| skill.name.as_str())
    }

    /// Whether typing its name runs it.
    pub fn user_can_call(&self, skill: &AgentSkill) -> bool {
        // opencode's permissions bind only the model.
        if self.agent == OtherAgent::Opencode && matches!(skill.status, AgentStatus::Off(_)) {
            return true;
        }
        let is_model_only = skill
            .header
            .as_ref()
            .is_some_and(|header| header.model_only);
        skill.status.is_live() && skill.shared_name.is_none() && !is_model_only
    }
}

impl OtherAgent {
    /// The name under which the agent would load this `SKILL.md` from a folder of this name.
    pub fn judge(self, bytes: &[u8], folder: &str) -> Result<String, Refusal> {
        let read = match self {
            OtherAgent::Codex => codex::skills::header::read,
            OtherAgent::Copilot => copilot::skills::header::read,
            OtherAgent::Gemini => gemini::skills::header::read,
            OtherAgent::Opencode => opencode::skills::header::read,
        };
        Ok(read(bytes, folder)?.name)
    }

    /// Whether `--agent` names it.
    pub fn is_chosen(self, env: &Env) -> bool {
        env.agent.as_deref() == Some(self.name())
    }

    /// Whether `disable-model-invocation: true` keeps a skill from its model.
    pub fn honours_user_only(self) -> bool {
        match self {
            OtherAgent::Copilot => true,
            OtherAgent::Codex | OtherAgent::Gemini | OtherAgent::Opencode => false,
        }
    }

    /// The folder of the user's skills that no other agent reads.
    pub fn user_skills(self, env: &Env) -> PathBuf {
        self.folder(env).join("skills")
    }

    /// The same in a project.
    pub fn project_skills(self, project: &Path) -> PathBuf {
        let own_folder = match self {
            OtherAgent::Codex => ".codex",
            OtherAgent::Copilot => ".github",
            OtherAgent::Gemini => ".gemini",
            OtherAgent::Opencode => ".opencode",
        };
        project.join(own_folder).join("skills")
    }
}
