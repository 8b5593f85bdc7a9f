//! The shelf of an agent other than Claude Code, and the join of all agents' skills by their real
//! folders, whatever each agent calls them.

use super::credit::others::Original;
use super::{Inputs, Row, Shelf};
use crate::agent::AgentId;
use crate::agent::inventory::{AgentSkill, Inventory};
use crate::agent::listing::ListingEntry;
use crate::agent::setup::Setup;
use crate::change::archive::Archived;
use crate::skill::candidate::Candidate;
use crate::time::Time;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Debug, Default)]
pub(super) struct Finders {
    /// Positions in the shelf's rows.
    rows: FxHashMap<Original, usize>,
    /// For each inventory, positions in its skills.
    others: Vec<FxHashMap<Original, usize>>,
}

impl Finders {
    fn of(shelf: &Shelf) -> Finders {
        let inputs = &shelf.inputs;
        let rows = shelf.rows.iter();
        let rows = rows.map(|row| {
            (
                Original::of(inputs, &row.candidate),
                row.outcome.status.is_live(),
            )
        });
        let mut finders = Finders {
            rows: positions(rows),
            others: Vec::new(),
        };
        for inventory in &inputs.inventories {
            let skills = inventory.skills.iter().map(|skill| {
                let original = skill.real.as_ref().map(|real| Original::at(inputs, real));
                (original, skill.status.is_live())
            });
            finders.others.push(positions(skills));
        }
        finders
    }
}

/// Where an agent has several copies of one original, one that runs stands for them.
fn positions(skills: impl Iterator<Item = (Option<Original>, bool)>) -> FxHashMap<Original, usize> {
    let mut positions = FxHashMap::default();
    for (position, (original, is_live)) in skills.enumerate() {
        if let Some(original) = original {
            let chosen = positions.entry(original).or_insert(position);
            if is_live {
                *chosen = position;
            }
        }
    }
    positions
}

impl Shelf {
    /// The shelf of the agent that `setup` is of. The config and the decisions are shared by all.
    pub fn of_other_agent(claude: Arc<Shelf>, setup: Setup, archive: Arc<[Archived]>) -> Shelf {
        Shelf::build(Inputs {
            history: Arc::new(claude.inputs.history.of_agent(setup.agent)),
            setup,
            archive,
            elsewhere: Arc::default(),
            lineage: Arc::default(),
            watched_plugins: Arc::default(),
            claude: Some(claude.clone()),
            ..claude.inputs.clone()
        })
    }

    pub fn agent(&self) -> AgentId {
        self.setup().agent
    }

    /// `None` on Claude Code's shelf.
    pub fn inventory(&self) -> Option<&Inventory> {
        self.setup().inventory.as_deref()
    }

    /// The row's skill in the inventory.
    pub fn agent_skill(&self, row: &Row) -> Option<&AgentSkill> {
        self.inventory()?.skills.get(self.position(&row.key)?)
    }

    pub fn entry_text(&self, entry: &ListingEntry) -> Option<String> {
        self.agent().entry_text(self.setup(), &self.listing, entry)
    }

    pub fn assumption(&self) -> String {
        self.agent().assumption(self.setup(), &self.listing)
    }

    /// Claude Code's shelf, which may be this one.
    pub fn claude(&self) -> &Shelf {
        self.inputs.claude.as_deref().unwrap_or(self)
    }

    /// The agents besides Claude Code and this shelf's that find the row's skill, or a link to it or
    /// a synced copy of it.
    pub fn finders(&self, row: &Row) -> Vec<(AgentId, &AgentSkill)> {
        let mut found = Vec::new();
        if self.inputs.inventories.is_empty() {
            return found;
        }
        let Some(original) = Original::of(&self.inputs, &row.candidate) else {
            return found;
        };
        for (inventory, positions) in self
            .inputs
            .inventories
            .iter()
            .zip(&self.finder_tables().others)
        {
            if let Some(&position) = positions.get(&original)
                && inventory.agent != self.agent()
            {
                found.push((inventory.agent, &inventory.skills[position]));
            }
        }
        found
    }

    /// The row to edit: that of the original, and not of a synced copy of it.
    pub fn original<'a>(&'a self, row: &'a Row) -> &'a Row {
        self.inputs.claude_row(&row.candidate).unwrap_or(row)
    }

    /// The shelf that `original` took the row from.
    pub fn holding(&self, row: &Row) -> &Shelf {
        if self.row(&row.key).is_some() {
            self
        } else {
            self.claude()
        }
    }

    fn finder_tables(&self) -> &Finders {
        self.finders.get_or_init(|| Finders::of(self))
    }
}

impl Inputs {
    /// On another agent's shelf, Claude Code's row for the same file, or for the one that this is a
    /// synced copy of.
    pub fn claude_row(&self, candidate: &Candidate) -> Option<&Row> {
        let claude = self.claude.as_ref()?;
        let position = claude
            .finder_tables()
            .rows
            .get(&Original::of(self, candidate)?)?;
        Some(&claude.rows[*position])
    }

    /// The moment since which none of the agent's sessions was missed.
    pub fn covered(&self) -> Option<Time> {
        if self.claude.is_none() {
            return self.history.covered(self.now);
        }
        // These agents share most of their skills, so a use may be in the logs of any.
        let histories = &self.history.others;
        if !histories
            .iter()
            .all(|history| history.is_complete_since(self.window(), self.now))
        {
            return None;
        }
        let own = histories
            .iter()
            .find(|history| history.agent == self.setup.agent)?;
        own.covered(self.now)
    }
}
