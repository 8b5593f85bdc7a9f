//! A newer reader reads every file again, and corrects what an older one stored.

use super::{Scanner, used_names};
use crate::agent::claude::transcript::ClaudeTranscripts;
use crate::agent::transcript::{Call, Cursor, Finding, Format, ReadRequest, Reader, Reading, Who};
use crate::testing::Home;
use crate::usage::scan::ScanProgress;
use serde_json::{Value, json};
use std::path::Path;
use std::{fs, io};

/// Claude Code's format, with a fault in what its reader yields.
#[derive(Clone, Copy, Debug)]
struct Altered {
    agent: &'static str,
    version: u32,
    alter: fn(&mut Reading),
}

impl Format for Altered {
    fn agent(&self) -> &'static str {
        self.agent
    }

    fn reader_version(&self) -> u32 {
        self.version
    }

    fn is_transcript(&self, path: &Path) -> bool {
        ClaudeTranscripts.is_transcript(path)
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::new(*self)
    }

    fn still_holds(&self, path: &Path, cursor: &Cursor) -> bool {
        ClaudeTranscripts.still_holds(path, cursor)
    }
}

impl Reader for Altered {
    fn read(&mut self, request: &ReadRequest<'_>) -> io::Result<Reading> {
        let mut reading = ClaudeTranscripts.reader().read(request)?;
        (self.alter)(&mut reading);
        Ok(reading)
    }
}

/// Scans with an older reader that has this fault, and leaves the scanner with the real one.
fn scan_with_fault(scanner: &mut Scanner, alter: fn(&mut Reading)) {
    let faulty = Altered {
        agent: ClaudeTranscripts.agent(),
        version: ClaudeTranscripts.reader_version() - 1,
        alter,
    };
    scanner.folders[0].format = Box::leak(Box::new(faulty));
    scanner.scan();
    scanner.folders[0].format = &ClaudeTranscripts;
}

fn uses(reading: &mut Reading) -> impl Iterator<Item = &mut Call> {
    reading
        .findings
        .iter_mut()
        .filter_map(|finding| match finding {
            Finding::Use(call) => Some(call),
            _ => None,
        })
}

fn give_other_keys(reading: &mut Reading) {
    reading.session.id += "-old";
    for call in uses(reading) {
        call.key += "-old";
    }
}

#[test]
fn a_missed_use_is_found_in_a_file_that_has_not_changed_and_only_once() {
    let home = Home::new();
    home.session("app", 1.0).called("a", "").save();
    let mut scanner = Scanner::new(&home);
    scan_with_fault(&mut scanner, |reading| reading.findings.clear());
    assert_eq!(used_names(&scanner.scan()), ["a"]);

    let progress = ScanProgress::default();
    scanner.scan_with(&progress);
    assert_eq!(progress.total.into_inner(), 0);
}

#[test]
fn a_wrong_record_is_corrected_even_if_its_file_was_moved() {
    let home = Home::new();
    home.session("app", 1.0).called("a", "").save();
    let moved = home.session("app", 1.0).called("b", "").save();
    let mut scanner = Scanner::new(&home);
    scan_with_fault(&mut scanner, |reading| {
        reading.session.model = Some("wrong".into());
        for call in uses(reading) {
            call.name = "wrong".into();
            call.who = Who::Preloaded;
        }
    });
    home.write(&moved.replace("/app/", "/old/app/"), home.read(&moved));
    fs::remove_file(home.path(&moved)).unwrap();

    let history = scanner.scan();
    assert_eq!(used_names(&history), ["a", "b"]);
    assert!(history.uses.iter().all(|used| used.who == Who::Model));
    assert!(
        history
            .sessions
            .iter()
            .all(|session| session.model.is_none())
    );
}

#[test]
fn records_under_other_keys_are_withdrawn_from_a_file_that_grew_between_scans() {
    let home = Home::new();
    let file = home.session("app", 1.0).called("a", "").save();
    let mut scanner = Scanner::new(&home);
    for name in ["b", "c"] {
        scan_with_fault(&mut scanner, give_other_keys);
        home.append(&file, home.session("app", 1.0).called(name, "").text);
    }
    let history = scanner.scan();
    assert_eq!(used_names(&history), ["a", "b", "c"]);
    assert_eq!(history.sessions.len(), 1);
}

#[test]
fn the_cursor_of_an_earlier_release_still_shows_that_a_file_has_only_grown() {
    let home = Home::new();
    let file = home.session("app", 1.0).called("a", "").save();
    let mut scanner = Scanner::new(&home);
    scan_with_fault(&mut scanner, |reading| {
        give_other_keys(reading);
        let state: Value = serde_json::from_str(&reading.bookmark.cursor.0).unwrap();
        let earlier = json!({ "position": state["position"], "tracker": {}, "last_active": null });
        reading.bookmark.cursor = Cursor(earlier.to_string());
    });
    home.append(&file, home.session("app", 1.0).called("b", "").text);
    assert_eq!(used_names(&scanner.scan()), ["a", "b"]);
}

#[test]
fn a_use_in_two_files_still_counts_once() {
    let home = Home::new();
    let file = home.session("app", 1.0).called("a", "").save();
    home.write("~/projects/app/copy.jsonl", home.read(&file));
    let mut scanner = Scanner::new(&home);
    scan_with_fault(&mut scanner, give_other_keys);
    assert_eq!(used_names(&scanner.scan()), ["a"]);
}

#[test]
fn records_stay_if_their_transcript_is_gone_or_was_rewritten() {
    let home = Home::new();
    let gone = home.session("app", 1.0).called("gone", "").save();
    let rewritten = home.session("app", 1.0).called("overwritten", "").save();
    let mut scanner = Scanner::new(&home);
    scan_with_fault(&mut scanner, give_other_keys);
    fs::remove_file(home.path(&gone)).unwrap();
    let longer = home.session("app", 1.0).called("x", "").called("y", "");
    home.write(&rewritten, longer.text);
    assert_eq!(
        used_names(&scanner.scan()),
        ["gone", "overwritten", "x", "y"]
    );
}

#[test]
fn each_agent_has_its_records_even_under_the_same_keys() {
    static OTHER: Altered = Altered {
        agent: "other",
        version: 9,
        alter: |reading| {
            for call in uses(reading) {
                call.name = "theirs".into();
            }
        },
    };
    let home = Home::new();
    home.session("app", 1.0).called("ours", "").save();
    let mut scanner = Scanner::new(&home);
    scanner.scan();
    scanner.folders[0].format = &OTHER;
    assert_eq!(used_names(&scanner.scan()), ["theirs"]);
    scanner.folders[0].format = &ClaudeTranscripts;
    let history = scanner.scan();
    assert_eq!(used_names(&history), ["ours"]);
    assert_eq!(history.sessions.len(), 1);
}
