//! The listing: one entry for each skill that the model is offered, cut to fit the budget.

pub mod line;

use super::budget::{Budget, drop_what_does_not_fit, total_width};
use super::precedence;
use super::subagents::SubagentListing;
use crate::agent::listing::{Cost, Listing, ListingEntry};
use crate::agent::outcome::{Outcome, Status};
use crate::agent::setup::Setup;
use crate::time::Time;
pub use line::{full_cost, trimmed_costs};

pub fn list(setup: &Setup, now: Time) -> Listing {
    let budget = Budget::new(setup);
    let (mut outcomes, order) = precedence::resolve(setup);
    let found = setup.candidates.iter().zip(&outcomes);
    let full_costs: Vec<Cost> = found
        .map(|(candidate, outcome)| full_cost(setup, &budget, candidate, outcome))
        .collect();
    let mut entries = Vec::new();
    for index in order {
        let outcome = &outcomes[index];
        if outcome.status.in_listing() || outcome.is_trimmed_by_mod {
            entries.push(entry(setup, &budget, index, outcome, full_costs[index]));
        }
    }
    // It includes what counts against the budget, and our mod then takes out.
    let wanted = total_width(&entries, |entry| entry.wanted.width);
    if wanted > budget.columns {
        drop_what_does_not_fit(setup, &budget, &mut entries, &mut outcomes, now);
    }
    if !setup.is_prompt_guarded() {
        finish_trimming(&budget, &mut entries, &outcomes);
    }
    Listing {
        agent: setup.agent,
        cost: Cost {
            width: total_width(&entries, |entry| entry.cost().width),
            tokens: entries.iter().map(|entry| entry.cost().tokens).sum(),
        },
        subagents: SubagentListing::of(setup, budget.tokenizer),
        mode: None,
        preface: Vec::new(),
        budget,
        outcomes,
        full_costs,
        entries,
        wanted,
    }
}

fn entry(
    setup: &Setup,
    budget: &Budget,
    index: usize,
    outcome: &Outcome,
    full: Cost,
) -> ListingEntry {
    let candidate = &setup.candidates[index];
    let described = outcome.status == Status::Listed || outcome.is_trimmed_by_mod;
    let mut short = line::short_cost(budget, outcome);
    let mut wanted = short;
    if outcome.is_trimmed_by_mod {
        (short, wanted) = trimmed_costs(budget, candidate, outcome);
    } else if described && full.width >= short.width {
        // A description that is not known has no cost, but the name is still sent.
        wanted = full;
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

/// The entry's exact line. A bundled skill's description is not known.
pub fn text(setup: &Setup, listing: &Listing, entry: &ListingEntry) -> Option<String> {
    let candidate = &setup.candidates[entry.candidate];
    let outcome = &listing.outcomes[entry.candidate];
    if outcome.is_trimmed_by_mod && setup.is_prompt_guarded() {
        let (head, whole) = line::trimmed_texts(&listing.budget, candidate, outcome);
        return Some(if entry.described { whole } else { head });
    }
    if !entry.described {
        return Some(line::short_text(outcome));
    }
    line::full_text(&listing.budget, candidate, outcome)
}

/// After the budget, our mod cuts a name-only line down to the name, and drops a user-only one.
fn finish_trimming(budget: &Budget, entries: &mut Vec<ListingEntry>, outcomes: &[Outcome]) {
    entries.retain_mut(|entry| {
        let outcome = &outcomes[entry.candidate];
        if outcome.is_trimmed_by_mod {
            entry.described = false;
            entry.short = line::short_cost(budget, outcome);
            entry.wanted = entry.short;
        }
        outcome.status.in_listing()
    });
}
