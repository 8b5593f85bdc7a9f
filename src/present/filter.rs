//! Why a filter finds nothing.

use crate::error::{self, refuse};
use crate::shelf::Shelf;
use crate::shelf::filter::{Filter, IS_WORDS, UnknownTag, scope_words};

impl UnknownTag {
    fn message(&self) -> String {
        match self {
            UnknownTag::Scope(value) => format!("the filter does not know scope:{value}"),
            UnknownTag::Is(value) => format!("the filter does not know is:{value}"),
        }
    }

    fn hint(&self) -> String {
        match self {
            UnknownTag::Scope(_) => scope_hint(),
            UnknownTag::Is(_) => is_hint(),
        }
    }
}

impl From<&UnknownTag> for anyhow::Error {
    fn from(tag: &UnknownTag) -> anyhow::Error {
        refuse(tag.message(), tag.hint())
    }
}

impl Filter {
    /// For the screen, in place of the list.
    pub fn why_nothing_matches(&self, shelf: Option<&Shelf>) -> String {
        if let (Some(pattern), Some(shelf)) = (self.empty_pattern(), shelf) {
            let refusal = shelf.refuse_pattern(pattern);
            return format!(
                "Error: {refusal}.\n{}",
                error::hint(&refusal).unwrap_or_default()
            );
        }
        if let Some(tag) = &self.unknown {
            return format!("Error: {}.\n{}", tag.message(), tag.hint());
        }
        match self.word_with_colon() {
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
