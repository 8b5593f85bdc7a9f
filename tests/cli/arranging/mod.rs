//! Selectors, groups and focus.

mod completion;
mod focus;
mod groups;
mod selectors;

use crate::home::Home;

const CONFIG: &str = "own/config.toml";

/// The pack `seo`, two loose skills, and the plugin `office`.
fn shelf() -> Home {
    let home = Home::new();
    for name in ["seo-audit", "seo-links", "seo-maps", "deploy", "notes"] {
        home.skill(name);
    }
    home.plugin("office", &["pdf", "slides"]);
    home
}

/// The names that `list` prints for these arguments, sorted.
#[track_caller]
fn listed(home: &Home, arguments: &str) -> Vec<String> {
    let list = home.json(&format!("list {arguments}"));
    let skills = list["skills"].as_array().unwrap().iter();
    let mut names: Vec<String> = skills
        .map(|skill| skill["name"].as_str().unwrap().to_owned())
        .collect();
    names.sort();
    names
}
