//! One name in two places, and descriptions that are nearly the same.

use super::{Finding, Rule, Severity};
use crate::agent::claude::precedence::Status;
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Candidate, Scope};
use crate::words::{diff, some_of};
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The share of their words that two descriptions must have in common.
const ALIKE: f64 = 0.7;
const MIN_WORDS: usize = 4;

fn short_name(candidate: &Candidate) -> &str {
    candidate
        .name
        .split_once(':')
        .filter(|_| candidate.scope == Scope::Plugin)
        .map_or(&candidate.name, |(_, short)| short)
}

pub fn names(shelf: &SurveyedShelf) -> Vec<Finding> {
    let mut groups: IndexMap<&str, Vec<&Row>> = IndexMap::new();
    for row in shelf
        .rows
        .iter()
        .filter(|row| !matches!(row.outcome.status, Status::Off | Status::Broken))
    {
        groups
            .entry(short_name(&row.candidate))
            .or_default()
            .push(row);
    }
    let pairs = groups.values().flat_map(|rows| {
        let first = rows
            .iter()
            .copied()
            .find(|row| row.outcome.status.is_live());
        rows.iter().filter_map(move |other| {
            // A shadowed copy loses to one of its own full name, and not to a plugin's namesake.
            let is_winner = |row: &&Row| {
                row.outcome.status.is_live() && row.candidate.name == other.candidate.name
            };
            let winner = (other.outcome.status == Status::Shadowed)
                .then(|| rows.iter().copied().find(is_winner));
            Some((
                winner
                    .flatten()
                    .or(first)
                    .filter(|first| first.key != other.key)?,
                *other,
            ))
        })
    });
    pairs
        .collect::<Vec<_>>()
        .into_par_iter()
        .filter_map(|(first, other)| pair(shelf, first, other))
        .collect()
}

fn pair(shelf: &SurveyedShelf, first: &Row, other: &Row) -> Option<Finding> {
    let is_shadowed = other.outcome.status == Status::Shadowed;
    let [a, b] = [first, other].map(|row| {
        row.candidate
            .doc
            .as_ref()
            .map(|doc| doc.text.replace("\r\n", "\n"))
    });
    let [from, to] = [first, other].map(|row| {
        row.candidate
            .path
            .as_ref()
            .map(|path| shelf.env().show(path))
            .unwrap_or_default()
    });
    let (likeness, diff) = match a.zip(b) {
        Some((a, b)) if a == b => (", and the copies are the same", None),
        Some((a, b)) => (
            ", and the copies differ",
            Some(diff((&from, &a), (&to, &b))),
        ),
        // A plugin's skill has its prefix, so it does not clash with a bundled one.
        None if !is_shadowed => return None,
        None => ("", None),
    };
    let (one, two) = (first.id(), other.id());
    let (message, hint) = if is_shadowed {
        (
            format!("{one} runs in place of {two}{likeness}"),
            "Archive or rename one of them.",
        )
    } else if first.name() == other.name() && first.candidate.hidden_from_model() {
        (
            format!(
                "/{} runs {one}, but the model runs {two}{likeness}",
                first.name()
            ),
            "Archive or rename one of them.",
        )
    } else if first.name() == other.name() {
        (
            format!("both {one} and {two} can load{likeness}"),
            "If one is enough, archive the other.",
        )
    } else {
        (
            format!(
                "both /{} and /{} load{likeness}",
                first.name(),
                other.name()
            ),
            "If one is enough, archive the other or turn its plugin off.",
        )
    };
    let level = if is_shadowed && diff.is_some() {
        Severity::Warning
    } else {
        Severity::Note
    };
    let subject = if other.candidate.path.is_some() {
        other
    } else {
        first
    };
    Some(
        Finding {
            diff,
            ..Finding::new(Rule::DuplicateName, message, hint)
        }
        .level(level)
        .about(&subject.candidate),
    )
}

/// One note for each group. Two copies of one name are `names`' concern.
pub fn alike<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> Vec<Finding> {
    let mut numbers: FxHashMap<String, u32> = FxHashMap::default();
    let mut skills: Vec<(&Candidate, Vec<u32>)> = Vec::new();
    for candidate in candidates {
        let number = |term: String| {
            let next = numbers.len() as u32;
            *numbers.entry(term).or_insert(next)
        };
        let mut terms: Vec<u32> = terms(candidate.description())
            .into_iter()
            .map(number)
            .collect();
        terms.sort_unstable();
        terms.dedup();
        skills.extend((terms.len() >= MIN_WORDS).then_some((candidate, terms)));
    }
    // Two sets that are alike share one of their rarest terms, so only those pairs are compared.
    let mut counts = vec![0_u32; numbers.len()];
    skills
        .iter()
        .flat_map(|(_, terms)| terms)
        .for_each(|term| counts[*term as usize] += 1);
    let rarest = |terms: &[u32]| {
        let mut terms = terms.to_vec();
        terms.sort_by_key(|term| counts[*term as usize]);
        terms.truncate(terms.len() - (ALIKE * terms.len() as f64) as usize + 1);
        terms
    };
    let mut holders = vec![Vec::new(); numbers.len()];
    for (at, (_, terms)) in skills.iter().enumerate() {
        rarest(terms)
            .into_iter()
            .for_each(|term| holders[term as usize].push(at));
    }
    let earlier_like = |at: usize| {
        let (own, terms) = &skills[at];
        let is_like = |other: &usize| {
            is_alike(terms, &skills[*other].1) && short_name(own) != short_name(skills[*other].0)
        };
        let first = |term: u32| {
            holders[term as usize]
                .iter()
                .copied()
                .take_while(|other| *other < at)
                .find(is_like)
        };
        rarest(terms).into_iter().filter_map(first).min()
    };
    let mut leaders: Vec<usize> = (0..skills.len())
        .into_par_iter()
        .map(|at| earlier_like(at).unwrap_or(at))
        .collect();
    let mut groups: IndexMap<usize, Vec<&Candidate>> = IndexMap::new();
    for at in 0..skills.len() {
        leaders[at] = leaders[leaders[at]];
        groups.entry(leaders[at]).or_default().push(skills[at].0);
    }
    let note = |group: &Vec<&Candidate>| {
        let message = format!(
            "the descriptions of {} are so alike that the model may pick the wrong one",
            some_of(group.iter().map(|skill| &skill.name))
        );
        let line = group[0]
            .doc
            .as_ref()
            .and_then(|doc| doc.line_of("description"));
        Finding::new(
            Rule::SimilarDescriptions,
            message,
            "Say in each what sets it apart, or keep only one.",
        )
        .at(line)
        .about(group[0])
    };
    groups
        .values()
        .filter(|group| group.len() > 1)
        .map(note)
        .collect()
}

/// Words, or pairs of characters in scripts that have no spaces.
fn terms(text: &str) -> Vec<String> {
    let lower = text.to_lowercase();
    let split = |word: &str| match word.chars().collect::<Vec<_>>() {
        chars if chars.iter().any(|c| *c >= '\u{2e80}') => {
            chars.windows(2).map(String::from_iter).collect()
        }
        chars if chars.len() > 2 => vec![word.to_owned()],
        _ => Vec::new(),
    };
    lower
        .split(|c: char| !c.is_alphanumeric())
        .flat_map(split)
        .collect()
}

fn is_alike(a: &[u32], b: &[u32]) -> bool {
    let needed = (ALIKE * (a.len() + b.len()) as f64 / (1.0 + ALIKE)).ceil() as usize;
    let Some(spare) = a.len().checked_sub(needed).filter(|_| b.len() >= needed) else {
        return false;
    };
    a.iter()
        .filter(|term| b.binary_search(term).is_err())
        .nth(spare)
        .is_none()
}
