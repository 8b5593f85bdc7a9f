//! Which spans of time a scan can vouch for.

use super::Scanner;
use crate::testing::Home;
use crate::usage::coverage::Span;
use crate::usage::scan::{Folder, ScanProgress};
use std::fs;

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
        scanner.folders[0].first_start = first_start.map(|day| scanner.day(day));
        scanner.folders[0].keeps_days = keeps_days;
        assert_eq!(
            scanner.covered_on(0),
            Some(since),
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
    let cancelled = ScanProgress {
        cancelled: true.into(),
        ..ScanProgress::default()
    };
    let coverage = scanner.scan_with(&cancelled).coverage;
    assert_eq!(coverage.since(scanner.today), None);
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
        originals: None,
        ..scanner.folders[0].clone()
    });
    assert_eq!(scanner.covered_on(0), Some(-10));
    fs::remove_dir_all(home.path("other")).unwrap();
    assert_eq!(scanner.covered_on(1), None);
    home.folder("other");
    assert_eq!(scanner.covered_on(2), None);
    home.folder("other/app");
    assert_eq!(scanner.covered_on(3), Some(-10));
}

#[test]
fn one_scan_with_a_wrong_clock_leaves_no_trace_in_the_coverage() {
    for wrong_day in [-9000, -20, 20, 400] {
        for has_scanned in [false, true] {
            let home = Home::new();
            home.session("app", 10.0).save();
            let mut scanner = Scanner::new(&home);
            if has_scanned {
                scanner.scan_on(0);
            }
            scanner.scan_on(wrong_day);
            let coverage = scanner.scan_on(1).coverage;
            let expected = Span {
                start: scanner.day(-10),
                end: scanner.day(1),
            };
            assert_eq!(coverage.0, [[expected]], "{wrong_day} {has_scanned}");
        }
    }
}

#[test]
fn a_session_dated_in_the_future_does_not_stop_the_coverage() {
    let home = Home::new();
    for days_ago in [10.0, 5.0, -400.0] {
        home.session("app", days_ago).save();
    }
    let mut scanner = Scanner::new(&home);
    scanner.scan_on(400);
    assert_eq!(scanner.covered_on(1), Some(-10));
}
