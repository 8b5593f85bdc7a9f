//! Other writers of the same file, and runs of changes.

use super::{MEANWHILE, SETTINGS, key, turning_off};
use crate::testing::Home;
use serde_json::{Value, json};
use std::fs;

/// Another program adds a key to the settings at each checkpoint that `acts` picks.
fn meddle(home: &Home, acts: impl Fn(usize) -> bool + 'static) {
    let file = home.path(SETTINGS);
    let mut passed = 0;
    MEANWHILE.set(Some(Box::new(move || {
        if acts(passed) {
            let mut value: Value =
                serde_json::from_slice(&fs::read(&file).unwrap_or(b"{}".into())).unwrap();
            value["theirs"] = passed.into();
            fs::write(&file, value.to_string()).unwrap();
        }
        passed += 1;
    })));
}

#[test]
fn a_write_by_another_program_at_any_moment_is_kept_and_the_edit_is_planned_again() {
    let home = Home::new();
    let read = || serde_json::from_str::<Value>(&home.read(SETTINGS)).unwrap();
    for file_exists in [true, false] {
        for checkpoint in 0..6 {
            home.write(SETTINGS, "{}");
            if !file_exists {
                fs::remove_file(home.path(SETTINGS)).unwrap();
            }
            meddle(&home, move |passed| passed == checkpoint);
            home.apply_steps(&[turning_off(&home, "a")], None).unwrap();
            MEANWHILE.set(None);
            assert_eq!(
                read(),
                json!({ "theirs": checkpoint, "skillOverrides": { "a": "off" } })
            );
            home.undo_latest().unwrap();
            assert_eq!(read(), json!({ "theirs": checkpoint }));
        }
    }
}

#[test]
fn a_program_that_never_stops_writing_wins_and_the_change_says_so() {
    let home = Home::new();
    meddle(home.write(SETTINGS, "{}"), |_| true);
    let error = home
        .apply_steps(&[turning_off(&home, "a")], None)
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("another program keeps writing it"),
        "{error}"
    );
    assert!(!home.read(SETTINGS).contains("skillOverrides"));
}

#[test]
fn a_run_of_presses_is_one_change() {
    for file in [SETTINGS, "app/.claude/settings.local.json"] {
        let home = Home::new();
        let before = home.write(SETTINGS, "{ \"z\": 1.0 }").tree();
        let mut run = None;
        for state in [Some("name-only"), Some("off"), None, Some("name-only")] {
            let entry = home.apply_steps(&[key(&home, file, "a", state)], run);
            run = Some(entry.unwrap().id);
        }
        assert_eq!(home.journal().len(), 1);
        home.undo_latest().unwrap();
        assert_eq!(home.tree(), before);
    }
}

#[test]
fn a_run_ends_at_another_change_and_at_an_undo() {
    let home = Home::new();
    let press = |name: &str, run: Option<i64>| {
        home.apply_steps(&[turning_off(&home, name)], run)
            .unwrap()
            .id
    };
    let first = press("a", None);
    press("b", None);
    let third = press("c", Some(first));
    home.undo_latest().unwrap();
    press("d", Some(third));
    assert_eq!(
        home.journal()
            .iter()
            .map(|entry| entry.state())
            .collect::<Vec<_>>(),
        ["done", "done", "undone", "done", "done"]
    );
}
