//! The review as one plan: its lines, what it promises, and what it only offers.

use super::USER;
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const KIT: &str = "~/plugins/cache/market/kit/1.0.0";

fn line(plan: &Value, title: &str) -> Value {
    let mut lines = plan["lines"].as_array().unwrap().iter();
    let found = lines.find(|line| line["title"] == title);
    found.unwrap_or_else(|| panic!("{title}: {plan:#}")).clone()
}

/// The plugin `kit`, of whose four skills only `make-pdf` is in use.
fn partly_used_plugin() -> Home {
    let home = Home::new();
    home.plugin("kit", &["make-pdf", "fill-form", "sign-form", "idle-one"])
        .seasoned(&[
            "kit:make-pdf",
            "kit:fill-form",
            "kit:sign-form",
            "kit:idle-one",
        ]);
    let folder = format!("{KIT}/skills/make-pdf");
    home.session("app", 2.0)
        .called("kit:make-pdf", &folder)
        .save();
    home
}

#[test]
fn the_plan_has_at_most_twenty_lines_the_largest_first_and_leaves_no_skill_out() {
    let home = Home::new();
    let mut names = Vec::new();
    for pack in 0..25 {
        for part in ["a", "b", "c"] {
            let name = format!("pack{pack}-{part}");
            let description = "word ".repeat(pack + 1);
            home.skill_at(
                &format!("~/skills/{name}"),
                &format!("description: {description}"),
            );
            names.push(name);
        }
    }
    home.settings(
        json!({ "disableBundledSkills": true, "skillOverrides": { "plugin-authoring": "off" } }),
    )
    .seasoned(&names.iter().map(String::as_str).collect::<Vec<_>>());

    let plan = home.json("review");
    let lines = plan["lines"].as_array().unwrap();
    assert_eq!(lines.len(), 20);
    assert_eq!(lines[0]["title"], "pack24");
    assert_eq!(lines[0]["text"], "3 unused: user-only");
    assert_eq!(lines[19]["title"], "6 more");
    let planned: usize = lines
        .iter()
        .map(|line| line["skills"].as_array().unwrap().len())
        .sum();
    assert_eq!(planned, 75);
}

#[test]
fn the_plan_delivers_what_it_promises_and_one_undo_takes_it_back() {
    let home = partly_used_plugin();
    home.skill("lint").seasoned(&["lint"]);
    let before = home.tree();
    let plan = home.json("review");
    assert!(plan["after"]["tokens"].as_u64() < plan["before"]["tokens"].as_u64());
    says(
        &home.ok("review"),
        &[
            "[x] kit",
            "3 unused: user-only",
            "no file moves",
            "nothing dropped",
        ],
    );
    assert_eq!(home.tree(), before);

    home.ok("review --yes");
    let listing = home.json("listing");
    assert_eq!(listing["tokens"], plan["after"]["tokens"]);
    assert_eq!(listing["width"], plan["after"]["width"]);
    home.ok("undo");
    assert_eq!(home.tree(), before);
}

#[test]
fn turning_off_a_plugin_of_which_nothing_is_used_is_only_offered() {
    let home = partly_used_plugin();
    home.plugin("box", &["idle"]).seasoned(&["box:idle"]);
    let offer = line(&home.json("review --yes"), "plugins");
    assert_eq!(offer["ticked"], false);
    assert_eq!(offer["text"], "turn off box, of which nothing is used");
    assert_eq!(
        home.parsed(USER)["enabledPlugins"],
        json!({ "kit@market": true, "box@market": true })
    );
}

#[test]
fn what_was_down_for_the_whole_window_and_not_asked_for_is_offered_for_the_archive() {
    let home = Home::new();
    home.skill("old")
        .skill("missed")
        .skill("recent")
        .skill("named");
    let states = json!({ "old": "user-invocable-only", "missed": "user-invocable-only", "named": "name-only" });
    home.settings(json!({ "skillOverrides": states }))
        .write("app/CLAUDE.md", "Use named.")
        .seasoned(&["recent"]);
    let lines = ["old", "missed", "named"].map(|name| format!("- {name}: Does it."));
    home.session("app", 45.0).listing(&lines).save();
    home.session("app", 1.0)
        .tool_use("t", "missed")
        .tool_result("t", true)
        .save();
    home.ok("review --yes");

    let offer = line(&home.json("review"), "archive");
    assert_eq!(
        (&offer["ticked"], &offer["skills"]),
        (&json!(false), &json!(["user/old"]))
    );
}

#[test]
fn with_archive_only_what_nothing_refers_to_moves() {
    let home = Home::new();
    let names = ["free", "named", "linked", "tracked", "winner", "down"];
    home.skill("free")
        .skill("named")
        .skill("linked")
        .skill("winner")
        .skill("down");
    home.project_skill("tracked")
        .project_skill("winner")
        .write("app/CLAUDE.md", "Use named.")
        .commit("app")
        .link("home/.newagent/skills/linked", home.path("~/skills/linked"))
        .seasoned(&names);
    home.ok("set user-only down");
    home.undoably("review --archive --yes", |_| {
        assert_eq!(home.entries_in("~/skills"), ["linked", "named", "winner"]);
        assert!(home.has("app/.claude/skills/tracked"));
        assert_eq!(home.row("user/linked")["state"], "user-invocable-only");
    });
}

#[test]
fn the_states_go_to_the_level_that_is_named() {
    let home = Home::new();
    home.skill("lint").seasoned(&["lint"]);
    home.ok("review --to project --yes");
    assert_eq!(
        home.parsed(super::PROJECT)["skillOverrides"]["lint"],
        "user-invocable-only"
    );
    assert!(!home.has(USER));
}
