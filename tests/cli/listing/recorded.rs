//! Generated shelves, each with the listing that the real Claude Code sent for it.
//!
//! `tests/tools/conformance.py --record` writes `recorded.jsonl`; see docs/dev/conformance.md.

use crate::home::Home;
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

const RECORDING: &str = include_str!("recorded.jsonl");

/// One line of the recording. Paths start at the shelf's root, which is `$ROOT` inside a text.
#[derive(Deserialize)]
struct Recorded {
    seed: String,
    version: String,
    /// Milliseconds since the epoch.
    recorded_at: i64,
    cwd: String,
    flags: Vec<String>,
    variables: BTreeMap<String, String>,
    files: BTreeMap<String, String>,
    links: BTreeMap<String, String>,
    empty_folders: Vec<String>,
    listing: Vec<String>,
}

impl Recorded {
    fn build(&self) -> Home {
        let mut home = Home::new();
        for folder in &self.empty_folders {
            home.folder(folder);
        }
        for (path, text) in &self.files {
            home.write(path, with_root(text, &home));
            if path.ends_with("/.claude.json") {
                self.bring_uses_forward(&home, path);
            }
        }
        for (path, target) in &self.links {
            home.link(path, with_root(target, &home));
        }
        for (name, value) in &self.variables {
            let value = with_root(value, &home);
            home = home.var(name, &value);
        }
        home
    }

    /// Recent uses decide who keeps a description, so each must be as old as it was then.
    fn bring_uses_forward(&self, home: &Home, profile: &str) {
        let elapsed = home.now.timestamp_millis() - self.recorded_at;
        home.edit_json(profile, |profile| {
            for counter in profile["skillUsage"].as_object_mut().unwrap().values_mut() {
                let last_used = counter["lastUsedAt"].as_i64().unwrap();
                counter["lastUsedAt"] = (last_used + elapsed).into();
            }
        });
    }

    /// Whether it has two names such as `deploy` and `Deploy`, side by side.
    fn needs_case(&self) -> bool {
        let paths = self.files.keys().chain(self.links.keys());
        let paths = paths.flat_map(|path| std::path::Path::new(path).ancestors());
        let exact: BTreeSet<&str> = paths.map(|path| path.to_str().unwrap()).collect();
        let folded: BTreeSet<String> = exact.iter().map(|path| path.to_lowercase()).collect();
        folded.len() < exact.len()
    }

    fn predicted_listing(&self) -> Vec<String> {
        let home = self.build();
        let output = home
            .command("listing --json")
            .args(self.flags.iter().map(|flag| with_root(flag, &home)))
            .current_dir(home.path(&self.cwd))
            .output()
            .unwrap();
        assert!(output.status.success(), "shelf {}: {output:?}", self.seed);
        let listing: Value = serde_json::from_slice(&output.stdout).unwrap();
        let entries = listing["entries"].as_array().unwrap();
        entries.iter().map(as_recorded).collect()
    }
}

fn with_root(text: &str, home: &Home) -> String {
    text.replace("$ROOT", home.root.to_str().unwrap())
}

/// A bundled skill's text is Claude Code's own, so only its name and width are recorded.
fn as_recorded(entry: &Value) -> String {
    if let Some(text) = entry["text"].as_str() {
        return text.to_owned();
    }
    let name = entry["name"].as_str().unwrap();
    format!("- {name} [{} columns]", entry["width"])
}

#[test]
fn the_predicted_listing_is_the_one_that_claude_code_sent() {
    assert!(RECORDING.lines().count() >= 36);
    for line in RECORDING.lines() {
        let shelf: Recorded = serde_json::from_str(line).unwrap();
        if shelf.needs_case() && Home::new().ignores_case() {
            // The test harness hides what `eprintln!` writes.
            let seed = &shelf.seed;
            writeln!(
                io::stderr(),
                "shelf {seed} is skipped: this disk ignores case"
            )
            .unwrap();
            continue;
        }
        let predicted = shelf.predicted_listing();
        assert!(
            predicted == shelf.listing,
            "shelf {} differs from Claude Code {}:\n{}",
            shelf.seed,
            shelf.version,
            difference(&predicted, &shelf.listing)
        );
    }
}

fn difference(predicted: &[String], sent: &[String]) -> String {
    let predicted = predicted.join("\n");
    let sent = sent.join("\n");
    similar::TextDiff::from_lines(&predicted, &sent)
        .unified_diff()
        .header("skillshelf", "Claude Code")
        .to_string()
}
