//! The size of an agent's listing, and its budget and other facts, which `assets/releases.toml` has
//! by release.

use super::AgentSkill;
use crate::skill::tokens::{Counts, Tokenizer};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::LazyLock;

#[derive(Clone, Debug, Default)]
pub struct AgentListing {
    /// Positions in the inventory's skills, in the order in which they are sent.
    pub entries: Vec<usize>,
    /// Of what is sent.
    pub cost: EntryCost,
    /// Of what would be sent if there were room.
    pub wanted: EntryCost,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EntryCost {
    /// In the listing's unit, as the agent counts it.
    pub size: usize,
    /// An estimate. For Codex it is Codex's own.
    pub tokens: usize,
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

impl AgentListing {
    /// The totals of `skills`, whose own costs are settled. `entries` has those that are sent.
    pub(in crate::agent) fn of(skills: &[AgentSkill], entries: Vec<usize>) -> AgentListing {
        let mut listing = AgentListing::default();
        for &position in &entries {
            listing.cost.add(skills[position].cost);
            listing.wanted.add(skills[position].wanted);
        }
        listing.entries = entries;
        listing
    }
}

impl EntryCost {
    /// Of a text and the line end after it.
    pub(in crate::agent) fn in_characters(text: &str) -> EntryCost {
        EntryCost {
            size: crate::skill::text::units(text) + 1,
            tokens: estimate_tokens(text),
        }
    }

    pub(in crate::agent) fn add(&mut self, other: EntryCost) {
        self.size += other.size;
        self.tokens += other.tokens;
    }
}

/// These agents run many models. The older Claude tokenizer, at about four characters a token,
/// stands in for all of them.
pub(in crate::agent) fn estimate_tokens(text: &str) -> usize {
    Tokenizer::To4_6.estimate(Counts::of(text))
}

pub static FACTS: LazyLock<Facts> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../assets/releases.toml"))
        .expect("assets/releases.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    pub codex: CodexFacts,
    pub copilot: CopilotFacts,
    pub gemini: PlainFacts,
    pub opencode: PlainFacts,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlainFacts {
    pub version: String,
    pub bundled: Vec<BundledSkill>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CopilotFacts {
    pub version: String,
    pub bundled: Vec<BundledSkill>,
    pub budget: usize,
    pub room_for_names: usize,
    pub max_name: usize,
    pub max_description: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CodexFacts {
    pub version: String,
    pub bundled: Vec<BundledSkill>,
    pub max_name: usize,
    pub max_description: usize,
    pub max_depth: usize,
    pub max_folders: usize,
    pub budget_percent: usize,
    pub max_budget: usize,
    pub unknown_model_window: usize,
    pub models: Vec<CodexModel>,
    pub prose: CodexProse,
    /// The oldest first.
    pub releases: Vec<CodexRelease>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CodexModel {
    pub names: Vec<String>,
    pub window: usize,
    pub ceiling: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CodexProse {
    pub names_only: ProseBytes,
    pub descriptions: ProseBytes,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProseBytes {
    pub full: usize,
    pub short: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CodexRelease {
    pub since: String,
    pub default_model: String,
    pub sends_descriptions: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BundledSkill {
    pub name: String,
    pub description_length: usize,
}
