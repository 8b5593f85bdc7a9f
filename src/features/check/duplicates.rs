//! One name in two places.

use super::finding::Wording;
use super::{Finding, Rearrangement, Rule, Severity};
use crate::agent::claude::precedence::Status;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::name::SkillName;
use crate::words::{diff, some_of};
use indexmap::IndexMap;
use rayon::prelude::*;

#[derive(Clone, Debug)]
pub enum DuplicateProblem {
    /// `files` is `None` if one of the two has no file.
    Name { clash: Clash, files: Option<Files> },
    /// The descriptions of these skills are nearly the same.
    SimilarDescriptions(Vec<SkillName>),
}

/// What comes of two copies. An id is `scope/name`.
#[derive(Clone, Debug)]
pub enum Clash {
    Shadowed {
        winner_id: String,
        loser_id: String,
    },
    /// The winner is hidden from the model, which gets the other copy.
    SplitByCaller {
        name: String,
        typed_id: String,
        model_id: String,
    },
    SameName {
        first_id: String,
        other_id: String,
    },
    /// A prefix tells them apart, so both load.
    Prefixed {
        first_name: String,
        other_name: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Files {
    Same,
    Different,
}

impl DuplicateProblem {
    pub(super) fn rule(&self) -> Rule {
        match self {
            Self::Name { .. } => Rule::DuplicateName,
            Self::SimilarDescriptions(_) => Rule::SimilarDescriptions,
        }
    }
}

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
    let files = match (text(&first.candidate), text(&other.candidate)) {
        (Some(first_text), Some(other_text)) if first_text == other_text => Some(Files::Same),
        (Some(first_text), Some(other_text)) => {
            differences = Some(diff(
                (&shown_path(shelf, &first.candidate), &first_text),
                (&shown_path(shelf, &other.candidate), &other_text),
            ));
            Some(Files::Different)
        }
        _ if is_shadowed => None,
        // A plugin's skill has its prefix, so it does not clash with a bundled one.
        _ => return None,
    };
    // Nothing is lost unless a copy that differs never runs.
    let level = if is_shadowed && files == Some(Files::Different) {
        Severity::Warning
    } else {
        Severity::Note
    };
    let with_file = if other.candidate.path.is_some() {
        other
    } else {
        first
    };

    let clash = clash(first, other);
    let mut rearrangement = None;
    if !matches!(clash, Clash::Prefixed { .. }) {
        rearrangement =
            Rearrangement::rename(shelf, other).or_else(|| Rearrangement::rename(shelf, first));
    }
    let mut finding = Finding::new(DuplicateProblem::Name { clash, files });
    finding.diff = differences;
    finding.rearrangement = rearrangement;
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

fn clash(first: &Row, other: &Row) -> Clash {
    if other.outcome.status == Status::Shadowed {
        // A skill and a command can have one id.
        let id = |row: &Row| {
            if first.id() == other.id() {
                format!("the {} {}", row.candidate.kind.as_str(), row.id())
            } else {
                row.id()
            }
        };
        Clash::Shadowed {
            winner_id: id(first),
            loser_id: id(other),
        }
    } else if first.name() != other.name() {
        Clash::Prefixed {
            first_name: first.name().to_owned(),
            other_name: other.name().to_owned(),
        }
    } else if first.candidate.hidden_from_model() {
        Clash::SplitByCaller {
            name: first.name().to_owned(),
            typed_id: first.id(),
            model_id: other.id(),
        }
    } else {
        Clash::SameName {
            first_id: first.id(),
            other_id: other.id(),
        }
    }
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

pub(super) fn wording(problem: &DuplicateProblem) -> Wording {
    match problem {
        DuplicateProblem::Name { clash, files } => {
            let mut wording = what_runs(clash);
            wording.message += match files {
                Some(Files::Same) => ", and the copies are the same",
                Some(Files::Different) => ", and the copies differ",
                None => "",
            };
            wording
        }
        DuplicateProblem::SimilarDescriptions(names) => Wording::new(
            format!(
                "the descriptions of {} are so alike that the model may pick the wrong one",
                some_of(names)
            ),
            "Say in each what sets it apart, or keep only one.",
        ),
    }
}

fn what_runs(clash: &Clash) -> Wording {
    match clash {
        Clash::Shadowed {
            winner_id,
            loser_id,
        } => Wording::new(
            format!("{winner_id} runs in place of {loser_id}"),
            "If one is enough, archive the other.",
        ),
        Clash::SplitByCaller {
            name,
            typed_id,
            model_id,
        } => Wording::new(
            format!("/{name} runs {typed_id}, but the model runs {model_id}"),
            "If one is enough, archive the other.",
        ),
        Clash::SameName { first_id, other_id } => Wording::new(
            format!("both {first_id} and {other_id} can load"),
            "If one is enough, archive the other.",
        ),
        Clash::Prefixed {
            first_name,
            other_name,
        } => Wording::new(
            format!("both /{first_name} and /{other_name} load"),
            "If one is enough, archive the other or turn its plugin off.",
        ),
    }
}
