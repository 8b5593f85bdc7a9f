//! Stores in format 1 keep their counts and their journal. `tests/tools/old_stores.py` wrote the fixtures.

use super::refusals::is_stored;
use super::{totals, uses};
use crate::home::Home;
use crate::run::says;
use rusqlite::Connection;
use serde_json::json;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::UNIX_EPOCH;

const FILES: &str = include_str!("../../fixtures/format-1/files.json");
const LEDGER: &str = include_str!("../../fixtures/format-1/ledger.sql");
const DECISIONS: &str = include_str!("../../fixtures/format-1/decisions.sql");

/// The home as the first release left it, after a state, an archive, a state that was undone, and a keep.
fn old_home() -> Home {
    let home = Home::new();
    let root = home.root.to_str().unwrap();
    let files: BTreeMap<String, String> = serde_json::from_str(FILES).unwrap();
    for (path, text) in files {
        home.write(&path, text.replace("@ROOT@", root));
    }
    let mark = archived_folder_mark(&home);
    home.folder("own");
    for (file, dump) in [("own/ledger.db", LEDGER), ("own/decisions.db", DECISIONS)] {
        let sql = dump.replace("@ROOT@", root).replace("@MARK@", &mark);
        let db = Connection::open(home.path(file)).unwrap();
        db.execute_batch(&sql).unwrap();
    }
    assert_eq!(query(&home, "PRAGMA user_version"), 1);
    home
}

/// The journal knows a moved folder by its inode and birth time, which differ in every rebuilt home.
fn archived_folder_mark(home: &Home) -> String {
    let mut archive = fs::read_dir(home.path("~/skills.disabled")).unwrap();
    let metadata = archive.next().unwrap().unwrap().metadata().unwrap();
    let born = metadata.created().ok();
    let millis = born.map(|time| time.duration_since(UNIX_EPOCH).unwrap().as_millis() as i64);
    json!([metadata.ino() as i64, millis]).to_string()
}

fn query(home: &Home, sql: &str) -> i64 {
    let ledger = Connection::open(home.path("own/ledger.db")).unwrap();
    ledger.query_row(sql, [], |row| row.get(0)).unwrap()
}

#[track_caller]
fn assert_old_counts(home: &Home) {
    assert_eq!(home.run("usage").err, "");
    assert_eq!(query(home, "PRAGMA user_version"), 3);
    assert_eq!(totals(home), ["user/deploy 2", "user/survey 1"]);
    assert_eq!(uses(home, "user/deploy"), [1, 1, 0]);
    assert_eq!(home.json("usage")["sessions"], 2);
    for (records, count) in [
        ("calls WHERE NOT ok", 1),
        ("forks", 1),
        ("sessions WHERE listing IS NOT NULL", 1),
    ] {
        assert_eq!(
            query(home, &format!("SELECT count(*) FROM {records}")),
            count,
            "{records}"
        );
    }
}

#[test]
fn counts_and_coverage_survive_with_the_transcripts_gone() {
    let home = old_home();
    let covered_since = query(&home, "SELECT start FROM coverage");
    fs::remove_dir_all(home.path("~/projects")).unwrap();
    assert_old_counts(&home);
    let sql =
        format!("SELECT count(*) FROM coverage WHERE agent = 'claude' AND start = {covered_since}");
    assert_eq!(query(&home, &sql), 1);
}

#[test]
fn transcripts_that_remain_are_read_again_and_double_nothing() {
    let home = old_home();
    assert_old_counts(&home);
    assert_eq!(query(&home, "SELECT min(reader_version) > 0 FROM calls"), 1);
}

#[test]
fn old_changes_show_no_saving_and_new_ones_beside_them_do() {
    let home = old_home();
    assert!(!home.ok("log").contains("tokens a session"));
    home.ok("set off deploy");
    let log = home.json("log");
    let changes = log["changes"].as_array().unwrap();
    assert_eq!(changes.len(), 6);
    assert!(changes[0]["saved"].as_i64().unwrap() > 0);
    assert!(changes[1..].iter().all(|change| change["saved"].is_null()));
}

#[test]
fn an_old_journal_is_undone_change_by_change() {
    let home = old_home();
    fs::remove_dir_all(home.path("~/projects")).unwrap();
    assert_eq!(home.json("log")["changes"].as_array().unwrap().len(), 5);
    assert_eq!(home.row("user/notes")["kept"], true);

    says(&home.ok("undo"), &["keep notes"]);
    assert_eq!(home.row("user/notes")["kept"], false);

    // The change to `deploy` was undone already, and is passed over.
    says(&home.ok("undo"), &["archive old"]);
    assert!(home.has("~/skills/old/SKILL.md"));
    assert!(!home.has("~/skills.disabled"));

    says(&home.ok("undo"), &["set lint to name-only"]);
    assert_eq!(
        home.read("~/settings.json"),
        "{\n  \"theme\": \"dark\"\n}\n"
    );
    assert_old_counts(&home);
}

#[test]
fn prompt_text_that_the_first_format_stored_is_wiped() {
    let home = old_home();
    let ledger = Connection::open(home.path("own/ledger.db")).unwrap();
    let sql = "PRAGMA secure_delete = off; PRAGMA journal_mode = wal;
        WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 9000)
        INSERT INTO files SELECT i, 0, 0, 0, 'SECRET' FROM n;
        DELETE FROM files WHERE path > '2';";
    ledger.execute_batch(sql).unwrap();
    drop(ledger);
    assert!(is_stored(&home, "SECRET"));
    home.ok("status");
    assert!(!is_stored(&home, "SECRET"));
}
