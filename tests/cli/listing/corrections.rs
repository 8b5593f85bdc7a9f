//! Entries that only a recorded listing shows become read-only rows. Deleted skills do not.

use super::{entries, names};
use crate::home::Home;
use crate::run::says;
use serde_json::json;
use std::fs;

fn line(name: &str, width: usize) -> String {
    format!("{:x<width$}", format!("- {name}: "))
}

/// Records a session that was sent `first`, the bundled skills, and `last`.
fn sent(home: &Home, days_ago: f64, first: &[String], last: &[String]) {
    let mut lines = first.to_vec();
    for entry in entries(&Home::new(), "") {
        let width = entry["width"].as_u64().unwrap() as usize;
        lines.push(line(entry["name"].as_str().unwrap(), width));
    }
    lines.extend_from_slice(last);
    home.session("app", days_ago).listing(&lines).save();
}

/// A session that is dated ahead comes after the files that the test wrote.
const AFTER_THE_FILES: f64 = -1.0;

#[test]
fn an_unexplained_entry_takes_its_place_and_its_budget() {
    let home = Home::new();
    home.skill("deploy");
    let before = home.json("listing")["width"].as_u64().unwrap();
    let first = [line("deploy", 22), line("server:ask", 100)];
    sent(&home, AFTER_THE_FILES, &first, &["- terse".into()]);

    let listing = home.json("listing");
    assert_eq!(names(&home, ""), ["deploy", "server:ask", "terse"]);
    assert_eq!(listing["entries"][1]["scope"], "recorded");
    assert_eq!(listing["width"], before + 101 + 8);
    assert_eq!(listing["recorded"]["matches"], true);
    assert!(!home.run("check").out.contains("listing-differs"));
}

#[test]
fn it_gets_no_card_and_cannot_be_changed() {
    let home = Home::new();
    home.seasoned(&["novel"]);
    sent(&home, 1.0, &[], &[line("novel", 100)]);
    assert_eq!(home.row("recorded/novel")["listing_width"], 100);
    assert!(!home.json("review").to_string().contains("novel"));
    for command in ["set off novel --yes", "archive novel --yes", "edit novel"] {
        says(
            &home.refused(command),
            &["no file here provides it", "/skills"],
        );
    }
}

#[test]
fn a_skill_that_was_deleted_before_it_was_ever_seen_does_not_come_back() {
    for (name, file, deleted) in [
        ("gone", "~/skills/gone/SKILL.md", "~/skills/gone"),
        ("gone", "~/skills/gone/SKILL.md", "~/skills"),
        ("gone", "app/.claude/skills/gone/SKILL.md", "app/.claude"),
        ("debug", "~/skills/debug/SKILL.md", "~/skills/debug"),
        ("git:gone", "~/commands/git/gone.md", "~/commands/git"),
        ("git:gone", "~/commands/git/gone.md", "~/commands"),
    ] {
        let home = Home::new();
        home.write(file, "Text.");
        sent(&home, 1.0, &[line(name, 30)], &[]);
        fs::remove_dir_all(home.path(deleted)).unwrap();
        assert!(names(&home, "").is_empty(), "{deleted}");
        assert_eq!(
            home.json("listing")["recorded"]["matches"],
            true,
            "{deleted}"
        );
    }
}

#[test]
fn nor_does_one_that_was_seen_whatever_the_clock_says() {
    let home = Home::new();
    home.skill("gone");
    sent(&home, AFTER_THE_FILES, &[line("gone", 30)], &[]);
    assert_eq!(names(&home, ""), ["gone"]);
    fs::remove_dir_all(home.path("~/skills/gone")).unwrap();
    assert!(names(&home, "").is_empty());
}

#[test]
fn what_a_change_takes_out_stays_out_in_its_preview_and_after_it() {
    for (change, left) in [
        ("archive deploy", vec!["kit:one", "kit:unseen", "novel"]),
        ("set off deploy", vec!["kit:one", "kit:unseen", "novel"]),
        ("plugin off kit", vec!["deploy", "novel"]),
    ] {
        let home = Home::new();
        home.skill("deploy").plugin("kit", &["one"]);
        let first = ["deploy", "kit:one", "kit:unseen"].map(|name| line(name, 40));
        sent(&home, AFTER_THE_FILES, &first, &[line("novel", 100)]);

        let preview = home.json(&format!("{change} --dry-run"));
        home.ok(&format!("{change} --yes"));
        assert_eq!(names(&home, ""), left, "{change}");
        assert_eq!(
            preview["after"]["width"],
            home.json("listing")["width"],
            "{preview}"
        );
    }
}

#[test]
fn an_entry_goes_when_a_later_listing_lacks_it() {
    let home = Home::new();
    sent(&home, 2.0, &[], &[line("novel", 100)]);
    assert_eq!(names(&home, ""), ["novel"]);
    sent(&home, 1.0, &[], &[]);
    assert!(names(&home, "").is_empty());
}

#[test]
fn a_synced_skill_costs_once_a_session_is_known_to_have_had_it() {
    let home = Home::new();
    home.skill_at("~/skills/synced/account/pdf", "description: Reads.");
    assert!(names(&home, "").is_empty());
    sent(&home, 1.0, &[line("anthropic-skills:pdf", 30)], &[]);
    assert_eq!(names(&home, ""), ["anthropic-skills:pdf"]);
}

#[test]
fn what_still_differs_is_one_finding() {
    let home = Home::new();
    home.skill("deploy").skill("lint");
    sent(&home, AFTER_THE_FILES, &[line("deploy", 40)], &[]);
    let mut findings = home.json("check")["findings"].as_array().unwrap().clone();
    findings.retain(|finding| finding["rule"] == json!("listing-differs"));
    assert_eq!(findings.len(), 1);
    says(
        findings[0]["message"].as_str().unwrap(),
        &["deploy took 40 chars, not 22", "lint was not listed"],
    );
}
