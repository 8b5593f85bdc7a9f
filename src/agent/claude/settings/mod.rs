//! The settings files in force, and what they say once merged.

mod layer;

use crate::agent::outcome::State;
use crate::env::Env;
use crate::skill::candidate::Kind;
use indexmap::IndexMap;
pub use layer::{Layer, SettingsLevel};
use serde::Deserialize;
use serde_json::Value;
use std::path::Path;

pub const OVERRIDES: &str = "skillOverrides";
pub const PLUGINS: &str = "enabledPlugins";
pub const FRACTION: &str = "skillListingBudgetFraction";
pub const PLUGINS_ONLY: &str = "strictPluginOnlyCustomization";
pub const NO_BUNDLED: &str = "disableBundledSkills";

/// The layers from the lowest to the highest. For each key, the highest that sets it decides.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub layers: Vec<Layer>,
}

impl Settings {
    /// The file that a change at this level goes to. In HOME there is no project file.
    pub fn file(&self, level: SettingsLevel) -> Option<&Layer> {
        self.layers.iter().rfind(|layer| layer.level == level)
    }

    /// The value in force, and the layer that sets it.
    pub fn decide(&self, keys: &[&str]) -> Option<(&Value, &Layer)> {
        self.layers
            .iter()
            .rev()
            .find_map(|layer| Some((layer.get(keys)?, layer)))
    }

    /// The value in force, if a managed file sets it.
    pub fn managed(&self, keys: &[&str]) -> Option<(&Value, &Layer)> {
        self.decide(keys)
            .filter(|(_, layer)| layer.level == SettingsLevel::Managed)
    }

    /// The layer that switches a boolean setting on.
    pub fn flag(&self, key: &str) -> Option<&Layer> {
        match self.decide(&[key])? {
            (Value::Bool(true), layer) => Some(layer),
            _ => None,
        }
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        let (value, _) = self.decide(&[key])?;
        value.as_f64()
    }

    /// The override for a skill of this name.
    pub fn state(&self, name: &str) -> Option<(State, &Layer)> {
        let (value, layer) = self.decide(&[OVERRIDES, name])?;
        let state = State::deserialize(value).ok()?;
        Some((state, layer))
    }

    /// `enabledPlugins`, with each key where it first appears and with its last value.
    pub fn plugins(&self) -> IndexMap<&str, bool> {
        let mut switches = IndexMap::new();
        for layer in &self.layers {
            let Some(Value::Object(entries)) = layer.get(&[PLUGINS]) else {
                continue;
            };
            for (id, value) in entries {
                switches.insert(id.as_str(), *value == true);
            }
        }
        switches
    }

    /// A variable as Claude Code sees it: `env` in the settings beats the process's own. An empty
    /// one is not set.
    pub fn var(&self, env: &Env, name: &str) -> Option<String> {
        match self.decide(&["env", name]) {
            Some((Value::String(text), _)) if text.is_empty() => None,
            Some((Value::String(text), _)) => Some(text.clone()),
            Some((other, _)) => Some(other.to_string()),
            None => env.var(name).map(str::to_owned),
        }
    }

    pub fn var_is_on(&self, env: &Env, name: &str) -> bool {
        let Some(value) = self.var(env, name) else {
            return false;
        };
        let value = value.trim().to_lowercase();
        matches!(value.as_str(), "1" | "true" | "yes" | "on")
    }

    /// The policy that allows only plugins and the administrator to bring things of this kind.
    pub fn plugins_only(&self, kind: Kind) -> Option<&Layer> {
        let word = match kind {
            Kind::Subagent => "agents",
            _ => "skills",
        };
        match self.managed(&[PLUGINS_ONLY])? {
            (Value::Bool(true), layer) => Some(layer),
            (Value::Array(kinds), layer) if kinds.iter().any(|kind| kind == word) => Some(layer),
            _ => None,
        }
    }

    /// The deny rules in force for the Skill tool.
    pub fn denials(&self) -> Vec<Denial<'_>> {
        let mut denials = self.deny_rules();
        denials.retain(|denial| denial.rule == "Skill" || denial.rule.starts_with("Skill("));
        denials
    }

    /// The deny rules that take the subagent of this name away, from the lowest file to the highest.
    pub fn subagent_denials(&self, name: &str) -> Vec<Denial<'_>> {
        let mut denials = self.deny_rules();
        denials.retain(|denial| denial.subagent().is_some_and(|it| it == name || it == "*"));
        denials
    }

    /// Unlike other settings, those of all files add up.
    fn deny_rules(&self) -> Vec<Denial<'_>> {
        let managed_only = self
            .managed(&["allowManagedPermissionRulesOnly"])
            .is_some_and(|(value, _)| *value == true);
        let mut denials = Vec::new();
        for layer in &self.layers {
            if (!managed_only || layer.level == SettingsLevel::Managed)
                && let Some(Value::Array(rules)) = layer.get(&["permissions", "deny"])
            {
                let rules = rules.iter().filter_map(Value::as_str);
                denials.extend(rules.map(|rule| Denial { rule, layer }));
            }
        }
        denials
    }

    /// Sets or removes a key in memory, to try a change before it is planned.
    pub fn edit(&mut self, file: &Path, keys: &[&str], value: Option<Value>) {
        for layer in &mut self.layers {
            if layer.path == file {
                layer.assign(keys, value.clone());
            }
        }
    }
}

/// `Skill` denies every skill, `Skill(deploy)` one, and `Skill(kit:*)` or `Skill(kit *)` each
/// whose name starts with `kit`.
pub struct Denial<'a> {
    pub rule: &'a str,
    pub layer: &'a Layer,
}

impl Denial<'_> {
    /// The full name of the subagent that it denies, or `*` for all.
    pub fn subagent(&self) -> Option<&str> {
        denied_subagent(self.rule)
    }

    /// Whether it removes the Skill tool, and the listing with it.
    pub fn is_total(&self) -> bool {
        matches!(self.rule, "Skill" | "Skill(*)" | "Skill()")
    }

    /// Whether it stops the model from calling a skill that answers to `name`.
    pub fn blocks(&self, name: &str) -> bool {
        if self.is_total() {
            return true;
        }
        let pattern = self.pattern();
        match pattern.strip_suffix(" *").or(pattern.strip_suffix(":*")) {
            Some(prefix) => name.starts_with(prefix),
            None => name == pattern,
        }
    }

    /// What is between the brackets, without a leading slash.
    fn pattern(&self) -> &str {
        let pattern = self
            .rule
            .strip_prefix("Skill(")
            .and_then(|rest| rest.strip_suffix(')'))
            .unwrap_or_default();
        pattern.strip_prefix('/').unwrap_or(pattern)
    }
}

/// `Task` is the tool's older name.
pub fn denied_subagent(rule: &str) -> Option<&str> {
    match rule.split_once('(') {
        None if matches!(rule, "Agent" | "Task") => Some("*"),
        Some(("Agent" | "Task", rest)) => rest.strip_suffix(')'),
        _ => None,
    }
}
