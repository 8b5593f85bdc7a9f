//! What 0.2.0 stored opens whole, and its changes can be undone. `tests/tools/old_stores.py` wrote
//! the fixtures. The tests of 0.1.0's stores are in `usage/migration.rs`.

use crate::home::Home;
use crate::run::says;
use crate::terminal::Pty;
use rusqlite::Connection;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;

const FILES: &str = include_str!("../fixtures/format-2/files.json");
const STORES: [(&str, &str); 2] = [
    (
        "own/ledger.db",
        include_str!("../fixtures/format-2/ledger.sql"),
    ),
    (
        "own/decisions.db",
        include_str!("../fixtures/format-2/decisions.sql"),
    ),
];

/// The home after `keep notes`, `archive old`, `remove draft` and a review. The review archived
/// `lint`, turned off the plugin `kit`, and copied `docx` and `pdf` out of it, but not `xlsx`.
fn old_home() -> Home {
    let home = Home::new();
    let root = home.root.to_str().unwrap();
    let files: BTreeMap<String, String> = serde_json::from_str(FILES).unwrap();
    for (path, text) in files {
        home.write(&path, text.replace("@ROOT@", root));
    }
    for (file, dump) in STORES {
        let db = Connection::open(home.path(file)).unwrap();
        db.execute_batch(&dump.replace("@ROOT@", root)).unwrap();
        assert_eq!(format_of(&home, file), 2);
    }
    home
}

fn format_of(home: &Home, store: &str) -> i64 {
    let db = Connection::open(home.path(store)).unwrap();
    db.query_row("PRAGMA user_version", [], |row| row.get(0))
        .unwrap()
}

fn uses(home: &Home, id: &str) -> Value {
    home.row(id)["uses"]["total"].clone()
}

#[track_caller]
fn assert_old_counts(home: &Home) {
    assert_eq!(home.run("usage").err, "");
    assert_eq!(home.json("usage")["sessions"], 15);
    for (id, count) in [
        ("user/deploy", 2),
        ("user/survey", 1),
        ("user/pdf", 2),
        ("user/docx", 1),
    ] {
        assert_eq!(uses(home, id), count, "{id}");
    }
}

/// Ticks the review's last line, which is the one for the copies, and applies the plan.
fn take_the_plugin_back(home: &Home) {
    Pty::start(home, &["review"])
        .sees("[ ] copies")
        .send("G ")
        .sees("[x] copies")
        .send("\r")
        .sees("Install a small mod")
        .send("y")
        .sees("u undoes")
        .send("q")
        .ends(0);
}

#[test]
fn counts_survive_with_the_transcripts_gone() {
    let home = old_home();
    fs::remove_dir_all(home.path("~/projects")).unwrap();
    assert_old_counts(&home);
}

#[test]
fn opening_it_doubles_nothing_and_changes_no_file() {
    let home = old_home();
    let before = home.tree();
    assert_old_counts(&home);
    assert_eq!(home.row("user/notes")["kept"], true);
    says(&home.ok("list --archived"), &["lint", "old"]);
    says(
        &home.ok("update --dry-run"),
        &["docx: current (kit@market)", "pdf: current (kit@market)"],
    );
    assert_eq!(home.json("log")["changes"][0]["saved"], 2101);
    assert_eq!(home.tree(), before);
    for (file, _) in STORES {
        assert_eq!(format_of(&home, file), 3);
    }
}

#[test]
fn its_journal_is_undone_change_by_change() {
    let home = old_home();
    says(&home.ok("undo"), &["review"]);
    assert_eq!(
        home.read("~/settings.json"),
        "{\n  \"theme\": \"dark\",\n  \"enabledPlugins\": {\"kit@market\": true}\n}\n"
    );
    assert!(home.has("~/skills/lint/SKILL.md"));
    assert!(!home.has("~/skills/pdf") && !home.has("~/skills/docx"));
    assert_eq!(uses(&home, "plugin/kit:pdf"), 2);

    says(&home.ok("undo"), &["remove draft"]);
    assert!(home.has("~/skills/draft/SKILL.md"));

    says(&home.ok("undo"), &["archive old"]);
    assert!(home.has("~/skills/old/SKILL.md"));
    assert!(!home.has("~/skills.disabled"));

    says(&home.ok("undo"), &["keep notes"]);
    assert_eq!(home.row("user/notes")["kept"], false);
}

#[test]
fn its_archive_and_trash_can_be_restored_from() {
    let home = old_home();
    for name in ["lint", "draft"] {
        home.ok(&format!("restore {name}"));
        assert_eq!(home.row(&format!("user/{name}"))["status"], "listed");
    }
}

#[test]
fn the_review_has_one_unticked_line_for_the_copies_and_leaves_them_whole() {
    let home = old_home();
    let copy = home.read("~/skills/pdf/SKILL.md");
    let plan = home.json("review --yes");
    let lines = plan["lines"].as_array().unwrap().iter();
    let lines: Vec<&Value> = lines.filter(|line| line["title"] == "copies").collect();
    assert_eq!(lines.len(), 1);
    assert_eq!(lines[0]["ticked"], false);
    assert_eq!(home.read("~/skills/pdf/SKILL.md"), copy);
}

#[test]
fn that_line_puts_the_plugin_in_the_place_of_its_copies_and_can_be_undone() {
    let home = old_home();
    home.session("app", 0.0)
        .called("pdf", "~/skills/pdf")
        .save();
    let before = home.tree();

    take_the_plugin_back(&home);
    says(&home.ok("list --archived"), &["docx", "pdf"]);
    assert!(!home.has("~/skills/pdf") && !home.has("~/skills/docx"));
    assert_eq!(home.row("plugin/kit:pdf")["status"], "listed");
    assert_eq!(home.row("plugin/kit:xlsx")["state"], "user-invocable-only");
    assert_eq!(uses(&home, "plugin/kit:pdf"), 3);
    assert_eq!(uses(&home, "plugin/kit:docx"), 1);
    assert!(!home.ok("review").contains("copies"));

    home.ok("undo");
    assert_eq!(home.tree(), before);
    assert_eq!(uses(&home, "user/pdf"), 3);

    // The review of 0.2.0 is the next to go.
    home.ok("undo");
    assert!(home.has("~/skills/lint/SKILL.md"));
}

#[test]
fn that_line_leaves_an_edited_copy_where_it_is_with_its_uses() {
    let home = old_home();
    home.append("~/skills/pdf/SKILL.md", "My own step.\n");
    take_the_plugin_back(&home);
    assert!(!home.has("~/skills/docx"));
    says(&home.read("~/skills/pdf/SKILL.md"), &["My own step."]);
    assert_eq!(uses(&home, "user/pdf"), 2);
    // The copy mentions `pdf`.
    assert_eq!(home.row("plugin/kit:pdf")["state"], "name-only");
}

#[test]
fn a_state_that_a_copy_had_in_one_project_stays_in_that_project() {
    let home = old_home();
    home.ok("set off pdf --to local");
    take_the_plugin_back(&home);
    assert_eq!(home.row("plugin/kit:pdf")["state"], "off");
    assert!(!home.read("~/settings.json").contains("kit:pdf"));
}
