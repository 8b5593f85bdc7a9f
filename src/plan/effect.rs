//! What a change does to the listing. A saving is always the listing before minus the listing after.

use crate::agent::AgentId;
use crate::agent::claude::CLAUDE;
use crate::agent::claude::listing::Listing;
use crate::agent::claude::precedence::Status;
use crate::agent::inventory::Unit;
use crate::change::journal::{ListingSize, Saving};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// The size of the listings. All but `subagent_tokens` is about skills.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Totals {
    pub agent: AgentId,
    /// Of the widths and the budget.
    pub unit: Unit,
    pub entries: usize,
    pub width: usize,
    /// The width if no description were dropped.
    pub wanted: usize,
    /// `None` if the agent sends everything.
    pub budget: Option<usize>,
    pub tokens: usize,
    pub dropped: usize,
    pub subagent_tokens: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    pub before: Totals,
    pub after: Totals,
    /// The skills whose descriptions were dropped, and now fit.
    pub won_back: Vec<String>,
    /// The skills whose descriptions are newly dropped.
    pub pushed_out: Vec<String>,
}

impl Totals {
    pub fn of(listing: &Listing) -> Totals {
        let (agent, unit, budget) = match &listing.inventory {
            Some(inventory) => (
                inventory.agent,
                inventory.listing.unit,
                inventory.listing.budget,
            ),
            None => (CLAUDE, Unit::Characters, Some(listing.budget.columns)),
        };
        Totals {
            agent,
            unit,
            entries: listing.entries.len(),
            width: listing.width(),
            wanted: listing.wanted(),
            budget,
            tokens: listing.tokens(),
            dropped: listing.dropped().count(),
            subagent_tokens: listing.subagents.tokens(),
        }
    }

    pub fn session_tokens(&self) -> usize {
        self.tokens + self.subagent_tokens
    }

    /// The columns by which the descriptions exceed the budget.
    pub fn over(&self) -> usize {
        self.budget
            .map_or(0, |budget| self.wanted.saturating_sub(budget))
    }
}

impl Effect {
    pub fn between(before: &Listing, after: &Listing) -> Effect {
        let dropped_before = dropped_names(before);
        let dropped_after = dropped_names(after);
        let mut won_back = Vec::new();
        for outcome in &after.outcomes {
            let name = outcome.name.as_str();
            if outcome.status == Status::Listed
                && dropped_before.contains(name)
                && !dropped_after.contains(name)
            {
                won_back.push(name.to_owned());
            }
        }
        let mut pushed_out = Vec::new();
        for outcome in after.dropped() {
            if !dropped_before.contains(outcome.name.as_str()) {
                pushed_out.push(outcome.name.clone());
            }
        }
        Effect {
            before: Totals::of(before),
            after: Totals::of(after),
            won_back,
            pushed_out,
        }
    }

    /// A description that had no room under the skill's old name is not pushed out under its new one.
    pub fn allow_for_rename(&mut self, before: &Listing, old_name: &str, new_name: &str) {
        if dropped_names(before).contains(old_name) {
            self.pushed_out.retain(|name| name != new_name);
        }
    }

    /// What the journal keeps of it.
    pub fn saving(&self) -> Saving {
        let size = |totals: &Totals| ListingSize {
            tokens: totals.tokens,
            subagent_tokens: totals.subagent_tokens,
            dropped: totals.dropped,
        };
        Saving {
            before: size(&self.before),
            after: size(&self.after),
        }
    }

    pub fn is_gain(&self) -> bool {
        self.after.wanted < self.before.wanted
            || self.after.subagent_tokens < self.before.subagent_tokens
    }

    /// Whether dropped descriptions take up any room that is freed. Such a listing costs the same
    /// before and after but for chance, so its change in tokens means nothing.
    pub fn stays_full(&self) -> bool {
        self.after.dropped > 0
            && (self.after.wanted < self.before.wanted || self.before.dropped > 0)
    }
}

fn dropped_names(listing: &Listing) -> FxHashSet<&str> {
    listing
        .dropped()
        .map(|outcome| outcome.name.as_str())
        .collect()
}
