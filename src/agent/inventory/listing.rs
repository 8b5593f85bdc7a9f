//! What an agent of this family sends, and the shape of the facts that `assets/` has for each.

use super::AgentSkill;
use crate::agent::listing::{Cost, Mode, Unit};
use crate::agent::outcome::Status;
use crate::skill::tokens::{Counts, Tokenizer};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct AgentListing {
    /// Positions in the inventory's skills, in the order in which they are sent.
    pub entries: Vec<usize>,
    /// Of what is sent.
    pub cost: Cost,
    /// Of what would be sent if there were room.
    pub wanted: Cost,
    /// `None` if the agent sends everything.
    pub budget: Option<usize>,
    /// Of the budget and of every size.
    pub unit: Unit,
    /// Only Codex's listing depends on the model, and has modes.
    pub model: Option<String>,
    pub mode: Option<Mode>,
    /// The folders for which `r0`, `r1`… stand in Codex's entries.
    pub roots: Vec<PathBuf>,
    /// The lines that are sent before the entries, and that they refer to.
    pub preface: Vec<String>,
    /// The version that the disk shows to be installed.
    pub version: Option<String>,
}

impl AgentListing {
    /// The totals of `skills`, whose own costs are settled. `entries` has those that would be
    /// sent if there were room.
    pub(in crate::agent) fn of(skills: &[AgentSkill], mut entries: Vec<usize>) -> AgentListing {
        let mut listing = AgentListing::default();
        for &position in &entries {
            listing.cost.add(skills[position].cost);
            listing.wanted.add(skills[position].wanted);
        }
        entries.retain(|&position| skills[position].status != Status::LeftOut);
        listing.entries = entries;
        listing
    }
}

impl Cost {
    /// Of a text and the line end after it.
    pub(in crate::agent) fn in_characters(text: &str) -> Cost {
        Cost {
            width: crate::skill::text::units(text) + 1,
            tokens: estimate_tokens(text),
        }
    }

    pub(in crate::agent) fn add(&mut self, other: Cost) {
        self.width += other.width;
        self.tokens += other.tokens;
    }
}

/// These agents run many models. The older Claude tokenizer, at about four characters a token,
/// stands in for all of them.
pub(in crate::agent) fn estimate_tokens(text: &str) -> usize {
    Tokenizer::To4_6.estimate(Counts::of(text))
}

pub(in crate::agent) fn parse_facts<T: DeserializeOwned>(asset: &str) -> T {
    toml::from_str(asset).expect("an agent's file in assets/ is valid")
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlainFacts {
    pub version: String,
    pub bundled: Vec<BundledSkill>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BundledSkill {
    pub name: String,
    pub description_length: usize,
}
