//! Selectors in the filter, groups and focus.

use super::journey::Journey;
use crate::testing::Home;
use serde_json::json;

const LOCAL: &str = "app/.claude/settings.local.json";

fn shelf() -> Home {
    let home = Home::new();
    for name in ["seo-audit", "seo-links", "seo-maps", "deploy", "notes"] {
        home.skill(name);
    }
    home
}

#[test]
fn the_filter_takes_globs_packs_and_groups() {
    let home = shelf();
    home.write("own/config.toml", "[groups]\nWork = ['deploy', '*maps']\n");
    let mut journey = Journey::start(&home);
    assert_eq!(journey.on("*-links").names(), ["seo-links"]);
    assert_eq!(journey.on("@seo").names().len(), 3);
    assert_eq!(journey.on("@Work space @seo").names(), ["seo-maps"]);
    journey
        .on("@Wrok")
        .sees("no group or pack is named Wrok")
        .sees("Did you mean @Work?");
}

#[test]
fn marked_rows_go_into_a_group_and_out_again() {
    let home = shelf();
    let mut journey = Journey::start(&home);
    journey.on("deploy").press("m").on("notes").press("m");
    journey
        .press(": into space group enter")
        .sees("Group for 2 skills:");
    journey
        .press("work enter")
        .sees("to the group work?")
        .press("y");
    assert_eq!(journey.on("@work").names().len(), 2);

    journey
        .on("notes")
        .sees("Groups work")
        .press(": out space of space group enter y");
    assert_eq!(journey.on("@work").names(), ["deploy"]);
    journey.press(": list space groups enter").sees("@work (1)");
    journey
        .press(": delete space group enter work enter y")
        .sees("Deleted the group work");
}

#[test]
fn the_header_shows_the_focus_and_the_newer_skills_outside_it() {
    let home = shelf();
    let before = home.folder("app/.claude").tree();
    let mut journey = Journey::start(&home);
    journey
        .press(": focus space clear")
        .sees("No such action")
        .press("esc");
    journey
        .press(": focus space type enter @sea enter")
        .sees("Did you mean @seo?");
    journey
        .press(": focus space type enter @seo enter")
        .sees("Before")
        .press("y");
    journey.sees("Focus on @seo · 2 skills user-only here");

    home.skill("fresh");
    journey.sees("1 newer skill is outside it");
    journey
        .press(": focus space again enter y")
        .sees("3 skills user-only")
        .loses("outside it");
    journey
        .press(": focus space clear enter y")
        .loses("Focus on");
    std::fs::remove_dir_all(home.path("~/skills/fresh")).unwrap();
    assert_eq!(home.tree(), before);
    journey.press("u").sees("Focus on @seo");
}

#[test]
fn a_focus_on_a_pack_or_on_what_is_used_needs_no_typing() {
    let home = shelf();
    home.session("app", 1.0).typed("deploy", "").save();
    let mut journey = Journey::start(&home);
    journey
        .press("z")
        .on("seo-maps")
        .press("esc h : focus space marked enter y");
    journey.sees("Focus on @seo");
    journey
        .press(": focus space used enter y")
        .sees("Focus on what is used here");
    let states = &home.parsed(LOCAL)["skillOverrides"];
    assert_eq!(states["seo-maps"], json!("user-invocable-only"));
    assert!(states["deploy"].is_null());
}
