//! What the screen shows before everything has been read, and when reading fails.

use super::journey::{GIVE_UP, Journey};
use crate::testing::{self, Home};
use std::time::Duration;

#[test]
fn what_has_not_been_read_yet_is_not_shown_as_empty() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::unloaded(testing::env(&home), Duration::ZERO);
    assert!(
        journey
            .tap("/ deploy enter")
            .shows("Still reading its files and what names it")
    );
    assert!(journey.tap("] ]").shows("Still reading its files…"));
    assert!(journey.tap("2").shows("Checking…") && !journey.shows("0 findings"));
    assert!(journey.tap("5").shows("Reading the changes…") && !journey.shows("0 changes"));
    assert!(journey.tap("P").shows("still being read"));

    journey
        .loaded()
        .press("P")
        .sees("The trash is empty.")
        .sees("No change has been made yet");
    journey.press("1").loses("Still reading");
}

#[test]
fn settings_that_break_while_the_screen_is_open_are_told_at_once() {
    let home = Home::new();
    let mut journey = Journey::start(&home);
    home.write("~/settings.json", "{\"a\": 1,}");
    journey.sees("trailing comma at line 1");
}

#[test]
fn a_ledger_that_fails_before_the_first_frame_is_told_and_ends_the_scan() {
    let home = Home::new();
    let env = testing::env(&home);
    let mut ledger = crate::store::Db::open(&env, &crate::store::schema::LEDGER).unwrap();
    ledger
        .run(|db| Ok(db.execute_batch("DROP TABLE sightings")?))
        .unwrap();
    // With this much patience, the failure comes first.
    Journey::unloaded(env, GIVE_UP)
        .loaded()
        .sees("Cannot count uses");
}
