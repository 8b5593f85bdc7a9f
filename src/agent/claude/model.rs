//! Which model Claude Code would start with.

use super::facts::FACTS;
use super::settings::Settings;
use crate::env::Env;
use std::path::PathBuf;

pub const MODEL_VAR: &str = "ANTHROPIC_MODEL";
/// Ends the name of a model that is asked for with its long context window.
pub const LONG_SUFFIX: &str = "[1m]";

/// Where the choice of model comes from. The first of these that names one decides.
#[derive(Clone, Debug, PartialEq)]
pub enum ModelSource {
    Flag,
    Variable,
    File(PathBuf),
    Default,
}

/// The id of the model in force, and who chose it.
pub fn in_force(env: &Env, settings: &Settings) -> (String, ModelSource) {
    let (asked, source) = asked_for(env, settings);
    (resolve_alias(&asked, env, settings), source)
}

fn asked_for(env: &Env, settings: &Settings) -> (String, ModelSource) {
    if let Some(model) = &env.model {
        return (model.clone(), ModelSource::Flag);
    }
    if let Some(model) = settings.var(env, MODEL_VAR) {
        return (model, ModelSource::Variable);
    }
    if let Some((value, layer)) = settings.decide(&["model"])
        && let Some(model) = value.as_str()
        && !model.is_empty()
    {
        return (model.to_owned(), ModelSource::File(layer.path.clone()));
    }
    ("default".to_owned(), ModelSource::Default)
}

/// The id that a name such as `sonnet` or `opus[1m]` stands for. Any other name is an id already.
fn resolve_alias(asked: &str, env: &Env, settings: &Settings) -> String {
    let asked = asked.trim().to_lowercase();
    let (mut name, suffix) = match asked.strip_suffix(LONG_SUFFIX) {
        Some(name) => (name, LONG_SUFFIX),
        None => (asked.as_str(), ""),
    };
    let is_retired = FACTS.models.remapped.iter().any(|id| id == name);
    if is_retired && !settings.var_is_on(env, "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP") {
        name = "opus";
    }
    let Some(alias) = FACTS.models.aliases.get(name) else {
        return asked;
    };
    let Some(pinned) = settings.var(env, &alias.var) else {
        return alias.id.clone() + suffix;
    };
    if pinned.ends_with(LONG_SUFFIX) {
        pinned
    } else if suffix.is_empty() {
        pinned + &alias.suffix
    } else {
        pinned + suffix
    }
}

/// A model's generation decides its tokenizer and its usual context window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generation {
    Current,
    Older,
    /// Not a model that this release knows, such as one behind a gateway.
    Unknown,
}

impl Generation {
    pub fn of(model: &str) -> Generation {
        let is_among = |parts: &[String]| parts.iter().any(|part| model.contains(part));
        if is_among(&FACTS.models.current) {
            Generation::Current
        } else if is_among(&FACTS.models.older) {
            Generation::Older
        } else {
            Generation::Unknown
        }
    }
}
