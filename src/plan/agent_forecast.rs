//! What another agent would have after a change.

use crate::agent::inventory::Inventory;
use crate::skill::candidate::Scope;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct AgentForecast {
    pub name: String,
    /// Where a sync puts its skills.
    pub folder: PathBuf,
    /// The number of skills past which the user wants a warning.
    pub budget: Option<usize>,
    pub contents: AgentContents,
}

#[derive(Clone, Debug)]
pub enum AgentContents {
    /// By the agent's real rules.
    Known {
        before: Arc<Inventory>,
        after: Arc<Inventory>,
    },
    /// The skills in the folders of an agent that was never run.
    Counted(usize),
}

impl AgentForecast {
    /// How many entries its listing has.
    pub fn skills(&self) -> usize {
        match &self.contents {
            AgentContents::Known { after, .. } => after.listing.entries.len(),
            AgentContents::Counted(skills) => *skills,
        }
    }

    /// The user's budget and the number of skills, if that is past it. The agent's own do not count.
    pub fn past_users_budget(&self) -> Option<(usize, usize)> {
        let skills = match &self.contents {
            AgentContents::Known { after, .. } => {
                let offered = after
                    .skills
                    .iter()
                    .filter(|skill| skill.status.is_offered());
                offered
                    .filter(|skill| skill.scope != Scope::Bundled)
                    .count()
            }
            AgentContents::Counted(skills) => *skills,
        };
        let budget = self.budget?;
        (skills > budget).then_some((budget, skills))
    }
}
