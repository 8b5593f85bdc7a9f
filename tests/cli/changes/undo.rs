//! `undo` and `log`.

use super::{LOCAL, USER, column};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

#[test]
fn repeated_undo_walks_back_through_every_state_and_then_stops() {
    let home = Home::new();
    home.skill("a").skill("b").write(USER, "{\"z\":1.0}");
    let lines = [
        "set off a",
        "set name-only a b",
        "archive a",
        "restore a",
        "remove a --yes",
        "new a",
        "archive a b",
    ];
    let trees = lines.map(|line| (home.tree(), home.ok(line)));
    for (tree, out) in trees.into_iter().rev() {
        home.ok("undo");
        assert_eq!(home.tree(), tree, "{out}");
    }
    says(&home.refused("undo"), &["nothing to undo"]);
}

#[test]
fn a_chosen_change_is_undone_key_by_key_and_only_once() {
    let home = Home::new();
    let id = home.skill("a").skill("b").json("set off a")["id"].clone();
    home.ok("set off b");
    home.edit_json(USER, |settings| settings["model"] = "opus".into())
        .ok(&format!("undo {id}"));
    assert_eq!(
        home.parsed(USER),
        json!({ "skillOverrides": { "b": "off" }, "model": "opus" })
    );
    says(&home.refused(&format!("undo {id}")), &["undone already"]);
    says(
        &home.refused("undo 99"),
        &["there is no change 99", "skillshelf log"],
    );
}

#[test]
fn undoing_an_undo_makes_the_change_again() {
    let home = Home::new();
    home.skill("a").ok("archive a");
    let (after, id) = (home.tree(), home.json("undo")["id"].clone());
    home.undoably(&format!("undo {id}"), |_| assert_eq!(home.tree(), after));
}

#[test]
fn undo_refuses_whole_when_one_key_has_changed_and_names_the_change_before() {
    let home = Home::new();
    let earlier = home.skill("a").skill("b").skill("c").json("archive c")["id"].clone();
    home.ok("set off a b");
    home.edit_json(USER, |settings| {
        settings["skillOverrides"]["b"] = "name-only".into()
    });
    says(
        &home.refused("undo"),
        &[
            "skillOverrides.b has been changed since",
            &format!("skillshelf undo {earlier}"),
        ],
    );
}

#[test]
fn undo_refuses_when_the_path_has_been_moved_again_or_replaced() {
    let home = Home::new();
    let (first, second) = (
        home.json("new a")["id"].clone(),
        home.json("archive a")["id"].clone(),
    );
    says(
        &home.refused(&format!("undo {first}")),
        &[&format!("skillshelf undo {second}")],
    );
    home.ok("new b");
    std::fs::rename(home.path("~/skills/b"), home.path("home/b")).unwrap();
    says(
        &home.refused("undo"),
        &["~/.claude/skills/b is no longer there"],
    );
    says(
        &home.skill("b").refused("undo"),
        &["~/.claude/skills/b has been replaced since"],
    );
}

#[test]
fn undo_without_an_id_passes_over_other_projects_and_profiles() {
    let home = Home::new();
    home.skill("a")
        .skill_at("work/skills/w", "description: Work.")
        .write("home/other/.git/HEAD", "")
        .folder("app/sub");
    home.ok("set off a --to local");
    home.ok("-C ../home/other set off a --to local");
    assert!(
        home.command("archive w")
            .env("CLAUDE_CONFIG_DIR", home.path("work"))
            .output()
            .unwrap()
            .status
            .success()
    );
    home.ok("-C sub undo");
    assert!(!home.has(LOCAL));
    says(&home.refused("undo"), &["nothing to undo here"]);
    home.ok("-C ../home/other undo");
    assert!(!home.has("home/other/.claude"));
}

#[test]
fn an_undo_that_brings_back_a_skills_folder_says_to_reload() {
    let home = Home::new();
    home.skill("a").ok("archive a");
    std::fs::remove_dir(home.path("~/skills")).unwrap();
    says(&home.ok("undo"), &["/reload-skills"]);
    home.ok("archive a");
    assert!(!home.ok("undo").contains("/reload"));
}

#[test]
fn the_log_tells_each_change_in_plain_words_the_newest_first() {
    let home = Home::new();
    says(
        &home.skill("a").ok("log"),
        &["No change has been made yet."],
    );
    for line in ["set off a", "remove a --yes", "undo"] {
        home.ok(line);
    }
    let changes = &home.json("log")["changes"];
    assert_eq!(
        column(changes, "summary"),
        [
            "undo: remove a to the trash",
            "remove a to the trash",
            "set a to off everywhere"
        ]
    );
    assert_eq!(column(changes, "state"), ["done", "undone", "done"]);
    says(
        &home.ok("log"),
        &[
            "bring ~/.claude/skills/a back from the trash",
            "(undone)",
            "set skillOverrides.a to \"off\"",
        ],
    );
}

#[test]
fn undo_walks_on_once_a_purged_change_has_been_passed() {
    let home = Home::new();
    home.skill("a").skill("b").skill("c");
    for line in ["set off a", "set off b", "remove c --yes", "purge --yes"] {
        home.ok(line);
    }
    says(&home.refused("undo"), &["purged", "skillshelf undo 2"]);
    home.ok("undo 2");
    says(&home.ok("undo"), &["Undone: set a to off"]);
}
