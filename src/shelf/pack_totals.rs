//! The rows of one pack, summed up.

use super::credit::WEEKS;
use super::pack::Pack;
use super::{Row, Shelf};
use crate::agent::claude::plugins::Plugin;

use crate::agent::claude::settings::State;
use crate::agent::claude::transcript::plugin_calls;
use crate::skill::candidate::Scope;
use crate::skill::text::collation_key;
use crate::time::Time;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

#[derive(Debug)]
pub struct PackTotals {
    pub pack: Arc<Pack>,
    /// Where its skills stand in `Shelf::rows`.
    pub positions: Vec<usize>,
    /// `None` if its skills are of several scopes.
    pub scope: Option<Scope>,
    /// What its entries cost now.
    pub tokens: usize,
    /// What they would cost if no description were dropped.
    pub wanted_tokens: usize,
    pub uses: usize,
    pub uses_here: usize,
    pub last: Option<Time>,
    /// When the latest of its rows came.
    pub arrived: Option<Time>,
    pub weeks: [usize; WEEKS],
    // These four count rows.
    pub subagents: usize,
    pub in_use: usize,

    pub waste: usize,
    pub dropped: usize,
    pub(super) collation: Vec<u8>,
}

impl PackTotals {
    fn new(pack: &Arc<Pack>, scope: Scope) -> PackTotals {
        PackTotals {
            pack: pack.clone(),
            positions: Vec::new(),
            scope: Some(scope),
            tokens: 0,
            wanted_tokens: 0,
            uses: 0,
            uses_here: 0,
            last: None,
            arrived: None,
            weeks: [0; WEEKS],
            subagents: 0,
            in_use: 0,

            waste: 0,
            dropped: 0,
            collation: collation_key(&pack.name),
        }
    }

    fn add(&mut self, position: usize, row: &Row) {
        self.positions.push(position);
        if self.scope != Some(row.candidate.scope) {
            self.scope = None;
        }
        self.tokens += row.cost.tokens;
        self.wanted_tokens += row.wanted_tokens();
        self.uses += row.uses.total();
        self.uses_here += row.uses.here;
        self.last = self.last.max(row.last);
        self.arrived = self.arrived.max(Some(row.evidence.since));
        for (sum, uses) in self.weeks.iter_mut().zip(row.uses.weeks) {
            *sum += uses;
        }
        self.subagents += usize::from(row.is_subagent());
        self.in_use += usize::from(row.is_in_use());

        self.waste += usize::from(row.is_waste());
        self.dropped += usize::from(row.outcome.status.is_over_budget());
    }

    /// How many skills and subagents it has.
    pub fn size(&self) -> usize {
        self.positions.len()
    }

    /// `shelf` must be the one that these totals were made from.
    pub fn rows<'a>(&'a self, shelf: &'a Shelf) -> impl Iterator<Item = &'a Row> {
        self.positions.iter().map(|&position| &shelf.rows[position])
    }

    /// On or off, if it is a plugin. Any other pack has only the states of its skills.
    pub fn plugin_state(&self, shelf: &Shelf) -> Option<State> {
        let plugin = shelf.setup().plugin(self.pack.plugin_id()?)?;
        if shelf.setup().is_on(plugin) {
            Some(State::On)
        } else {
            Some(State::Off)
        }
    }
}

impl Shelf {
    /// Whether one of the plugin's MCP servers was called within the window.
    pub fn is_server_in_use(&self, plugin: &Plugin) -> bool {
        let mut calls = self.inputs.history.plugin_calls.iter();
        calls.any(|call| {
            call.at >= self.inputs.window() && plugin_calls::is_to_server_of(call, &plugin.name)
        })
    }

    /// Every pack, in the order of its first row.
    pub fn pack_totals(&self) -> Vec<PackTotals> {
        let mut by_pack: IndexMap<&Pack, PackTotals, FxBuildHasher> = IndexMap::default();
        for (position, row) in self.rows.iter().enumerate() {
            let Some(pack) = &row.pack else {
                continue;
            };
            let totals = by_pack
                .entry(pack)
                .or_insert_with(|| PackTotals::new(pack, row.candidate.scope));
            totals.add(position, row);
        }
        by_pack.into_values().collect()
    }
}
