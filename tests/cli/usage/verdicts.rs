//! When a skill is called unused, and what is said when it cannot be.

use super::{DEPLOY, uses, with_deploy};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

const TEN_SESSIONS: [i32; 10] = [27, 25, 22, 20, 17, 15, 12, 10, 7, 5];

#[track_caller]
fn judged(home: &Home, id: &str, verdict: &str) {
    let row = home.row(id);
    assert_eq!(
        (&row["verdict"], &row["unused"]),
        (&json!(verdict), &json!(verdict == "unused")),
        "{id}"
    );
}

fn started(home: &Home, days_ago: f64) {
    home.edit_json("home/.claude.json", |profile| {
        profile["firstStartTime"] = home.days_ago(days_ago).into()
    });
}

fn sessions(home: &Home, folder: &str, days_ago: &[i32]) {
    for days_ago in days_ago {
        home.folder(folder)
            .session(folder, (*days_ago).into())
            .listing(&["- lint: Text.".into(), "- kit:pdf: Text.".into()])
            .save();
    }
}

#[test]
fn a_first_run_on_a_year_old_install_can_judge_though_its_oldest_transcript_is_27_days_old() {
    for (first_start, verdict) in [(365.0, "unused"), (27.0, "short history")] {
        let home = Home::new();
        started(home.plugin("kit", &["pdf"]), first_start);
        sessions(&home, "app", &TEN_SESSIONS);
        judged(&home, "plugin/kit:pdf", verdict);
    }
}

#[test]
fn ten_sessions_are_needed() {
    let home = Home::new();
    started(&home, 365.0);
    sessions(&home, "app", &TEN_SESSIONS[1..]);
    judged(&home, "bundled/simplify", "too few sessions");
    sessions(&home, "app", &[1]);
    judged(&home, "bundled/simplify", "unused");
}

#[test]
fn a_project_left_alone_for_a_month_cannot_be_judged() {
    let home = Home::new();
    started(home.project_skill("lint"), 365.0);
    sessions(&home, "app", &TEN_SESSIONS.map(|days_ago| days_ago + 30));
    sessions(&home, "site", &TEN_SESSIONS);
    judged(&home, "project/lint", "too few sessions");
    judged(&home, "bundled/simplify", "unused");
}

#[test]
fn a_skill_must_have_been_there_all_month_and_an_edit_does_not_reset_that() {
    let home = with_deploy();
    home.seasoned(&["deploy"]).skill("fresh");
    judged(&home, "user/fresh", "too new");
    judged(
        home.skill_at(DEPLOY, "description: Edited."),
        "user/deploy",
        "unused",
    );
    says(&home.ok("show deploy"), &["never since "]);
    assert_eq!(
        home.json("list --unused --scope user")["skills"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn only_a_use_in_the_last_30_days_keeps_a_skill_in_use() {
    for (days_ago, verdict) in [(29.9, "used"), (30.1, "unused")] {
        let home = with_deploy();
        home.seasoned(&[])
            .session("app", days_ago)
            .typed("deploy", DEPLOY)
            .save();
        judged(&home, "user/deploy", verdict);
    }
}

#[test]
fn a_skill_that_could_not_run_is_never_unused() {
    let home = with_deploy();
    home.project_skill("deploy")
        .skill("lint")
        .link("~/skills/broken", "nowhere")
        .seasoned(&["deploy", "lint", "broken"]);
    home.settings(json!({ "skillOverrides": { "lint": "off" } }));
    for id in ["project/deploy", "user/lint", "user/broken"] {
        judged(&home, id, "not loaded");
    }
}

#[test]
fn a_skill_that_may_have_moved_here_is_not_judged() {
    let home = with_deploy();
    home.seasoned(&["deploy"])
        .session("app", 3.0)
        .typed("deploy", "app/.claude/skills/deploy")
        .save();
    judged(&home, "user/deploy", "a namesake ran");
}

#[test]
fn a_short_cleanup_period_leaves_too_little_history_whatever_older_files_survive() {
    let home = with_deploy();
    home.seasoned(&["deploy"])
        .settings(json!({ "cleanupPeriodDays": 7 }));
    judged(&home, "user/deploy", "short history");
    says(
        &home.ok("usage"),
        &["Deleted before skillshelf could read it"],
    );
}

#[test]
fn claude_codes_counter_fills_in_a_last_use_and_no_count() {
    let home = with_deploy();
    let counter =
        json!({ "usageCount": 27, "lastUsedAt": home.now.timestamp_millis() - 86_400_000 });
    home.seasoned(&["deploy"])
        .edit_json("home/.claude.json", |profile| {
            profile["skillUsage"] = json!({ "deploy": counter })
        });
    judged(&home, "user/deploy", "used");
    assert_eq!(uses(&home, "user/deploy"), [0, 0, 0]);
    assert_eq!(home.row("user/deploy")["uses"]["last"], home.days_ago(1.0));
    says(&home.ok("show deploy"), &["no transcript holds it"]);
}

#[test]
fn the_counter_says_nothing_of_this_copy_when_a_transcript_shows_that_another_ran() {
    let home = Home::new();
    home.project_skill("lint")
        .seasoned(&["lint"])
        .skill_at("site/.claude/skills/lint", "");
    home.session("site", 0.0)
        .typed("lint", "site/.claude/skills/lint")
        .save();
    let counter = json!({ "usageCount": 1, "lastUsedAt": home.now.timestamp_millis() });
    home.edit_json("home/.claude.json", |profile| {
        profile["skillUsage"] = json!({ "lint": counter })
    });
    judged(&home, "project/lint", "unused");
}

#[test]
fn a_session_whose_listing_lacks_a_skill_could_not_have_used_it() {
    let home = with_deploy();
    started(&home, 365.0);
    home.session("app", 60.0)
        .listing(&["- deploy: Text.".into()])
        .save();
    sessions(&home, "app", &TEN_SESSIONS);
    judged(&home, "user/deploy", "too few sessions");
    (1..=10).for_each(|days_ago| drop(home.session("app", days_ago.into()).save()));
    judged(&home, "user/deploy", "unused");
}

#[test]
fn an_old_count_or_the_installers_date_shows_that_a_skill_is_not_new() {
    let home = Home::new();
    started(
        home.skill("counted").skill("installed").skill("fresh"),
        365.0,
    );
    (1..=10).for_each(|days_ago| drop(home.session("app", days_ago.into()).save()));
    let counter =
        json!({ "usageCount": 1, "lastUsedAt": home.now.timestamp_millis() - 90 * 86_400_000 });
    let lock =
        json!({ "version": 3, "skills": { "installed": { "installedAt": home.days_ago(200.0) } } });
    home.edit_json("home/.claude.json", |profile| {
        profile["skillUsage"]["counted"] = counter
    })
    .write("home/.agents/.skill-lock.json", lock.to_string());
    for (id, verdict) in [
        ("user/counted", "unused"),
        ("user/installed", "unused"),
        ("user/fresh", "too new"),
    ] {
        judged(&home, id, verdict);
    }
}
