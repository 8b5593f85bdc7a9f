//! A skill that is asked for while it is down, and what History says of the way back.

use super::journey::Journey;
use crate::testing::Home;
use serde_json::json;

fn home_with_a_refused_call() -> Home {
    let home = Home::new();
    home.skill("deploy")
        .settings(json!({ "skillOverrides": { "deploy": "off" } }));
    let session = home
        .session("app", 1.0)
        .listing(&["- other: Does it.".into()]);
    session
        .tool_use("call", "deploy")
        .tool_result("call", true)
        .save();
    home
}

#[test]
fn one_key_brings_back_what_was_asked_for_and_history_shows_the_cost() {
    let home = home_with_a_refused_call();
    let mut journey = Journey::start(&home);
    journey
        .sees("! deploy was asked for, but it is off")
        .sees("b bring back");
    journey
        .press("b")
        .sees("Brought back deploy")
        .loses("was asked for");
    assert_eq!(home.parsed("~/settings.json"), json!({}));
    journey.press("5").sees("added ~").sees("week by week");
    journey.press("1 u").sees("deploy was asked for");
}

#[test]
fn another_key_leaves_it_down_and_ends_the_alert() {
    let home = home_with_a_refused_call();
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .sees("was asked for")
        .press("B")
        .loses("was asked for");
    journey.press("b").sees("Nothing that you turned down");
    assert_eq!(home.tree(), before);
}
