//! What deserves the user's attention, for the header and for `status`.

use super::arrivals::Arrivals;
use super::{Row, Shelf};
use crate::agent::claude::precedence::Status;
use crate::skill::candidate::Scope;
use crate::time::Time;

/// The shelf, held against the thresholds in the config.
#[derive(Clone, Debug)]
pub struct Alert {
    /// How many descriptions do not fit the budget.
    pub dropped: usize,
    /// How many skills were asked for after they were turned down or archived.
    pub regrets: usize,
    /// Whether the tokens of the two listings are past the threshold.
    pub heavy: bool,
    /// The agent's `budget` in the user's config, a number of skills, if more than that are listed.
    pub passed_count: Option<usize>,
    /// How many files the agent refuses.
    pub refused: usize,
    /// How many unused skills wait for a decision.
    pub unused: usize,
    pub unused_subagents: usize,
    /// Of those skills.
    pub unused_tokens: usize,
    /// Whether more is unused than the threshold allows, of what a review would turn down.
    pub crowded: bool,
    /// Until the history spans the window, the day on which it will.
    pub quiet_until: Option<Time>,
    /// Whether the user has added anything. What ships with the agent never raises the alert.
    has_own_entries: bool,
}

impl Alert {
    pub fn of(shelf: &Shelf) -> Alert {
        let config = &shelf.inputs.config;
        let is_own = |row: &Row| row.candidate.scope != Scope::Bundled;
        let waste = || shelf.rows.iter().filter(|row| row.is_waste());
        let unused_skills = || waste().filter(|row| !row.is_subagent());
        let avoidable = waste().filter(|row| is_own(row) && shelf.state_lock(row).is_none());

        let covered = shelf.covered.unwrap_or(shelf.now());
        let quiet_until = if covered > shelf.inputs.window() {
            Some(covered.plus_days(config.days()))
        } else {
            None
        };
        let most_skills = config
            .agents
            .get(shelf.agent().name())
            .and_then(|agent| agent.budget);
        let listed = shelf.listing.entries.len();
        // What a review has left is the user's choice, and only a limit of their own objects to it.
        let is_settled = shelf.inputs.reviewed().is_some()
            && config.alert.tokens == crate::config::Alert::default().tokens
            && waste().next().is_none()
            && Arrivals::of(shelf).is_none();
        Alert {
            passed_count: most_skills.filter(|&most| most > 0 && listed > most),
            refused: shelf
                .rows
                .iter()
                .filter(|row| row.outcome.status == Status::Refused)
                .count(),
            dropped: shelf.listing.dropped().count(),
            regrets: shelf.regrets.len(),
            heavy: shelf.listing.session_tokens() > config.alert.tokens && !is_settled,
            unused: unused_skills().count(),
            unused_subagents: waste().filter(|row| row.is_subagent()).count(),
            unused_tokens: unused_skills().map(|row| row.cost.tokens).sum(),
            crowded: avoidable.count() > config.alert.unused,
            quiet_until,
            has_own_entries: shelf.rows.iter().any(|row| {
                is_own(row) && (row.outcome.status.in_listing() || row.wants_description())
            }),
        }
    }

    pub fn has_unused(&self) -> bool {
        self.unused + self.unused_subagents > 0
    }

    pub fn is_raised(&self) -> bool {
        let is_costly =
            self.dropped > 0 || self.heavy || self.crowded || self.passed_count.is_some();
        self.regrets > 0 || (is_costly && self.has_own_entries)
    }
}
