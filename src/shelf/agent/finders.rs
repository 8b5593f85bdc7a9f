//! Joins the agents' skills by their real folders, whatever each agent calls them.

use crate::agent::AgentId;
use crate::agent::inventory::AgentSkill;
use crate::shelf::credit::others::Original;
use crate::shelf::{Row, Shelf};
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub struct Finders {
    /// Positions in the shelf's rows.
    claude: FxHashMap<Original, usize>,
    /// For each inventory, positions in its skills.
    others: Vec<FxHashMap<Original, usize>>,
}

impl Finders {
    /// Where an agent has several copies of one original, one that runs stands for them.
    fn of(shelf: &Shelf) -> Finders {
        let inputs = &shelf.inputs;
        let mut finders = Finders::default();
        for (position, row) in shelf.rows.iter().enumerate() {
            if let Some(original) = Original::of(inputs, &row.candidate) {
                let chosen = finders.claude.entry(original).or_insert(position);
                if row.outcome.status.is_live() {
                    *chosen = position;
                }
            }
        }
        for inventory in &inputs.inventories {
            let mut positions = FxHashMap::default();
            for (position, skill) in inventory.skills.iter().enumerate() {
                if let Some(real) = &skill.real {
                    let chosen = positions.entry(Original::at(inputs, real));
                    let chosen = chosen.or_insert(position);
                    if skill.status.is_live() {
                        *chosen = position;
                    }
                }
            }
            finders.others.push(positions);
        }
        finders
    }
}

impl Shelf {
    /// The other agents that find this row's skill, or a link to it or a synced copy of it.
    pub fn finders(&self, row: &Row) -> Vec<(AgentId, &AgentSkill)> {
        if self.inputs.inventories.is_empty() {
            return Vec::new();
        }
        match Original::of(&self.inputs, &row.candidate) {
            Some(original) => self.finders_of(&original),
            None => Vec::new(),
        }
    }

    pub fn finders_of(&self, original: &Original) -> Vec<(AgentId, &AgentSkill)> {
        let tables = &self.finder_tables().others;
        let mut found = Vec::new();
        for (inventory, positions) in self.inputs.inventories.iter().zip(tables) {
            if let Some(&position) = positions.get(original) {
                found.push((inventory.agent, &inventory.skills[position]));
            }
        }
        found
    }

    /// Claude Code's row for the same file, or for the one that this is a synced copy of.
    pub fn claude_row(&self, skill: &AgentSkill) -> Option<&Row> {
        let original = Original::at(&self.inputs, skill.real.as_ref()?);
        let position = self.finder_tables().claude.get(&original)?;
        Some(&self.rows[*position])
    }

    fn finder_tables(&self) -> &Finders {
        self.finders.get_or_init(|| Finders::of(self))
    }
}
