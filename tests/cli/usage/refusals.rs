//! What the user typed in vain is recorded if it is a skill's name, and only then.

use super::{totals, with_deploy};
use crate::home::Home;
use serde_json::{Value, json};
use std::fs;

fn note(home: &Home, text: &str) -> Value {
    json!({ "type": "system", "uuid": home.id(), "content": text })
}

fn unknown_in_headless_run(home: &Home, name: &str) -> Value {
    let attachment = json!({ "type": "unknown_command_fallback", "commandName": name });
    json!({ "type": "attachment", "uuid": home.id(), "attachment": attachment })
}

fn failing(home: &Home) -> Vec<String> {
    let usage = home.json("usage");
    let line = |skill: &Value| format!("{} {}", skill["name"].as_str().unwrap(), skill["calls"]);
    let mut lines: Vec<String> = usage["failing"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect();
    lines.sort();
    lines
}

pub fn is_stored(home: &Home, text: &str) -> bool {
    fs::read_dir(home.path("own")).unwrap().any(|file| {
        let bytes = fs::read(file.unwrap().path()).unwrap_or_default();
        String::from_utf8_lossy(&bytes).contains(text)
    })
}

#[test]
fn a_typed_skill_that_is_off_archived_or_gone_is_a_refused_call() {
    let home = with_deploy();
    home.skill("old").ok("archive old --yes");
    fs::remove_file(home.path("own/ledger.db")).unwrap();
    let off = "Skill \"deploy\" is disabled via skillOverrides. Remove it.";
    home.session("app", 9.0)
        .listing(&["- gone: Text.".into()])
        .save();
    home.session("app", 1.0)
        .record(note(&home, off))
        .record(note(
            &home,
            &format!("<local-command-stdout>{off}</local-command-stdout>"),
        ))
        .record(note(&home, "Unknown command: /old"))
        .record(unknown_in_headless_run(&home, "old"))
        .record(note(&home, "Unknown command: /gone. Did you mean /go?"))
        .save();
    assert_eq!(failing(&home), ["deploy 2", "gone 1", "old 2"]);
    assert_eq!(failing(&home), ["deploy 2", "gone 1", "old 2"]);
    assert!(totals(&home).is_empty());
}

#[test]
fn a_typed_word_that_is_no_skill_is_not_stored_even_if_the_model_tries_it() {
    let home = with_deploy();
    let prompt = json!({ "type": "user", "uuid": "p", "message": { "content": "/SECRET1 x" } });
    let mut answer = note(
        &home,
        "<local-command-stdout>Unknown command: /SECRET1</local-command-stdout>",
    );
    answer["parentUuid"] = json!("p");
    home.session("app", 1.0)
        .record(prompt)
        .record(answer)
        .record(note(&home, "Unknown command: /SECRET2"))
        .record(unknown_in_headless_run(&home, "SECRET3"))
        .tool_use("t", "SECRET3")
        .tool_result("t", true)
        .save();
    assert!(failing(&home).is_empty());
    assert!(!is_stored(&home, "SECRET"));
}

/// Each skill that was asked for in Codex, with the number of calls.
fn asked_for_in_codex(home: &Home) -> Vec<String> {
    let usage = home.json("usage --agent codex");
    let regrets = usage["asked_for"].as_array().unwrap().iter();
    regrets
        .map(|skill| format!("{} {}", skill["name"].as_str().unwrap(), skill["calls"]))
        .collect()
}

#[test]
fn in_codex_an_archived_skill_is_asked_for_once_a_turn_whichever_shelf_is_open() {
    let home = with_deploy();
    home.folder("home/.codex")
        .portable("home/.agents/skills", "old", "Does it.");
    home.ok("archive old --agent codex --yes");
    let file = home.at("home/.agents/skills/old/SKILL.md");
    home.rollout("app", -0.01)
        .prompt("Use $old with $SECRET, and [$old](x) again")
        .turn("next")
        .shell(
            &format!("cat {file}"),
            &format!("cat: {file}: No such file or directory"),
        )
        .turn("last")
        .message("assistant", "Try $old", "unknown")
        .save();
    home.ok("list --agent claude");
    assert_eq!(asked_for_in_codex(&home), ["old 2"]);
    assert!(!is_stored(&home, "SECRET"));
    home.ok("back --agent codex");
    assert!(home.has("home/.agents/skills/old/SKILL.md"));
}

#[test]
fn in_codex_a_typed_skill_that_loads_is_no_failure_even_if_a_scan_comes_between() {
    let home = Home::new();
    home.folder("home/.codex")
        .portable("home/.agents/skills", "old", "Does it.");
    home.ok("archive old --agent codex --yes");
    let log = home.rollout("app", -0.01).prompt("$old");
    home.write(&log.file, &log.text);
    assert_eq!(asked_for_in_codex(&home), ["old 1"]);
    log.mentioned("old", "other/.agents/skills/old").save();
    assert!(asked_for_in_codex(&home).is_empty());
}
