mod properties;

use super::coverage::Span;
use super::history::History;
use super::scan::{self, Folder, ScanProgress};
use crate::agent::claude::transcript::ClaudeTranscripts;
use crate::env::Env;
use crate::present;
use crate::store::Db;
use crate::store::schema::LEDGER;
use crate::testing::{self, Home};
use crate::time::Time;
use serde_json::json;
use std::fs;

/// A ledger in memory, and a clock that the test moves.
struct Scanner {
    db: Db,
    env: Env,
    folders: Vec<Folder>,
    today: Time,
    warnings: Vec<String>,
}

impl Scanner {
    fn new(home: &Home) -> Scanner {
        let env = testing::env(home);
        let folder = Folder {
            format: &ClaudeTranscripts,
            path: home.path("~/projects"),
            keeps_days: 30,
            first_start: None,
            may_be_absent: true,
        };
        let db = Db::in_memory(&env, &LEDGER).unwrap();
        Scanner {
            db,
            today: env.now(),
            env,
            folders: vec![folder],
            warnings: Vec::new(),
        }
    }

    fn day(&self, day: i64) -> Time {
        self.today.plus_days(day)
    }

    fn scan_with(&mut self, meter: &ScanProgress) -> History {
        let reports = scan::scan(&mut self.db, &self.env, &self.folders, meter).unwrap();
        self.warnings = present::scan::warnings(&self.env, &reports[0]);
        self.db
            .run(|db| History::load(db, &self.env, &self.folders))
            .unwrap()
    }

    fn scan(&mut self) -> History {
        self.scan_with(&ScanProgress::default())
    }

    fn scan_on(&mut self, day: i64) -> History {
        self.env.frozen = Some(self.day(day));
        self.scan()
    }
}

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
    let (mut scanner, meter) = (Scanner::new(&home), ScanProgress::default());
    scanner.scan();
    scanner.scan_with(&meter);
    assert_eq!(meter.total.into_inner(), 0);
    // Only a second look at the middle of the file would find this result.
    home.write(
        &file,
        home.read(&file).replace("\"no\"", "\"id\"")
            + &home.session("app", 1.0).called("b", "").text,
    );
    assert_eq!(
        scanner
            .scan()
            .uses
            .iter()
            .map(|used| &*used.name)
            .collect::<Vec<_>>(),
        ["b"]
    );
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
fn a_scan_covers_the_cleanup_period_but_nothing_before_the_first_session() {
    for (first_start, oldest, keeps_days, since) in [
        (Some(-365), 27.0, 30, -30),
        (None, 27.0, 30, -27),
        (Some(-5), 3.0, 30, -5),
        (None, 90.0, 30, -30),
        (Some(-365), 3.0, 7, -7),
    ] {
        let home = Home::new();
        home.session("app", oldest).save();
        let mut scanner = Scanner::new(&home);
        (
            scanner.folders[0].first_start,
            scanner.folders[0].keeps_days,
        ) = (first_start.map(|day| scanner.day(day)), keeps_days);
        assert_eq!(
            scanner.scan().coverage.since(scanner.today),
            Some(scanner.day(since)),
            "{first_start:?} {oldest}"
        );
    }
}

#[test]
fn scans_within_the_cleanup_period_join_up_and_a_longer_pause_leaves_a_gap() {
    let home = Home::new();
    home.session("app", 10.0).save();
    let mut scanner = Scanner::new(&home);
    for day in [0, 29, 59] {
        let coverage = scanner.scan_on(day).coverage;
        assert_eq!(
            (coverage.since(scanner.day(day)), coverage.gaps()),
            (Some(scanner.day(-10)), vec![])
        );
    }
    let coverage = scanner.scan_on(100).coverage;
    assert_eq!(coverage.since(scanner.day(100)), Some(scanner.day(70)));
    assert_eq!(
        coverage.gaps(),
        [Span {
            start: scanner.day(59),
            end: scanner.day(70)
        }]
    );
}

#[test]
fn stored_counts_stop_judging_a_week_after_their_scan() {
    let home = Home::new();
    home.session("app", 10.0).save();
    let mut scanner = Scanner::new(&home);
    let coverage = scanner.scan().coverage;
    assert_eq!(
        [7, 8].map(|day| coverage.since(scanner.day(day)).is_some()),
        [true, false]
    );
}

#[test]
fn a_cancelled_scan_covers_nothing_and_the_next_makes_up_for_it() {
    let home = Home::new();
    home.session("app", 10.0).called("a", "").save();
    let mut scanner = Scanner::new(&home);
    assert_eq!(
        scanner
            .scan_with(&ScanProgress {
                cancelled: true.into(),
                ..ScanProgress::default()
            })
            .coverage
            .since(scanner.today),
        None
    );
    assert_eq!(scanner.scan().uses.len(), 1);
}

#[test]
fn a_second_folder_proves_no_absence_while_it_is_missing_or_empty() {
    let home = Home::new();
    home.folder("other/app").session("app", 10.0).save();
    let mut scanner = Scanner::new(&home);
    scanner.folders.push(Folder {
        path: home.path("other"),
        may_be_absent: false,
        ..scanner.folders[0].clone()
    });
    assert_eq!(
        scanner.scan().coverage.since(scanner.today),
        Some(scanner.day(-10))
    );
    fs::remove_dir_all(home.path("other")).unwrap();
    assert_eq!(scanner.scan_on(1).coverage.since(scanner.day(1)), None);
    home.folder("other");
    assert_eq!(scanner.scan_on(2).coverage.since(scanner.day(2)), None);
    home.folder("other/app");
    assert_eq!(
        scanner.scan_on(3).coverage.since(scanner.day(3)),
        Some(scanner.day(-10))
    );
}
