//! The filter: fuzzy on names, substring on descriptions, words in any order, and selectors.
//!
//! This is the only module that knows fuzzy-matcher.

use crate::config::Groups;
use crate::error::{self, refuse};
use crate::shelf::lookup::{Selector, empty_pattern, is_pattern};
use crate::shelf::pack::PackKind;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::identity::SkillKey;
use anyhow::Result;
use clap::ValueEnum;
use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;

/// What may follow `is:`.
const IS_WORDS: [&str; 19] = [
    "unused",
    "used",
    "never",
    "new",
    "kept",
    "linked",
    "skill",
    "command",
    "subagent",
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

/// The statuses that Claude Code never gives.
const OTHER_AGENTS_IS_WORDS: [&str; 5] = ["cut", "left-out", "race", "refused", "untrusted"];

/// What may follow `scope:`.
fn scope_words() -> impl Iterator<Item = &'static str> {
    Scope::value_variants().iter().map(|scope| scope.as_str())
}

/// A parsed query. Every word, tag and pattern of it must match.
pub struct Filter {
    words: Vec<Word>,
    tags: Vec<Tag>,
    patterns: Vec<Pattern>,
    /// The first tag that nothing could ever match. With one, the filter lets nothing through.
    unknown: Option<String>,
    matcher: SkimMatcherV2,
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

/// A glob or an `@name`.
struct Pattern {
    text: String,
    selector: Selector,
    /// What it stands for on the shelf and in the archive, once the filter knows a shelf.
    keys: Option<FxHashSet<SkillKey>>,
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
        let mut patterns = Vec::new();
        let mut unknown = Vec::new();
        let is_scope = |value: &str| scope_words().any(|word| word.starts_with(value));
        let is_known = |value: &str| {
            let mut known = IS_WORDS.iter().chain(&OTHER_AGENTS_IS_WORDS);
            known.any(|word| word.starts_with(value))
        };
        for typed in query.split_whitespace() {
            if is_pattern(typed) {
                patterns.push(Pattern::new(typed));
                continue;
            }
            let word = &typed.to_lowercase();
            match word.split_once(':') {
                Some(("is", value)) if is_known(value) => tags.push(Tag::Is(value.to_owned())),
                Some(("is" | "scope", value)) if is_scope(value) => {
                    tags.push(Tag::Scope(value.to_owned()))
                }
                Some(("is" | "scope", _)) => unknown.push(word.clone()),
                Some(("pack", value)) => tags.push(Tag::Pack(value.to_owned())),
                _ => words.push(Word::new(word)),
            }
        }
        let matcher = SkimMatcherV2::default().respect_case();
        Filter {
            words,
            tags,
            patterns,
            unknown: unknown.into_iter().next(),
            matcher,
        }
    }

    /// Reads the patterns as a command would on this shelf. Without it they go by names alone.
    pub fn over(mut self, shelf: &Shelf) -> Filter {
        for pattern in &mut self.patterns {
            pattern.selector = shelf.selector(&pattern.text);
            pattern.keys = Some(shelf.select_keys(&pattern.selector));
        }
        self
    }

    /// The rank of the word that matches worst, or `None` if one does not match. Tags are ignored.
    /// `key` is that of the skill which the text is about, if there is one.
    pub fn rank(&self, key: Option<&SkillKey>, name: &str, description: &str) -> Option<Rank> {
        if self.unknown.is_some() || !self.patterns.iter().all(|it| it.fits(key, name)) {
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
        let key = SkillKey::of(candidate);
        self.rank(Some(&key), &candidate.name, candidate.description())
    }

    pub fn rank_row(&self, row: &Row) -> Option<Rank> {
        // The unfiltered list is the common case, and need not look at any row.
        let is_empty = self.words.is_empty() && self.tags.is_empty() && self.patterns.is_empty();
        if is_empty && self.unknown.is_none() {
            return Some(Rank::WholeName);
        }
        if !self.tags.iter().all(|tag| tag.fits_row(row)) {
            return None;
        }
        let key = Some(&row.key);
        let own_rank = self.rank(key, row.name(), row.candidate.description());
        match &row.pack {
            // Any other pack's name is in the names of its skills already, or is too common a word.
            Some(pack) if matches!(pack.kind, PackKind::Source(_) | PackKind::Repository(_)) => {
                let pack_rank = self.rank(key, "", &pack.name);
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

impl Pattern {
    fn new(text: &str) -> Pattern {
        Pattern {
            text: text.to_owned(),
            selector: Selector::new(text, &Groups::new()),
            keys: None,
        }
    }

    fn fits(&self, key: Option<&SkillKey>, name: &str) -> bool {
        match (&self.keys, key) {
            (Some(keys), Some(key)) => keys.contains(key),
            _ => self.selector.fits_name(name),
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
                (asks_for("unused") && row.is_waste())
                    || (asks_for("used") && row.is_in_use())
                    || (asks_for("never") && row.last.is_none())
                    || (asks_for("new") && row.is_new)
                    || (asks_for("kept") && row.kept)
                    || (asks_for("linked") && row.candidate.link.is_some())
                    || (asks_for("broken") && row.outcome.status.is_broken())
                    || asks_for(row.outcome.status.as_str())
                    || asks_for(row.outcome.state.label())
                    || asks_for(row.candidate.kind.as_str())
            }
        }
    }
}

impl Filter {
    pub fn require_known_tags(&self) -> Result<()> {
        let Some(tag) = &self.unknown else {
            return Ok(());
        };
        let hint = if tag.starts_with("is:") {
            is_hint()
        } else {
            scope_hint()
        };
        Err(refuse(format!("the filter does not know {tag}"), hint))
    }

    /// For the screen, in place of the list.
    pub fn why_nothing_matches(&self, shelf: Option<&Shelf>) -> String {
        let is_empty = |pattern: &&Pattern| pattern.keys.as_ref().is_some_and(FxHashSet::is_empty);
        let refusal = match (self.patterns.iter().find(is_empty), shelf) {
            (Some(pattern), Some(shelf)) => Some(empty_pattern(shelf, &pattern.text)),
            _ => self.require_known_tags().err(),
        };
        if let Some(refusal) = refusal {
            let hint = error::hint(&refusal).unwrap_or_default();
            return format!("Error: {refusal}.\n{hint}");
        }
        // A word that looks like a tag and is none may be meant as `plugin:skill`.
        let mut words = self.words.iter().map(|word| &word.lower_case);
        match words.find(|word| word.contains(':')) {
            Some(word) => format!(
                "Nothing matches, and {word} is no filter word.\n{}\n{}\npack: takes a pack's name.",
                is_hint(),
                scope_hint()
            ),
            None => "Nothing matches. Esc clears the filter.".to_owned(),
        }
    }
}

fn is_hint() -> String {
    format!("is: takes {}.", IS_WORDS.join(", "))
}

fn scope_hint() -> String {
    format!("scope: takes {}.", Vec::from_iter(scope_words()).join(", "))
}
