//! What deserves the user's attention, for the header and for `status`.

use super::Shelf;
use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::setup::Setup;
use crate::time::Time;
use std::collections::HashSet;

/// The shelf, held against the thresholds in the config.
#[derive(Clone, Debug)]
pub struct Alert {
    /// How many descriptions do not fit the budget.
    pub dropped: usize,
    /// How many skills were asked for after they were turned down or archived.
    pub regrets: usize,
    /// Whether the listing's tokens are past the threshold.
    pub heavy: bool,
    /// How many unused skills wait for a decision.
    pub unused: usize,
    pub unused_tokens: usize,
    /// Whether `unused` is past the threshold, without the skills of plugins that have to stay.
    pub crowded: bool,
    /// Until the history spans the window, the day on which it will.
    pub quiet_until: Option<Time>,
}

impl Alert {
    pub fn of(shelf: &Shelf) -> Alert {
        let config = &shelf.inputs.config;
        let mut unused = 0;
        let mut unused_tokens = 0;
        let mut avoidable = 0;
        let staying = plugins_that_stay(shelf.setup());
        for row in shelf.rows.iter().filter(|row| row.is_waste()) {
            unused += 1;
            let plugin = row.candidate.plugin.as_deref();
            if plugin.is_none_or(|id| !staying.contains(id)) {
                avoidable += 1;
            }
            unused_tokens += row.cost.tokens;
        }
        let covered = shelf.covered.unwrap_or(shelf.now());
        let quiet_until = if covered > shelf.inputs.window() {
            Some(covered.plus_days(config.days()))
        } else {
            None
        };
        Alert {
            dropped: shelf.listing.dropped().count(),
            regrets: shelf.regrets.len(),
            heavy: shelf.listing.tokens() > config.alert.tokens,
            unused,
            unused_tokens,
            crowded: avoidable > config.alert.unused,
            quiet_until,
        }
    }

    pub fn is_raised(&self) -> bool {
        self.regrets > 0 || self.dropped > 0 || self.heavy || self.crowded
    }
}

/// A review never suggests turning these off, so an alert about their skills could not be cleared.
fn plugins_that_stay(setup: &Setup) -> HashSet<&str> {
    let stays =
        |plugin: &&Plugin| !plugin.hooks.is_empty() || !setup.dependents(&plugin.id).is_empty();
    setup
        .plugins
        .iter()
        .filter(stays)
        .map(|plugin| plugin.id.as_str())
        .collect()
}
