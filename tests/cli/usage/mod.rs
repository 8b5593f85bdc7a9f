//! What counts as a use, whose it is, and what may be concluded from it.

mod credit;
mod evidence;
mod ledger;
mod listings;
mod migration;
mod records;
mod refusals;
mod verdicts;

use crate::home::Home;
use serde_json::Value;

const DEPLOY: &str = "~/skills/deploy";

/// A home with the personal skill `deploy`.
fn with_deploy() -> Home {
    let home = Home::new();
    home.skill("deploy");
    home
}

/// A row's uses by the user, by the model and by preload.
#[track_caller]
fn uses(home: &Home, id: &str) -> [u64; 3] {
    let row = home.row(id);
    ["user", "model", "preloaded"].map(|who| row["uses"][who].as_u64().unwrap())
}

/// What `usage` reports, as sorted lines of `<id, or name if it is gone> <total>`.
#[track_caller]
fn totals(home: &Home) -> Vec<String> {
    let line = |skill: &Value| {
        format!(
            "{} {}",
            skill["id"].as_str().or(skill["name"].as_str()).unwrap(),
            skill["uses"]["total"]
        )
    };
    let mut lines: Vec<String> = home.json("usage")["skills"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect();
    lines.sort();
    lines
}
