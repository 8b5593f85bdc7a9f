//! Chooses which unused skills give way, and how far.

use super::Line;
use crate::agent::claude::listing::trimmed_costs;
use crate::plan::review::{self, Card, Choice};
use crate::shelf::Row;
use crate::shelf::Shelf;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::key::SkillKey;
use crate::skill::text::width;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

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
pub fn lines_that_free(shelf: &SurveyedShelf, needed: usize, spared: &[SkillKey]) -> Vec<Line> {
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
fn without_needless(cuts: &[Cut<'_>], needed: usize) -> Vec<Line> {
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
        lines.push(Line {
            card: cut.card.clone(),
            choice: cut.choice,
            frees: cut.frees,
        });
    }
    lines
}
