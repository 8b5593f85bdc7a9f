//! `why`: the first step that fails, and a fix that mends it when it is run as printed.

use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const GOOD: &str = "description: Ships the app to production. Use when asked to release.";

fn step(answer: &Value, name: &str) -> Value {
    let mut steps = answer["steps"].as_array().unwrap().iter();
    steps.find(|step| step["step"] == name).unwrap().clone()
}

/// Expects `cause`, runs the fix, and expects nothing to be in the way of `afterwards`.
#[track_caller]
fn is_mended(home: &Home, query: &str, cause: &str, afterwards: &str) -> String {
    let answer = home.json(&format!("why {query}"));
    assert_eq!(answer["cause"], cause, "{answer:#}");
    let fix = answer["fix"]
        .as_str()
        .unwrap_or_else(|| panic!("{answer:#}"));
    for command in fix.split(" && ") {
        home.ok(command.strip_prefix("skillshelf ").unwrap());
    }
    let answer = home.json(&format!("why {afterwards}"));
    assert_eq!(answer["cause"], Value::Null, "{fix}: {answer:#}");
    fix.to_owned()
}

#[track_caller]
fn has_no_fix(home: &Home, query: &str, cause: &str, detail: &str) {
    let answer = home.json(&format!("why {query}"));
    assert_eq!(
        (&answer["cause"], &answer["fix"]),
        (&json!(cause), &Value::Null)
    );
    says(step(&answer, cause)["detail"].as_str().unwrap(), &[detail]);
}

#[test]
fn a_sound_skill_passes_the_eight_steps_in_their_order() {
    let home = Home::new();
    home.skill_at("~/skills/ship", GOOD);
    let answer = home.json("why ship");
    let steps = answer["steps"].as_array().unwrap();
    let names: Vec<&str> = steps
        .iter()
        .map(|step| step["step"].as_str().unwrap())
        .collect();
    assert_eq!(
        names.join(" "),
        "found loads wins on model-may-call described accepted well-described"
    );
    assert!(steps.iter().all(|step| step["ok"] == true));
    assert!(answer["cause"].is_null() && answer["fix"].is_null());
}

#[test]
fn what_is_archived_removed_loose_or_too_deep_is_not_found_until_the_fix_has_run() {
    let home = Home::new();
    home.skill("old")
        .skill("gone")
        .skill_at("~/skills/pack/deep", GOOD);
    home.write("~/skills/loose.md", format!("---\n{GOOD}\n---\n"));
    home.ok("archive old");
    home.ok("remove gone --yes");
    for name in ["old", "gone", "loose", "deep"] {
        is_mended(&home, name, "found", name);
    }
}

#[test]
fn a_name_that_is_nowhere_gets_the_nearest_ones_and_one_of_another_project_gets_that() {
    let home = Home::new();
    home.skill("deploy")
        .skill_at("api/.claude/skills/seed", GOOD)
        .folder("api/.git");
    home.session("api", 1.0).save();
    has_no_fix(&home, "deplyo", "found", "did you mean deploy?");
    has_no_fix(&home, "seed", "found", "api, and loads only there");
    assert_eq!(step(&home.json("why deplyo"), "loads")["ok"], Value::Null);
}

#[test]
fn a_refused_name_and_a_file_in_the_wrong_case_are_made_to_load() {
    let home = Home::new();
    home.skill_at("~/skills/a<b>", GOOD);
    is_mended(&home, "'a<b>'", "loads", "a-b");
    home.write("~/skills/low/skill.md", format!("---\n{GOOD}\n---\n"));
    if home.ignores_case() {
        assert_eq!(home.row("user/low")["status"], "listed");
    } else {
        is_mended(&home, "low", "loads", "low");
    }
}

#[test]
fn a_shadowed_copy_is_given_a_name_of_its_own() {
    let home = Home::new();
    home.skill("ship").project_skill("ship");
    says(&home.ok("why ship"), &["it runs in place of project/ship"]);
    is_mended(&home, "project/ship", "wins", "app-ship");
}

#[test]
fn each_state_fails_its_own_step_and_is_lifted_in_the_file_that_sets_it() {
    let home = Home::new();
    home.skill("ship");
    for (state, cause) in [
        ("off", "on"),
        ("user-only", "model-may-call"),
        ("name-only", "described"),
    ] {
        for file in ["user", "project"] {
            home.ok(&format!("set {state} ship --to {file}"));
            is_mended(&home, "ship", cause, "ship");
            home.ok("undo");
            home.ok("undo");
        }
    }
}

#[test]
fn a_plugin_that_is_off_is_turned_on() {
    let home = Home::new();
    home.plugin("kit", &["pdf"]).ok("plugin off kit");
    is_mended(&home, "kit:pdf", "on", "kit:pdf");
}

#[test]
fn no_fix_is_printed_that_would_be_refused_or_would_not_help() {
    let home = Home::new();
    home.skill("ship")
        .skill("lint")
        .settings(json!({ "permissions": { "deny": ["Skill(lint)"] } }));
    home.write(
        "managed/managed-settings.json",
        r#"{"skillOverrides":{"ship":"off"}}"#,
    );
    has_no_fix(&home, "ship", "on", "managed-settings.json");
    has_no_fix(&home, "lint", "model-may-call", "the deny rule Skill(lint)");
}

fn over_budget() -> Home {
    let home = Home::new();
    let names: Vec<String> = (10..70).map(|number| format!("s{number}")).collect();
    for name in &names {
        let description = format!("description: {}", "Ships the app. ".repeat(60));
        home.skill_at(&format!("~/skills/{name}"), &description);
    }
    home.seasoned(&names.iter().map(String::as_str).collect::<Vec<_>>());
    home
}

#[test]
fn room_is_made_for_a_description_that_does_not_fit() {
    let home = over_budget();
    says(
        &is_mended(&home, "s69", "described", "s69"),
        &["fit --except s69"],
    );
}

#[test]
fn a_name_only_skill_that_would_find_no_room_gets_both_commands() {
    let home = over_budget();
    home.ok("set name-only s69");
    says(
        &is_mended(&home, "s69", "described", "s69"),
        &["set on s69 && "],
    );
}

#[test]
fn it_says_in_how_many_of_the_last_sessions_the_description_was_sent() {
    let home = Home::new();
    home.skill("ship");
    for session in 1..=45 {
        let line = if session % 11 == 0 {
            "- ship: Does ship."
        } else {
            "- ship"
        };
        home.session("app", f64::from(session) / 2.0)
            .listing(&[line.to_owned()])
            .save();
    }
    says(
        &home.ok("why ship"),
        &["its description was sent in 3 of the last 40 sessions"],
    );
}

fn refuse_calls(home: &Home, name: &str, calls: usize) {
    for _ in 0..calls {
        let id = home.id();
        home.session("app", 2.0)
            .tool_use(&id, name)
            .tool_result(&id, true)
            .save();
    }
}

#[test]
fn calls_that_keep_failing_count_until_it_runs_again_and_one_slip_does_not() {
    let home = Home::new();
    home.skill("ship");
    refuse_calls(&home, "ship", 1);
    assert_eq!(home.json("why ship")["cause"], Value::Null);
    refuse_calls(&home, "ship", 2);
    has_no_fix(&home, "ship", "accepted", "3 calls refused or failed");
    home.session("app", 1.0)
        .called("ship", "~/skills/ship")
        .save();
    assert_eq!(home.json("why ship")["cause"], Value::Null);
}

#[test]
fn the_calls_that_were_refused_while_it_was_off_are_over_once_it_is_on() {
    let home = Home::new();
    home.skill("ship")
        .settings(json!({ "skillOverrides": { "ship": "off" } }));
    refuse_calls(&home, "ship", 3);
    is_mended(&home, "ship", "on", "ship");
}

#[test]
fn what_only_its_author_can_mend_is_opened_in_the_editor() {
    let home = Home::new();
    let script =
        format!("#!/bin/sh\nfor file; do :; done\nprintf -- '---\\n{GOOD}\\n---\\n' > \"$file\"\n");
    home.write("editor", script).chmod("editor", 0o755);
    let editor = home.at("editor");
    let home = home.var("EDITOR", &editor);
    for (frontmatter, cause) in [
        ("description: Ships.\npaths: src/**", "loads"),
        (
            "description: Ships.\ndisable-model-invocation: true",
            "model-may-call",
        ),
        ("description: Helps with stuff.", "well-described"),
        ("name: ship", "well-described"),
        ("description: [Ships\n  - x: \"", "well-described"),
    ] {
        home.skill_at("~/skills/ship", frontmatter);
        assert_eq!(
            is_mended(&home, "ship", cause, "ship"),
            "skillshelf edit ship"
        );
    }
    home.ok("new fresh");
    is_mended(&home, "fresh", "well-described", "fresh");
}

#[test]
fn the_fix_acts_in_the_folder_that_was_asked_about() {
    let home = Home::new();
    home.skill_at("my api/.claude/skills/seed db", GOOD)
        .folder("my api/.git");
    home.ok("-C '../my api' set off 'seed db'");
    let query = "'seed db' -C '../my api'";
    is_mended(&home, query, "on", query);
}
