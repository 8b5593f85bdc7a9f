//! Skills that are asked for after they were turned down or archived, and the way back.

use super::{USER, column};
use crate::home::Home;
use crate::run::says;
use chrono::{SecondsFormat, Utc};
use serde_json::json;

/// The model calls `name` in a session in `cwd`, and is refused.
fn refuse_at(home: &Home, cwd: &str, name: &str, time: String) {
    let id = home.id();
    let mut session = home.session(cwd, 0.0);
    session.time = time;
    session.tool_use(&id, name).tool_result(&id, true).save();
}

fn refuse_now(home: &Home, cwd: &str, name: &str) {
    let now = Utc::now().to_rfc3339_opts(SecondsFormat::Millis, true);
    refuse_at(home, cwd, name, now);
}

/// The names in the alert. `status` reads no transcript, so a scan comes first.
fn asked_for(home: &Home) -> String {
    home.ok("list");
    column(&home.json("status")["asked_for"], "name").join(" ")
}

#[test]
fn a_call_after_any_way_of_turning_a_skill_down_raises_the_alert_until_it_is_back() {
    for changes in [
        &["set off deploy"][..],
        &["set user-only deploy"],
        &["set off deploy --to local"],
        &["archive deploy"],
        &["set off deploy", "archive deploy"],
    ] {
        let home = Home::new();
        home.skill("deploy").skill("other");
        for change in changes {
            home.ok(change);
        }
        assert_eq!(asked_for(&home), "");
        refuse_now(&home, "app", "deploy");
        refuse_now(&home, "app", "deploy");

        says(&home.ok("usage"), &["`skillshelf back deploy`"]);
        says(
            &home.ok("status"),
            &["! deploy asked for", "skillshelf back"],
        );
        let status = home.json("status");
        assert_eq!(status["alert"], true);
        assert_eq!(status["asked_for"][0]["calls"], 2, "{changes:?}");

        home.undoably("back", |out| {
            says(out, &["Brought back deploy"]);
            assert_eq!(home.row("user/deploy")["status"], "listed", "{changes:?}");
            assert_eq!(asked_for(&home), "");
        });
        assert_eq!(asked_for(&home), "deploy", "{changes:?}");
    }
}

#[test]
fn a_call_that_the_change_did_not_refuse_raises_no_alert() {
    let home = Home::new();
    home.skill("earlier")
        .skill("named")
        .skill("local")
        .folder("web/.git");
    home.skill_at("~/skills/manual", "disable-model-invocation: true");
    refuse_at(&home, "app", "earlier", home.days_ago(0.1));
    home.ok("set off earlier manual");
    home.ok("set name-only named");
    home.ok("set off local --to local");
    refuse_now(&home, "web", "local");
    for name in ["named", "manual", "never-installed"] {
        refuse_now(&home, "app", name);
    }
    assert_eq!(asked_for(&home), "");
    says(&home.ok("back"), &["Nothing to change"]);
    says(&home.refused("back earlier"), &["has not been asked for"]);
}

#[test]
fn a_skill_turned_off_by_hand_counts_the_calls_since_it_was_last_offered_within_the_window() {
    let home = Home::new();
    home.skill("missed").skill("failed").skill("forgotten");
    let states = json!({ "missed": "off", "failed": "off", "forgotten": "off" });
    home.edit_json(USER, |settings| settings["skillOverrides"] = states);
    let lines = ["- missed: Does it.".into(), "- failed: Does it.".into()];
    home.session("app", 3.0).listing(&lines).save();
    for (name, days_ago) in [
        ("missed", 5.0),
        ("missed", 2.0),
        ("failed", 5.0),
        ("forgotten", 31.0),
    ] {
        refuse_at(&home, "app", name, home.days_ago(days_ago));
    }
    assert_eq!(asked_for(&home), "missed");
    let regret = &home.json("status")["asked_for"][0];
    assert_eq!(regret["calls"], 1);
    assert_eq!(regret["last"], home.days_ago(2.0));
}

#[test]
fn keeping_a_skill_down_on_purpose_ends_the_alert_until_the_next_call() {
    for (down, again) in [
        ("set off deploy", "set off deploy"),
        ("set user-only deploy", "set off deploy"),
        ("set off deploy", "archive deploy"),
        ("archive deploy", "back --dismiss"),
    ] {
        let home = Home::new();
        home.skill("deploy").ok(down);
        refuse_now(&home, "app", "deploy");
        assert_eq!(asked_for(&home), "deploy");
        home.ok(again);
        assert_eq!(asked_for(&home), "", "{down}, {again}");
        refuse_now(&home, "app", "deploy");
        assert_eq!(asked_for(&home), "deploy", "{down}, {again}");
    }
}

#[test]
fn a_skill_of_a_plugin_that_is_off_comes_back_with_its_plugin() {
    let home = Home::new();
    home.plugin("kit", &["pdf", "xls"]);
    home.ok("plugin off kit --yes");
    refuse_now(&home, "app", "kit:pdf");
    assert_eq!(asked_for(&home), "kit:pdf");
    home.undoably("back kit:pdf", |_| {
        assert_eq!(home.row("plugin/kit:pdf")["status"], "listed");
        assert_eq!(asked_for(&home), "");
    });
}

#[test]
fn a_plugin_that_is_off_only_here_is_turned_on_again() {
    let home = Home::new();
    home.plugin("kit", &["pdf"]);
    home.ok("plugin off kit --to local --yes");
    refuse_now(&home, "app", "kit:pdf");
    home.ok("back");
    assert_eq!(home.row("plugin/kit:pdf")["status"], "listed");
    assert!(!home.has("~/skills/pdf"));
}
