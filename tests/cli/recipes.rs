//! Runs the commands of docs/guide.md and docs/sharing.md, and looks at what they did.

use crate::home::Home;
use crate::run::says;
use serde_json::json;
use std::collections::VecDeque;

const PAGES: &str = concat!(
    include_str!("../../docs/guide.md"),
    include_str!("../../docs/sharing.md")
);
const SKILLS: [&str; 5] = [
    "deploy",
    "seo-audit",
    "incident-notes",
    "release-notes",
    "canary",
];

/// The command lines under one heading that have not been run yet.
struct Recipe(VecDeque<&'static str>);

impl Recipe {
    fn titled(title: &str) -> Recipe {
        let mut sections = PAGES.split("\n## ");
        let section = sections.find(|text| text.starts_with(title)).unwrap();
        let lines = section.lines();
        Recipe(
            lines
                .filter_map(|line| line.strip_prefix("skillshelf "))
                .collect(),
        )
    }

    /// Runs the next `count` lines, which must succeed. Returns what the last one printed.
    fn run(&mut self, home: &Home, count: usize) -> String {
        let mut out = String::new();
        for line in self.0.drain(..count) {
            let (command, file) = line.split_once(" > ").unwrap_or((line, ""));
            out = home.ok(command);
            if !file.is_empty() {
                home.write(&format!("app/{file}"), &out);
            }
        }
        out
    }

    fn finish(mut self, home: &Home) -> String {
        self.run(home, self.0.len())
    }
}

/// Five skills, of which only `deploy` is used.
fn shelf() -> Home {
    let home = Home::new();
    for name in SKILLS {
        home.skill(name);
    }
    home.seasoned(&SKILLS);
    home.session("app", 1.0)
        .called("deploy", "~/skills/deploy")
        .save();
    home
}

fn listed(home: &Home, flags: &str) -> Vec<String> {
    let listing = home.json(&format!("listing {flags}"));
    let mut names = Vec::new();
    for entry in listing["entries"].as_array().unwrap() {
        if entry["scope"] == "user" {
            names.push(entry["name"].as_str().unwrap().to_owned());
        }
    }
    names
}

/// A repository with one skill, whose URL is returned.
fn source(home: &Home) -> String {
    home.skill_at(
        "kit/skills/pdf",
        "name: pdf\ndescription: Fills in PDF forms.",
    )
    .commit("kit");
    format!("file://{}", home.at("kit"))
}

#[test]
fn the_pages_have_no_recipe_without_a_test() {
    let sections = PAGES.split("\n## ");
    assert_eq!(sections.filter(|text| text.contains("```sh")).count(), 6);
}

#[test]
fn clean_up() {
    let home = shelf();
    Recipe::titled("Clean up").finish(&home);
    assert_eq!(listed(&home, ""), ["deploy", "incident-notes"]);
    says(&home.read("~/settings.json"), &["SessionEnd", "statusLine"]);
}

#[test]
fn a_set_for_each_project() {
    let home = shelf();
    let mut recipe = Recipe::titled("Give each project its own set");
    recipe.run(&home, 2);
    assert_eq!(listed(&home, ""), ["deploy", "seo-audit"]);
    recipe.run(&home, 1);
    assert_eq!(listed(&home, ""), ["deploy"]);
    recipe.finish(&home);
    assert_eq!(listed(&home, "").len(), SKILLS.len());
}

#[test]
fn a_skill_that_never_fires() {
    let home = shelf();
    home.settings(json!({ "skillOverrides": { "release-notes": "name-only" } }));
    let mut recipe = Recipe::titled("Find out why a skill never fires");
    says(&recipe.run(&home, 1), &["skillshelf set on release-notes"]);
    says(
        &recipe.finish(&home),
        &["- release-notes: Does release-notes."],
    );
}

#[test]
fn several_agents() {
    let home = shelf();
    home.folder("home/.codex");
    let mut recipe = Recipe::titled("Use several agents");
    recipe.run(&home, 2);
    assert_eq!(listed(&home, "--agent codex"), ["deploy", "seo-audit"]);
    recipe.finish(&home);
    assert_eq!(listed(&home, "--agent codex"), ["deploy"]);
    assert_eq!(listed(&home, "").len(), SKILLS.len());
}

#[test]
fn a_second_machine() {
    let elsewhere = Home::new();
    let first = Home::new();
    first.ok(&format!("install {} --yes", source(&elsewhere)));
    first.ok("set name-only pdf");
    let mut recipe = Recipe::titled("Set up a second machine");
    recipe.run(&first, 1);

    let second = Home::new();
    second.write("app/shelf.toml", first.read("app/shelf.toml"));
    recipe.finish(&second);
    assert_eq!(second.row("user/pdf")["state"], "name-only");
}

#[test]
fn a_teams_ci() {
    let developer = Home::new();
    developer.ok(&format!(
        "install {} --to project --yes",
        source(&developer)
    ));

    let runner = Home::new();
    runner.write(
        "app/skills-lock.json",
        developer.read("app/skills-lock.json"),
    );
    Recipe::titled("Share with a team").finish(&runner);
    assert!(runner.has("app/.claude/skills/pdf/SKILL.md"));

    runner.append(
        "app/.claude/skills/pdf/SKILL.md",
        "See [the forms](forms.md).\n",
    );
    let mut recipe = Recipe::titled("Share with a team");
    recipe.run(&runner, 1);
    assert_eq!(runner.run(recipe.0[0]).code, 1);
}
