//! What changes with the agents' releases, from `assets/releases.toml`, which explains each fact.

use serde::Deserialize;
use std::sync::LazyLock;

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
