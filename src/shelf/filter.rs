//! The filter: fuzzy on names, substring on descriptions, words in any order. The only module that knows fuzzy-matcher.

use super::Row;
use crate::skill::candidate::Candidate;
use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use regex::{Regex, RegexBuilder};

pub struct Filter {
    /// Each word in lower case, and a search for it in any case.
    words: Vec<(String, Option<Regex>)>,
    /// `scope:user`, `is:unused`. The value may be cut short, as it is while it is typed.
    tags: Vec<(String, String)>,
    matcher: SkimMatcherV2,
}

impl Filter {
    pub fn new(query: &str) -> Filter {
        let mut filter = Filter {
            words: Vec::new(),
            tags: Vec::new(),
            matcher: SkimMatcherV2::default().respect_case(),
        };
        for word in query.to_lowercase().split_whitespace() {
            match word
                .split_once(':')
                .filter(|(tag, _)| matches!(*tag, "scope" | "is"))
            {
                Some((tag, value)) => filter.tags.push((tag.to_owned(), value.to_owned())),
                None => filter.words.push((
                    word.to_owned(),
                    RegexBuilder::new(&regex::escape(word))
                        .case_insensitive(true)
                        .build()
                        .ok(),
                )),
            }
        }
        filter
    }

    /// `None` if it does not match. Otherwise 0 for the name itself, 1 for part of it, 2 for the description, 3 for a fuzzy match.
    pub fn rank(&self, name: &str, text: &str) -> Option<u8> {
        let name = if self.words.is_empty() {
            String::new()
        } else {
            name.to_lowercase()
        };
        let one = |(word, search): &(String, Option<Regex>)| match () {
            _ if name.contains(word) => Some(u8::from(name != *word)),
            _ if search.as_ref().is_some_and(|search| search.is_match(text)) => Some(2),
            _ => self.matcher.fuzzy_match(&name, word).map(|_| 3),
        };
        self.words
            .iter()
            .try_fold(0, |worst, word| Some(one(word)?.max(worst)))
    }

    pub fn rank_candidate(&self, candidate: &Candidate) -> Option<u8> {
        let tagged = self.tags.iter().all(|(_, value)| {
            [candidate.scope.as_str(), candidate.kind.as_str()]
                .iter()
                .any(|trait_| trait_.starts_with(value))
        });
        self.rank(&candidate.name, candidate.description())
            .filter(|_| tagged)
    }

    pub fn rank_row(&self, row: &Row) -> Option<u8> {
        if self.words.is_empty() && self.tags.is_empty() {
            return Some(0);
        }
        let candidate = &row.candidate;
        let holds = |(tag, value): &(String, String)| {
            let flags = [
                (row.is_unused(), "unused"),
                (row.is_in_use(), "used"),
                (row.last.is_none(), "never"),
                (row.kept, "kept"),
                (candidate.link.is_some(), "linked"),
            ];
            let words = [
                row.outcome.status.as_str(),
                row.outcome.state.label(),
                candidate.kind.as_str(),
            ];
            let mut traits = flags
                .into_iter()
                .filter_map(|(is, word)| is.then_some(word))
                .chain(words);
            if tag == "scope" {
                candidate.scope.as_str().starts_with(value)
            } else {
                traits.any(|word| word.starts_with(value))
            }
        };
        self.tags
            .iter()
            .all(holds)
            .then(|| self.rank(row.name(), candidate.description()))?
    }
}
