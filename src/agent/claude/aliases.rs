//! The second name that a skill gets from its `name` field.

use super::cleaning::{category, is_hidden};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::text::units;
use icu_properties::props::GeneralCategoryGroup;

const MAX_UNITS: usize = 256;

impl Candidate {
    /// The alias that its frontmatter asks for. Precedence decides whether it gets it.
    ///
    /// In a plugin it replaces the last part of the name: `kit:deploy` with `name: ship` asks for
    /// `kit:ship`. Outside one, a command has none.
    pub fn wanted_alias(&self) -> Option<String> {
        let stated = self.doc.as_ref()?.name.as_ref()?;
        let alias = match (self.scope, self.kind) {
            (_, Kind::Workflow | Kind::Subagent) => return None,
            (Scope::Plugin, _) => {
                let prefix = &self.name[..=self.name.rfind(':')?];
                format!("{prefix}{}", stated.strip_prefix(prefix).unwrap_or(stated))
            }
            (_, Kind::Skill) => stated.clone(),
            (_, Kind::Command) => return None,
        };
        if self.name == alias {
            return None;
        }
        Some(alias)
    }
}

/// Whether the listing can show this as an alias.
pub fn is_alias(name: &str) -> bool {
    !name.is_empty() && units(name) <= MAX_UNITS && name.chars().all(is_allowed)
}

fn is_allowed(c: char) -> bool {
    let word_chars = GeneralCategoryGroup::Letter
        .union(GeneralCategoryGroup::Number)
        .union(GeneralCategoryGroup::Mark);
    "_.:-".contains(c) || (word_chars.contains(category(c)) && !is_hidden(c))
}
