//! Copies that have parted: duplicates, sources and marketplaces.

use super::text;
use crate::home::Home;
use crate::run::says;

#[test]
fn a_duplicate_says_which_copy_runs_and_shows_the_diff() {
    let home = Home::new();
    says(
        &home.skill("tea").project_skill("tea").ok("check"),
        &[
            "user/tea runs in place of project/tea",
            "-description: Does tea.",
            "+description: Does tea here.",
        ],
    );
}

#[test]
fn copies_that_differ_only_in_line_ends_are_the_same() {
    let home = Home::new();
    let converted = home
        .skill("tea")
        .read("~/skills/tea/SKILL.md")
        .replace('\n', "\r\n");
    let finding = home
        .write("app/.claude/skills/tea/SKILL.md", converted)
        .only("duplicate-name");
    assert!(
        finding["level"] == "note" && finding["diff"].is_null(),
        "{finding:#}"
    );
    says(text(&finding["message"]), &["the copies are the same"]);
}

#[test]
fn a_plugins_namesake_loads_beside_the_personal_skill() {
    let finding = Home::new()
        .skill("tea")
        .plugin("kit", &["tea"])
        .only("duplicate-name");
    says(
        text(&finding["message"]),
        &["both /tea and /kit:tea load", "the copies differ"],
    );
}

#[test]
fn the_model_runs_the_next_copy_when_the_first_is_closed_to_it() {
    let home = Home::new();
    home.front("description: Brews tea.\ndisable-model-invocation: true")
        .project_skill("tea");
    says(
        text(&home.only("duplicate-name")["message"]),
        &["/tea runs user/tea, but the model runs project/tea"],
    );
}

#[test]
fn a_long_diff_is_cut_in_text_and_whole_in_json() {
    let home = Home::new();
    home.body(&format!("{}Serve.", "Stir.\n".repeat(50)))
        .project_skill("tea");
    let shown = home.ok("check");
    assert!(
        shown.contains("more lines") && !shown.contains("Serve."),
        "{shown}"
    );
    says(text(&home.only("duplicate-name")["diff"]), &["-Serve."]);
}

#[test]
fn alike_descriptions_make_one_note_for_the_group() {
    let home = Home::new();
    for kind in ["green", "black", "white"] {
        let description =
            format!("description: Brews loose {kind} tea leaves with fresh hot water for guests.");
        home.skill_at(&format!("~/skills/{kind}"), &description);
    }
    says(
        text(&home.only("similar-descriptions")["message"]),
        &["black, green and white"],
    );
}

#[test]
fn a_source_in_the_config_is_compared_file_by_file() {
    let home = Home::new();
    home.skill("tea")
        .write("~/skills/tea/times.md", "3 minutes\n");
    home.skill_at("pack/tea", "description: Does tea.")
        .write("pack/tea/times.md", "4 minutes\n");
    home.check_config("[check]\nsources = [\"../pack\"]\n");
    says(
        text(&home.only("source-differs")["diff"]),
        &["a/times.md", "-3 minutes", "+4 minutes"],
    );
}

#[test]
fn a_plugin_is_compared_with_its_namesake_in_a_source() {
    let home = Home::new();
    home.plugin("kit", &["tea"])
        .write("pack/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    home.skill_at("pack/skills/tea", "description: Newer.")
        .skill_at("pack/skills/pot", "description: New.");
    says(
        &home.ok("check --all --source ../pack"),
        &[
            "kit:tea: differs",
            "+description: Newer.",
            "you do not: pot",
        ],
    );
}

#[test]
fn a_source_that_is_not_there_is_told() {
    says(
        &Home::new().ok("check --source nowhere"),
        &["unreadable-source", "not a folder"],
    );
}

#[test]
fn a_plugin_that_is_behind_is_told_with_versions_missing_skills_and_the_copys_age() {
    let (home, copy) = (Home::new(), "~/plugins/marketplaces/market/kit");
    home.plugin("kit", &["tea"])
        .skill_at(&format!("{copy}/skills/pot"), "description: New.");
    home.edit_json(&format!("{copy}/.claude-plugin/plugin.json"), |manifest| {
        manifest["version"] = "1.1.0".into()
    });
    says(
        text(&home.only("plugin-behind")["message"]),
        &["1.0.0", "1.1.0", "kit:pot", "3d ago"],
    );
}
