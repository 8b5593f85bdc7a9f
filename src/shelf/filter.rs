//! The filter: fuzzy on names, substring on descriptions, words in any order.
//!
//! This is the only module that knows fuzzy-matcher.

use super::Row;
use super::pack::PackKind;
use crate::skill::candidate::{Candidate, Scope};
use clap::ValueEnum;
use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use regex::{Regex, RegexBuilder};

/// What may follow `is:`.
pub const IS_WORDS: [&str; 17] = [
    "unused",
    "used",
    "never",
    "kept",
    "linked",
    "skill",
    "command",
    "on",
    "name-only",
    "user-only",
    "off",
    "listed",
    "dropped",
    "manual",
    "dormant",
    "shadowed",
    "broken",
];

/// What may follow `scope:`.
pub fn scope_words() -> impl Iterator<Item = &'static str> {
    Scope::value_variants().iter().map(|scope| scope.as_str())
}

/// A parsed query. Every word and every tag of it must match.
pub struct Filter {
    words: Vec<Word>,
    tags: Vec<Tag>,
    /// The first tag that nothing could ever match. With one, the filter lets nothing through.
    pub unknown: Option<UnknownTag>,
    matcher: SkimMatcherV2,
}

/// A tag whose value is not one of the known ones.
pub enum UnknownTag {
    Scope(String),
    Is(String),
}

/// How well something matches, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    WholeName,
    PartOfName,
    Description,
    FuzzyName,
}

struct Word {
    lower_case: String,
    /// Finds it in any case, so that no description has to be copied to lower case.
    search: Option<Regex>,
}

/// `scope:user`, `is:unused`, `pack:acme`. The value may be cut short, as it is while it is typed.
enum Tag {
    Scope(String),
    Is(String),
    Pack(String),
}

impl Filter {
    pub fn new(query: &str) -> Filter {
        let mut words = Vec::new();
        let mut tags = Vec::new();
        let mut unknown = Vec::new();
        let is_scope = |value: &str| scope_words().any(|word| word.starts_with(value));
        let is_known = |value: &str| IS_WORDS.iter().any(|word| word.starts_with(value));
        for word in query.to_lowercase().split_whitespace() {
            match word.split_once(':') {
                Some(("is", value)) if is_known(value) => tags.push(Tag::Is(value.to_owned())),
                Some(("is" | "scope", value)) if is_scope(value) => {
                    tags.push(Tag::Scope(value.to_owned()))
                }
                Some(("is", value)) => unknown.push(UnknownTag::Is(value.to_owned())),
                Some(("scope", value)) => unknown.push(UnknownTag::Scope(value.to_owned())),
                Some(("pack", value)) => tags.push(Tag::Pack(value.to_owned())),
                _ => words.push(Word::new(word)),
            }
        }
        let matcher = SkimMatcherV2::default().respect_case();
        Filter {
            words,
            tags,
            unknown: unknown.into_iter().next(),
            matcher,
        }
    }

    /// The first word that looks like a tag and is none. It may be meant as `plugin:skill`.
    pub fn word_with_colon(&self) -> Option<&str> {
        let mut words = self.words.iter().map(|word| word.lower_case.as_str());
        words.find(|word| word.contains(':'))
    }

    /// The rank of the word that matches worst, or `None` if one does not match. Tags are ignored.
    pub fn rank(&self, name: &str, description: &str) -> Option<Rank> {
        if self.unknown.is_some() {
            return None;
        }
        let mut worst = Rank::WholeName;
        if self.words.is_empty() {
            return Some(worst);
        }
        let name = name.to_lowercase();
        for word in &self.words {
            worst = worst.max(self.rank_word(word, &name, description)?);
        }
        Some(worst)
    }

    /// For a skill that is not on the shelf.
    pub fn rank_candidate(&self, candidate: &Candidate) -> Option<Rank> {
        if !self.tags.iter().all(|tag| tag.fits_candidate(candidate)) {
            return None;
        }
        self.rank(&candidate.name, candidate.description())
    }

    pub fn rank_row(&self, row: &Row) -> Option<Rank> {
        // The unfiltered list is the common case, and need not look at any row.
        if self.words.is_empty() && self.tags.is_empty() && self.unknown.is_none() {
            return Some(Rank::WholeName);
        }
        if !self.tags.iter().all(|tag| tag.fits_row(row)) {
            return None;
        }
        let own_rank = self.rank(row.name(), row.candidate.description());
        match &row.pack {
            // Any other pack's name is in the names of its skills already, or is too common a word.
            Some(pack) if matches!(pack.kind, PackKind::Source(_) | PackKind::Repository(_)) => {
                let pack_rank = self.rank("", &pack.name);
                own_rank.into_iter().chain(pack_rank).min()
            }
            _ => own_rank,
        }
    }

    fn rank_word(&self, word: &Word, name: &str, description: &str) -> Option<Rank> {
        if name == word.lower_case {
            Some(Rank::WholeName)
        } else if name.contains(&word.lower_case) {
            Some(Rank::PartOfName)
        } else if word.is_in(description) {
            Some(Rank::Description)
        } else if self.matcher.fuzzy_match(name, &word.lower_case).is_some() {
            Some(Rank::FuzzyName)
        } else {
            None
        }
    }
}

impl Word {
    fn new(lower_case: &str) -> Word {
        // An escaped pattern fails only when it is too large, and then the name can still match.
        let search = RegexBuilder::new(&regex::escape(lower_case))
            .case_insensitive(true)
            .build();
        Word {
            lower_case: lower_case.to_owned(),
            search: search.ok(),
        }
    }

    fn is_in(&self, text: &str) -> bool {
        self.search
            .as_ref()
            .is_some_and(|search| search.is_match(text))
    }
}

impl Tag {
    /// Off the shelf a skill has only a scope and a kind, and a plugin for its pack.
    fn fits_candidate(&self, candidate: &Candidate) -> bool {
        match self {
            Tag::Scope(value) | Tag::Is(value) => {
                candidate.scope.as_str().starts_with(value)
                    || candidate.kind.as_str().starts_with(value)
            }
            Tag::Pack(value) => candidate
                .plugin
                .as_ref()
                .is_some_and(|id| id.to_lowercase().starts_with(value)),
        }
    }

    fn fits_row(&self, row: &Row) -> bool {
        match self {
            Tag::Scope(value) => row.candidate.scope.as_str().starts_with(value),
            Tag::Pack(value) => row
                .pack
                .as_ref()
                .is_some_and(|pack| pack.name.to_lowercase().starts_with(value)),
            Tag::Is(value) => {
                let asks_for = |word: &str| word.starts_with(value);
                (asks_for("unused") && row.is_unused())
                    || (asks_for("used") && row.is_in_use())
                    || (asks_for("never") && row.last.is_none())
                    || (asks_for("kept") && row.kept)
                    || (asks_for("linked") && row.candidate.link.is_some())
                    || asks_for(row.outcome.status.as_str())
                    || asks_for(row.outcome.state.label())
                    || asks_for(row.candidate.kind.as_str())
            }
        }
    }
}
