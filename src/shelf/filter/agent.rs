//! The filter on another agent's shelf.

use super::{Filter, Rank, Tag};
use crate::shelf::agent::{AgentRow, AgentShelf};
use crate::shelf::verdict::Verdict;

/// What may follow `is:` there, besides the usual words.
pub const AGENT_IS_WORDS: [&str; 5] = ["cut", "left-out", "race", "refused", "untrusted"];

impl Filter {
    /// Reads the patterns as a command would on this shelf.
    pub fn over_agent(mut self, shelf: &AgentShelf) -> Filter {
        for pattern in &mut self.patterns {
            pattern.selector = shelf.shelf.selector(&pattern.text);
            let rows = shelf.select(&pattern.selector).into_iter();
            pattern.keys = Some(rows.map(|row| row.key.clone()).collect());
        }
        self
    }

    pub fn rank_agent_row(&self, row: &AgentRow) -> Option<Rank> {
        if !self.tags.iter().all(|tag| tag.fits_agent_row(row)) {
            return None;
        }
        let description = row.skill.description().unwrap_or_default();
        self.rank_about(Some(&row.key), row.name(), description)
    }
}

impl Tag {
    fn fits_agent_row(&self, row: &AgentRow) -> bool {
        let skill = &row.skill;
        match self {
            Tag::Scope(value) => skill.scope.as_str().starts_with(value),
            Tag::Pack(value) => {
                let pack = row.pack.as_ref();
                pack.is_some_and(|pack| pack.name.to_lowercase().starts_with(value))
            }
            Tag::Is(value) => {
                let asks_for = |word: &str| word.starts_with(value);
                (asks_for("unused") && row.is_unused())
                    || (asks_for("used") && row.verdict == Verdict::Used)
                    || (asks_for("never") && row.uses.last.is_none())
                    || (asks_for("kept") && row.kept)
                    || (asks_for("linked") && skill.link.is_some())
                    || (asks_for("on") && skill.status.is_offered())
                    || (asks_for("broken") && skill.is_refused())
                    || asks_for(skill.status.as_str())
                    || asks_for(skill.kind.as_str())
            }
        }
    }
}
