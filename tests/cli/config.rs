//! skillshelf's own config.

use crate::home::Home;
use crate::run::says;

#[test]
fn a_wrong_config_is_refused_with_its_line_and_cause() {
    for (text, told) in [
        (
            "\n[alert]\ntokens = \"100\"",
            "line 3: expected a whole number",
        ),
        ("unused_days = 0", "a whole number above 0"),
        ("unused_days =\u{a0}45", "no-break space"),
        ("unused_day = 45", "unknown field `unused_day`"),
    ] {
        says(
            &Home::new().write("own/config.toml", text).refused("list"),
            &["config.toml", told],
        );
    }
}

#[test]
fn the_example_in_the_docs_is_a_sound_config() {
    let example = include_str!("../../docs/reference/config.md")
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("toml");
    let home = Home::new();
    let status = home
        .write("own/config.toml", example)
        .skill("a")
        .seasoned(&["a"])
        .json("status");
    says(
        status["message"].as_str().unwrap(),
        &["nothing is called unused"],
    );
    assert!(!home.run("check").err.contains("no rule"));
}
