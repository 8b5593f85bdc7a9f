//! The screen follows what other programs do to the disk.

use super::journey::Journey;
use crate::testing::Home;
use crate::tui::worker::jobs::Job;
use crate::tui::worker::watch::Stale;
use serde_json::json;
use std::fs;
use std::time::Instant;

#[test]
fn the_list_follows_skills_that_come_change_and_go() {
    let home = Home::new();
    let mut journey = Journey::start(&home);
    journey.on("zz");
    home.skill("zz-one");
    journey.sees("Does zz-one.");
    home.project_skill("zz-two");
    journey.sees("zz-two project");
    home.write(
        "~/skills/zz-one/next",
        "---\ndescription: Saved by rename.\n---\n",
    );
    fs::rename(
        home.path("~/skills/zz-one/next"),
        home.path("~/skills/zz-one/SKILL.md"),
    )
    .unwrap();
    journey.sees("Saved by rename.");
    fs::remove_dir_all(home.path("app/.claude")).unwrap();
    journey.loses("zz-two");
    home.project_skill("zz-again");
    assert_eq!(journey.sees("zz-again").sees("/zz").selected(), "zz-one");
}

#[test]
fn a_link_added_later_is_followed_to_its_target() {
    let home = Home::new();
    home.skill("first")
        .skill_at("elsewhere/shared", "description: Before.");
    let mut journey = Journey::start(&home);
    home.link("~/skills/shared", home.path("elsewhere/shared"));
    journey.on("shared").sees("Before.");
    home.skill_at("elsewhere/shared", "description: Afterwards.");
    journey.sees("Afterwards.");
}

#[test]
fn settings_saved_by_another_program_and_a_growing_transcript_show() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey.on("deploy");
    home.settings(json!({ "skillOverrides": { "deploy": "name-only" } }));
    journey.sees("user name-only");
    let file = home.session("app", 2.0).typed("deploy", "").save();
    journey.sees("1 2d ago");
    home.append(&file, home.session("app", 1.0).called("deploy", "").text);
    journey.sees("2 1d ago");
}

#[test]
fn a_change_from_outside_is_not_counted_as_the_effect_of_the_next_key() {
    let home = Home::new();
    home.skill("deploy").skill("zz-idle");
    home.settings(json!({ "skillOverrides": { "deploy": "off", "zz-idle": "off" } }));
    let mut journey = Journey::start(&home);
    journey.on("zz-idle");
    home.settings(json!({ "skillOverrides": { "zz-idle": "off" } }));
    // The watcher sends the same, but may be slower than the key.
    let noticed = Job::Stale(Stale::Files, Instant::now());
    journey.screen.worker.send(noticed);
    journey.press("a").sees("Archived zz-idle");
    assert!(!journey.shows("adds"), "{}", journey.text());
}

#[test]
fn nested_roots_turn_up_as_dormant() {
    let home = Home::new();
    home.skill_at("app/web/.claude/skills/storybook", "description: Stories.");
    Journey::start(&home)
        .on("storybook")
        .sees("dormant: loads once Claude reads a file under web/");
}

#[test]
fn p_switches_to_another_project() {
    let home = Home::new();
    home.project_skill("lint")
        .write("site/.git/HEAD", "")
        .skill_at("site/.claude/skills/publish", "description: Publishes.");
    home.session("site", 1.0)
        .typed("publish", "site/.claude/skills/publish")
        .save();
    let mut journey = Journey::start(&home);
    journey
        .press("p")
        .sees("site 1 1d ago")
        .press("enter")
        .sees("publish project");
    assert_eq!(journey.names(), ["publish"]);
}
