//! Loads what the other agents find. This comes after Claude Code's skills, which do not wait for it.

use super::App;
use crate::agent::AgentId;
use crate::agent::claude::CLAUDE;
use crate::agent::claude::discovery::Reader;
use crate::agent::inventory::Inventory;
use crate::agent::setup::Setup;
use crate::change::archive::{self, Archived};
use crate::disk::View;
use crate::env::Env;
use crate::skill::candidate::Scope;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;

/// What the shelf of an agent other than Claude Code is built from.
#[derive(Clone)]
pub(super) struct Shown {
    pub setup: Setup,
    pub archive: Arc<[Archived]>,
}

/// On a machine with no Claude Code, the agent that is there. Of several, the one with the most skills.
pub fn default_agent(env: &Env) -> Option<AgentId> {
    if CLAUDE.is_installed(env) {
        return None;
    }
    let installed = AgentId::others().filter(|agent| agent.is_installed(env));
    let inventories = installed.filter_map(|agent| Inventory::load(agent, env, &View::default()));
    let fullest = inventories.min_by_key(|inventory| Reverse(users_skills(inventory)))?;
    Some(fullest.agent)
}

pub(super) fn archived_in(setup: &Setup, reader: &Reader) -> Vec<Archived> {
    let roots = setup.roots.iter();
    roots.flat_map(|root| archive::read(root, reader)).collect()
}

fn users_skills(inventory: &Inventory) -> usize {
    let skills = inventory.skills.iter();
    skills.filter(|skill| skill.scope != Scope::Bundled).count()
}

impl App {
    /// Reads those of the agents that are installed or named, unless that has been done since the
    /// last load.
    pub fn load_inventories(&mut self) {
        let is_wanted = |agent: &AgentId| {
            let mut named = self.agents.iter();
            *agent == self.agent
                || named.any(|name| name == agent.name())
                || agent.is_installed(&self.env)
        };
        let wanted: Vec<AgentId> = AgentId::others().filter(is_wanted).collect();
        let loaded = self.inputs.inventories.iter();
        let has_all = loaded.map(|inventory| &inventory.agent).eq(&wanted);
        if !has_all || self.inventories_are_stale {
            self.load_inventories_of(&wanted);
        }
    }

    fn load_inventories_of(&mut self, agents: &[AgentId]) {
        let view = self.reader.view();
        let load = |agent: &AgentId| Inventory::load(*agent, &self.env, view).map(Arc::new);
        self.inputs.inventories = match agents {
            [] => Vec::new(),
            _ => agents.par_iter().filter_map(load).collect(),
        };
        self.inventories_are_stale = false;
        self.shown = self.load_shown();
        for inventory in &self.inputs.inventories {
            for warning in &inventory.warnings {
                // The limits of a sound setup are told only to one who asks about this agent.
                let is_told = !warning.is_limit || inventory.agent.is_chosen(&self.env);
                // Several agents read some of the folders.
                if is_told && !self.warnings.contains(&warning.text) {
                    self.warnings.push(warning.text.clone());
                }
            }
        }
    }

    /// From now on `shelf` gives this agent's.
    pub fn show(&mut self, agent: AgentId) {
        self.agent = agent;
        self.inventories_are_stale = true;
        self.load_inventories();
    }

    /// After the last of the other agents comes Claude Code.
    pub fn next_agent(&self) -> AgentId {
        let mut agents = self.inputs.inventories.iter().map(|it| it.agent);
        agents.find(|agent| *agent > self.agent).unwrap_or(CLAUDE)
    }

    /// If no agent was asked for and Claude Code has no skills but its own, the agent that has the most.
    pub fn agent_with_the_skills(&self) -> Option<AgentId> {
        if self.env.agent.is_some() || self.inputs.setup.has_users_skills() {
            return None;
        }
        let inventories = self.inputs.inventories.iter();
        let inventory = inventories.min_by_key(|inventory| Reverse(users_skills(inventory)))?;
        (users_skills(inventory) > 0).then_some(inventory.agent)
    }

    /// Claude Code's, and then that of the agent that is shown, if that is another.
    pub fn setups(&self) -> impl Iterator<Item = &Setup> {
        let shown = self.shown.iter().map(|shown| &shown.setup);
        [&self.inputs.setup].into_iter().chain(shown)
    }

    fn load_shown(&self) -> Option<Shown> {
        let inventory = self.inputs.inventory(self.agent)?;
        let setup = inventory.setup(&self.inputs.setup, self.reader.view());
        let archive = archived_in(&setup, &self.reader).into();
        Some(Shown { setup, archive })
    }
}
