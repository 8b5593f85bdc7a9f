//! Reads what each other agent has, if it is installed or was asked for.

use crate::agent::AgentId;
use crate::agent::switch::Configs;
use crate::app::App;
use crate::skill::candidate::Scope;
use crate::source::agents::{self, Agent, Holdings};
use rayon::prelude::*;
use std::collections::BTreeMap;

impl App {
    pub(super) fn other_agents(&self) -> Vec<Agent> {
        let mut agents = agents::all(&self.env, &self.inputs.config, self.inputs.setup.project());
        for agent in agents.iter_mut().filter(|agent| self.looks_into(agent)) {
            agent.holdings = match agent.rules.and_then(|rules| self.inputs.inventory(rules)) {
                Some(inventory) => Holdings::of_inventory(inventory),
                None => Holdings::of_folders(agent, &self.reader),
            };
            if agent.scope == Scope::User
                && agent.collides_with(Scope::Project)
                && let Some(here) = agent.rules.and_then(|rules| self.inputs.inventory(rules))
            {
                let view = self.reader.view();
                let starts = self.starts_elsewhere().into_par_iter();
                let found: Vec<_> = starts.map(|env| here.load_elsewhere(&env, view)).collect();
                for inventory in found {
                    agent.holdings.add_other_project(inventory);
                }
            }
        }
        agents
    }

    pub(super) fn looks_into(&self, agent: &Agent) -> bool {
        agent.found || self.agents.contains(&agent.name)
    }

    pub(super) fn agent_configs(&self) -> BTreeMap<AgentId, Configs> {
        let mut configs = BTreeMap::new();
        for inventory in &self.inputs.inventories {
            configs.insert(
                inventory.agent,
                Configs::load(inventory, &self.env, self.reader.view()),
            );
        }
        configs
    }
}
