//! A plugin whose hooks could refuse a tool call does not load unless those hooks do.

use super::plugin::{Plugin, PluginFault, items, manifest_path};
use crate::agent::claude::hooks::{guard_flaw, misplaced_guard};
use crate::disk::View;
use serde_json::Value;

pub fn refusal(plugin: &Plugin, view: &View) -> Option<PluginFault> {
    let declared = &plugin.manifest["hooks"];
    if let Some(place) = items(declared).iter().find_map(inline_flaw) {
        let file = manifest_path(&plugin.root);
        return Some(PluginFault::BadHook { file, place });
    }
    let mut files = vec![plugin.root.join("hooks").join("hooks.json")];
    files.extend(plugin.resolve_paths(declared));
    for file in files {
        // Claude Code passes over a file that is not JSON, and loads the rest of the plugin.
        let Ok(Some(content)) = view.json::<Value>(&file) else {
            continue;
        };
        if let Some(place) = misplaced_guard(&content).or_else(|| guard_flaw(&content["hooks"])) {
            return Some(PluginFault::BadHook { file, place });
        }
    }
    None
}

/// In a manifest the events stand directly in `hooks`, and not in a second `hooks` as in a file.
fn inline_flaw(events: &Value) -> Option<String> {
    guard_flaw(events).or_else(|| {
        Some(format!(
            "hooks.hooks.{}",
            misplaced_guard(&events["hooks"])?
        ))
    })
}
