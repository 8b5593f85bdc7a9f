//! Which plugins load, from where, and what they list.

use super::{lines, names, stands};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

const KIT: &str = "~/plugins/cache/market/kit/1.0.0";

fn kit() -> Home {
    let home = Home::new();
    home.plugin("kit", &["pdf"]);
    home
}

#[test]
fn only_the_recorded_version_loads() {
    let home = kit();
    home.skill_at(
        "~/plugins/cache/market/kit/2.0.0/skills/stale",
        "description: Stale.",
    );
    home.skill_at(
        "~/plugins/marketplaces/market/kit/skills/upstream",
        "description: Not installed.",
    );
    assert_eq!(lines(&home, ""), ["- kit:pdf: Does pdf for kit."]);
}

#[test]
fn a_folder_marketplace_loads_from_its_source_and_not_from_the_cache() {
    let home = kit();
    home.skill_at(
        "~/plugins/marketplaces/market/kit/skills/pdf",
        "description: Edited.",
    );
    home.edit_json("~/plugins/known_marketplaces.json", |known| {
        known["market"]["source"] =
            json!({ "source": "directory", "path": known["market"]["installLocation"] });
    });
    assert_eq!(lines(&home, ""), ["- kit:pdf: Edited."]);
}

#[test]
fn a_plugin_is_off_unless_the_highest_file_that_names_it_says_on() {
    let home = kit();
    home.write(
        "app/.claude/settings.local.json",
        r#"{"enabledPlugins": {"kit@market": false}}"#,
    );
    stands(&home, "plugin/kit:pdf", "off", "settings.local.json");
    home.write("app/.claude/settings.local.json", "")
        .settings(json!({}));
    stands(&home, "plugin/kit:pdf", "off", "no settings file turns");
}

#[test]
fn a_plugin_whose_marketplace_is_gone_does_not_load() {
    let home = kit();
    std::fs::remove_dir_all(home.path("~/plugins/marketplaces")).unwrap();
    stands(&home, "plugin/kit:pdf", "broken", "marketplace is gone");
}

#[test]
fn a_damaged_registry_is_a_warning() {
    let run = kit()
        .write("~/plugins/installed_plugins.json", "{")
        .run("list");
    assert_eq!(run.code, 0);
    says(&run.err, &["installed_plugins.json"]);
}

#[test]
fn plugin_skills_ignore_overrides_and_paths() {
    let home = kit();
    home.skill_at(
        &format!("{KIT}/skills/pdf"),
        "description: Reads.\npaths: docs/**",
    );
    home.edit_json("~/settings.json", |settings| {
        settings["skillOverrides"] = json!({ "kit:pdf": "off", "pdf": "off" })
    });
    assert_eq!(lines(&home, ""), ["- kit:pdf: Reads."]);
}

#[test]
fn all_commands_come_before_all_skills_in_the_order_of_the_settings() {
    let home = Home::new();
    home.plugin("zed", &["b", "é"]).plugin("kit", &["pdf"]);
    home.write(
        &format!("{KIT}/commands/git/push.md"),
        "---\ndescription: Pushes.\n---\n",
    );
    assert_eq!(
        names(&home, ""),
        ["kit:git:push", "zed:-", "zed:b", "kit:pdf"]
    );
}

#[test]
fn a_plugin_skill_is_listed_only_with_a_description_or_when_to_use() {
    let home = kit();
    home.skill_at(&format!("{KIT}/skills/bare"), "").skill_at(
        &format!("{KIT}/skills/pdf"),
        "name: read\nwhen_to_use: asked",
    );
    assert_eq!(
        lines(&home, ""),
        ["- kit:pdf (kit:read): The body. - asked"]
    );
    stands(&home, "plugin/kit:bare", "manual", "no description");
}

#[test]
fn the_manifest_names_the_prefix_adds_skills_and_replaces_commands() {
    let (home, command) = (kit(), "---\ndescription: Runs.\n---\n");
    home.skill_at(&format!("{KIT}/more/zip"), "description: Zips.");
    home.write(&format!("{KIT}/commands/old.md"), command)
        .write(&format!("{KIT}/cmd/new.md"), command);
    let manifest = json!({ "name": "tools", "skills": "./more", "commands": ["./cmd"] });
    home.write(
        &format!("{KIT}/.claude-plugin/plugin.json"),
        manifest.to_string(),
    );
    assert_eq!(names(&home, ""), ["tools:new", "tools:pdf", "tools:zip"]);
}

#[test]
fn an_entry_for_a_whole_repository_loads_only_the_skills_that_it_names() {
    let home = Home::new();
    home.plugin("kit", &["a", "b", "c"]).edit_json("~/plugins/installed_plugins.json", |installed| {
        installed["plugins"]["kit@market"][0]["entryDeclarations"] =
            json!({ "strict": false, "relativeSource": "./", "skills": ["./skills/c", "./skills/a"] });
    });
    stands(&home, "plugin/kit:a", "broken", "\"strict\": false");
    std::fs::remove_dir_all(home.path(&format!("{KIT}/.claude-plugin"))).unwrap();
    assert_eq!(names(&home, ""), ["kit:c", "kit:a"]);
}

#[test]
fn a_personal_folder_with_a_manifest_is_a_skill_and_a_plugin_with_one_switch() {
    let home = Home::new();
    home.skill("box").write(
        "~/skills/box/.claude-plugin/plugin.json",
        r#"{"name": "tools"}"#,
    );
    home.skill_at("~/skills/box/skills/inner", "description: Inside.");
    assert_eq!(names(&home, ""), ["box", "tools:inner"]);
    home.settings(json!({ "enabledPlugins": { "tools@skills-dir": false } }));
    assert!(names(&home, "").is_empty());
}

#[test]
fn a_plugins_file_with_no_text_has_a_stand_in_description() {
    let (home, text) = (kit(), "---\nwhen_to_use: asked\n---\n");
    home.write(&format!("{KIT}/skills/pdf/SKILL.md"), text)
        .write(&format!("{KIT}/commands/go.md"), text);
    assert_eq!(
        lines(&home, ""),
        [
            "- kit:go: Plugin command - asked",
            "- kit:pdf: Plugin skill - asked"
        ]
    );
}

#[test]
fn a_description_in_the_manifest_is_listed_even_if_frontmatter_could_not_hold_it() {
    let home = Home::new();
    let manifest = json!({ "name": "kit", "commands": {
        "dashes": { "description": "Before --- after.", "content": "Run." },
        "long": { "description": "x".repeat(70_000), "content": "Run." },
    } });
    home.plugin("kit", &[]).write(
        &format!("{KIT}/.claude-plugin/plugin.json"),
        manifest.to_string(),
    );
    let capped = format!("- kit:long: {}…", "x".repeat(1535));
    let expected = ["- kit:dashes: Before --- after.", &capped];
    assert_eq!(lines(&home, ""), expected);

    home.settings(json!({
        "enabledPlugins": { "kit@market": true },
        "env": { "SLASH_COMMAND_TOOL_CHAR_BUDGET": "10" },
    }));
    stands(&home, "plugin/kit:long", "dropped", "needs 1538 chars");
}
