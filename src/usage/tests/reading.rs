//! Reading a file in chunks, and going on where the last scan stopped.

use super::{Scanner, used_names};
use crate::testing::Home;
use crate::usage::scan::ScanProgress;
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
