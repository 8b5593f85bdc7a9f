//! The gentlest change after which no description is dropped.

mod cuts;

use super::review::{Card, Choice};
use super::{Batch, Request};
use crate::agent::claude::listing::Listing;
use crate::agent::claude::settings::FRACTION;
use crate::agent::claude::setup::Setup;
use crate::shelf::alert::Alert;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::key::SkillKey;
use std::cmp::Reverse;

/// How many descriptions are named as worth shortening.
const LONGEST_SHOWN: usize = 5;

#[derive(Clone, Debug)]
pub struct Fit {
    pub lines: Vec<Line>,
    pub budget: usize,
    /// The columns still over after every line.
    pub over: usize,
    /// The skills whose descriptions are not won back.
    pub still_dropped: Vec<String>,
    pub raise: Option<Raise>,
    /// The user's longest descriptions that stay whole.
    pub shorten: Vec<LongDescription>,
    /// Whether the history is too short for any skill to count as unused.
    pub too_early: bool,
}

/// One skill that gives way.
#[derive(Clone, Debug)]
pub struct Line {
    pub card: Card,
    pub choice: Choice,
    /// The columns that it frees.
    pub frees: usize,
}

/// The `skillListingBudgetFraction` that would do after the lines, and the tokens that it adds to
/// every session.
#[derive(Clone, Copy, Debug)]
pub struct Raise {
    pub fraction: f64,
    pub tokens: usize,
}

#[derive(Clone, Debug)]
pub struct LongDescription {
    pub name: String,
    pub width: usize,
}

/// The lines that make the listing fit `budget`, or else its own. The `spared` rows stay as they
/// are. What is left over is known only after [`Fit::measure`].
pub fn propose(shelf: &SurveyedShelf, budget: Option<usize>, spared: &[SkillKey]) -> Fit {
    let budget = budget.unwrap_or(shelf.listing.budget.columns);
    let needed = shelf.listing.wanted().saturating_sub(budget);
    let mut lines = cuts::lines_that_free(shelf, needed, spared);
    lines.sort_by(|a, b| b.frees.cmp(&a.frees).then(a.card.title.cmp(&b.card.title)));
    Fit {
        lines,
        budget,
        over: 0,
        still_dropped: Vec::new(),
        raise: None,
        shorten: Vec::new(),
        too_early: Alert::of(shelf).quiet_until.is_some(),
    }
}

impl Fit {
    /// Takes from the result of all its lines what is still over, and what else would help.
    pub fn measure(&mut self, setup: &Setup, listing: &Listing) {
        self.over = listing.wanted().saturating_sub(self.budget);
        if self.over == 0 {
            return;
        }
        self.still_dropped = listing
            .dropped()
            .map(|outcome| outcome.name.clone())
            .collect();
        if setup.settings.managed(&[FRACTION]).is_none() {
            self.raise = Raise::that_fits(listing);
        }
        self.shorten = longest_descriptions(setup, listing);
    }

    /// The lines, and the larger budget if it is wanted.
    pub fn request(&self, with_raise: bool) -> Request {
        let mut requests = Vec::new();
        for line in &self.lines {
            requests.push(line.card.request(line.choice));
        }
        if with_raise && let Some(raise) = self.raise {
            requests.push(Request::Fraction(raise.fraction));
        }
        Request::All {
            batch: Batch::Fit,
            requests,
        }
    }
}

impl Raise {
    /// The smallest fraction, in thousandths, with which every description of `listing` fits.
    fn that_fits(listing: &Listing) -> Option<Raise> {
        let budget = &listing.budget;
        if budget.fixed || listing.wanted() <= budget.columns {
            return None;
        }
        let thousandths = ((listing.wanted() + 1) as f64 / budget.window * 1000.0).ceil();
        if thousandths > 1000.0 {
            return None;
        }
        let full_tokens: usize = listing
            .entries
            .iter()
            .map(|entry| entry.wanted.tokens)
            .sum();
        Some(Raise {
            fraction: thousandths / 1000.0,
            tokens: full_tokens.saturating_sub(listing.tokens()),
        })
    }
}

fn longest_descriptions(setup: &Setup, listing: &Listing) -> Vec<LongDescription> {
    let mut longest = Vec::new();
    for entry in &listing.entries {
        let is_editable = setup.candidates[entry.candidate].is_own();
        let has_description = entry.wanted != entry.short;
        if is_editable && has_description {
            longest.push(LongDescription {
                name: listing.outcomes[entry.candidate].name.clone(),
                width: entry.wanted.width,
            });
        }
    }
    longest.sort_by_key(|description| Reverse(description.width));
    longest.truncate(LONGEST_SHOWN);
    longest
}
