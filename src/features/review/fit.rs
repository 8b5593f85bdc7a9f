//! The gentlest change after which no description is dropped.

use super::{Card, Choice};
use crate::agent::claude::listing::line::trimmed_costs;
use crate::agent::claude::settings::FRACTION;
use crate::agent::listing::Listing;
use crate::agent::setup::Setup;
use crate::app::App;
use crate::features::plan::{Batch, Request};
use crate::features::review;
use crate::shelf::alert::Alert;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::identity::SkillKey;
use crate::skill::text::width;
use crate::words::{some_of, thousands, tokens};
use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::cmp::Reverse;

/// How many descriptions are named as worth shortening.
const LONGEST_SHOWN: usize = 5;

#[derive(Clone, Debug)]
pub struct Fit {
    pub lines: Vec<FitLine>,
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
pub struct FitLine {
    pub card: Card,
    pub choice: Choice,
    /// The columns that it frees.
    pub frees: usize,
}

/// The `skillListingBudgetFraction` that would do after the lines, and the tokens that it adds to
/// every session.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Raise {
    pub fraction: f64,
    pub tokens: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct LongDescription {
    pub name: String,
    pub width: usize,
}

/// The lines that make the listing fit `budget`, or else its own. The `spared` rows stay as they
/// are. What is left over is known only after [`Fit::measure`].
pub fn propose(shelf: &SurveyedShelf, budget: Option<usize>, spared: &[SkillKey]) -> Fit {
    let budget = budget.unwrap_or(shelf.listing.budget.columns);
    let needed = shelf.listing.wanted.saturating_sub(budget);
    let mut lines = lines_that_free(shelf, needed, spared);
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
        self.over = listing.wanted.saturating_sub(self.budget);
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
            requests.push(raise.request());
        }
        Request::all(Batch::Fit, requests)
    }

    /// What is left to do. Empty if everything fits.
    pub fn remarks(&self) -> Vec<String> {
        if self.over == 0 {
            return Vec::new();
        }
        let mut remarks = vec![format!(
            "Unused skills cannot make enough room: {} chars are still over.",
            thousands(self.over)
        )];
        if !self.still_dropped.is_empty() {
            remarks.push(format!(
                "Not won back: the description of {}.",
                some_of(&self.still_dropped)
            ));
        }
        if self.too_early {
            remarks.push(
                "The history is too short to call any skill unused. \
                 The review lets you decide for yourself."
                    .to_owned(),
            );
        }
        if let Some(raise) = self.raise {
            remarks.push(format!(
                "{FRACTION} {} would fit the rest, for {} more tokens in every session.",
                raise.fraction,
                tokens(raise.tokens)
            ));
        }
        if !self.shorten.is_empty() {
            let longest: Vec<String> = self
                .shorten
                .iter()
                .map(|long| format!("{} ({})", long.name, thousands(long.width)))
                .collect();
            remarks.push(format!("Most worth shortening: {}.", longest.join(", ")));
        }
        remarks
    }
}

impl Raise {
    pub fn request(self) -> Request {
        Request::new(move |draft| draft.set_fraction(self.fraction))
    }

    /// The smallest fraction, in thousandths, with which every description of `listing` fits.
    fn that_fits(listing: &Listing) -> Option<Raise> {
        let budget = &listing.budget;
        if budget.is_fixed() || listing.wanted <= budget.columns {
            return None;
        }
        let thousandths = ((listing.wanted + 1) as f64 / budget.window * 1000.0).ceil();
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
            tokens: full_tokens.saturating_sub(listing.cost.tokens),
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

/// One way in which a card can give way. A skill has up to two: to lose its description, and then
/// its name too.
struct Cut<'a> {
    card: &'a Card,
    harshness: Harshness,
    choice: Choice,
    /// The columns that it frees in all.
    frees: usize,
    /// What it frees beyond the card's gentler cut.
    gain: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harshness {
    NameOnly,
    Hidden,
}

/// The gentlest lines that free `needed` columns, or as many of them as can be freed.
fn lines_that_free(shelf: &SurveyedShelf, needed: usize, spared: &[SkillKey]) -> Vec<FitLine> {
    if needed == 0 {
        return Vec::new();
    }
    let cards = review::cards(shelf);
    let mut cuts = Vec::new();
    let spared: FxHashSet<&SkillKey> = spared.iter().collect();
    for card in &cards {
        if let Some(row) = card.rows(shelf).next()
            && card.suggestion.is_some()
            && row.is_unused_in_agent()
            && !row.is_subagent()
            && !spared.contains(&row.key)
        {
            cuts.extend(cuts_of(shelf, card, row));
        }
    }

    // Hiding a skill wins only the width of its name: not worth it, unless everything then fits.
    if total_gain(&cuts) < needed {
        cuts.retain(|cut| cut.harshness != Harshness::Hidden);
    }
    cuts.sort_by_key(|cut| (cut.harshness, Reverse(cut.gain)));
    without_needless(first_that_free(&cuts, needed), needed)
}

/// No further than the review would go.
fn cuts_of<'a>(shelf: &Shelf, card: &'a Card, row: &Row) -> Vec<Cut<'a>> {
    let whole = row.full.width + "\n".len();
    let mut left = width(&card.title) + "- \n".len();
    if row.is_from_plugin() {
        let (_, trimmed) = trimmed_costs(&shelf.listing.budget, &row.candidate, &row.outcome);
        left = trimmed.width + "\n".len();
    }
    let description = whole.saturating_sub(left);
    let mut cuts = vec![Cut {
        card,
        harshness: Harshness::NameOnly,
        choice: Choice::NameOnly,
        frees: description,
        gain: description,
    }];
    // The name of a plugin's skill takes its share of the budget even when it is hidden.
    if card.suggestion == Some(Choice::UserOnly) && !row.is_from_plugin() {
        cuts.push(Cut {
            card,
            harshness: Harshness::Hidden,
            choice: Choice::UserOnly,
            frees: whole,
            gain: whole - description,
        });
    }
    cuts
}

fn total_gain(cuts: &[Cut<'_>]) -> usize {
    cuts.iter().map(|cut| cut.gain).sum()
}

/// The shortest start of `cuts` that frees `needed`, or else all of them.
fn first_that_free<'a>(cuts: &'a [Cut<'a>], needed: usize) -> &'a [Cut<'a>] {
    let mut freed = 0;
    for (index, cut) in cuts.iter().enumerate() {
        if freed >= needed {
            return &cuts[..index];
        }
        freed += cut.gain;
    }
    cuts
}

/// Gives back what the last cut made needless, the harshest first, and leaves one line a card.
///
/// Say 100 columns are needed, and the cuts gain 40, 20 and, by hiding a skill, 70. That is 30 to
/// spare, so the cut of 20 is not made.
fn without_needless(cuts: &[Cut<'_>], needed: usize) -> Vec<FitLine> {
    let mut spare = total_gain(cuts).saturating_sub(needed);
    let mut decided = FxHashSet::default();
    let mut lines = Vec::new();
    for cut in cuts.iter().rev() {
        // A card's harsher cut includes its gentler one.
        if decided.contains(&cut.card.keys) {
            continue;
        }
        if cut.gain <= spare {
            spare -= cut.gain;
            continue;
        }
        decided.insert(&cut.card.keys);
        lines.push(FitLine {
            card: cut.card.clone(),
            choice: cut.choice,
            frees: cut.frees,
        });
    }
    lines
}

impl App {
    /// The gentlest change that makes the listing fit, and what would still be over after it.
    pub fn propose_fit(
        &self,
        shelf: &SurveyedShelf,
        budget: Option<usize>,
        spared: &[SkillKey],
    ) -> Result<Fit> {
        let mut fit = propose(shelf, budget, spared);
        let preview = self.preview(shelf, &fit.request(false))?;
        fit.measure(&preview.setup, &preview.listing);
        Ok(fit)
    }
}
