//! Reading a file in chunks, and going on where the last scan stopped.

use super::{Scanner, used_names};
use crate::agent::claude::transcript::MARKER_TEXTS;
use crate::testing::{Home, seeded};
use crate::usage::history::History;
use crate::usage::scan::{self, ScanProgress};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;
use std::fs;

#[test]
fn a_use_is_found_wherever_a_chunk_ends_within_it() {
    let home = Home::new();
    let starts = ((128 << 10) - 1500..128 << 10).step_by(37);
    for start in starts.clone() {
        let mut session = home.session("app", 1.0);
        session.text += &format!("{}\n", " ".repeat(start - session.text.len()));
        session.called("a", "").typed("b", "").save();
    }
    assert_eq!(Scanner::new(&home).scan().uses.len(), 2 * starts.count());
}

#[test]
fn a_line_past_the_limit_is_skipped_with_a_warning() {
    let home = Home::new();
    let file = home.session("app", 1.0).called("before", "").save();
    fs::File::options()
        .write(true)
        .open(home.path(&file))
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    home.append(
        &file,
        format!("\n{}", home.session("app", 1.0).called("after", "").text),
    );
    let mut scanner = Scanner::new(&home);
    assert_eq!(scanner.scan().uses.len(), 2);
    assert!(scanner.warnings[0].contains("limit of 64 MB"));
}

#[test]
fn what_was_read_once_is_not_read_again() {
    let home = Home::new();
    let pad = json!({ "type": "user", "message": { "content": "x".repeat(2000) } });
    let file = home
        .session("app", 1.0)
        .record(pad.clone())
        .tool_use("id", "a")
        .tool_result("no", false)
        .record(pad)
        .save();
    let mut scanner = Scanner::new(&home);
    let progress = ScanProgress::default();
    scanner.scan();
    scanner.scan_with(&progress);
    assert_eq!(progress.total.into_inner(), 0);
    // Only a second look at the middle of the file would find this result.
    home.write(
        &file,
        home.read(&file).replace("\"no\"", "\"id\"")
            + &home.session("app", 1.0).called("b", "").text,
    );
    assert_eq!(used_names(&scanner.scan()), ["b"]);
}

#[test]
fn a_date_in_a_tools_result_does_not_keep_its_session_recent() {
    let home = Home::new();
    let mut session = home.session("app", 50.0);
    let result = json!({ "type": "user", "timestamp": session.time, "toolUseResult": { "timestamp": home.days_ago(-300.0) } });
    session.text += &format!("{result}\n");
    session.save();
    let mut scanner = Scanner::new(&home);
    assert_eq!(scanner.scan().sessions[0].last, scanner.day(-50));
}

#[test]
fn a_prompt_that_may_be_a_command_is_not_in_the_cursor_and_still_counts_once_answered() {
    let tags = "<command-message>x</command-message><command-name>/unspoken</command-name>";
    let output = "<local-command-stdout>Done.</local-command-stdout>";
    let body = json!({ "type": "user", "parentUuid": "p", "isMeta": true, "message": { "content": "Steps." } });
    for (prompt, answer) in [
        (
            "/unspoken words",
            json!({ "type": "system", "parentUuid": "p", "content": output }),
        ),
        (tags, body),
    ] {
        let home = Home::new();
        let prompt = json!({ "type": "user", "uuid": "p", "message": { "content": prompt } });
        let file = home.session("app", 1.0).record(prompt).save();
        let mut scanner = Scanner::new(&home);
        assert!(scanner.scan().uses.is_empty());
        let sql = "SELECT cursor FROM files";
        let cursor: String = scanner
            .db
            .run(|db| Ok(db.query_row(sql, [], |row| row.get(0))?))
            .unwrap();
        assert!(!cursor.contains("unspoken"), "{cursor}");

        home.append(&file, format!("{answer}\n"));
        assert_eq!(used_names(&scanner.scan()), ["unspoken"]);
    }
}

/// Returns whether there was news, and the number of uses.
fn scan_path(scanner: &mut Scanner, home: &Home, path: &str) -> (bool, usize) {
    let paths = [home.path(path)].into();
    let Scanner {
        db, env, folders, ..
    } = scanner;
    let reports = scan::scan(db, env, folders, Some(&paths), &ScanProgress::default()).unwrap();
    let history = db.run(|db| History::load(db, env, folders)).unwrap();
    (reports[0].changed, history.uses.len())
}

#[test]
fn only_the_named_file_is_read_and_a_line_with_no_use_is_no_news() {
    let home = Home::new();
    let file = home.session("app", 2.0).save();
    let mut scanner = Scanner::new(&home);
    scanner.scan();
    home.session("other", 2.0).called("b", "").save();

    home.append(&file, home.session("app", 2.0).text);
    assert_eq!(scan_path(&mut scanner, &home, &file), (false, 0));
    home.append(&file, home.session("app", 2.0).called("a", "").text);
    assert_eq!(scan_path(&mut scanner, &home, &file), (true, 1));
    // A session that is resumed may enter the window.
    home.append(&file, home.session("app", 1.0).text);
    assert_eq!(scan_path(&mut scanner, &home, &file), (true, 1));
    assert_eq!(
        scan_path(&mut scanner, &home, "~/projects/other"),
        (true, 2)
    );
}

/// Puts `junk` in the place of `length` bytes.
#[derive(Debug)]
pub struct Splice {
    start: Index,
    length: usize,
    junk: Vec<u8>,
}

pub fn splice() -> impl Strategy<Value = Splice> {
    let mut misleading = MARKER_TEXTS.to_vec();
    misleading.extend(["\n", "null", "\\ud83d", "\"timestamp\":", "日"]);
    let junk = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..6),
        select(misleading).prop_map(Vec::from),
    ];
    (any::<Index>(), 0..12_usize, junk).prop_map(|(start, length, junk)| Splice {
        start,
        length,
        junk,
    })
}

pub fn mangle(text: impl Into<Vec<u8>>, splices: Vec<Splice>) -> Vec<u8> {
    let mut bytes = text.into();
    for splice in splices {
        let start = splice.start.index(bytes.len());
        let end = bytes.len().min(start + splice.length);
        bytes.splice(start..end, splice.junk);
    }
    bytes
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn junk_and_mangled_records_cost_no_use_on_the_lines_after_them(
        splices in prop::collection::vec(splice(), 1..12),
    ) {
        let home = Home::new();
        let session = home
            .session("app", 1.0)
            .listing(&["- a (b): c".into(), "- d".into()])
            .typed("a", "~/skills/a")
            .called("a", "~/skills/a");
        let mut bytes = mangle(session.text, splices);
        bytes.push(b'\n');
        bytes.extend(home.session("app", 1.0).called("sound", "").text.bytes());
        home.write("~/projects/app/junk.jsonl", bytes);

        let history = Scanner::new(&home).scan();
        let mut names = used_names(&history);
        names.retain(|name| *name == "sound");
        prop_assert_eq!(names.len(), 1);
    }
}
