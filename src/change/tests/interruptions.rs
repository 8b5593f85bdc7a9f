//! A failure or a death at every checkpoint of every kind of change, and of its undo.

use super::{
    Fault, LOWER_LAYER, OTHER_DEVICE, SETTINGS, creating, key, moving, trashing, turning_off,
};
use crate::change::{tests, trash};
use crate::store::Db;
use crate::store::decisions::{self, Topic};
use crate::store::schema::DECISIONS;
use crate::store::step::{Content, Step};
use crate::testing::{self, Home};
use anyhow::Result;
use serde_json::json;

fn furnished() -> Home {
    let home = Home::new();
    home.skill("a")
        .write("~/skills/a/bin/run", "exit")
        .chmod("~/skills/a/bin/run", 0o750);
    home.link("~/skills/a/out", "../../nowhere")
        .link("~/skills/link", "a");
    home.write(SETTINGS, r#"{"z":1.0,"skillOverrides":{"b":"off"}}"#)
        .chmod(SETTINGS, 0o640);
    home
}

fn archive(home: &Home, name: &str) -> Step {
    let from = format!("~/skills/{name}");
    moving(home, &from, &format!("~/skills.disabled/{name}"))
}

fn create(home: &Home, path: &str) -> Step {
    let file = "SKILL.md".into();
    let text = "New.".into();
    creating(home, path, Content::Folder { file, text })
}

fn keep() -> Step {
    Step::Record {
        topic: Topic::Keep,
        key: "a".into(),
        value: Some(true.into()),
    }
}

/// The user's files, and the records.
fn state(home: &Home) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut db = Db::open(&testing::env(home), &DECISIONS).unwrap();
    (
        home.tree(),
        [Topic::Keep, Topic::Created].map(|topic| decisions::all::<bool>(&mut db, topic).unwrap()),
    )
}

/// Stops `work` at each checkpoint in turn, until it gets through. Each time, recovery must take
/// all of it back.
fn interrupt(home: &Home, fault: Fault, work: impl Fn() -> Result<()>) {
    let before = state(home);
    for checkpoint in 0.. {
        match tests::with(fault, checkpoint, &work) {
            Some(Ok(())) => {
                assert!(checkpoint > 2, "{fault:?}: only {checkpoint} checkpoints");
                return;
            }
            Some(Err(error)) => {
                let message = format!("{error:#}");
                assert!(
                    message.contains("no storage space"),
                    "at {checkpoint}: {message}"
                );
            }
            None => {}
        }
        // A single failure is rolled back on the spot.
        if fault != Fault::Once {
            assert!(
                recovers_despite(home, fault),
                "{fault:?} at {checkpoint}: {:?}",
                home.recover()
            );
        }
        assert_eq!(state(home), before, "{fault:?} at {checkpoint}");
    }
}

/// A recovery can be cut short too, and gets further each time.
fn recovers_despite(home: &Home, fault: Fault) -> bool {
    for checkpoint in (0..60).step_by(2) {
        if let Some(Ok(_)) = tests::with(fault, checkpoint, || home.recover()) {
            return true;
        }
    }
    false
}

fn assert_whole_or_not_at_all(steps: impl Fn(&Home) -> Vec<Step>) {
    let home = furnished();
    let steps = steps(&home);
    let before = state(&home);
    home.apply_steps(&steps, None).unwrap();
    let after = state(&home);
    assert_ne!(after, before);
    for fault in [Fault::Once, Fault::Lasting, Fault::Death] {
        interrupt(&home, fault, || home.undo_latest());
        assert_eq!(state(&home), before);
        interrupt(&home, fault, || home.apply_steps(&steps, None).map(drop));
        assert_eq!(state(&home), after);
    }
}

#[test]
fn setting_and_removing_keys_is_whole_or_not_at_all() {
    assert_whole_or_not_at_all(|home| vec![turning_off(home, "a"), key(home, SETTINGS, "b", None)]);
}

#[test]
fn a_new_settings_file_is_whole_or_not_at_all() {
    let file = "app/.claude/settings.local.json";
    assert_whole_or_not_at_all(|home| vec![key(home, file, "a", Some("off"))]);
}

#[test]
fn a_move_is_whole_or_not_at_all() {
    assert_whole_or_not_at_all(|home| vec![archive(home, "a")]);
}

#[test]
fn a_move_between_file_systems_is_whole_or_not_at_all() {
    OTHER_DEVICE.set(true);
    assert_whole_or_not_at_all(|home| vec![archive(home, "a")]);
}

#[test]
fn a_move_out_of_an_overlays_lower_layer_is_whole_or_not_at_all() {
    OTHER_DEVICE.set(true);
    LOWER_LAYER.set(true);
    assert_whole_or_not_at_all(|home| vec![archive(home, "a")]);
}

#[test]
fn an_original_that_was_half_deleted_in_place_is_made_whole_again() {
    OTHER_DEVICE.set(true);
    let home = furnished();
    let before = state(&home);
    let steps = [archive(&home, "a")];
    die_when(&home, &steps, || home.has("~/skills.disabled/a"));
    std::fs::remove_dir_all(home.path("~/skills/a/bin")).unwrap();
    home.recover().unwrap();
    assert_eq!(state(&home), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_system_that_cannot_sync_a_folder_is_no_failure() {
    let folder = std::path::Path::new("/proc");
    assert!(std::fs::File::open(folder).unwrap().sync_all().is_err());
    crate::platform::sync_folder(folder).unwrap();
}

#[test]
fn trashing_a_link_on_another_file_system_is_whole_or_not_at_all() {
    OTHER_DEVICE.set(true);
    assert_whole_or_not_at_all(|home| vec![trashing(home, "~/skills/link")]);
}

#[test]
fn a_creation_is_whole_or_not_at_all() {
    OTHER_DEVICE.set(true);
    assert_whole_or_not_at_all(|home| vec![create(home, "app/.claude/skills/new")]);
}

#[test]
fn a_replacement_is_whole_or_not_at_all() {
    assert_whole_or_not_at_all(|home| {
        vec![trashing(home, "~/skills/a"), create(home, "~/skills/a")]
    });
}

#[test]
fn a_record_a_link_a_key_and_a_move_together_are_whole_or_not_at_all() {
    assert_whole_or_not_at_all(|home| {
        let link = creating(home, "~/skills/c", Content::Link { target: "a".into() });
        vec![
            keep(),
            link,
            key(home, SETTINGS, "c", Some("name-only")),
            archive(home, "a"),
        ]
    });
}

#[test]
fn a_batch_of_moves_and_records_is_whole_or_not_at_all() {
    assert_whole_or_not_at_all(|home| {
        vec![
            create(home, "~/skills/b"),
            keep(),
            archive(home, "link"),
            create(home, "~/skills/c"),
            archive(home, "a"),
            archive(home, "b"),
        ]
    });
}

#[test]
fn recovery_leaves_alone_what_the_user_put_where_a_batch_never_got_to() {
    let home = furnished();
    let steps = [create(&home, "~/skills/b"), create(&home, "~/skills/c")];
    die_when(&home, &steps, || home.has("~/skills/b"));
    home.write("~/skills/c/SKILL.md", "New.")
        .write("~/skills/c/notes.md", "An hour's work.");
    home.recover().unwrap();
    assert!(!home.has("~/skills/b"));
    assert_eq!(home.read("~/skills/c/notes.md"), "An hour's work.");
}

/// Dies at the first checkpoint at which `reached` holds.
fn die_when(home: &Home, steps: &[Step], reached: impl Fn() -> bool) {
    for checkpoint in 0.. {
        home.recover().unwrap();
        assert!(tests::with(Fault::Death, checkpoint, || home.apply_steps(steps, None)).is_none());
        if reached() {
            return;
        }
    }
}

#[test]
fn recovery_leaves_alone_the_keys_that_changed_since_and_says_so() {
    let home = furnished();
    let steps = [turning_off(&home, "a"), turning_off(&home, "c")];
    die_when(&home, &steps, || home.read(SETTINGS).contains("\"a\""));
    home.settings(json!({ "model": "opus", "skillOverrides": { "a": "name-only", "c": "off" } }));
    let notices = home.recover().unwrap().concat();
    assert!(
        notices.contains("rolled back, except for ~/.claude/settings.json"),
        "{notices}"
    );
    assert_eq!(
        home.read(SETTINGS),
        format!(
            "{:#}\n",
            json!({ "model": "opus", "skillOverrides": { "a": "name-only" } })
        )
    );
}

#[test]
fn recovery_does_not_move_a_folder_onto_one_that_took_its_place() {
    let home = furnished();
    die_when(&home, &[archive(&home, "a")], || !home.has("~/skills/a"));
    let tree = home.write("~/skills/a/SKILL.md", "Another.").tree();
    let notices = home.recover().unwrap().concat();
    assert!(
        notices.contains("except for ~/.claude/skills.disabled/a"),
        "{notices}"
    );
    assert_eq!(home.tree(), tree);
}

#[test]
fn recovery_puts_a_new_skill_that_was_edited_since_in_the_trash() {
    let home = furnished();
    die_when(&home, &[create(&home, "~/skills/new")], || {
        home.has("~/skills/new")
    });
    home.write("~/skills/new/SKILL.md", "An hour's work.")
        .recover()
        .unwrap();
    let items = trash::read(&testing::env(&home), &[]).items;
    let texts: Vec<_> = items
        .iter()
        .map(|item| std::fs::read_to_string(item.path.join("SKILL.md")).unwrap())
        .collect();
    assert_eq!(texts, ["An hour's work."]);
}

#[test]
fn recovery_keeps_the_only_copy_when_a_move_between_file_systems_lost_its_other_end() {
    OTHER_DEVICE.set(true);
    let home = furnished();
    die_when(&home, &[archive(&home, "a")], || {
        home.has("~/skills.disabled/a")
    });
    std::fs::remove_dir_all(home.path("~/skills/a")).unwrap();
    home.recover().unwrap();
    assert_eq!(home.read("~/skills/a/bin/run"), "exit");
}
