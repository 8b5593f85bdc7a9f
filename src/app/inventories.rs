//! Loads what the other agents find. This comes after Claude Code's skills, which do not wait for it.

use super::App;
use crate::agent::AgentId;
use crate::agent::inventory::{AgentSkill, Inventory};
use crate::env::parent;
use crate::shelf::agent::AgentShelf;
use crate::skill::candidate::Kind;
use crate::source::bundle::Bundle;
use anyhow::{Context, Result};
use rayon::prelude::*;
use std::sync::Arc;

impl App {
    /// Reads those of the agents that are installed or named, unless that has been done since the
    /// last load.
    pub fn load_inventories(&mut self) {
        let is_wanted = |agent: &AgentId| {
            let mut named = self.agents.iter().chain(&self.env.agent);
            named.any(|name| name == agent.name()) || agent.is_installed(&self.env)
        };
        let wanted: Vec<AgentId> = AgentId::others().filter(is_wanted).collect();
        let loaded = self.inputs.inventories.iter();
        let has_all = loaded.map(|inventory| &inventory.agent).eq(&wanted);
        if !has_all || self.inventories_are_stale {
            self.load_inventories_of(&wanted);
        }
    }

    pub fn load_inventories_of(&mut self, agents: &[AgentId]) {
        let view = self.reader.view();
        let load = |agent: &AgentId| Inventory::load(*agent, &self.env, view).map(Arc::new);
        self.inputs.inventories = match agents {
            [] => Vec::new(),
            _ => agents.par_iter().filter_map(load).collect(),
        };
        self.inventories_are_stale = false;
        for inventory in &self.inputs.inventories {
            for warning in inventory.warnings(&self.env) {
                // Several agents read some of the folders.
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            }
        }
    }

    /// The shelf as an agent has it whose inventory is loaded.
    pub fn agent_shelf(&self, agent: AgentId) -> Result<AgentShelf> {
        let shelf = AgentShelf::of(&Arc::new(self.shelf()), agent);
        shelf.with_context(|| format!("the skills of {} were not read", agent.title()))
    }
}

/// The files in a skill's folder, from that folder.
pub fn files_of(skill: &AgentSkill) -> Vec<String> {
    let (Some(file), Kind::Skill) = (&skill.path, skill.kind) else {
        return Vec::new();
    };
    let files = Bundle::read(parent(file)).files;
    files.into_iter().map(|file| file.path).collect()
}
