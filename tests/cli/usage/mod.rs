//! What counts as a use, whose it is, and what may be concluded from it.

mod credit;
mod evidence;
mod ledger;
mod listings;
mod migration;
mod other_logs;
mod other_verdicts;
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

/// What `usage --agent` reports, as sorted lines of `<name> <by the user> <by the model>`.
#[track_caller]
fn agent_uses(home: &Home, agent: &str) -> Vec<String> {
    let usage = home.json(&format!("usage --agent {agent}"));
    let mut lines = Vec::new();
    for skill in usage["skills"].as_array().unwrap() {
        let name = skill["name"].as_str().unwrap();
        let uses = &skill["uses"];
        lines.push(format!("{name} {} {}", uses["user"], uses["model"]));
    }
    lines.sort();
    lines
}
