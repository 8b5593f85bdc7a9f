//! What Claude Code loads and lists, rule by rule.

mod budget;
mod corrections;
mod model;
mod output;
mod plugin_loading;
mod plugins;
mod precedence;
mod recorded;
mod settings;
mod sources;
mod void_settings;
mod workflows;

use crate::home::Home;
use crate::run::says;
use serde_json::Value;

fn entries(home: &Home, flags: &str) -> Vec<Value> {
    home.json(&format!("listing {flags}"))["entries"]
        .as_array()
        .unwrap()
        .clone()
}

/// One field of each entry that is not bundled.
fn own(home: &Home, flags: &str, field: &str) -> Vec<String> {
    let entries = entries(home, flags)
        .into_iter()
        .filter(|entry| entry["scope"] != "bundled");
    entries
        .map(|entry| entry[field].as_str().unwrap().to_owned())
        .collect()
}

fn names(home: &Home, flags: &str) -> Vec<String> {
    own(home, flags, "name")
}

fn lines(home: &Home, flags: &str) -> Vec<String> {
    own(home, flags, "text")
}

/// Asserts a row's status, and a part of its reason.
#[track_caller]
fn stands(home: &Home, id: &str, status: &str, reason: &str) {
    let row = home.row(id);
    assert_eq!(row["status"], status, "{row:#}");
    says(row["reason"].as_str().unwrap_or_default(), &[reason]);
}
