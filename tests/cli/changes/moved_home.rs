//! A home that was copied to another path, or restored from a backup.

use crate::home::Home;
use crate::run::says;
use rusqlite::Connection;
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

/// A home that holds skillshelf's data and a project, as most do.
fn whole_home() -> Home {
    let mut home = Home::new();
    home.vars
        .insert("SKILLSHELF_HOME".into(), home.at("home/own"));
    home.write("home/web/.git/HEAD", "ref: refs/heads/main\n")
        .skill_at("home/web/.claude/skills/p", "description: Does p.");
    home
}

fn copy(home: &Home, from: &str, to: &str) {
    let mut copy = Command::new("cp");
    copy.arg("-R").arg(home.path(from)).arg(home.path(to));
    assert!(copy.status().unwrap().success());
}

fn live_in(home: &mut Home, folder: &str) {
    home.vars.insert("HOME".into(), home.at(folder));
    let own = home.at(&format!("{folder}/own"));
    home.vars.insert("SKILLSHELF_HOME".into(), own);
}

fn old_home(home: &Home) -> BTreeMap<String, String> {
    let mut tree = home.tree();
    tree.retain(|path, _| path.starts_with("home/"));
    tree
}

/// The first release did not note which home a store was in.
fn forget_location(home: &Home) {
    let db = Connection::open(home.path("home/own/decisions.db")).unwrap();
    let sql = "DELETE FROM records WHERE kind = 'location'";
    assert_eq!(db.execute(sql, []).unwrap(), 1);
}

#[test]
fn undo_and_keeps_act_on_the_copy_and_never_on_the_original() {
    for (is_first_release, new_home) in [(false, "copy"), (true, "copy"), (false, "link")] {
        let mut home = whole_home();
        home.skill("a").skill("b").skill("c").link("link", "copy");
        for line in [
            "set off a",
            "archive b",
            "remove c --yes",
            "keep p",
            "set off p",
        ] {
            home.ok(&format!("-C ../home/web {line}"));
        }
        if is_first_release {
            forget_location(&home);
        }
        copy(&home, "home", "copy");
        live_in(&mut home, new_home);
        let original = old_home(&home);

        let shown = home.json("-C ../copy/web list");
        let mut rows = shown["skills"].as_array().unwrap().iter();
        assert_eq!(
            rows.find(|row| row["id"] == "project/p").unwrap()["kept"],
            true
        );
        for _ in 0..5 {
            home.ok("-C ../copy/web undo");
        }
        assert!(home.has("copy/.claude/skills/b") && home.has("copy/.claude/skills/c"));
        assert!(!home.has("copy/.claude/settings.json"));
        assert!(!home.has("copy/web/.claude/settings.local.json"));
        assert_eq!(old_home(&home), original);
    }
}

#[test]
fn a_first_release_store_that_knows_only_a_project_follows_too() {
    let mut home = whole_home();
    home.ok("-C ../home/web archive p --yes");
    forget_location(&home);
    fs::rename(home.path("home"), home.path("moved")).unwrap();
    live_in(&mut home, "moved");
    home.ok("-C ../moved/web undo");
    assert!(home.has("moved/web/.claude/skills/p") && !home.has("home"));
}

#[test]
fn another_profile_in_a_first_release_store_is_no_former_home() {
    let mut home = whole_home();
    home.skill("a")
        .skill_at("work/.claude/skills/a", "description: Does a.")
        .write("work/.claude/.claude.json", "{}");
    home.vars
        .insert("CLAUDE_CONFIG_DIR".into(), home.at("work/.claude"));
    home.ok("set off a");
    forget_location(&home);
    home.vars.remove("CLAUDE_CONFIG_DIR");
    says(&home.run("undo").err, &["nothing to undo here"]);
    home.ok("undo 1");
    assert!(!home.has("work/.claude/settings.json"));
}

#[test]
fn installs_update_and_links_are_made_anew_in_the_copy() {
    let mut home = whole_home();
    home.skill_at("home/pack/skills/a", "name: a\ndescription: First.")
        .folder("home/.codex");
    home.ok("install ../home/pack --yes");
    home.ok("sync --yes");
    copy(&home, "home", "copy");
    live_in(&mut home, "copy");
    let original = old_home(&home);

    home.skill_at("copy/pack/skills/a", "name: a\ndescription: Second.");
    home.ok("update --yes");
    says(&home.read("copy/.claude/skills/a/SKILL.md"), &["Second."]);
    let links_to = |home: &Home, folder: &str| {
        let mut tree = home.tree();
        tree.retain(|path, what| {
            path.starts_with("copy/.codex") && what.starts_with(&format!("-> {}", home.at(folder)))
        });
        tree.len()
    };
    assert_eq!(links_to(&home, "home"), 1);
    home.ok("sync --yes");
    assert_eq!([links_to(&home, "home"), links_to(&home, "copy")], [0, 1]);
    says(&home.ok("sync --yes"), &["Nothing to change."]);
    assert_eq!(old_home(&home), original);
}

#[test]
fn new_inodes_do_not_stop_an_undo() {
    for restored in ["home", "~/skills/b"] {
        let home = whole_home();
        home.ok("new b");
        copy(&home, restored, "backup");
        fs::remove_dir_all(home.path(restored)).unwrap();
        fs::rename(home.path("backup"), home.path(restored)).unwrap();
        home.ok("undo");
        assert!(!home.has("~/skills/b"));
    }
}

#[test]
fn restore_takes_from_the_trash_of_the_copy() {
    let mut home = whole_home();
    home.skill("a").ok("remove a --yes");
    copy(&home, "home", "copy");
    live_in(&mut home, "copy");
    let original = old_home(&home);
    home.ok("restore a");
    assert!(home.has("copy/.claude/skills/a/SKILL.md"));
    assert_eq!(old_home(&home), original);
}

#[test]
fn two_homes_with_one_data_folder_each_undo_only_their_own() {
    for is_earlier_release in [false, true] {
        let mut home = Home::new();
        home.skill("a").skill("b").ok("set off a");
        if is_earlier_release {
            let db = Connection::open(home.path("own/decisions.db")).unwrap();
            db.execute("UPDATE journal SET origin = NULL", []).unwrap();
        }
        copy(&home, "home", "second");
        home.vars.insert("HOME".into(), home.at("second"));
        let before = home.tree();
        says(&home.refused("undo --dry-run"), &["nothing to undo here"]);
        says(&home.refused("undo"), &["nothing to undo here"]);
        says(&home.refused("undo 1"), &["made in another home"]);
        assert_eq!(home.tree(), before);

        home.ok("archive b");
        home.vars.insert("HOME".into(), home.at("home"));
        says(&home.ok("undo"), &["set a to off"]);
        assert!(!home.has("~/settings.json") && home.has("second/.claude/settings.json"));
    }
}

#[test]
fn a_home_that_moves_away_from_its_data_folder_keeps_its_changes() {
    let mut home = Home::new();
    home.skill("a").ok("set off a");
    copy(&home, "home", "moved");
    fs::remove_dir_all(home.path("home")).unwrap();
    home.vars.insert("HOME".into(), home.at("moved"));
    home.ok("undo");
    assert!(!home.has("moved/.claude/settings.json"));
}

#[test]
fn another_machines_change_is_undone_only_by_its_id() {
    let mut home = whole_home();
    home.skill("a").ok("set off a");
    let db = Connection::open(home.path("home/own/decisions.db")).unwrap();
    let sql = "UPDATE journal SET origin = json_set(origin, '$.machine', 'old-laptop')";
    db.execute(sql, []).unwrap();
    drop(db);
    // In the very same home, only the machine's name has changed.
    home.ok("undo --dry-run");

    copy(&home, "home", "copy");
    live_in(&mut home, "copy");
    says(&home.run("undo").err, &["old-laptop", "skillshelf undo 1"]);
    home.ok("undo 1");
    assert!(!home.has("copy/.claude/settings.json"));
}
