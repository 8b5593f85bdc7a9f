//! Which copy of a name wins, and who gets an alias.

use super::{lines, names, stands};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

#[test]
fn managed_beats_user_beats_project_beats_any_command_beats_bundled() {
    let home = Home::new();
    for file in [
        "app/.claude/commands/simplify.md",
        "managed/.claude/commands/simplify.md",
        "app/.claude/skills/simplify/SKILL.md",
        "~/skills/simplify/SKILL.md",
        "managed/.claude/skills/simplify/SKILL.md",
    ] {
        assert_eq!(
            lines(home.write(file, file), ""),
            [format!("- simplify: {file}")]
        );
    }
    stands(&home, "user/simplify", "shadowed", "managed/simplify");
    stands(&home, "bundled/simplify", "shadowed", "managed/simplify");
}

#[test]
fn a_winner_hidden_from_the_model_keeps_the_slash_and_the_model_gets_the_next_copy() {
    let home = Home::new();
    home.skill_at("~/skills/deploy", "disable-model-invocation: true")
        .project_skill("deploy");
    assert_eq!(lines(&home, ""), ["- deploy: Does deploy here."]);
    stands(&home, "user/deploy", "manual", "disable-model-invocation");
    says(
        &home.ok("show project/deploy"),
        &["the model; not you: /deploy runs user/deploy"],
    );
}

#[test]
fn a_skill_that_waits_for_paths_shadows_nothing() {
    let home = Home::new();
    home.skill_at("~/skills/deploy", "paths: infra/**")
        .project_skill("deploy");
    assert_eq!(lines(&home, ""), ["- deploy: Does deploy here."]);
    stands(&home, "user/deploy", "dormant", "infra/**");
}

#[test]
fn an_added_skill_that_loses_stays_listed_under_its_folders_name() {
    let home = Home::new();
    home.skill("deploy")
        .skill_at("extra/.claude/skills/deploy", "description: Added.");
    let lines = lines(&home, "--add-dir ../extra");
    assert_eq!(lines[0], "- deploy: Does deploy.");
    assert!(
        lines[1].starts_with("- extra:deploy: Added. (scoped to extra/"),
        "{lines:?}"
    );
}

#[test]
fn an_added_skill_gives_way_to_an_alias_too_and_with_a_colon_in_its_name_it_is_shadowed() {
    let home = Home::new();
    home.skill_at("~/skills/deploy", "name: ship")
        .skill("ns:tool");
    for (name, frontmatter) in [
        ("ship", ""),
        ("ns:tool", ""),
        ("a", "name: b"),
        ("b", ""),
        ("twin", "name: ship"),
    ] {
        home.skill_at(&format!("extra/.claude/skills/{name}"), frontmatter);
    }
    assert_eq!(
        names(&home, "--add-dir ../extra"),
        ["deploy", "ns:tool", "a", "b", "extra:ship", "extra:twin"]
    );
    says(
        &home.ok("show added/ns:tool --add-dir ../extra"),
        &["shadowed: user/ns:tool"],
    );
}

#[test]
fn disabling_the_bundled_skills_frees_only_some_of_their_names_as_aliases() {
    let home = Home::new().var("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "1");
    home.skill_at("~/skills/a", "name: init")
        .skill_at("~/skills/b", "name: simplify");
    assert_eq!(
        lines(&home, ""),
        ["- a: The body.", "- b (simplify): The body."]
    );
}

#[test]
fn a_qualified_entry_goes_before_the_first_loaded_skill_with_a_built_in_name() {
    let home = Home::new();
    home.skill("deploy")
        .skill("init")
        .skill("zip")
        .skill_at("extra/.claude/skills/deploy", "");
    assert_eq!(
        names(&home, "--add-dir ../extra"),
        ["deploy", "extra:deploy", "init", "zip"]
    );
    home.skill_at("~/skills/init", "paths: src/**");
    assert_eq!(
        names(&home, "--add-dir ../extra"),
        ["deploy", "zip", "extra:deploy"]
    );
}

#[test]
fn an_alias_must_be_a_plain_word_that_nothing_else_answers_to() {
    let home = Home::new();
    home.skill("taken")
        .skill_at("~/skills/first", "name: claimed");
    for (name, shown) in [
        ("ship.it", " (ship.it)"),
        ("出荷", " (出荷)"),
        ("Zone", " (Zone)"),
        ("zone", ""),
        ("two words", ""),
        ("taken", ""),
        ("claimed", ""),
        ("help", ""),
        ("simplify", ""),
    ] {
        home.skill_at("~/skills/zone", &format!("name: {name}"));
        assert_eq!(lines(&home, "")[2], format!("- zone{shown}: The body."));
    }
}

#[test]
fn overrides_go_by_the_folders_name_and_name_only_drops_the_alias() {
    let home = Home::new();
    home.skill_at("~/skills/deploy", "name: ship")
        .settings(json!({ "skillOverrides": { "ship": "off" } }));
    assert_eq!(lines(&home, ""), ["- deploy (ship): The body."]);
    home.settings(json!({ "skillOverrides": { "deploy": "name-only" } }));
    assert_eq!(lines(&home, ""), ["- deploy"]);
}

#[test]
fn a_state_applies_to_every_copy_and_on_does_not_undo_frontmatter() {
    let home = Home::new();
    home.skill("deploy")
        .project_skill("deploy")
        .skill_at("~/skills/quiet", "disable-model-invocation: true");
    home.settings(json!({ "skillOverrides": { "deploy": "off", "quiet": "on" } }));
    assert!(lines(&home, "").is_empty());
    stands(&home, "project/deploy", "off", "~/.claude/settings.json");
}

#[test]
fn an_added_command_is_qualified_for_an_alias_but_shadowed_by_a_name() {
    let home = Home::new();
    home.skill_at("~/skills/deploy", "name: ship\ndescription: Deploys.");
    home.write("extra/.claude/commands/ship.md", "Ships.")
        .write("extra/.claude/commands/deploy.md", "Loses.");
    assert_eq!(names(&home, "--add-dir ../extra"), ["deploy", "extra:ship"]);
}
