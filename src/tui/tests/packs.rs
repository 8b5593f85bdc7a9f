//! The shelf folded by pack.

use super::journey::Journey;
use crate::testing::Home;

/// 20 skills named `seo-…`, one of them in use; a plugin with one of 3 in use; and 2 loose skills.
fn crowded() -> Home {
    let home = Home::new();
    let mut names: Vec<String> = (10..30).map(|number| format!("seo-{number}")).collect();
    names.extend(["deploy", "notes"].map(str::to_owned));
    for name in &names {
        home.skill(name);
    }
    home.plugin("office", &["pdf", "slides", "sheets"]);
    names.extend(["office:pdf", "office:slides", "office:sheets"].map(str::to_owned));
    home.seasoned(&Vec::from_iter(names.iter().map(String::as_str)));
    home.folder("other");
    home.session("app", 2.0)
        .called("office:pdf", "")
        .typed("seo-10", "")
        .save();
    home.session("other", 1.0).typed("seo-10", "").save();
    home
}

/// Puts the cursor on the line of the pack that has this skill.
fn on_pack_of<'a>(journey: &'a mut Journey, skill: &str) -> &'a mut Journey {
    journey.on(skill).press("esc h")
}

#[test]
fn a_crowded_shelf_opens_folded_with_totals_and_a_small_one_flat() {
    let mut journey = Journey::start(&crowded());
    journey
        .sees("▸ seo 20 user on ~")
        .sees("1 2 1d ago")
        .sees("▸ Claude Code");
    assert_eq!(journey.names().len(), 2);
    assert_eq!(journey.press("z").loses("▸").names().len(), 22);

    let home = Home::new();
    home.skill("seo-a").skill("seo-b").skill("seo-c");
    let mut journey = Journey::start(&home);
    assert_eq!(journey.names().len(), 3);
    journey.press("z").sees("▸ seo 3");
}

#[test]
fn a_pack_opens_and_closes_in_place() {
    let home = crowded();
    let mut journey = Journey::start(&home);
    on_pack_of(&mut journey, "office:pdf")
        .sees("A plugin with 3 skills. 1 is in use, 2 are unused.")
        .loses("slides plugin")
        .press("enter")
        .sees("▾ office")
        .sees("slides plugin on")
        .press("j h")
        .sees("> ▸ office")
        .press("l")
        .sees("▾ office")
        .press("enter")
        .sees("▸ office");
}

#[test]
fn a_key_on_a_pack_acts_on_all_of_it_as_one_change() {
    let home = crowded();
    let before = home.tree();
    let mut journey = Journey::start(&home);
    on_pack_of(&mut journey, "seo-11")
        .press("space space")
        .sees("seo 20 user user-only");
    assert_eq!(
        home.read("~/settings.json")
            .matches("user-invocable-only")
            .count(),
        20
    );
    journey.press("u");
    assert_eq!(home.tree(), before);

    journey
        .press("a")
        .sees("and 17 more?")
        .sees("In use: seo-10.")
        .press("y")
        .sees("Archive (20)")
        .press("u");
    assert_eq!(home.tree(), before);

    journey
        .on("seo-11")
        .press("o esc h")
        .sees("seo 20 user mixed");
    journey.press("m").sees("20 marked").sees("● ▸ seo");
}

#[test]
fn o_on_a_plugin_switches_it_and_a_narrow_screen_says_which_key_helps() {
    let home = crowded();
    let mut journey = Journey::start(&home).sized(80, 24);
    on_pack_of(&mut journey, "office:slides")
        .sees("r reviews the unused ones.")
        .press("a")
        .sees("A plugin's files stay with it")
        .press("o")
        .sees("In use, and going too: office:pdf")
        .press("y")
        .sees("Turned the plugin office@market off");
    assert_eq!(
        home.parsed("~/settings.json")["enabledPlugins"]["office@market"],
        false
    );
}

#[test]
fn the_filter_looks_inside_packs_and_refuses_a_word_that_it_does_not_know() {
    let home = crowded();
    let mut journey = Journey::start(&home);
    assert_eq!(journey.on("seo-17").names(), ["seo-17"]);
    assert_eq!(journey.press("esc").sees("▾ seo").selected(), "seo-17");
    assert_eq!(journey.on("pack:seo").names().len(), 20);
    journey
        .on("is:unsued")
        .sees("does not know is:unsued")
        .sees("unused, used, never");
    journey
        .on("state:off")
        .sees("state:off is no filter word")
        .sees("scope: takes");
}

#[test]
fn a_dropped_row_shows_what_is_sent_for_it() {
    let home = Home::new();
    let description = format!("description: {}", "word ".repeat(200));
    home.skill_at("~/skills/wordy", &description)
        .settings(serde_json::json!({ "skillListingBudgetFraction": 0.0001 }));
    let mut journey = Journey::start(&home);
    let shelf = journey.screen.loaded.shelf.clone();
    let row = shelf.named("wordy").next().unwrap();
    assert!(row.full.tokens > row.cost.tokens + 100);
    journey
        .on("wordy")
        .sees(&format!("dropped ~{} ", row.cost.tokens));
}

#[test]
fn a_long_name_loses_its_prefix_and_keeps_its_end() {
    let home = Home::new();
    home.plugin(
        "superpowers-extended-edition",
        &["writing-plans", "writing-skills"],
    )
    .skill("a-very-long-name-for-a-skill-that-reads")
    .skill("a-very-long-name-for-a-skill-that-writes");
    let mut journey = Journey::start(&home).sized(80, 40);
    journey.sees("…:writing-plans").sees("…:writing-skills");
    journey.sees("that-reads").sees("that-writes");
}

#[test]
fn the_demo_has_packs_a_partly_used_plugin_and_a_regret() {
    let mut journey = Journey::demo();
    journey.sees("▸ acme/growth").sees("▸ k8s");
    assert_eq!(journey.screen.loaded.shelf.regrets[0].name, "sprint-retro");
    on_pack_of(&mut journey, "papers:pdf").sees("r reviews the unused ones.");
}

#[test]
fn a_changed_line_stays_under_the_cursor_and_takes_its_true_place_once_that_leaves() {
    let home = Home::new();
    home.skill("alpha-one")
        .skill("beta-one")
        .skill("gamma")
        .seasoned(&["alpha-one", "beta-one", "gamma"]);
    let mut journey = Journey::start(&home);
    journey.on("scope:user");
    let before: Vec<String> = journey.names().into_iter().map(str::to_owned).collect();
    journey.press("g space space").rest();
    assert_eq!(journey.names(), before);
    assert_eq!(journey.press("j").selected(), before[1]);
    assert_eq!(journey.names(), [&before[1], &before[2], &before[0]]);
}

#[test]
fn the_here_column_is_shown_only_where_it_differs_from_uses() {
    Journey::start(&crowded()).sees("Here");
    let home = Home::new();
    home.skill("lint")
        .session("app", 1.0)
        .typed("lint", "")
        .save();
    assert!(!Journey::start(&home).sees("Uses").shows("Here"));
}

#[test]
fn history_opens_a_review_and_takes_back_one_pack_or_skill() {
    let home = crowded();
    let mut journey = Journey::start(&home);
    journey
        .press("r")
        .sees("Review")
        .press("enter")
        .sees("mod")
        .press("y")
        .rest();
    journey
        .press("5 enter")
        .sees("▸ office (2)")
        .sees("▸ seo (19)");
    let states = || home.parsed("~/settings.json")["skillOverrides"].clone();

    journey
        .press("j j u")
        .sees("Took back change 1 for office:sheets")
        .loses("▸ office");
    assert!(states()["office:slides"].is_null());
    assert!(states()["seo-11"].is_string());

    journey
        .press("g j j j enter")
        .sees("▾ seo")
        .press("j u")
        .sees("for seo-11");
    assert!(states()["seo-11"].is_null());
    assert!(states()["seo-12"].is_string());

    // As the message says, and although the cursor was on a part.
    journey.press("u").sees("Undone");
    assert!(states()["seo-11"].is_string());
    assert!(states()["seo-12"].is_string());
}
