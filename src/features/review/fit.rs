//! The gentlest change after which no description is dropped.

use super::{Card, Choice};
use crate::agent::claude::listing::line::trimmed_costs;
use crate::agent::claude::settings::FRACTION;
use crate::agent::listing::Listing;
use crate::agent::setup::Setup;
use crate::app::App;
use crate::features::overview::alert::Alert;
use crate::features::plan::preview::Preview;
use crate::features::plan::{Batch, Request};
use crate::features::review;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::identity::SkillKey;
use crate::skill::text::width;
use crate::words::{some_of, thousands, tokens};
use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::cmp::Reverse;

/// How many descriptions are named as worth shortening.
const LONGEST_SHOWN: usize = 5;

#[derive(Default)]
pub struct Fit {
    pub lines: Vec<FitLine>,
    pub budget: usize,
    /// The columns still over after every line.
    pub over: usize,

    pub raise: Option<Raise>,
    /// The user's longest descriptions that stay whole.
    pub shorten: Vec<LongDescription>,
    /// What is left to do. Empty if everything fits.
    pub remarks: Vec<String>,
}

/// One way in which a card can give way. A skill has up to two: to lose its description, and then
/// its name too.
pub struct FitLine {
    pub card: Card,
    pub choice: Choice,
    /// The columns that it frees in all.
    pub frees: usize,
    /// What it frees beyond the card's gentler line.
    gain: usize,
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
        ..Fit::default()
    }
}

impl Fit {
    /// Takes from the `preview` of all its lines what is still over, and what else would help.
    pub fn measure(&mut self, shelf: &Shelf, preview: &Preview) {
        let Preview { setup, listing, .. } = preview;
        self.over = listing.wanted.saturating_sub(self.budget);
        if self.over == 0 {
            return;
        }
        if setup.settings.managed(&[FRACTION]).is_none() {
            self.raise = Raise::that_fits(listing);
        }
        self.shorten = longest_descriptions(setup, listing);
        self.remarks = self.what_is_left(shelf, listing);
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

    fn what_is_left(&self, shelf: &Shelf, after: &Listing) -> Vec<String> {
        let over = thousands(self.over);
        let mut remarks = vec![format!(
            "Unused skills cannot make enough room: {over} chars are still over."
        )];
        if after.dropped().next().is_some() {
            let names = some_of(after.dropped().map(|outcome| &outcome.name));
            remarks.push(format!("Not won back: the description of {names}."));
        }
        if Alert::of(shelf).quiet_until.is_some() {
            let remark = "The history is too short to call any skill unused. \
                          The review lets you decide for yourself.";
            remarks.push(remark.to_owned());
        }
        if let Some(raise) = self.raise {
            remarks.push(format!(
                "{FRACTION} {} would fit the rest, for {} more tokens in every session.",
                raise.fraction,
                tokens(raise.tokens)
            ));
        }
        if !self.shorten.is_empty() {
            let sized =
                |long: &LongDescription| format!("{} ({})", long.name, thousands(long.width));
            let longest = self.shorten.iter().map(sized).join(", ");
            remarks.push(format!("Most worth shortening: {longest}."));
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

/// The gentlest lines that free `needed` columns, or as many of them as can be freed.
fn lines_that_free(shelf: &SurveyedShelf, needed: usize, spared: &[SkillKey]) -> Vec<FitLine> {
    if needed == 0 {
        return Vec::new();
    }
    let spared: FxHashSet<&SkillKey> = spared.iter().collect();
    let mut lines = Vec::new();
    for card in review::cards(shelf) {
        if let Some(row) = shelf.row(&card.keys[0])
            && card.suggestion.is_some()
            && row.is_unused_in_agent()
            && !row.is_subagent()
            && !spared.contains(&row.key)
        {
            lines.extend(lines_of(shelf, card, row));
        }
    }

    // Hiding a skill wins only the width of its name: not worth it, unless everything then fits.
    if lines.iter().map(|line| line.gain).sum::<usize>() < needed {
        lines.retain(|line| line.choice == Choice::NameOnly);
    }
    lines.sort_by_key(|line| (line.choice != Choice::NameOnly, Reverse(line.gain)));

    let mut freed = 0;
    let mut taken = Vec::new();
    for line in lines {
        if freed < needed {
            freed += line.gain;
            taken.push(line);
        }
    }
    without_needless(taken, freed.saturating_sub(needed))
}

/// No further than the review would go.
fn lines_of(shelf: &Shelf, card: Card, row: &Row) -> Vec<FitLine> {
    let whole = row.full.width + "\n".len();
    let mut left = width(&card.title) + "- \n".len();
    if row.is_from_plugin() {
        let (_, trimmed) = trimmed_costs(&shelf.listing.budget, &row.candidate, &row.outcome);
        left = trimmed.width + "\n".len();
    }
    let description = whole.saturating_sub(left);
    let mut lines = vec![FitLine {
        card: card.clone(),
        choice: Choice::NameOnly,
        frees: description,
        gain: description,
    }];
    // The name of a plugin's skill takes its share of the budget even when it is hidden.
    if card.suggestion == Some(Choice::UserOnly) && !row.is_from_plugin() {
        lines.push(FitLine {
            card,
            choice: Choice::UserOnly,
            frees: whole,
            gain: whole - description,
        });
    }
    lines
}

/// Gives back what the last line made needless, the harshest first, and leaves one line a card.
///
/// Say 100 columns are needed, and the lines gain 40, 20 and, by hiding a skill, 70. That is 30 to
/// `spare`, so the line of 20 goes.
fn without_needless(lines: Vec<FitLine>, mut spare: usize) -> Vec<FitLine> {
    let mut decided = FxHashSet::default();
    let mut kept = Vec::new();
    for line in lines.into_iter().rev() {
        // A card's harsher line includes its gentler one.
        if decided.contains(&line.card.keys) {
            continue;
        }
        if line.gain <= spare {
            spare -= line.gain;
            continue;
        }
        decided.insert(line.card.keys.clone());
        kept.push(line);
    }
    kept
}

impl App {
    /// The gentlest change that makes the listing fit, with the preview that it was measured by.
    pub fn propose_fit(
        &self,
        shelf: &SurveyedShelf,
        budget: Option<usize>,
        spared: &[SkillKey],
    ) -> Result<(Fit, Preview)> {
        let mut fit = propose(shelf, budget, spared);
        let preview = self.preview(shelf, &fit.request(false))?;
        fit.measure(shelf, &preview);
        Ok((fit, preview))
    }
}
