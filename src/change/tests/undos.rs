//! Undoing a change.

use super::{SETTINGS, moving, turning_off};
use crate::change::journal::EntryKind::{self, Redo, Undo};
use crate::change::{Change, Op, Writer};
use crate::store::step::Step;
use crate::testing::{self, Home};

/// Returns the change's id.
fn turn_off(home: &Home, skill: &str, summary: &str) -> i64 {
    let change = Change {
        saving: None,
        summary: summary.to_owned(),
        steps: vec![turning_off(home, skill)],
        project: home.path("app"),
    };
    let env = testing::env(home);
    Writer::open(&env).unwrap().apply(&change, None).unwrap().id
}

/// Returns the undo's id.
fn undo(home: &Home, id: i64) -> i64 {
    let env = testing::env(home);
    let mut writer = Writer::open(&env).unwrap();
    writer.undo(Some(id), &home.path("app"), None).unwrap().id
}

/// Oldest first.
fn assert_log(home: &Home, expected: &[(EntryKind, &str)]) {
    let journal = home.journal();
    let log: Vec<_> = journal
        .iter()
        .rev()
        .map(|entry| (entry.kind, entry.summary.as_str()))
        .collect();
    assert_eq!(log, expected);
}

#[test]
fn the_undo_of_an_undo_makes_the_change_again() {
    let home = Home::new();
    let change = turn_off(&home, "a", "turn off a");
    undo(&home, undo(&home, change));
    assert!(home.read(SETTINGS).contains("off"));
    home.undo_latest().unwrap();
    assert!(!home.has(SETTINGS));
    assert_log(
        &home,
        &[
            (EntryKind::Change, "turn off a"),
            (Undo, "undo: turn off a"),
            (Redo, "turn off a"),
            (Undo, "undo: turn off a"),
        ],
    );
}

#[test]
fn a_summary_that_reads_like_an_undo_does_not_make_one() {
    let home = Home::new();
    turn_off(&home, "a", "turn off a");
    let change = turn_off(&home, "b", "undo: b");
    undo(&home, undo(&home, change));
    // These take back the redo, and then the first change.
    home.undo_latest().unwrap();
    home.undo_latest().unwrap();
    assert!(!home.has(SETTINGS));
    assert_log(
        &home,
        &[
            (EntryKind::Change, "turn off a"),
            (EntryKind::Change, "undo: b"),
            (Undo, "undo: undo: b"),
            (Redo, "undo: b"),
            (Undo, "undo: undo: b"),
            (Undo, "undo: turn off a"),
        ],
    );
}

#[test]
fn a_folder_that_one_step_prunes_is_there_for_the_next() {
    let home = Home::new();
    home.write("~/old/a", "A").write("~/skills/b", "B");
    let before = home.tree();

    let steps = [
        moving(&home, "~/old/a", "~/skills/a"),
        Step::Prune {
            path: home.path("~/old"),
        },
        moving(&home, "~/skills/b", "~/old/b"),
    ];
    let change = home.apply_steps(&steps, None).unwrap().id;
    assert_eq!(home.read("~/old/b"), "B");
    let after = home.tree();

    let first_undo = undo(&home, change);
    assert_eq!(home.tree(), before);
    undo(&home, first_undo);
    assert_eq!(home.tree(), after);
}

#[test]
fn ops_are_stored_as_the_first_release_stored_them() {
    let stored = concat!(
        r#"[{"make_folder":"/a"},{"drop_folder":"/b"},"#,
        r#"{"move":{"from":"/a/x","to":"/b/x","arrived":[7,null],"staged":false}},"#,
        r#"{"edit":{"file":"/a/settings.json","dialect":"settings","#,
        r#""keys":[{"key":{"maps":["m"],"name":"x"},"before":null,"after":"off"}],"#,
        r#""exact":{"before":null,"after":"ab","patches":[{"at":1,"old":"","new":"x"}]}}},"#,
        r#"{"record":{"topic":"keep","key":"x","before":null,"after":true}}]"#,
    );
    let ops: Vec<Op> = serde_json::from_str(stored).unwrap();
    // An inode alone says nothing after a backup, so that is dropped.
    let expected = stored.replace(r#""arrived":[7,null]"#, r#""arrival":null"#);
    assert_eq!(serde_json::to_string(&ops).unwrap(), expected);
}
