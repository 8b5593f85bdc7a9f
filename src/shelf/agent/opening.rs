//! Whose shelf a user wants to see first.

use crate::agent::AgentId;
use crate::shelf::Shelf;
use crate::skill::candidate::Scope;

impl Shelf {
    /// The agent that was asked for. Failing that, if Claude Code has no skills but its own, the
    /// agent that has the most.
    pub fn opening_agent(&self) -> Option<AgentId> {
        if let Some(name) = &self.env().agent {
            return AgentId::other_named(name);
        }
        if self.setup().has_users_skills() {
            return None;
        }
        let mut counts = Vec::new();
        for inventory in &self.inputs.inventories {
            let skills = inventory.skills.iter();
            let users = skills.filter(|skill| skill.scope != Scope::Bundled).count();
            if users > 0 {
                counts.push((users, inventory.agent));
            }
        }
        // Of equals, `max_by_key` takes the last.
        let (_, agent) = counts.into_iter().rev().max_by_key(|(users, _)| *users)?;
        Some(agent)
    }
}
