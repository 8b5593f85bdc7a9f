//! The hooks that Claude Code will not do without.
//!
//! It skips a malformed hook, unless that could have refused a tool call. Then it drops the whole
//! file or plugin, so that nothing there runs unguarded.

use super::facts::FACTS;
use super::schema::{Object, has_shape};
use crate::disk::json::Node;
use serde_json::Value;

const GUARDING_EVENTS: [&str; 3] = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];
/// The settings in which Claude Code looks for no guard, since their keys can be anything.
const FREELY_NAMED: [&str; 4] = [
    "env",
    "extraKnownMarketplaces",
    "pluginConfigs",
    "skillOverrides",
];

/// The settings that may hold a guard, and `hooks` if it is a list. The rest can be large, and is not built.
pub fn settings_with_hooks(root: Node<'_>) -> Object {
    let mut settings = Object::new();
    for member in root.members() {
        let name = member.name().into_owned();
        let is_named = |event: &&str| name == *event || member.value.text.contains(event);
        if (name == "hooks" && member.value.is_list()) || GUARDING_EVENTS.iter().any(is_named) {
            settings.insert(name, member.value.to_value());
        } else {
            // Of duplicate keys the last one counts.
            settings.shift_remove(&name);
        }
    }
    settings
}

/// The place of the first malformed guard in a map from events to hooks: `hooks.PreToolUse.0`.
pub fn guard_flaw(events: &Value) -> Option<String> {
    for event in GUARDING_EVENTS {
        match &events[event] {
            Value::Null => {}
            Value::Array(groups) => {
                if let Some(index) = groups.iter().position(|group| !is_group(group)) {
                    return Some(format!("hooks.{event}.{index}"));
                }
            }
            _ => return Some(format!("hooks.{event}")),
        }
    }
    None
}

/// A guarding event with hooks, in a map where no events belong.
pub fn misplaced_guard(map: &Value) -> Option<String> {
    GUARDING_EVENTS
        .into_iter()
        .find(|event| has_hooks(&map[*event]))
        .map(str::to_owned)
}

/// The place of a guard in a settings file that is not directly in `hooks`: `oldHooks.PreToolUse`.
pub fn stray_guard(settings: &Object) -> Option<String> {
    settings
        .iter()
        .find_map(|(key, value)| match value.as_object() {
            Some(events) if key == "hooks" => events.iter().find_map(|(event, groups)| {
                Some(format!("hooks.{event}.{}", guard_within(groups)?))
            }),
            _ if FREELY_NAMED.contains(&key.as_str()) => None,
            _ => guard_at(key, value),
        })
}

fn guard_at(key: &str, value: &Value) -> Option<String> {
    if GUARDING_EVENTS.contains(&key) && has_hooks(value) {
        return Some(key.to_owned());
    }
    Some(format!("{key}.{}", guard_within(value)?))
}

fn guard_within(value: &Value) -> Option<String> {
    if let Value::Array(items) = value {
        let mut items = items.iter().enumerate();
        return items.find_map(|(index, item)| guard_at(&index.to_string(), item));
    }
    let mut fields = value.as_object()?.iter();
    fields.find_map(|(key, inner)| guard_at(key, inner))
}

fn has_hooks(groups: &Value) -> bool {
    match groups {
        Value::Array(groups) => !groups.is_empty(),
        other => !other.is_null(),
    }
}

fn is_group(group: &Value) -> bool {
    let hooks = group["hooks"].as_array();
    group.get("matcher").is_none_or(Value::is_string)
        && hooks.is_some_and(|hooks| hooks.iter().all(is_hook))
}

fn is_hook(hook: &Value) -> bool {
    let required: &[&str] = match hook["type"].as_str() {
        Some("command") => &["command"],
        Some("prompt" | "agent") => &["prompt"],
        Some("http") => &["url"],
        Some("mcp_tool") => &["server", "tool"],
        _ => return false,
    };
    let mut optional = FACTS
        .hook_fields
        .iter()
        .filter(|(kind, _)| *kind == "any" || hook["type"] == **kind)
        .flat_map(|(_, fields)| fields);
    required.iter().all(|key| hook[key].is_string())
        && optional.all(|(key, shape)| hook.get(key).is_none_or(|value| has_shape(shape, value)))
}
