//! What a change does to the listing. A saving is always the listing before minus the listing after.

use crate::agent::claude::listing::Listing;
use crate::agent::claude::precedence::Status;
use crate::words::{count, some_of, thousands, tokens};
use rustc_hash::FxHashSet;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Totals {
    pub entries: usize,
    pub width: usize,
    /// The width if no description were dropped.
    pub wanted: usize,
    pub budget: usize,
    pub tokens: usize,
    pub dropped: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    pub before: Totals,
    pub after: Totals,
    pub won_back: Vec<String>,
    pub pushed_out: Vec<String>,
}

impl Totals {
    pub fn of(listing: &Listing) -> Totals {
        let (width, wanted, budget) = (listing.width(), listing.wanted(), listing.budget.columns);
        Totals {
            entries: listing.entries.len(),
            width,
            wanted,
            budget,
            tokens: listing.tokens(),
            dropped: listing.dropped().count(),
        }
    }

    pub fn sentence(&self) -> String {
        let dropped = if self.dropped > 0 {
            format!(" · {} dropped", count(self.dropped, "description"))
        } else {
            String::new()
        };
        format!(
            "{} of {} chars · {} tokens{dropped}",
            thousands(self.wanted),
            thousands(self.budget),
            tokens(self.tokens)
        )
    }
}

impl Effect {
    pub fn between(before: &Listing, after: &Listing) -> Effect {
        let [was, is] = [before, after].map(|listing| {
            listing
                .dropped()
                .map(|outcome| outcome.name.as_str())
                .collect::<FxHashSet<_>>()
        });
        let won = after.outcomes.iter().filter(|outcome| {
            outcome.status == Status::Listed
                && was.contains(outcome.name.as_str())
                && !is.contains(outcome.name.as_str())
        });
        let lost = after
            .dropped()
            .filter(|outcome| !was.contains(outcome.name.as_str()));
        Effect {
            before: Totals::of(before),
            after: Totals::of(after),
            won_back: won.map(|outcome| outcome.name.clone()).collect(),
            pushed_out: lost.map(|outcome| outcome.name.clone()).collect(),
        }
    }

    pub fn is_gain(&self) -> bool {
        self.after.wanted < self.before.wanted
    }

    /// Over budget, freed space fills up again, so the gain is told as descriptions won back and columns still over.
    pub fn sentence(&self) -> String {
        let (before, after) = (self.before, self.after);
        if before == after {
            return "no effect on the listing".to_owned();
        }
        // A listing that is full before and after costs the same, but for chance.
        let refilled = after.dropped > 0 && (self.is_gain() || before.dropped > 0);
        let parts = [
            (!refilled && after.tokens < before.tokens).then(|| {
                format!(
                    "saves {} tokens a session",
                    tokens(before.tokens - after.tokens)
                )
            }),
            (!refilled && after.tokens > before.tokens).then(|| {
                format!(
                    "adds {} tokens a session",
                    tokens(after.tokens - before.tokens)
                )
            }),
            (!self.won_back.is_empty() && self.is_gain())
                .then(|| format!("wins back {}", count(self.won_back.len(), "description"))),
            (!self.pushed_out.is_empty()).then(|| {
                format!(
                    "leaves no room for the description of {}",
                    some_of(&self.pushed_out)
                )
            }),
            (after.wanted > after.budget).then(|| {
                format!(
                    "{} chars {}over",
                    thousands(after.wanted - after.budget),
                    if refilled && self.is_gain() {
                        "still "
                    } else {
                        ""
                    }
                )
            }),
            (before.wanted > before.budget && after.wanted <= after.budget)
                .then(|| "everything fits".to_owned()),
        ];
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
            .filter(|told| !told.is_empty())
            .unwrap_or_else(|| "about the same cost".to_owned())
    }
}
