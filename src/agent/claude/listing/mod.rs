//! The listing: one entry for each skill that the model is offered, cut to fit the budget.

pub mod line;

use super::budget::Budget;
use super::precedence::{self, Outcome, Resolution, Status};
use super::reason::Reason;
use super::setup::Setup;
use super::subagents::SubagentListing;
use crate::agent::inventory::Inventory;
use crate::time::Time;
use std::sync::Arc;

pub use line::{Cost, full_cost, trimmed_costs};

/// What Claude Code tells the model about skills and subagents at the start of a session.
#[derive(Clone, Debug)]
pub struct Listing {
    pub budget: Budget,
    /// One for each candidate of the setup.
    pub outcomes: Vec<Outcome>,
    /// In the order in which they are sent.
    pub entries: Vec<ListingEntry>,
    /// The columns that count against the budget, and that our mod then takes out.
    unsent: usize,
    /// They have a listing of their own, and no part in any total but `session_tokens`.
    pub subagents: SubagentListing,
    /// Set if this is another agent's listing, whose totals are by that agent's own count.
    pub inventory: Option<Arc<Inventory>>,
}

#[derive(Clone, Debug)]
pub struct ListingEntry {
    /// The index of its candidate and of its outcome.
    pub candidate: usize,
    /// Whether it is sent with its description.
    pub described: bool,
    /// With its description, unless it is name-only. Never narrower than `short`.
    pub wanted: Cost,
    /// Without its description.
    pub short: Cost,
    /// Keeps its description however far over the budget the listing is.
    pub protected: bool,
}

impl ListingEntry {
    fn new(setup: &Setup, budget: &Budget, index: usize, outcome: &Outcome) -> ListingEntry {
        let candidate = &setup.candidates[index];
        let described = outcome.status == Status::Listed || outcome.is_trimmed_by_mod;
        let mut short = line::short_cost(budget, outcome);
        let mut wanted = short;
        if outcome.is_trimmed_by_mod {
            (short, wanted) = trimmed_costs(budget, candidate, outcome);
        } else if described {
            // A description that is not known has no cost, but the name is still sent.
            let full = full_cost(setup, budget, candidate, outcome);
            if full.width >= short.width {
                wanted = full;
            }
        }
        let bundled = candidate.bundled.as_ref();
        ListingEntry {
            candidate: index,
            described,
            wanted,
            short,
            protected: bundled.is_some_and(|bundled| !bundled.droppable),
        }
    }

    /// What is sent.
    pub fn cost(&self) -> Cost {
        if self.described {
            self.wanted
        } else {
            self.short
        }
    }

    /// The columns that it takes however little room there is.
    fn least_width(&self) -> usize {
        if self.protected {
            self.wanted.width
        } else {
            self.short.width
        }
    }
}

impl Listing {
    pub fn of(setup: &Setup, now: Time) -> Listing {
        if let Some(inventory) = &setup.inventory {
            return Listing::of_inventory(setup, inventory);
        }
        let budget = Budget::new(setup);
        let Resolution { outcomes, order } = precedence::resolve(setup);
        let entries = order
            .into_iter()
            .filter(|&index| {
                outcomes[index].status.in_listing() || outcomes[index].is_trimmed_by_mod
            })
            .map(|index| ListingEntry::new(setup, &budget, index, &outcomes[index]))
            .collect();
        let mut listing = Listing {
            subagents: SubagentListing::of(setup, budget.tokenizer),
            unsent: 0,
            inventory: None,
            budget,
            outcomes,
            entries,
        };
        listing.drop_what_does_not_fit(setup, now);
        if !setup.is_prompt_guarded() {
            listing.finish_trimming();
        }
        listing
    }

    fn of_inventory(setup: &Setup, inventory: &Arc<Inventory>) -> Listing {
        let skills = inventory.skills.iter().zip(&setup.candidates);
        let entry = |&candidate: &usize| {
            let skill = &inventory.skills[candidate];
            ListingEntry {
                candidate,
                described: !skill.status.is_over_budget(),
                wanted: skill.wanted.into(),
                short: skill.cost.into(),
                protected: false,
            }
        };
        Listing {
            budget: Budget::of_agent(&inventory.listing),
            outcomes: skills
                .map(|(skill, candidate)| skill.outcome(candidate))
                .collect(),
            entries: inventory.listing.entries.iter().map(entry).collect(),
            unsent: 0,
            subagents: SubagentListing::default(),
            inventory: Some(inventory.clone()),
        }
    }

    /// What the candidate at `index` costs with its description, listed or not.
    pub fn full_cost(&self, setup: &Setup, index: usize) -> Cost {
        if let Some(inventory) = &self.inventory {
            return inventory.skills[index].wanted.into();
        }
        let candidate = &setup.candidates[index];
        full_cost(setup, &self.budget, candidate, &self.outcomes[index])
    }

    /// The columns that are sent.
    pub fn width(&self) -> usize {
        if let Some(inventory) = &self.inventory {
            return inventory.listing.cost.size;
        }
        self.total_width(|entry| entry.cost().width)
    }

    /// The budget that it takes for nothing to be dropped.
    pub fn wanted(&self) -> usize {
        if let Some(inventory) = &self.inventory {
            return inventory.listing.wanted.size;
        }
        self.total_width(|entry| entry.wanted.width) + self.unsent
    }

    /// Of skills and subagents together.
    pub fn session_tokens(&self) -> usize {
        self.tokens() + self.subagents.tokens()
    }

    pub fn tokens(&self) -> usize {
        if let Some(inventory) = &self.inventory {
            return inventory.listing.cost.tokens;
        }
        self.entries.iter().map(|entry| entry.cost().tokens).sum()
    }

    pub fn dropped(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.status.is_over_budget())
    }

    /// The entry's exact line. A bundled skill's description is not known.
    pub fn text(&self, setup: &Setup, entry: &ListingEntry) -> Option<String> {
        let outcome = &self.outcomes[entry.candidate];
        if outcome.is_trimmed_by_mod && setup.is_prompt_guarded() {
            let (head, whole) =
                line::trimmed_texts(&self.budget, &setup.candidates[entry.candidate], outcome);
            return Some(if entry.described { whole } else { head });
        }
        if !entry.described {
            return Some(line::short_text(outcome));
        }
        line::full_text(&self.budget, &setup.candidates[entry.candidate], outcome)
    }

    /// The width of all lines, with one column for each line end between them.
    fn total_width(&self, width_of: impl Fn(&ListingEntry) -> usize) -> usize {
        let lines: usize = self.entries.iter().map(width_of).sum();
        lines + self.entries.len().saturating_sub(1)
    }

    /// Every name is sent. The room that is left goes to whole descriptions, most used first. One
    /// that does not fit is dropped, and the next is tried: with 100 columns left, descriptions
    /// of 70, 50 and 20 columns leave only the second dropped.
    fn drop_what_does_not_fit(&mut self, setup: &Setup, now: Time) {
        if self.wanted() <= self.budget.columns {
            return;
        }
        let least = self.total_width(ListingEntry::least_width);
        let mut left = self.budget.columns.saturating_sub(least);

        let mut queue = Vec::new();
        for entry in &mut self.entries {
            if entry.described && !entry.protected {
                let name = &self.outcomes[entry.candidate].name;
                queue.push((setup.profile.score(name, now), entry));
            }
        }
        queue.sort_by(|(a, _), (b, _)| b.total_cmp(a));

        for (_, entry) in queue {
            let needed = entry.wanted.width - entry.short.width;
            if needed <= left {
                left -= needed;
            } else {
                entry.described = false;
                let outcome = &mut self.outcomes[entry.candidate];
                if !outcome.is_trimmed_by_mod {
                    outcome.demote(Status::Dropped, Reason::OverBudget { needed, left });
                }
            }
        }
    }

    /// After the budget, our mod cuts a name-only line down to the name, and drops a user-only one.
    fn finish_trimming(&mut self) {
        let wanted = self.wanted();
        self.entries.retain_mut(|entry| {
            let outcome = &self.outcomes[entry.candidate];
            if outcome.is_trimmed_by_mod {
                entry.described = false;
                entry.short = line::short_cost(&self.budget, outcome);
                entry.wanted = entry.short;
            }
            outcome.status.in_listing()
        });
        self.unsent = wanted - self.wanted();
    }
}
