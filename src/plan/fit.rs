//! The gentlest change after which no description is dropped.

use super::Request;
use super::preview::Preview;
use super::review::{self, Card, Choice};
use crate::agent::claude::listing::Listing;
use crate::agent::claude::settings::FRACTION;
use crate::shelf::alert::Alert;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::key::SkillKey;
use std::cmp::Reverse;

#[derive(Clone, Debug)]
pub struct Line {
    pub card: Card,
    pub choice: Choice,
    /// The columns that it frees.
    pub frees: usize,
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub lines: Vec<Line>,
    pub budget: usize,
    /// The columns still over after every line.
    pub over: usize,
    pub raise: Option<Raise>,
    /// The longest descriptions that stay whole, with their widths.
    pub shorten: Vec<(String, usize)>,
    /// Whether the history is too short for any skill to count as unused.
    too_early: bool,
}

/// The `skillListingBudgetFraction` that would do after the lines, and the tokens that it adds to every session.
#[derive(Clone, Copy, Debug)]
pub struct Raise {
    pub fraction: f64,
    pub tokens: usize,
}

/// One way in which a card can give way. Lower tiers are gentler.
struct FitStep<'a> {
    card: &'a Card,
    tier: usize,
    choice: Choice,
    frees: usize,
    /// What it frees beyond the card's gentler offer.
    gain: usize,
}

/// The rows with the `spared` keys stay as they are.
pub fn propose(shelf: &SurveyedShelf, budget: Option<usize>, spared: &[SkillKey]) -> Fit {
    let budget = budget.unwrap_or(shelf.listing.budget.columns);
    let needed = shelf.listing.wanted().saturating_sub(budget);
    let cards = if needed > 0 {
        review::cards(shelf)
    } else {
        Vec::new()
    };
    let mut offers: Vec<FitStep<'_>> = cards
        .iter()
        .filter(|card| {
            card.rows(shelf)
                .all(|row| row.is_unused() && !spared.contains(&row.key))
        })
        .flat_map(|card| offers(shelf, card))
        .collect();
    offers.sort_by_key(|offer| (offer.tier, Reverse(offer.gain)));
    // Hiding a skill wins only the width of its name: not worth it, unless that makes everything fit.
    if offers.iter().map(|offer| offer.gain).sum::<usize>() < needed {
        offers
            .retain(|offer| offer.choice == Choice::NameOnly || offer.choice == Choice::PluginOff);
    }
    let mut freed = 0;
    offers.retain(|offer| {
        let wanted = freed < needed;
        freed += if wanted { offer.gain } else { 0 };
        wanted
    });
    // A large step can make smaller ones needless. The harshest go first.
    let mut chosen: indexmap::IndexMap<&str, &FitStep<'_>> = Default::default();
    for offer in offers.iter().rev().filter(|offer| offer.gain > 0) {
        if !chosen.contains_key(offer.card.keys[0].as_str()) {
            if freed - offer.gain >= needed {
                freed -= offer.gain;
            } else {
                chosen.insert(offer.card.keys[0].as_str(), offer);
            }
        }
    }
    let mut lines: Vec<Line> = chosen
        .values()
        .map(|offer| Line {
            card: offer.card.clone(),
            choice: offer.choice,
            frees: offer.frees,
        })
        .collect();
    lines.sort_by_key(|line| (Reverse(line.frees), line.card.title.clone()));
    let too_early = Alert::of(shelf).quiet_until.is_some();
    let fit = Fit {
        lines,
        budget,
        over: 0,
        raise: None,
        shorten: Vec::new(),
        too_early,
    };
    fit
}

fn offers<'a>(shelf: &SurveyedShelf, card: &'a Card) -> Vec<FitStep<'a>> {
    let whole: usize = card
        .rows(shelf)
        .filter(|row| row.outcome.status.in_listing())
        .map(|row| row.full.width + 1)
        .sum();
    let offer = |tier: usize, choice: Choice, frees: usize, gentler: usize| FitStep {
        card,
        tier,
        choice,
        frees,
        gain: frees - gentler,
    };
    if card.plugin.is_some() {
        return card
            .suggestion
            .map(|choice| offer(2, choice, whole, 0))
            .into_iter()
            .collect();
    }
    let unnamed = whole.saturating_sub(crate::skill::text::width(&card.title) + "- \n".len());
    let hide = [Choice::UserOnly, Choice::Off]
        .into_iter()
        .find(|choice| card.choices.contains(choice));
    card.choices
        .contains(&Choice::NameOnly)
        .then(|| offer(0, Choice::NameOnly, unnamed, 0))
        .into_iter()
        .chain(hide.map(|choice| offer(1, choice, whole, unnamed)))
        .collect()
}

fn raise(shelf: &SurveyedShelf, after: &Listing) -> Option<Raise> {
    let thousandths = ((after.wanted() + 1) as f64 / after.budget.window * 1000.0).ceil();
    let tokens = after
        .entries
        .iter()
        .map(|entry| entry.wanted.tokens)
        .sum::<usize>()
        .saturating_sub(after.tokens());
    let possible = !after.budget.fixed
        && thousandths <= 1000.0
        && shelf.setup().settings.managed(&[FRACTION]).is_none();
    possible.then_some(Raise {
        fraction: thousandths / 1000.0,
        tokens,
    })
}

impl Fit {
    /// Takes from the preview of all its lines what is still over, and what else would help.
    pub fn measure(&mut self, shelf: &SurveyedShelf, preview: &Preview) {
        let setup = &preview.setup;
        let after = &preview.listing;
        self.over = after.wanted().saturating_sub(self.budget);
        if self.over > 0 {
            self.raise = raise(shelf, after).filter(|_| after.wanted() > after.budget.columns);
            let editable = after.entries.iter().filter(|entry| {
                setup.candidates[entry.candidate].scope.is_own() && entry.wanted != entry.short
            });
            self.shorten = editable
                .map(|entry| {
                    (
                        after.outcomes[entry.candidate].name.clone(),
                        entry.wanted.width,
                    )
                })
                .collect();
            self.shorten.sort_by_key(|(_, width)| Reverse(*width));
            self.shorten.truncate(5);
        }
    }

    /// The lines that `stand`, by their number, and the larger budget if it is wanted.
    pub fn request(
        &self,
        shelf: &SurveyedShelf,
        stands: impl Fn(usize) -> bool,
        raise: bool,
    ) -> Request {
        let lines = self
            .lines
            .iter()
            .enumerate()
            .filter(|(at, _)| stands(*at))
            .map(|(_, line)| line.card.request(shelf, line.choice));
        Request::All {
            title: "fit",
            requests: lines
                .chain(
                    self.raise
                        .filter(|_| raise)
                        .map(|raise| Request::Fraction(raise.fraction)),
                )
                .collect(),
        }
    }

    /// What is left to do if the lines are not enough.
    pub fn remarks(&self) -> Vec<String> {
        use crate::words::{thousands, tokens};
        let longest = self
            .shorten
            .iter()
            .map(|(name, width)| format!("{name} ({})", thousands(*width)))
            .collect::<Vec<_>>()
            .join(", ");
        let remarks = [
            (self.over > 0).then(|| {
                format!("Unused skills cannot make enough room: {} chars are still over.", thousands(self.over))
            }),
            (self.over > 0 && self.too_early).then(|| {
                "The history is too short to call any skill unused. The review lets you decide for yourself.".to_owned()
            }),
            self.raise.map(|raise| {
                format!(
                    "{FRACTION} {} would fit the rest, for {} more tokens in every session.",
                    raise.fraction,
                    tokens(raise.tokens)
                )
            }),
            (!longest.is_empty()).then(|| format!("Most worth shortening: {longest}.")),
        ];
        remarks.into_iter().flatten().collect()
    }
}
