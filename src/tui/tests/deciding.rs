//! The clean-up plan, its cards, and fit.

use super::journey::Journey;
use crate::agent::outcome::Status;
use crate::testing::Home;
use crate::tui::overlay::Overlay;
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

fn assert_lean_and_reversible(
    home: &Home,
    before: &BTreeMap<String, String>,
    journey: &mut Journey,
    promised: usize,
) {
    let shelf = journey.loses("dropped").screen.loaded.shelf.clone();
    assert_eq!(shelf.listing.cost.width, promised);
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
fn fit_does_it_in_two_keys_and_moves_no_file() {
    let home = crowded();
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .press("f")
        .sees("nothing dropped")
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
fn the_cards_are_the_plans_own_items_and_lead_back_to_it() {
    let home = small();
    let mut journey = Journey::start(&home);
    journey
        .press("r C")
        .sees("card 1 of 3")
        .sees("Offered in 12 sessions")
        .press("a")
        .sees("card 2 of 3")
        .press("h N d enter")
        .sees("1 name-only, 1 remove, 1 user-only")
        .press("enter")
        .sees("Move second to the trash?")
        .press("y")
        .sees("Review: 3 decisions");
    assert!(home.has("~/skills/first") && !home.has("~/skills/second"));
    let states = &home.parsed("~/settings.json")["skillOverrides"];
    assert_eq!(
        (&states["first"], &states["third"]),
        (&"name-only".into(), &"user-invocable-only".into())
    );
}

#[test]
fn a_on_a_line_archives_what_nothing_refers_to() {
    let home = small();
    home.write("app/CLAUDE.md", "Start with first.");
    Journey::start(&home)
        .press("r")
        .sees("no file moves")
        .press("a")
        .sees("1 name-only, 2 archive")
        .loses("no file moves")
        .press("enter")
        .sees("u undoes it");
    assert!(
        home.has("~/skills/first") && !home.has("~/skills/second") && !home.has("~/skills/third")
    );
}

#[test]
fn a_plan_that_the_disk_or_the_logs_have_overtaken_is_shown_anew() {
    let changes: [fn(&Home); 2] = [
        |home| {
            home.write("app/docs/CLAUDE.md", "Start with first.");
        },
        |home| {
            drop(
                home.session("app", 0.0)
                    .called("first", "~/skills/first")
                    .save(),
            )
        },
    ];
    for change in changes {
        let home = small();
        let mut journey = Journey::start(&home);
        journey.press("r").sees("3 unused: user-only");
        change(&home);
        let before = home.tree();
        journey
            .press("enter")
            .sees("This is the new plan")
            .loses("3 unused: user-only");
        assert_eq!(home.tree(), before);

        journey.press("enter").sees("u undoes it");
        assert_ne!(
            home.parsed("~/settings.json")["skillOverrides"]["first"],
            "user-invocable-only"
        );
    }
}

#[test]
fn a_keep_is_remembered_shown_and_lifted() {
    let home = small();
    Journey::start(&home)
        .sees("3 skills unused")
        .press("r space C K q enter")
        .sees("2 skills unused");
    let mut journey = Journey::start(&home);
    journey.press("r C").sees("card 1 of 2").press("esc esc");
    assert_eq!(journey.on("is:kept").sees("· kept").names(), ["first"]);
    journey
        .press("K")
        .sees("Stopped keeping first")
        .sees("3 skills unused");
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
        .press("enter q q")
        .loses("Review ·");
    assert!(!home.has("~/settings.json"));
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
        .sees("nothing dropped")
        .sees("60 unused: user-only")
        .press("enter");
    assert_lean_and_reversible(&home, &before, &mut journey, promised);
}

#[test]
fn a_line_opens_to_its_skills_where_any_choice_can_be_changed() {
    let home = small();
    Journey::start(&home)
        .press("r l j j a space j a")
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
