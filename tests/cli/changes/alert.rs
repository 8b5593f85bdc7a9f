//! The alert, as `status` tells it.

use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

/// `status` reads no transcript, so a scan comes first.
fn status(home: &Home, config: &str) -> Value {
    home.write("own/config.toml", config).ok("list");
    home.json("status")
}

#[test]
fn each_threshold_raises_the_alert_once_it_is_passed() {
    let home = Home::new();
    let found = status(home.skill("a").skill("b").seasoned(&["a", "b"]), "");
    let unused = 2;
    let tokens = found["tokens"].as_u64().unwrap() + found["subagent_tokens"].as_u64().unwrap();
    for (unused, tokens, told) in [
        (unused, tokens, None),
        (unused - 1, tokens, Some(" unused")),
        (unused, tokens - 1, Some("(over limit)")),
    ] {
        let status = status(
            &home,
            &format!("[alert]\nunused = {unused}\ntokens = {tokens}"),
        );
        let line = home.ok("status");
        assert_eq!(
            (status["alert"] == true, line.starts_with("! ")),
            (told.is_some(), told.is_some()),
            "{line}"
        );
        assert!(
            line.contains(told.unwrap_or("tokens")) && line.lines().count() == 1 && line.len() < 80,
            "{line}"
        );
    }
}

#[test]
fn a_dropped_description_raises_the_alert_with_no_history_at_all() {
    let home = Home::new().var("SLASH_COMMAND_TOOL_CHAR_BUDGET", "100");
    says(&home.skill("a").ok("status"), &["! ", " dropped"]);
}

#[test]
fn the_unused_half_is_quiet_until_the_history_spans_the_window_and_says_when_it_will_speak() {
    let home = Home::new();
    for _ in 0..12 {
        home.skill("a").session("app", 3.0).save();
    }
    home.session("app", 9.0)
        .listing(&["- a: Does a.".into()])
        .save();
    let quiet = status(&home, "[alert]\nunused = 0");
    assert_eq!(
        (&quiet["alert"], &quiet["unused"]),
        (&json!(false), &json!(0))
    );
    assert_eq!(quiet["quiet_until"], home.days_ago(-21.0));
    says(
        quiet["message"].as_str().unwrap(),
        &["will show from", "after 30 days"],
    );
    let spoken = status(&home, "unused_days = 7\n[alert]\nunused = 0");
    assert_eq!(
        (&spoken["alert"], &spoken["quiet_until"]),
        (&json!(true), &Value::Null)
    );
    says(spoken["message"].as_str().unwrap(), &["unused for 7 days"]);
}

#[test]
fn a_skill_that_costs_nothing_counts_toward_no_alert() {
    let home = Home::new();
    let without = status(home.seasoned(&["manual", "off"]), "")["unused"].clone();
    home.skill("off")
        .skill_at("~/skills/manual", "disable-model-invocation: true")
        .ok("set off off");
    assert_eq!(status(&home, "")["unused"], without);
}

#[test]
fn what_ships_with_claude_code_never_raises_the_alert() {
    let home = Home::new();
    home.seasoned(&["simplify"])
        .settings(serde_json::json!({ "skillListingBudgetFraction": 0.001 }));
    let found = status(&home, "[alert]\ntokens = 100");
    assert!(
        found["unused"].as_u64() > Some(5) && found["dropped"].as_u64() > Some(0),
        "{found}"
    );
    assert_eq!(found["alert"], false);
}
