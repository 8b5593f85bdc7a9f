//! What a finding says about a skill that Claude Code does not see as its author does.

use super::text;
use crate::home::Home;
use crate::run::says;
use serde_json::json;

const FILE: &str = "~/skills/tea/SKILL.md";

#[test]
fn lost_frontmatter_says_so_only_if_it_opens_the_skill_to_the_model() {
    let opens = |value: &str| {
        let home = Home::new();
        home.write(
            FILE,
            format!("\n---\ntitle: Tea\ndisable-model-invocation: {value}\n---\n"),
        );
        text(&home.only("frontmatter-misplaced")["message"]).contains("so the model can run it")
    };
    assert_eq!([opens("true"), opens("false")], [true, false]);
}

#[test]
fn a_cut_that_loses_disable_model_invocation_is_an_error() {
    let finding = Home::new()
        .front("description: Tea --- hot.\ndisable-model-invocation: true")
        .only("cut-by-fence");
    assert_eq!(
        (&finding["level"], &finding["line"]),
        (&json!("error"), &json!(2))
    );
}

#[test]
fn dashes_in_a_quoted_value_are_named_as_the_cause() {
    let found = Home::new()
        .front("description: \"Tea --- hot.\"\nlicense: MIT")
        .findings("check");
    assert_eq!(
        found
            .iter()
            .map(|finding| &finding["rule"])
            .collect::<Vec<_>>(),
        ["cut-by-fence"]
    );
}

#[test]
fn a_byte_order_mark_crlf_and_a_folded_description_are_no_findings() {
    let home = Home::new();
    home.write(FILE, "\u{feff}---\r\ndescription: >\r\n  Brews tea: pot #2.\r\n---\r\nBoil.\r\n\r\n---\r\nPour.\r\n");
    assert!(home.findings("check").is_empty());
}

#[test]
fn a_skill_that_claude_code_does_not_see_is_not_counted_and_the_reason_is_given() {
    let home = Home::new();
    home.skill_at("app/.agents/skills/tea", "description: Brews.")
        .skill_at("~/skills/kit/pot", "description: Warms.");
    says(
        &home.ok("check --all"),
        &[
            "does not read .agents/skills",
            "only one folder deep",
            "0 skills on disk:",
        ],
    );
}

#[test]
fn an_old_version_in_the_plugin_cache_is_not_checked() {
    let home = Home::new();
    home.plugin("kit", &["tea"]).skill_at(
        "~/plugins/cache/market/kit/0.9.0/skills/tea",
        "description: Old: tea.",
    );
    assert_eq!(
        home.ok("check"),
        "1 skill on disk: 0 errors, 0 warnings, 0 notes.\n"
    );
}

#[test]
fn an_override_for_an_alias_names_the_key_that_works() {
    let home = Home::new();
    home.front("name: chai\ndescription: Brews tea.")
        .settings(json!({ "skillOverrides": { "chai": "off" } }));
    let finding = home.only("useless-override");
    assert_eq!(
        (text(&finding["hint"]), &finding["line"]),
        ("Use the key tea.", &json!(3))
    );
}

#[test]
fn an_override_for_a_skill_of_another_known_project_has_its_use() {
    let home = Home::new();
    home.settings(json!({ "skillOverrides": { "tea": "off" } }));
    assert_eq!(home.only("useless-override")["level"], "note");
    home.folder("cafe/.git")
        .skill_at("cafe/.claude/skills/tea", "description: Brews.")
        .session("cafe", 1.0)
        .save();
    assert!(home.findings("check").is_empty());
}

#[test]
fn a_character_that_cannot_be_seen_is_named() {
    let spaced = Home::new()
        .write(
            FILE,
            "---\nname: tea\ndescription:\u{a0}Brews.\nmodel: haiku\n---\n",
        )
        .only("yaml-broken");
    says(text(&spaced["message"]), &["no-break space"]);
    let old = Home::new()
        .write(FILE, "---\rdescription: Brews.\r---\r")
        .only("frontmatter-misplaced");
    says(text(&old["message"]), &["bare CR"]);
}

#[test]
fn a_missing_opening_fence_a_cloned_pack_and_a_slip_in_a_short_key_are_found() {
    let unopened = "description: Brews.\ndisable-model-invocation: true\n---\nThe body.\n";
    says(
        text(
            &Home::new()
                .write(FILE, unopened)
                .only("frontmatter-misplaced")["message"],
        ),
        &["the model can run it"],
    );
    assert_eq!(
        Home::new()
            .skill_at("~/skills/pack/skills/tea", "description: Brews.")
            .only("too-deep")["skill"],
        "tea"
    );
    for (key, slips) in [
        ("contxt", 1),
        ("modle", 1),
        ("allow-tools", 1),
        ("content", 0),
        ("mode", 0),
        ("agents", 0),
    ] {
        let found = Home::new()
            .front(&format!("description: Brews.\n{key}: x"))
            .found("check", "near-miss-key");
        assert_eq!(found.len(), slips, "{key}");
    }
}
