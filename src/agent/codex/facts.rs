//! The shape of `assets/codex.toml`.

use crate::agent::inventory::listing::BundledSkill;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    pub version: String,
    pub bundled: Vec<BundledSkill>,
    pub max_name: usize,
    pub max_description: usize,
    pub max_depth: usize,
    pub max_folders: usize,
    pub budget_percent: usize,
    pub max_budget: usize,
    pub unknown_model_window: usize,
    pub models: Vec<Model>,
    pub prose: Prose,
    /// The oldest first.
    pub releases: Vec<Release>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub names: Vec<String>,
    pub window: usize,
    pub ceiling: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prose {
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
pub struct Release {
    pub since: String,
    pub default_model: String,
    pub sends_descriptions: bool,
}
