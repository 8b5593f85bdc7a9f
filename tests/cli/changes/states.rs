//! Which file a state or a plugin's switch goes to.

use super::{LOCAL, PROJECT, USER};
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const MANAGED: &str = "managed/managed-settings.json";

/// `states` are what the user's, the project's and the local file say of `a`. `-` is nothing.
fn with_states(states: [&str; 3]) -> Home {
    let home = Home::new();
    for (file, state) in [USER, PROJECT, LOCAL]
        .into_iter()
        .zip(states)
        .filter(|(_, state)| *state != "-")
    {
        home.edit_json(file, |settings| {
            settings["skillOverrides"]["a"] = state.into()
        });
    }
    home.skill("a");
    home
}

#[test]
fn a_state_goes_to_the_file_that_puts_it_in_force_and_on_removes_the_key_where_that_is_enough() {
    for (before, line, after) in [
        (["-", "-", "-"], "off a", ["off", "-", "-"]),
        (
            ["-", "-", "-"],
            "name-only a --to project",
            ["-", "name-only", "-"],
        ),
        (
            ["-", "-", "-"],
            "user-invocable-only a --to local",
            ["-", "-", "user-invocable-only"],
        ),
        (["-", "name-only", "-"], "off a", ["-", "name-only", "off"]),
        (["-", "-", "name-only"], "off a", ["-", "-", "off"]),
        (["off", "-", "-"], "on a", ["-", "-", "-"]),
        (["-", "-", "off"], "on a", ["-", "-", "-"]),
        (["-", "off", "-"], "on a", ["-", "off", "on"]),
        (["off", "-", "off"], "on a", ["off", "-", "on"]),
        (["off", "-", "on"], "on a --to user", ["-", "-", "on"]),
        (
            ["off", "off", "on"],
            "on a --to project",
            ["off", "on", "on"],
        ),
    ] {
        let home = with_states(before);
        home.undoably(&format!("set {line}"), |_| {
            let states =
                [USER, PROJECT, LOCAL].map(|file| home.parsed(file)["skillOverrides"]["a"].clone());
            assert_eq!(
                states.each_ref().map(|state| state.as_str().unwrap_or("-")),
                after,
                "{before:?} {line}"
            );
            assert_eq!(home.row("user/a")["state"], line.split(' ').next().unwrap());
        });
    }
}

#[test]
fn a_project_skills_state_goes_to_the_local_file_of_the_git_root() {
    let home = Home::new();
    home.project_skill("a").folder("app/sub");
    says(
        &home.ok("-C sub set off a"),
        &["in this project", "app/.claude/settings.local.json"],
    );
    assert_eq!(
        (home.parsed(LOCAL), home.has("app/sub/.claude")),
        (json!({ "skillOverrides": { "a": "off" } }), false)
    );
}

#[test]
fn nothing_is_written_when_a_higher_file_wins_and_the_message_names_it() {
    for (file, line) in [
        (PROJECT, "set name-only a --to user"),
        (LOCAL, "set on a --to project"),
        (MANAGED, "set on a"),
        (MANAGED, "set name-only b a --to local"),
    ] {
        let home = with_states(["on", "-", "-"]);
        home.skill("b").edit_json(file, |settings| {
            settings["skillOverrides"]["a"] = "off".into()
        });
        says(&home.refused(line), &[file, "wins"]);
        let row = home.row("user/a");
        assert_eq!(
            (&row["state"], &row["state_file"]),
            (&json!("off"), &json!(home.at(file)))
        );
    }
}

#[test]
fn the_project_file_is_refused_in_home() {
    says(
        &with_states(["-"; 3]).refused("-C ../home set off a --to project"),
        &["no project here", "--to user"],
    );
}

#[test]
fn a_state_that_is_in_force_already_is_no_change() {
    let home = with_states(["off", "-", "-"]);
    assert_eq!(home.json("set off a")["changed"], false);
    assert_eq!(home.json("log")["changes"], json!([]));
}

#[test]
fn a_state_names_the_other_copies_that_it_changes() {
    let home = Home::new();
    home.skill("a")
        .project_skill("a")
        .skill_at("other/.claude/skills/a", "description: Another.");
    home.session("other", 1.0).save();
    says(
        &home.ok("set off user/a"),
        &[
            "project/a",
            &format!("the copy in {}", home.at("other")),
            "/compact",
        ],
    );
}

#[test]
fn a_plugin_goes_off_and_on_and_each_time_claude_code_must_reload() {
    let home = Home::new();
    let before = home.plugin("kit", &["pdf"]).tree();
    for (line, status) in [
        ("plugin off kit", "off"),
        ("undo", "listed"),
        ("plugin off kit", "off"),
        ("plugin on kit", "listed"),
    ] {
        says(&home.ok(line), &["/reload-plugins"]);
        assert_eq!(home.row("plugin/kit:pdf")["status"], status);
    }
    assert_eq!(home.tree(), before);
    says(&home.refused("plugin off kitt"), &["Did you mean kit?"]);
}

#[test]
fn turning_a_plugin_on_removes_the_key_where_that_is_enough() {
    let home = Home::new();
    home.plugin("kit", &["pdf"]).ok("plugin off kit --to local");
    assert_eq!(home.parsed(LOCAL)["enabledPlugins"]["kit@market"], false);
    home.ok("plugin on kit");
    assert_eq!(home.parsed(LOCAL), Value::Null);
    home.ok("plugin on kit --to project");
    assert_eq!(home.parsed(PROJECT)["enabledPlugins"]["kit@market"], true);
}

#[test]
fn a_plugin_that_policy_switches_on_stays_on() {
    let home = Home::new();
    home.plugin("kit", &["pdf"])
        .write(MANAGED, r#"{"enabledPlugins": {"kit@market": true}}"#);
    says(&home.refused("plugin off kit"), &[MANAGED, "administrator"]);
}

#[test]
fn a_new_local_file_that_git_would_see_gets_a_warning() {
    for (ignored, warns) in [("", true), ("settings.local.json", false)] {
        let home = Home::new();
        home.skill("a")
            .write("app/.gitignore", ignored)
            .commit("app");
        assert_eq!(
            home.ok("set off a --to local")
                .contains("Git does not ignore"),
            warns
        );
    }
}
