//! What has come onto the shelf since the last review.

use super::inputs::Inputs;
use super::{Row, Shelf};
use crate::skill::candidate::Candidate;
use crate::time::Time;
use crate::words::{count, some_of, tokens};
use indexmap::IndexMap;
use serde::Serialize;
use std::cmp::Reverse;

impl Inputs {
    /// When a skill came, by its files. A plugin's skills all bear the date of its installation,
    /// which says nothing of one that turns up after the others have been seen: an update added it.
    pub fn born(&self, candidate: &Candidate) -> Option<Time> {
        let plugin = candidate.plugin.clone();
        let is_watched =
            plugin.is_some_and(|id| self.watched_plugins.contains(&(id, candidate.kind)));
        candidate.born.filter(|_| !is_watched)
    }

    pub(super) fn reviewed(&self) -> Option<Time> {
        let folder = self.setup.agent().folder(&self.setup.env);
        self.reviews.get(&*folder.to_string_lossy()).copied()
    }

    /// Before the first review, what is too young to be called unused is new.
    pub(super) fn is_new(&self, since: Time) -> bool {
        since > self.reviewed().unwrap_or_else(|| self.window())
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Arrivals {
    pub skills: usize,
    pub subagents: usize,
    /// What is sent for them now.
    pub tokens: usize,
    /// Packs and scopes, the dearest first.
    pub from: Vec<String>,
}

impl Arrivals {
    /// `None` before the first review, and if nothing new is offered to the model.
    pub fn of(shelf: &Shelf) -> Option<Arrivals> {
        shelf.inputs.reviewed()?;
        let is_offered = |row: &&Row| row.is_new && row.cost.tokens > 0;
        let rows: Vec<&Row> = shelf.rows.iter().filter(is_offered).collect();
        if rows.is_empty() {
            return None;
        }
        let mut sources: IndexMap<&str, usize> = IndexMap::new();
        for row in &rows {
            let source = match &row.pack {
                Some(pack) => &pack.name,
                None => row.candidate.scope.as_str(),
            };
            *sources.entry(source).or_default() += row.cost.tokens;
        }
        sources.sort_by_cached_key(|_, tokens| Reverse(*tokens));
        let subagents = rows.iter().filter(|row| row.is_subagent()).count();
        Some(Arrivals {
            skills: rows.len() - subagents,
            subagents,
            tokens: sources.values().sum(),
            from: sources.keys().map(|source| (*source).to_owned()).collect(),
        })
    }

    /// `New since the last review: 3 skills, ~210 tokens, from acme and user`.
    pub fn sentence(&self) -> String {
        let mut kinds = Vec::new();
        for (number, noun) in [(self.skills, "skill"), (self.subagents, "subagent")] {
            if number > 0 {
                kinds.push(count(number, noun));
            }
        }
        format!(
            "New since the last review: {}, {} tokens, from {}",
            kinds.join(" and "),
            tokens(self.tokens),
            some_of(&self.from)
        )
    }

    /// For a status line.
    pub fn brief(&self) -> String {
        format!(
            "{} new from {} ({} tokens)",
            self.skills + self.subagents,
            some_of(&self.from),
            tokens(self.tokens)
        )
    }
}
