//! The hooks that Claude Code will not do without.
//!
//! It skips a malformed hook, unless that could have refused a tool call. Then it drops the whole
//! file or plugin, so that nothing there runs unguarded.

use serde_json::Value;

const GUARDING_EVENTS: [&str; 3] = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];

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
    let has_hooks = |event: &&str| match &map[*event] {
        Value::Array(groups) => !groups.is_empty(),
        other => !other.is_null(),
    };
    GUARDING_EVENTS
        .into_iter()
        .find(has_hooks)
        .map(str::to_owned)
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
    required.iter().all(|key| hook[key].is_string())
}
