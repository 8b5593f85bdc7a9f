//! `check --fix`.

use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

fn fixable() -> Home {
    let home = Home::new();
    home.plugin("kit", &["pour"])
        .link("~/skills/gone", "nowhere");
    home.write(
        "~/skills/tea/skill.md",
        "---\ndescription: Brews tea.\n---\n",
    );
    home.edit_json("~/settings.json", |settings| {
        settings["skillOverrides"] = json!({ "kit:pour": "off", "pour": "off", "stranger": "off" })
    });
    home
}

#[test]
fn all_fixes_are_one_change_that_one_undo_takes_back() {
    let home = fixable();
    let before = home.tree();
    says(&home.ok("check --fix --yes"), &["2 problems", "0 errors"]);
    assert!(home.has("~/skills/tea/SKILL.md") && !home.has("~/skills/gone"));
    assert!(home.tree().contains_key("home/.claude/skills/tea/SKILL.md"));
    home.ok("undo");
    assert_eq!(home.tree(), before);
}

#[test]
fn an_override_that_may_belong_to_another_machine_is_never_fixed() {
    let home = fixable();
    home.ok("check --fix --yes");
    let settings: Value = serde_json::from_str(&home.read("~/settings.json")).unwrap();
    assert_eq!(
        settings["skillOverrides"],
        json!({ "kit:pour": "off", "pour": "off", "stranger": "off" })
    );
    says(
        &home.ok("check --fix --yes --all"),
        &["Nothing to change.", "stranger has no effect"],
    );
}

#[test]
fn a_dry_run_shows_the_fixes_and_makes_none() {
    let home = fixable();
    let before = home.tree();
    says(
        &home.run("check --fix --dry-run").out,
        &["Would fix 2 problems"],
    );
    assert_eq!(home.tree(), before);
}

#[test]
fn a_silenced_rule_is_not_fixed() {
    let home = fixable();
    home.check_config("[check]\nignore = [\"dangling-link\"]\n")
        .ok("check --fix --yes");
    assert!(home.has("~/skills/gone") && home.has("~/skills/tea/SKILL.md"));
}

#[test]
fn the_files_of_a_plugin_or_an_administrator_are_not_fixed() {
    let home = Home::new();
    home.plugin("kit", &["pour"]).write(
        "~/plugins/cache/market/kit/1.0.0/skills/tea/skill.md",
        "Tea.",
    );
    home.write(
        "managed/managed-settings.json",
        r#"{"skillOverrides": {"kit:pour": "off"}}"#,
    );
    let before = home.tree();
    says(
        &home.run("check --fix --yes").out,
        &["Nothing to change.", "wrong-case", "useless-override"],
    );
    assert_eq!(home.tree(), before);
}

#[test]
fn a_packs_misnamed_file_is_fixed_in_place() {
    let home = Home::new();
    home.write(
        "app/pack/tea/skill.md",
        "---\ndescription: Brews tea.\n---\n",
    )
    .ok("check pack --fix --yes");
    assert!(home.tree().contains_key("app/pack/tea/SKILL.md"));
}
