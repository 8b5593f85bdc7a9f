//! Asking why a skill does not fire, and moving or renaming it.

use super::journey::Journey;
use crate::testing::Home;
use serde_json::json;

#[test]
fn w_shows_the_checklist_and_x_mends_the_cause() {
    let home = Home::new();
    home.skill("ship")
        .settings(json!({ "skillOverrides": { "ship": "off" } }));
    let mut journey = Journey::start(&home);
    journey
        .on("ship")
        .press("W")
        .sees("It is off.")
        .sees("✗ on")
        .sees("skillshelf set on ship");
    journey
        .press("x")
        .sees("Set ship to on everywhere?")
        .press("y");
    journey
        .press("W")
        .sees("Nothing is in its way.")
        .press("esc")
        .loses("well-described");
}

#[test]
fn the_menu_renames_a_skill_after_showing_the_steps_and_the_cursor_follows_it() {
    let home = Home::new();
    home.skill("alpha")
        .skill_at("~/skills/ship", "name: ship\ndescription: Ships.");
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .on("ship")
        .press(": r e n a m e enter")
        .sees("New name for user/ship");
    journey
        .press("p e r enter")
        .sees("Rename ship to shipper?")
        .sees("move ~/.claude/skills/ship to");
    assert_eq!(home.tree(), before);
    journey.press("y").sees("Renamed ship to shipper");
    assert_eq!(journey.selected(), "shipper");
    journey.press("u");
    assert_eq!(home.tree(), before);
}

#[test]
fn the_menu_offers_the_moves_that_would_change_the_row() {
    let home = Home::new();
    home.write("~/commands/tidy.md", "Tidy up.");
    let mut journey = Journey::start(&home);
    journey
        .on("tidy")
        .press(":")
        .sees("move it to this project");
    assert!(!journey.shows("move it to your own skills"));
    journey
        .press("i n t o space s k i l l enter")
        .sees("Turn the command tidy into")
        .press("y");
    journey
        .press(": m o v e space p r o j e c t enter")
        .sees("Move tidy to")
        .press("y");
    assert!(home.has("app/.claude/skills/tidy/SKILL.md"));
}

#[test]
fn x_on_a_duplicate_offers_a_free_name_with_the_diff_in_view() {
    let home = Home::new();
    home.skill("ship").project_skill("ship");
    let mut journey = Journey::start(&home).sized(80, 30);
    journey
        .checked()
        .press("2 x")
        .sees("New name for project/ship")
        .sees("app-ship");
    journey
        .press("enter")
        .sees("Rename ship to app-ship?")
        .sees("+description: Does ship here.");
    journey.press("y").loses("runs in place of");
    assert!(home.has("app/.claude/skills/app-ship/SKILL.md"));
}

#[test]
fn x_on_a_loose_file_offers_to_give_it_a_folder() {
    let home = Home::new();
    home.write("~/skills/notes.md", "---\ndescription: Takes notes.\n---\n");
    let mut journey = Journey::start(&home);
    journey
        .checked()
        .press("2 x")
        .sees("Move notes to ~/.claude/skills/notes?")
        .press("y");
    assert!(home.has("~/skills/notes/SKILL.md"));
}
