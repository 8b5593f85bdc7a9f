//! Chooses which unused skills give way, and how far.

use super::Line;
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
    PluginOff,
    /// The only one that writes a file other than the settings.
    PluginSplit,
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
        // The skills of a plugin that are in use live on as copies.
        let is_idle = card.suggestion == Some(Choice::CopyUsed)
            || card.rows(shelf).all(Row::is_unused_in_claude);
        if is_idle && !card.keys.iter().any(|key| spared.contains(key)) {
            cuts.extend(cuts_of(shelf, card));
        }
    }
    // Hiding a skill wins only the width of its name: not worth it, unless everything then fits.
    if total_gain(&cuts) < needed {
        cuts.retain(|cut| cut.harshness != Harshness::Hidden);
    }
    cuts.sort_by_key(|cut| (cut.harshness, Reverse(cut.gain)));
    without_needless(first_that_free(&cuts, needed), needed)
}

fn cuts_of<'a>(shelf: &Shelf, card: &'a Card) -> Vec<Cut<'a>> {
    let listed = card
        .rows(shelf)
        .filter(|row| row.outcome.status.in_listing());
    let whole: usize = listed.map(|row| row.full.width + "\n".len()).sum();
    let cut = |harshness, choice, frees, gain| Cut {
        card,
        harshness,
        choice,
        frees,
        gain,
    };

    let mut cuts = Vec::new();
    if card.plugin.is_some() {
        match card.suggestion {
            Some(Choice::CopyUsed) => {
                let frees = whole.saturating_sub(width_of_copies(shelf, card));
                cuts.push(cut(Harshness::PluginSplit, Choice::CopyUsed, frees, frees));
            }
            Some(choice) => cuts.push(cut(Harshness::PluginOff, choice, whole, whole)),
            None => {}
        }
        return cuts;
    }
    let description = whole.saturating_sub(width(&card.title) + "- \n".len());
    if card.choices.contains(&Choice::NameOnly) {
        cuts.push(cut(
            Harshness::NameOnly,
            Choice::NameOnly,
            description,
            description,
        ));
    }
    // Both hide it from the model, and user-only can still be typed.
    let mut hiding = [Choice::UserOnly, Choice::Off].into_iter();
    if let Some(choice) = hiding.find(|choice| card.choices.contains(choice)) {
        cuts.push(cut(Harshness::Hidden, choice, whole, whole - description));
    }
    cuts
}

/// At most: the skills in use whole, and the name of every other, in case it is taken along.
fn width_of_copies(shelf: &Shelf, card: &Card) -> usize {
    let wanted: usize = card.wanted_rows(shelf).map(|row| row.full.width).sum();
    let names: usize = card
        .rows(shelf)
        .map(|row| width(row.candidate.name.short()) + "- \n".len())
        .sum();
    wanted + names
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
/// Say 100 columns are needed, and the cuts gain 40, 20 and, with a plugin, 70. That is 30 to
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
