//! The listing: one entry for each skill that the model is offered, cut to fit the budget.

use super::budget::Budget;
use super::facts::FACTS;
use super::precedence::{self, Outcome, Status};
use super::setup::Setup;
use crate::skill::bundled::Bundled;
use crate::skill::candidate::Candidate;
use crate::skill::document::{self, Measured};
use crate::skill::text::{first_units, width};
use crate::skill::tokens::Counts;
use crate::time::Time;
use std::borrow::Cow;

#[derive(Clone, Debug)]
pub struct Listing {
    pub budget: Budget,
    /// One for each candidate of the setup.
    pub outcomes: Vec<Outcome>,
    pub entries: Vec<ListingEntry>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub width: usize,
    pub tokens: usize,
}

#[derive(Clone, Debug)]
pub struct ListingEntry {
    pub candidate: usize,
    pub described: bool,
    /// With its description, unless it is name-only.
    pub wanted: Cost,
    /// Without its description.
    pub short: Cost,
    /// Keeps its description however far over the budget the listing is.
    pub protected: bool,
}

impl ListingEntry {
    pub fn cost(&self) -> Cost {
        if self.described {
            self.wanted
        } else {
            self.short
        }
    }
}

impl Listing {
    pub fn of(setup: &Setup, now: Time) -> Listing {
        let budget = Budget::new(&setup.env, &setup.settings);
        let (outcomes, order) = precedence::resolve(setup);
        let entry = |at: usize| {
            let (candidate, outcome) = (&setup.candidates[at], &outcomes[at]);
            let head = head(outcome);
            let short = Cost {
                width: width(&head),
                tokens: budget.tokenizer.estimate(Counts::of(&head)) + 1,
            };
            let described = outcome.status == Status::Listed;
            let wanted = if described {
                full_cost(setup, &budget, candidate, outcome)
            } else {
                short
            };
            let protected = candidate
                .bundled
                .as_ref()
                .is_some_and(|bundled| !bundled.droppable);
            ListingEntry {
                candidate: at,
                described,
                wanted,
                short,
                protected,
            }
        };
        let entries = order
            .into_iter()
            .filter(|at| outcomes[*at].status.in_listing())
            .map(entry)
            .collect();
        let mut listing = Listing {
            budget,
            outcomes,
            entries,
        };
        listing.drop_what_does_not_fit(setup, now);
        listing
    }

    /// The columns that are sent.
    pub fn width(&self) -> usize {
        self.joined(|entry| entry.cost().width)
    }

    /// The columns that would be sent if nothing were dropped.
    pub fn wanted(&self) -> usize {
        self.joined(|entry| entry.wanted.width)
    }

    pub fn tokens(&self) -> usize {
        self.entries.iter().map(|entry| entry.cost().tokens).sum()
    }

    pub fn dropped(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.status == Status::Dropped)
    }

    /// The entry's exact line. A bundled skill's description is not known.
    pub fn text(&self, setup: &Setup, entry: &ListingEntry) -> Option<String> {
        let outcome = &self.outcomes[entry.candidate];
        if !entry.described {
            return Some(head(outcome));
        }
        Some(format!(
            "{}: {}",
            head(outcome),
            summary(&setup.candidates[entry.candidate], outcome, self.budget.cap)?.text
        ))
    }

    fn joined(&self, width: impl Fn(&ListingEntry) -> usize) -> usize {
        self.entries
            .iter()
            .map(|entry| width(entry) + 1)
            .sum::<usize>()
            .saturating_sub(1)
    }

    /// Descriptions are served whole, most used first. One that does not fit is skipped, and the next is tried.
    fn drop_what_does_not_fit(&mut self, setup: &Setup, now: Time) {
        if self.wanted() <= self.budget.columns {
            return;
        }
        let floor = self.joined(|entry| {
            if entry.protected {
                entry.wanted.width
            } else {
                entry.short.width
            }
        });
        let mut left = self.budget.columns.saturating_sub(floor);
        let score = |entry: &ListingEntry| {
            setup
                .profile
                .score(&self.outcomes[entry.candidate].name, now)
        };
        let mut queue: Vec<(f64, &mut ListingEntry)> = self
            .entries
            .iter_mut()
            .filter(|entry| entry.described && !entry.protected)
            .map(|entry| (score(entry), entry))
            .collect();
        queue.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, entry) in queue {
            let needed = entry.wanted.width - entry.short.width;
            if needed <= left {
                left -= needed;
                continue;
            }
            entry.described = false;
            let outcome = &mut self.outcomes[entry.candidate];
            outcome.status = Status::Dropped;
            outcome.reason = Some(format!(
                "over budget: its description needs {needed} chars, and {left} were left"
            ));
        }
    }
}

/// What a candidate's entry costs with its description, listed or not. The line end counts as one token.
pub fn full_cost(setup: &Setup, budget: &Budget, candidate: &Candidate, outcome: &Outcome) -> Cost {
    let head = format!("- {}{}: ", outcome.name, alias(outcome));
    if let Some(summary) = summary(candidate, outcome, budget.cap) {
        return Cost {
            width: width(&head) + summary.width,
            tokens: budget
                .tokenizer
                .estimate(Counts::of(&head) + summary.counts)
                + 1,
        };
    }
    let Some(Bundled {
        width: Some(usual),
        line_ends,
        ..
    }) = &candidate.bundled
    else {
        return Cost::default();
    };
    let entrypoint = setup.settings.var(&setup.env, "CLAUDE_CODE_ENTRYPOINT");
    let stated = entrypoint.and_then(|entrypoint| {
        FACTS
            .entrypoints
            .get(&entrypoint)?
            .get(candidate.name.as_str())
            .copied()
    });
    let capped = budget.cap - line_ends.iter().filter(|at| **at < budget.cap - 1).count();
    let width = stated
        .unwrap_or(*usual)
        .clamp(width(&head), width(&head).saturating_add(capped));
    Cost {
        width,
        tokens: budget.tokenizer.estimate_by_width(width) + 1,
    }
}

fn head(outcome: &Outcome) -> String {
    format!(
        "- {}{}",
        outcome.name,
        if outcome.status == Status::NameOnly {
            String::new()
        } else {
            alias(outcome)
        }
    )
}

fn alias(outcome: &Outcome) -> String {
    outcome
        .alias
        .as_ref()
        .map(|alias| format!(" ({alias})"))
        .unwrap_or_default()
}

fn summary<'a>(
    candidate: &'a Candidate,
    outcome: &Outcome,
    cap: usize,
) -> Option<Cow<'a, Measured>> {
    let doc = candidate.doc.as_ref()?;
    let whole = match &outcome.qualifier {
        None => Cow::Borrowed(&doc.summary),
        Some(folder) => Cow::Owned(document::summary(
            &format!(
                "{}{}",
                doc.description,
                scope_suffix(folder, &candidate.name)
            ),
            &doc.when_to_use,
        )),
    };
    if whole.units <= cap {
        return Some(whole);
    }
    // Half of a surrogate pair is sent as U+FFFD, but is measured as nothing.
    let (kept, half) = first_units(&whole.text, cap - 1);
    let cut = Measured::new(format!("{kept}{}…", if half { "\u{fffd}" } else { "" }));
    Some(Cow::Owned(Measured {
        width: cut.width - usize::from(half),
        ..cut
    }))
}

/// Part of the listing's format: a qualified entry cannot be reproduced without it.
fn scope_suffix(folder: &str, name: &str) -> String {
    format!(
        " (scoped to {folder}/ — use this instead of the unscoped \"{name}\" skill when the files being changed are under {folder}/)"
    )
}
