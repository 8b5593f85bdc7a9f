//! Rules in `permissions.deny` that keep the model from calling skills or subagents.

use super::layer::Layer;
use serde_json::Value;

/// `Skill` denies every skill, `Skill(deploy)` one, and `Skill(kit:*)` or `Skill(kit *)` each
/// whose name starts with `kit`.
pub struct Denial<'a> {
    pub rule: &'a str,
    pub layer: &'a Layer,
}

impl Denial<'_> {
    pub(super) fn all_in(layer: &Layer) -> Vec<Denial<'_>> {
        let Some(Value::Array(rules)) = layer.get(&["permissions", "deny"]) else {
            return Vec::new();
        };
        rules
            .iter()
            .filter_map(Value::as_str)
            .map(|rule| Denial { rule, layer })
            .collect()
    }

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
