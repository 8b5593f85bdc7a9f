//! One skill by name, and a brief report of many.

use crate::home::Home;
use crate::run::says;
use serde_json::json;

const ROUTE: &str = "description: Brews tea. For coffee, use hot-drip.";

#[test]
fn a_name_checks_that_skill_alone_even_if_it_is_off() {
    let home = Home::new();
    home.front(ROUTE)
        .link("~/skills/gone", "nowhere")
        .folder("app/tea")
        .settings(json!({ "skillOverrides": { "tea": "off" } }));
    for line in ["check tea", "check user/tea"] {
        says(
            &home.ok(line),
            &["hot-drip", "1 skill on disk: 0 errors, 1 warning"],
        );
    }
    assert_eq!(home.run("check gone").code, 1);
    says(&home.refused("check tee"), &["Did you mean tea?"]);
}

#[test]
fn show_and_check_explain_a_skill_that_does_not_load() {
    let home = Home::new();
    home.skill_at("~/skills/kit/pot", "description: Warms.")
        .write("~/skills/cup", "../../shared/cup");
    says(
        &home.refused("show pot"),
        &["only one folder deep", "skillshelf move"],
    );
    says(&home.ok("check pot"), &["too-deep"]);
    says(&home.ok("show cup"), &["../../shared/cup", "core.symlinks"]);
}

#[test]
fn a_pack_with_a_skill_at_its_top_has_the_others_checked_but_not_its_samples() {
    let home = Home::new();
    home.skill_at("app/pack", "description: Leads.")
        .skill_at("app/pack/tea", ROUTE)
        .skill_at("app/pack/more/pot", "description: Warms.")
        .skill_at("app/pack/templates/blank", "description: [");
    says(
        &home.ok("check pack"),
        &["3 skills on disk: 0 errors, 1 warning"],
    );
    says(
        &home.ok("check pack/SKILL.md"),
        &["1 skill on disk: 0 errors, 0 warnings"],
    );
}

#[test]
fn notes_and_repeats_are_behind_a_flag_and_whole_in_the_json() {
    let home = Home::new();
    for number in 0..40 {
        let front = format!("description: Use drip-{number}.\nallowed-tools: Read");
        home.skill_at(&format!("~/skills/tea-{number}"), &front);
    }
    let brief = home.ok("check");
    assert!(
        brief.lines().count() < 100 && !brief.contains("note["),
        "{brief}"
    );
    says(&brief, &["warning[dangling-route]: 28 more", "`--all`"]);

    let all = home.ok("check --all");
    let tags: Vec<&str> = all
        .lines()
        .filter_map(|line| line.split_once("]: tea-"))
        .map(|(tag, _)| tag)
        .collect();
    // Each skill's note follows its warning.
    assert_eq!(
        tags,
        ["warning[dangling-route", "note[tool-grant"].repeat(40)
    );
    assert_eq!(home.found("check", "dangling-route").len(), 40);
}

#[test]
fn the_end_of_a_code_span_starts_no_shell_line() {
    let runs = |body: &str| {
        !Home::new()
            .body(body)
            .found("check", "shell-line")
            .is_empty()
    };
    assert!(!runs("Type `sudo !` and then `ls`."));
    assert!(!runs("`open !`date`"));
    assert!(runs("`!` then !`date`"));
    assert!(runs("`` !`date` ``"));
    assert!(runs("`a\nb !`date`"));
}
