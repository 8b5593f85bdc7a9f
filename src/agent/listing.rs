//! What an agent tells its model about skills and subagents at the start of a session.

use super::AgentId;
use super::claude::budget::Budget;
use super::claude::subagents::SubagentListing;
use super::outcome::{Outcome, Status};
use crate::skill::text::width;
use crate::skill::tokens::{Counts, Tokenizer};
use crate::words::count;
use serde::Serialize;

#[derive(Clone, Debug)]
pub struct Listing {
    pub agent: AgentId,
    pub budget: Budget,
    /// One for each candidate of the setup.
    pub outcomes: Vec<Outcome>,
    /// What each candidate costs with its description, listed or not.
    pub full_costs: Vec<Cost>,
    /// In the order in which they are sent.
    pub entries: Vec<ListingEntry>,
    /// Of all that is sent for skills, by the agent's own count.
    pub cost: Cost,
    /// The budget that it takes for nothing to be dropped.
    pub wanted: usize,
    /// They have a listing of their own, and no part in any total but `session_tokens`.
    pub subagents: SubagentListing,
    /// Set for an agent that can leave out all descriptions.
    pub mode: Option<Mode>,
    /// The lines that are sent before the entries, and that they refer to.
    pub preface: Vec<String>,
}

impl Listing {
    /// Of skills and subagents together.
    pub fn session_tokens(&self) -> usize {
        self.cost.tokens + self.subagents.tokens()
    }

    /// Those that are cut, sent by name only or left out, for want of room.
    pub fn dropped(&self) -> impl Iterator<Item = &Outcome> {
        let outcomes = self.outcomes.iter();
        outcomes.filter(|outcome| outcome.status.is_over_budget())
    }

    /// The names of the skills with this status.
    pub fn names_with(&self, status: Status) -> Vec<&str> {
        let outcomes = self.outcomes.iter();
        let found = outcomes.filter(|outcome| outcome.status == status);
        found.map(|outcome| outcome.name.as_str()).collect()
    }
}

impl ListingEntry {
    /// What is sent.
    pub fn cost(&self) -> Cost {
        if self.described {
            self.wanted
        } else {
            self.short
        }
    }
}

/// `3 descriptions cut`, and so on for each thing that the budget has done.
pub fn losses(statuses: impl Iterator<Item = Status> + Clone) -> Vec<String> {
    let mut losses = Vec::new();
    for (status, noun, what) in [
        (Status::Cut, "description", "cut"),
        (Status::Dropped, "description", "dropped"),
        (Status::LeftOut, "skill", "left out"),
    ] {
        let number = statuses.clone().filter(|other| *other == status).count();
        if number > 0 {
            losses.push(format!("{} {what}", count(number, noun)));
        }
    }
    losses
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// UTF-16 units.
    #[default]
    Characters,
    /// Codex's estimate: four bytes each.
    Tokens,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    NamesOnly,
    Descriptions,
}

impl Unit {
    pub fn word(self) -> &'static str {
        match self {
            Unit::Characters => "chars",
            Unit::Tokens => "tokens",
        }
    }
}

pub(super) const LINE_END_TOKENS: usize = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// As the agent's budget counts it. For Claude Code that is in terminal columns, without the line end.
    pub width: usize,
    /// An estimate, with the line end.
    pub tokens: usize,
}

impl Cost {
    pub fn of(text: &str, tokenizer: Tokenizer) -> Cost {
        Cost {
            width: width(text),
            tokens: tokenizer.estimate(Counts::of(text)) + LINE_END_TOKENS,
        }
    }

    /// For a text of which only the width is known.
    pub fn of_width(width: usize, tokenizer: Tokenizer) -> Cost {
        Cost {
            width,
            tokens: tokenizer.estimate_by_width(width) + LINE_END_TOKENS,
        }
    }
}

#[derive(Clone, Debug)]
pub struct ListingEntry {
    /// The index of its candidate and of its outcome.
    pub candidate: usize,
    /// Whether it is sent with its description.
    pub described: bool,
    /// With its description, unless it is name-only. Never narrower than `short`.
    pub wanted: Cost,
    /// Without its description.
    pub short: Cost,
    /// Keeps its description however far over the budget the listing is.
    pub protected: bool,
}
