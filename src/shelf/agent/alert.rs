//! What deserves attention on another agent's shelf.

use super::AgentShelf;
use crate::time::Time;

#[derive(Clone, Debug)]
pub struct AgentAlert {
    /// How many entries are cut, sent by name only or left out.
    pub over_budget: usize,
    /// Whether the listing's tokens are past the threshold.
    pub heavy: bool,
    /// The `budget` in the user's config, a number of skills, if more than that are listed.
    pub passed_count: Option<usize>,
    pub refused: usize,
    pub unused: usize,
    pub unused_tokens: usize,
    /// Whether `unused` is past the threshold.
    pub crowded: bool,
    /// Until the agent's history spans the window, the day on which it will.
    pub quiet_until: Option<Time>,
}

impl AgentAlert {
    pub fn of(shelf: &AgentShelf) -> AgentAlert {
        let inputs = &shelf.shelf.inputs;
        let config = &inputs.config;
        let inventory = &shelf.inventory;
        let waste: Vec<_> = shelf.rows.iter().filter(|row| row.is_waste()).collect();
        let refused = inventory.skills.iter().filter(|skill| skill.is_refused());
        let own_config = config.agents.get(shelf.agent().name());
        let most_skills = own_config.and_then(|agent| agent.budget);
        let listed = inventory.listing.entries.len();
        let covered = shelf.shelf.covered_in(shelf.agent()).unwrap_or(inputs.now);
        AgentAlert {
            over_budget: inventory.over_budget().count(),
            heavy: inventory.listing.cost.tokens > config.alert.tokens,
            passed_count: most_skills.filter(|&most| most > 0 && listed > most),
            refused: refused.count(),
            unused: waste.len(),
            unused_tokens: waste.iter().map(|row| row.skill.cost.tokens).sum(),
            crowded: waste.len() > config.alert.unused,
            quiet_until: (covered > inputs.window()).then(|| covered.plus_days(config.days())),
        }
    }

    pub fn is_raised(&self) -> bool {
        self.over_budget > 0 || self.heavy || self.passed_count.is_some() || self.crowded
    }
}
