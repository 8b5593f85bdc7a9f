//! The action menu.

use super::journey::Journey;
use crate::testing::Home;

#[test]
fn the_menu_finds_an_action_by_its_words_shows_its_key_and_runs_it() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press(": OFF space turn")
        .sees("Actions (1)")
        .sees("turn on or off o")
        .press("enter")
        .loses("Actions");
    let states = &home.parsed("~/settings.json")["skillOverrides"];
    assert_eq!(states["deploy"], "off");
}

#[test]
fn the_menu_offers_only_what_can_act_on_this_row_and_this_tab() {
    let home = Home::new();
    home.skill("deploy").plugin("office", &["pdf"]);
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey.on("deploy").press(": trash").sees("Actions (1)");
    journey.press("esc").on("office:pdf").press(": trash");
    journey.sees("No such action here").press("enter esc");
    journey.press("4 : sort").sees("No such action here");
    assert_eq!(home.tree(), before);
}
