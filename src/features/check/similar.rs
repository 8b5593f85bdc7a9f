//! Descriptions that are nearly the same, found without comparing every pair.
//!
//! A description is a set of terms. Two sets that are alike can differ in only a few terms, so
//! they must share one of their rarest. Only the pairs that do are compared.

use super::duplicates::copy_name;
use super::{Finding, Rule};
use crate::skill::candidate::Candidate;
use crate::words::some_of;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The share of all their terms that two descriptions must have in common.
const ALIKE: f64 = 0.7;
/// A shorter description says too little to compare.
const MIN_TERMS: usize = 4;
/// Chinese, Japanese and Korean start here.
const FIRST_CJK: char = '\u{2e80}';

/// A term's number. They count from 0, so they also index vectors.
type Term = usize;

struct Description<'a> {
    candidate: &'a Candidate,
    /// Sorted, each once.
    terms: Vec<Term>,
    /// More of its terms than a description that is alike could lack.
    rarest: Vec<Term>,
}

struct Descriptions<'a> {
    all: Vec<Description<'a>>,
    /// For each term, the positions of the descriptions that have it among their rarest, in order.
    by_rare_term: Vec<Vec<usize>>,
}

/// One note for each group of skills that are alike.
pub(super) fn check<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> Vec<Finding> {
    let descriptions = Descriptions::of(candidates);
    let first_alike: Vec<Option<usize>> = (0..descriptions.all.len())
        .into_par_iter()
        .map(|position| descriptions.first_alike_before(position))
        .collect();

    // Each joins the group of the first that it is like. A group goes by its first position.
    let mut group_of: Vec<usize> = Vec::with_capacity(first_alike.len());
    let mut groups: IndexMap<usize, Vec<&Candidate>> = IndexMap::new();
    for (position, description) in descriptions.all.iter().enumerate() {
        let group = match first_alike[position] {
            Some(earlier) => group_of[earlier],
            None => position,
        };
        group_of.push(group);
        groups.entry(group).or_default().push(description.candidate);
    }
    groups
        .values()
        .filter(|group| group.len() > 1)
        .map(|group| finding(group))
        .collect()
}

fn finding(group: &[&Candidate]) -> Finding {
    let names = some_of(group.iter().map(|skill| skill.name.as_str()));
    let message =
        format!("the descriptions of {names} are so alike that the model may pick the wrong one");
    let hint = "Say in each what sets it apart, or keep only one.";
    Finding::new(Rule::SimilarDescriptions, message, hint).about_description(group[0])
}

impl<'a> Descriptions<'a> {
    fn of(candidates: impl Iterator<Item = &'a Candidate>) -> Descriptions<'a> {
        let mut numbers = FxHashMap::default();
        let mut all = Vec::new();
        for candidate in candidates {
            let terms = numbered_terms(candidate.description(), &mut numbers);
            if terms.len() >= MIN_TERMS {
                all.push(Description {
                    candidate,
                    terms,
                    rarest: Vec::new(),
                });
            }
        }

        let mut frequency = vec![0_u32; numbers.len()];
        for &term in all.iter().flat_map(|description| &description.terms) {
            frequency[term] += 1;
        }

        let mut by_rare_term = vec![Vec::new(); numbers.len()];
        for (position, description) in all.iter_mut().enumerate() {
            let mut rarest = description.terms.clone();
            let must_share = (ALIKE * rarest.len() as f64) as usize;
            rarest.sort_by_key(|&term| frequency[term]);
            rarest.truncate(rarest.len() - must_share + 1);
            for &term in &rarest {
                by_rare_term[term].push(position);
            }
            description.rarest = rarest;
        }
        Descriptions { all, by_rare_term }
    }

    fn first_alike_before(&self, position: usize) -> Option<usize> {
        let description = &self.all[position];
        let first_with_term = |&term: &Term| {
            let holders = self.by_rare_term[term].iter().copied();
            holders
                .take_while(|&other| other < position)
                .find(|&other| description.is_like(&self.all[other]))
        };
        description.rarest.iter().filter_map(first_with_term).min()
    }
}

impl Description<'_> {
    /// Two copies of one name are left to the rule for duplicate names.
    fn is_like(&self, other: &Description<'_>) -> bool {
        share_enough(&self.terms, &other.terms)
            && copy_name(self.candidate) != copy_name(other.candidate)
    }
}

/// Whether `shared / (a + b - shared)` reaches `ALIKE`. Both are sorted.
fn share_enough(a: &[Term], b: &[Term]) -> bool {
    let must_share = (ALIKE * (a.len() + b.len()) as f64 / (1.0 + ALIKE)).ceil() as usize;
    if a.len() < must_share || b.len() < must_share {
        return false;
    }
    // Most pairs are far apart, so this stops at the first term too many.
    let may_lack = a.len() - must_share;
    let mut lacking = a.iter().filter(|term| b.binary_search(term).is_err());
    lacking.nth(may_lack).is_none()
}

/// The terms of `text`, sorted and each once. One that is new gets the next number.
fn numbered_terms(text: &str, numbers: &mut FxHashMap<String, Term>) -> Vec<Term> {
    let mut terms = Vec::new();
    for term in split_into_terms(text) {
        let next = numbers.len();
        terms.push(*numbers.entry(term).or_insert(next));
    }
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// Words of three letters or more, or pairs of characters in scripts that have no spaces.
fn split_into_terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()) {
        if word.chars().any(|c| c >= FIRST_CJK) {
            let chars: Vec<char> = word.chars().collect();
            terms.extend(chars.windows(2).map(String::from_iter));
        } else if word.chars().count() > 2 {
            terms.push(word.to_owned());
        }
    }
    terms
}
