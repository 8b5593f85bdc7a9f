//! One name in two places.

use super::{Finding, Rearrangement, Rule, Severity};
use crate::agent::outcome::Status;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Candidate, Scope};
use crate::words::diff;
use indexmap::IndexMap;
use rayon::prelude::*;

/// The name that makes two skills copies of each other: a plugin's prefix does not count.
pub(super) fn copy_name(candidate: &Candidate) -> &str {
    match candidate.scope {
        Scope::Plugin => candidate.name.short(),
        _ => &candidate.name,
    }
}

/// Holds each copy of a name against the one that comes first.
pub(super) fn check(shelf: &Shelf) -> Vec<Finding> {
    let mut by_name: IndexMap<&str, Vec<&Row>> = IndexMap::new();
    for row in shelf.skills() {
        if !matches!(row.outcome.status, Status::Off | Status::Broken) {
            let copies = by_name.entry(copy_name(&row.candidate)).or_default();
            copies.push(row);
        }
    }
    let mut pairs = Vec::new();
    for copies in by_name.values() {
        for &other in copies {
            if let Some(first) = first_copy(copies, other)
                && first.key != other.key
            {
                pairs.push((first, other));
            }
        }
    }
    // The diffs are the slow part.
    pairs
        .into_par_iter()
        .filter_map(|(first, other)| compare(shelf, first, other))
        .collect()
}

/// The copy to hold `row` against. A shadowed copy loses to one of its own full name, and not to a
/// plugin's namesake.
fn first_copy<'a>(copies: &[&'a Row], row: &Row) -> Option<&'a Row> {
    let live = || {
        copies
            .iter()
            .copied()
            .filter(|copy| copy.outcome.status.is_live())
    };
    if row.outcome.status == Status::Shadowed
        && let Some(winner) = live().find(|copy| copy.candidate.name == row.candidate.name)
    {
        return Some(winner);
    }
    live().next()
}

fn compare(shelf: &Shelf, first: &Row, other: &Row) -> Option<Finding> {
    let is_shadowed = other.outcome.status == Status::Shadowed;
    let mut differences = None;
    let comparison = match (text(&first.candidate), text(&other.candidate)) {
        (Some(first_text), Some(other_text)) if first_text == other_text => {
            ", and the copies are the same"
        }
        (Some(first_text), Some(other_text)) => {
            differences = Some(diff(
                (&shown_path(shelf, &first.candidate), &first_text),
                (&shown_path(shelf, &other.candidate), &other_text),
            ));
            ", and the copies differ"
        }
        _ if is_shadowed => "",
        // A plugin's skill has its prefix, so it does not clash with a bundled one.
        _ => return None,
    };
    // Nothing is lost unless a copy that differs never runs.
    let level = if is_shadowed && differences.is_some() {
        Severity::Warning
    } else {
        Severity::Note
    };
    let with_file = if other.candidate.path.is_some() {
        other
    } else {
        first
    };

    let mut finding = clash(shelf, first, other);
    finding.message += comparison;
    finding.diff = differences;
    Some(finding.with_level(level).about(&with_file.candidate))
}

/// How a stray differs from the skill on the shelf that has its name, if there is one.
pub(super) fn diff_to_namesake(shelf: &Shelf, stray: &Candidate) -> Option<String> {
    let row = shelf
        .named(&stray.name)
        .find(|row| row.candidate.doc.is_some())?;
    let row_text = text(&row.candidate)?;
    let stray_text = text(stray)?;
    if row_text == stray_text {
        return None;
    }
    Some(diff(
        (&shown_path(shelf, &row.candidate), &row_text),
        (&shown_path(shelf, stray), &stray_text),
    ))
}

/// What comes of two copies.
fn clash(shelf: &Shelf, first: &Row, other: &Row) -> Finding {
    let message = if other.outcome.status == Status::Shadowed {
        // A skill and a command can have one id.
        let id = |row: &Row| {
            if first.id() == other.id() {
                format!("the {} {}", row.candidate.kind.as_str(), row.id())
            } else {
                row.id()
            }
        };
        format!("{} runs in place of {}", id(first), id(other))
    } else if first.name() != other.name() {
        // A prefix tells them apart, so neither needs another name.
        let message = format!("both /{} and /{} load", first.name(), other.name());
        let hint = "If one is enough, archive the other or turn its plugin off.";
        return Finding::new(Rule::DuplicateName, message, hint);
    } else if first.candidate.hidden_from_model() {
        let name = first.name();
        format!(
            "/{name} runs {}, but the model runs {}",
            first.id(),
            other.id()
        )
    } else {
        format!("both {} and {} can load", first.id(), other.id())
    };
    let hint = "If one is enough, archive the other.";
    let mut finding = Finding::new(Rule::DuplicateName, message, hint);
    finding.rearrangement =
        Rearrangement::rename(shelf, other).or_else(|| Rearrangement::rename(shelf, first));
    finding
}

/// Line endings make no difference to a skill.
fn text(candidate: &Candidate) -> Option<String> {
    Some(candidate.doc.as_ref()?.text.replace("\r\n", "\n"))
}

fn shown_path(shelf: &Shelf, candidate: &Candidate) -> String {
    match &candidate.path {
        Some(path) => shelf.env().show(path),
        None => String::new(),
    }
}
