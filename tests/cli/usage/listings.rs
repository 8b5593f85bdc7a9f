//! What the recorded listings tell: offers, a newer release's bundled skills, and whether the prediction holds.

use super::with_deploy;
use crate::home::Home;
use crate::run::says;
use serde_json::json;

fn entry(name: &str, width: usize) -> String {
    format!("{:x<width$}", format!("- {name}: "))
}

/// The listing that is predicted now, with filler for the bundled texts.
fn predicted(home: &Home) -> Vec<String> {
    let listing = home.json("listing");
    let entries = listing["entries"].as_array().unwrap().iter();
    entries
        .map(|e| {
            entry(
                e["name"].as_str().unwrap(),
                e["width"].as_u64().unwrap() as usize,
            )
        })
        .collect()
}

fn sent_by(home: &Home, version: &str, lines: &[String]) -> String {
    let mut session = home.session("app", 1.0);
    session.version = version.into();
    session.listing(lines).save()
}

fn newer() -> [String; 4] {
    [
        entry("removed-since", 30),
        entry("simplify", 200),
        entry("novel", 120),
        entry("init", 67),
    ]
}

#[test]
fn offers_are_counted_with_and_without_the_description_and_each_listing_is_stored_once() {
    let home = with_deploy();
    for (days_ago, line) in [
        (9.0, "- deploy: Text."),
        (8.0, "- deploy: Text."),
        (7.0, "- deploy"),
        (6.0, "- other"),
    ] {
        home.session("app", days_ago).listing(&[line.into()]).save();
    }
    assert_eq!(
        home.row("user/deploy")["offered"],
        json!({ "sessions": 3, "described": 2, "first": home.days_ago(9.0) })
    );
    says(
        &home.ok("show deploy"),
        &["in 3 sessions since", "1 of them without its description"],
    );
    let ledger = rusqlite::Connection::open(home.path("own/ledger.db")).unwrap();
    assert_eq!(
        ledger.query_row("SELECT count(*) FROM listings", [], |row| row.get(0)),
        Ok(3)
    );
}

#[test]
fn a_newer_release_teaches_bundled_names_and_widths_and_removes_none() {
    let home = Home::new();
    sent_by(&home, "9.0.0", &newer());
    let widths = ["simplify", "novel", "dataviz"]
        .map(|name| home.row(&format!("bundled/{name}"))["listing_width"].clone());
    assert_eq!(widths, [200, 120, 1447]);
    assert!(!home.ok("list").contains("removed-since"));
}

#[test]
fn an_older_release_changes_no_bundled_skill() {
    let home = Home::new();
    sent_by(&home, "2.1.100", &newer());
    assert_eq!(home.row("bundled/simplify")["listing_width"], 188);
    assert_eq!(home.row("recorded/novel")["listing_width"], 120);
}

#[test]
fn a_cut_record_teaches_nothing() {
    let last = format!("\\n{}", entry("init", 67));
    for (whole, cut) in [
        (last.as_str(), ""),
        (",\"init\"]", "]"),
        ("\"names\":", "\n"),
    ] {
        let home = Home::new();
        let file = sent_by(&home, "9.0.0", &newer());
        home.write(&file, home.read(&file).replace(whole, cut));
        assert_eq!(home.json("listing")["width"], 6448, "{whole}");
    }
}

#[test]
fn a_users_skill_with_a_bundled_name_teaches_nothing() {
    let home = Home::new();
    home.skill("simplify");
    sent_by(
        &home,
        "9.0.0",
        &[
            entry("simplify", 26),
            entry("removed-since", 30),
            entry("dataviz", 1447),
        ],
    );
    std::fs::remove_dir_all(home.path("~/skills")).unwrap();
    assert_eq!(home.json("listing")["width"], 6448);
}

#[test]
fn the_prediction_is_held_against_the_newest_session_of_this_project() {
    let home = with_deploy();
    let mut lines = predicted(&home);
    assert!(home.json("listing")["recorded"].is_null());
    // These sessions are dated ahead, so that they come after the files that the test wrote.
    home.session("app", -1.0).listing(&lines).save();
    lines[0] = entry("deploy", 40);
    lines.retain(|line| !line.starts_with("- simplify"));
    home.folder("site")
        .session("site", -3.0)
        .listing(&lines)
        .save();
    says(&home.run("listing").err, &["matches the session of"]);
    home.session("app", -2.0).listing(&lines).save();
    says(
        &home.run("listing").err,
        &[
            "differs from the session of",
            "deploy took 40 chars, not 22",
            "simplify was not listed",
        ],
    );
}

#[test]
fn what_changed_since_the_session_is_no_difference() {
    let home = Home::new();
    home.session("app", 1.0).listing(&predicted(&home)).save();
    home.skill("deploy")
        .settings(json!({ "skillOverrides": { "simplify": "off" } }));
    says(
        &home.run("listing").err,
        &["matches the session of", "apart from 2 changes since"],
    );
}

#[test]
fn a_cap_set_since_the_session_is_no_difference() {
    let home = Home::new();
    home.session("app", 1.0).listing(&predicted(&home)).save();
    home.settings(json!({ "skillListingMaxDescChars": 1200 }));
    says(
        &home.run("listing").err,
        &["matches the session of", "apart from 1 change since"],
    );
}
