//! The clean-up plan, its cards, and fit.

use super::journey::Journey;
use crate::agent::claude::precedence::Status;
use crate::testing::Home;
use crate::tui::overlay::Overlay;
use crate::tui::overlay::deck::Deck;
use std::collections::BTreeMap;

/// A hundred skills, over budget, of which `idle-0` to `idle-59` are unused.
fn crowded() -> Home {
    let home = Home::new();
    let names: Vec<String> = (0..60)
        .map(|n| format!("idle-{n}"))
        .chain((0..40).map(|n| format!("busy-{n}")))
        .collect();
    for (at, name) in names.iter().enumerate() {
        home.skill_at(
            &format!("~/skills/{name}"),
            &format!("description: {}", format!("topic{at} ").repeat(45)),
        );
    }
    home.seasoned(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let mut session = home.session("app", 1.0);
    for name in &names[60..] {
        session = session.called(name, "");
    }
    session.save();
    home
}

fn deck(journey: &Journey) -> &Deck {
    let Some(Overlay::Deck(deck)) = &journey.screen.overlay else {
        panic!("no deck is open")
    };
    deck
}

fn assert_lean_and_reversible(
    home: &Home,
    before: &BTreeMap<String, String>,
    journey: &mut Journey,
    promised: usize,
) {
    let shelf = journey.loses("dropped").screen.loaded.shelf.clone();
    assert_eq!(shelf.listing.width(), promised);
    assert_eq!(
        shelf
            .rows
            .iter()
            .filter(|row| row.name().starts_with("busy") && row.outcome.status == Status::Listed)
            .count(),
        40
    );
    journey.press("u").sees("descriptions do not fit");
    assert_eq!(home.tree(), *before);
}

#[test]
fn the_deck_takes_a_crowded_shelf_to_one_that_fits_in_a_key_a_card() {
    let home = crowded();
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .sees("skills are unused. A review brings it to ~")
        .sees("descriptions do not fit")
        .press("r C");
    for _ in 0..deck(&journey).cards.len() {
        journey.tap("enter");
    }
    let promised = deck(journey.rest().sees("Apply these as one change?"))
        .total
        .after
        .width;
    assert_eq!(home.tree(), before);
    journey.press("enter").sees("only after /compact");
    assert!(!home.has("~/skills/idle-0"));
    assert_lean_and_reversible(&home, &before, &mut journey, promised);
}

#[test]
fn fit_does_it_in_two_keys_and_moves_no_file() {
    let home = crowded();
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .press("f")
        .sees("every description fits")
        .press("space")
        .sees("descriptions dropped")
        .press("space");
    let Some(Overlay::Cleanup(sheet)) = &journey.screen.overlay else {
        panic!("fit is not open")
    };
    let promised = sheet.effect.clone().unwrap().unwrap().after.width;
    journey.press("enter");
    assert!(!home.has("~/skills.disabled"));
    assert_lean_and_reversible(&home, &before, &mut journey, promised);
}

/// Three unused skills, the longest first, and no bundled one.
fn small() -> Home {
    let home = Home::new();
    for (name, words) in [("first", 30), ("second", 20), ("third", 10)] {
        home.skill_at(
            &format!("~/skills/{name}"),
            &format!("description: {}", "word ".repeat(words)),
        );
    }
    home.settings(serde_json::json!({ "disableBundledSkills": true, "skillOverrides": { "plugin-authoring": "off" } }))
        .seasoned(&["first", "second", "third"]);
    home
}

#[test]
fn a_card_can_be_taken_back_and_leaving_early_asks() {
    let home = small();
    let mut journey = Journey::start(&home);
    journey
        .press("r C")
        .sees("card 1 of 3")
        .sees("Offered in 12 sessions")
        .press("a")
        .sees("1 decision so far: saves ~")
        .press("h N");
    journey
        .press("d")
        .sees("Move second to the trash?")
        .press("y q")
        .sees("Apply what you have decided so far?")
        .sees("Name-only first")
        .sees("Remove second");
    journey
        .press("h")
        .sees("card 3 of 3")
        .press("q y")
        .sees("Review: 2 decisions");
    assert!(
        home.has("~/skills/first")
            && !home.has("~/skills/second")
            && home.read("~/settings.json").contains("name-only")
    );
    let decided = home.tree();
    journey.press("r C a esc n").loses("Review ·");
    assert_eq!(home.tree(), decided);
}

#[test]
fn a_keep_is_remembered_shown_and_lifted() {
    let home = small();
    Journey::start(&home)
        .sees("3 skills are unused")
        .press("r C K q y")
        .sees("2 skills are unused");
    let mut journey = Journey::start(&home);
    journey.press("r C").sees("card 1 of 2").press("esc");
    assert_eq!(journey.on("is:kept").sees("· kept").names(), ["first"]);
    journey
        .press("K")
        .sees("Stopped keeping first")
        .sees("3 skills are unused");
}

#[test]
fn a_card_offers_only_what_works() {
    let home = small();
    home.write(
        "~/agents/writer.md",
        "---\nname: writer\nskills: [first]\n---\n",
    );
    Journey::start(&home)
        .press("r C")
        .sees("Named by the subagent writer")
        .sees("Suggested: name-only")
        .press("a")
        .sees("Archive is not offered for first")
        .sees("card 1 of 3");
}

#[test]
fn on_thin_evidence_the_deck_opens_and_suggests_nothing() {
    let home = Home::new();
    home.skill_at(
        "~/skills/deploy",
        &format!("description: {}", "word ".repeat(300)),
    );
    for days_ago in [9.0, 6.0, 4.0, 1.0] {
        home.session("app", days_ago)
            .listing(&["- deploy: Ships.".into(), "- dataviz: Plots.".into()])
            .save();
    }
    let mut journey = Journey::start(&home);
    journey
        .sees("Unused skills will show from")
        .press("r C")
        .sees("no use in 9 days, 4 sessions")
        .sees("No suggestion")
        .press("enter q")
        .loses("Review ·");
    assert!(!home.has("~/settings.json"));
}

#[test]
fn only_n_discards_a_review() {
    let mut journey = Journey::demo();
    journey
        .press("r C enter esc esc q")
        .sees("1 decision")
        .sees("n discards them");
    journey.press("n").sees("discarded");
    assert!(journey.screen.tabs.history.journal().is_empty());
}

#[test]
fn two_keys_deliver_what_the_banner_promised() {
    let home = crowded();
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey.sees("A review brings it to ~");
    let promised = journey.screen.loaded.after_review().unwrap().width;
    journey
        .press("r")
        .sees("every description fits")
        .sees("60 unused: archive")
        .press("enter");
    assert_lean_and_reversible(&home, &before, &mut journey, promised);
}

#[test]
fn a_line_opens_to_its_skills_where_any_choice_can_be_changed() {
    let home = small();
    Journey::start(&home)
        .press("r l j T j space j")
        .sees("1 user-only, 1 as is, 1 archive")
        .press("h")
        .loses("second")
        .press("enter")
        .sees("Review: 2 decisions");
    assert_eq!(
        home.parsed("~/settings.json")["skillOverrides"]["first"],
        "user-invocable-only"
    );
    assert!(home.has("~/skills/second") && !home.has("~/skills/third"));
}

#[test]
fn the_rest_of_the_cards_can_be_taken_at_once() {
    let home = small();
    Journey::start(&home)
        .press("r C l A")
        .sees("2 decisions")
        .press("enter")
        .sees("u undoes it");
    assert!(home.has("~/skills/first") && !home.has("~/skills/third"));
}
