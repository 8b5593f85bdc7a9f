//! The budget, the cap, and which descriptions are dropped.

use super::{entries, lines, stands};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

const BUDGET: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";

/// Skills `a`, `b` and `c`, whose descriptions need 50, 50 and 10 columns, with `room` left for descriptions.
fn crowded(room: usize) -> Home {
    let names_alone = "- a\n- b\n- c".len();
    let home = Home::new().var(BUDGET, &(names_alone + room).to_string());
    for (name, columns) in [("a", 50), ("b", 50), ("c", 10)] {
        home.skill_at(
            &format!("~/skills/{name}"),
            &format!("description: {}", "x".repeat(columns - ": ".len())),
        );
    }
    let built_in = json!({ "cc-plugin-plugin-authoring@builtin": false });
    home.settings(json!({ "disableBundledSkills": true, "enabledPlugins": built_in }));
    home
}

fn described(home: &Home) -> Vec<String> {
    let entries = entries(home, "")
        .into_iter()
        .filter(|entry| entry["described"] == true);
    entries
        .map(|entry| entry["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_budget_follows_the_models_window() {
    for (model, variable, budget) in [
        ("default", "", 30_000),
        ("haiku", "", 30_000),
        ("unheard-of", "", 30_000),
        ("claude-opus-4-1", "", 30_000),
        ("claude-sonnet-4-5", "", 8_000),
        ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", "", 8_000),
        ("claude-sonnet-4-5[1m]", "", 40_000),
        ("opus[1m]", "CLAUDE_CODE_DISABLE_1M_CONTEXT=1", 6_000),
        (
            "claude-opus-4-1",
            "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP=1",
            8_000,
        ),
        (
            "default",
            "ANTHROPIC_DEFAULT_OPUS_MODEL=claude-opus-4-6",
            40_000,
        ),
        ("unheard-of", "CLAUDE_CODE_MAX_CONTEXT_TOKENS=100000", 3_000),
        ("opus", "CLAUDE_CODE_MAX_CONTEXT_TOKENS=100000", 30_000),
    ] {
        let mut home = Home::new();
        home.vars.extend(
            variable
                .split_once('=')
                .map(|(name, value)| (name.into(), value.into())),
        );
        assert_eq!(
            home.json(&format!("listing --model {model}"))["budget"],
            budget,
            "{model} {variable}"
        );
    }
}

#[test]
fn the_flag_beats_the_variable_beats_the_settings_and_the_source_is_told() {
    let home = Home::new();
    says(
        &home.run("listing").err,
        &["(the default)", "1% of a 1M window"],
    );
    home.settings(json!({ "model": "claude-haiku-4-5" }));
    says(
        &home.run("listing").err,
        &["claude-haiku-4-5 (from ~/.claude/settings.json)", "200K"],
    );
    let home = home.var("ANTHROPIC_MODEL", "claude-opus-4-6");
    says(
        &home.run("listing").err,
        &["claude-opus-4-6 (from ANTHROPIC_MODEL)"],
    );
    says(
        &home.run("listing --model sonnet").err,
        &["claude-sonnet-5-6 (from --model)"],
    );
}

#[test]
fn the_variable_beats_the_fraction_if_it_is_a_number() {
    for (value, budget) in [
        ("5e3", 5000),
        ("0x1000", 4096),
        ("5,000", 5000),
        ("0", 209),
        ("5000x", 209),
        ("", 209),
    ] {
        let home = Home::new().var(BUDGET, value);
        home.settings(json!({ "skillListingBudgetFraction": 0.00007 }));
        assert_eq!(home.json("listing")["budget"], budget, "{value}");
    }
    let home = Home::new().var(BUDGET, "5000");
    assert_eq!(
        home.settings(json!({ "env": { BUDGET: "7000" } }))
            .json("listing")["budget"],
        7000
    );
}

#[test]
fn the_cap_counts_utf16_units_and_the_width_counts_columns() {
    for (description, text, columns) in [
        ("abcde", "abcde", 5),
        ("abcdef", "abcd…", 5),
        ("日本語の説明", "日本語の…", 9),
        ("a<b", "a&lt…", 5),
        ("abc🚀d", "abc\u{fffd}…", 4),
    ] {
        let home = Home::new();
        home.skill_at("~/skills/s", &format!("description: {description}"));
        let entry = &entries(home.settings(json!({ "skillListingMaxDescChars": 5 })), "")[0];
        assert_eq!(
            (&entry["text"], &entry["width"]),
            (&json!(format!("- s: {text}")), &json!(5 + columns))
        );
    }
    let home = Home::new();
    home.skill_at("~/skills/s", &format!("description: {}", "x".repeat(1537)));
    assert_eq!(lines(&home, ""), [format!("- s: {}…", "x".repeat(1535))]);
}

#[test]
fn a_description_that_does_not_fit_is_skipped_whole_and_the_next_is_tried() {
    let cases: [(usize, &[&str]); 5] = [
        (110, &["a", "b", "c"]),
        (109, &["a", "b"]),
        (60, &["a", "c"]),
        (49, &["c"]),
        (9, &[]),
    ];
    for (room, kept) in cases {
        assert_eq!(described(&crowded(room)), kept, "{room}");
    }
    stands(
        &crowded(60),
        "user/b",
        "dropped",
        "needs 50 chars, and 10 were left",
    );
}

#[test]
fn descriptions_go_to_the_highest_count_which_halves_each_week_down_to_a_tenth() {
    for (uses, days_ago, winner) in [(3, 7, "b"), (3, 14, "a"), (11, 300, "b"), (9, 300, "a")] {
        let home = crowded(50);
        let counter = |uses: i64, days: i64| json!({ "usageCount": uses, "lastUsedAt": home.now.timestamp_millis() - days * 86_400_000 });
        home.write(
            "home/.claude.json",
            json!({ "skillUsage": { "a": counter(1, 0), "b": counter(uses, days_ago) } })
                .to_string(),
        );
        assert_eq!(
            described(&home),
            [winner],
            "{uses} uses {days_ago} days ago"
        );
    }
}

#[test]
fn names_and_most_bundled_descriptions_stay_however_small_the_budget() {
    let home = Home::new().var(BUDGET, "100");
    assert_eq!(home.json("listing")["width"], 6314);
    stands(&home, "bundled/init", "dropped", "over budget");
    home.skill_at("managed/.claude/skills/policy", "name: rules")
        .skill("simplify");
    assert_eq!(lines(&home, ""), ["- policy (rules)", "- simplify"]);
}

#[test]
fn the_cap_cuts_bundled_descriptions_too_and_their_line_ends_take_no_column() {
    let home = Home::new();
    home.settings(json!({ "skillListingMaxDescChars": 300 }));
    let widths = ["loop", "claude-api", "simplify"]
        .map(|name| home.row(&format!("bundled/{name}"))["listing_width"].clone());
    assert_eq!(widths, [308, 313, 188]);
}
