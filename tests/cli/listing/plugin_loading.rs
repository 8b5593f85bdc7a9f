//! Where plugins are found, and what keeps one from loading.

use super::{names, stands};
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

fn folder(name: &str) -> String {
    format!("~/plugins/cache/market/{name}/1.0.0")
}

/// Installs a plugin with the one skill `s`, and adds `fields` to its manifest.
fn install(home: &Home, name: &str, fields: Value) {
    let manifest = format!("{}/.claude-plugin/plugin.json", folder(name));
    home.plugin(name, &["s"]).edit_json(&manifest, |manifest| {
        for (key, value) in fields.as_object().unwrap() {
            manifest[key] = value.clone();
        }
    });
}

fn loose_plugin(home: &Home, folder: &str, name: &str) {
    home.write(
        &format!("{folder}/.claude-plugin/plugin.json"),
        json!({ "name": name }).to_string(),
    );
    home.skill_at(&format!("{folder}/skills/loose"), "description: Loose.");
}

fn messages(home: &Home, line: &str, rule: &str) -> Vec<String> {
    let report = home.json(line);
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .filter(|finding| finding["rule"] == rule)
        .map(|finding| finding["message"].to_string())
        .collect()
}

#[test]
fn one_bad_field_of_a_manifest_breaks_the_plugin() {
    for (field, value) in [
        ("skills", json!("skills/")),
        ("agents", json!(["./agents"])),
        ("commands", json!({ "a": {} })),
        ("version", json!(1)),
        ("mcpServers", json!({ "db": { "url": "x" } })),
        ("userConfig", json!({ "key": { "type": "string" } })),
        ("hooks", json!({ "PreToolUse": [{ "type": "command" }] })),
    ] {
        let home = Home::new();
        install(&home, "kit", json!({ field: value }));
        stands(&home, "plugin/kit:s", "broken", field);
        says(
            &messages(&home, "check", "plugin-rejected")[0],
            &["kit@market", field],
        );
    }
}

#[test]
fn odd_metadata_and_a_path_to_nowhere_do_not_stop_a_plugin() {
    let home = Home::new();
    install(
        &home,
        "kit",
        json!({ "author": 5, "skills": ["./skills", "./gone", "./../out"] }),
    );
    assert_eq!(names(&home, ""), ["kit:s"]);
    for line in ["check", &format!("check {}", home.at(&folder("kit")))] {
        let found = messages(&home, line, "manifest-path");
        assert_eq!(found.len(), 2, "{found:?}");
        says(&found.concat(), &["./gone", "./../out"]);
    }
}

#[test]
fn a_plugin_loads_only_while_all_that_it_needs_do() {
    let home = Home::new();
    install(&home, "a", json!({ "dependencies": ["b"] }));
    install(&home, "b", json!({ "dependencies": ["a", "c@market"] }));
    install(
        &home,
        "new",
        json!({ "dependencies": [{ "name": "c", "version": "^2" }] }),
    );
    stands(
        &home,
        "plugin/b:s",
        "broken",
        "c@market, which is not installed",
    );
    stands(
        &home,
        "plugin/a:s",
        "broken",
        "b@market, which does not load",
    );

    install(&home, "c", json!({}));
    assert_eq!(names(&home, ""), ["a:s", "b:s", "c:s"]);
    stands(&home, "plugin/new:s", "broken", "version ^2");

    home.edit_json("~/settings.json", |settings| {
        settings["enabledPlugins"]["c@market"] = false.into()
    });
    says(
        &messages(&home, "check", "plugin-dependency").concat(),
        &["c@market, which is off"],
    );
}

#[test]
fn a_plugin_stays_on_while_another_needs_it() {
    let home = Home::new();
    install(&home, "base", json!({}));
    install(&home, "top", json!({ "dependencies": ["base"] }));
    says(
        &home.refused("plugin off base --yes"),
        &["top@market would stop loading", "plugin off top@market"],
    );
    home.ok("plugin off top --yes");
    says(
        &home.json("plugin off base --yes")["notes"].to_string(),
        &["top@market"],
    );
    says(
        &home.json("plugin on top --yes")["notes"].to_string(),
        &["base@market, which is off"],
    );
}

#[test]
fn registries_from_another_home_lead_into_this_one() {
    for other in ["/home/host/.claude", r"C:\\Users\\host\\.claude"] {
        let home = Home::new();
        home.plugin("kit", &["s"]);
        for file in [
            "~/plugins/installed_plugins.json",
            "~/plugins/known_marketplaces.json",
        ] {
            home.write(file, home.read(file).replace(&home.at("~"), other));
        }
        assert_eq!(names(&home, ""), ["kit:s"]);
    }
}

#[test]
fn a_variable_moves_the_store_or_adds_a_seed_but_a_project_cannot_set_it() {
    for variable in [
        "CLAUDE_CODE_PLUGIN_CACHE_DIR",
        "CLAUDE_CODE_PLUGIN_SEED_DIR",
    ] {
        let home = Home::new();
        home.plugin("kit", &["s"]);
        std::fs::rename(home.path("~/plugins"), home.path("home/kept")).unwrap();
        let settings = json!({ "env": { variable: "~/kept" } });
        home.write("app/.claude/settings.json", settings.to_string());
        assert!(names(&home, "").is_empty());
        assert_eq!(names(&home.var(variable, "~/kept"), ""), ["kit:s"]);
    }
}

#[test]
fn a_working_copy_replaces_the_installed_plugin() {
    let home = Home::new().var("CLAUDE_CODE_PLUGIN_DIRS", "~/work");
    install(&home, "top", json!({ "dependencies": ["kit"] }));
    install(&home, "kit", json!({}));
    loose_plugin(&home, "home/work/draft", "kit");
    assert_eq!(names(&home, ""), ["kit:loose", "top:s"]);
    stands(&home, "plugin/kit:s", "shadowed", "kit@inline");
}

#[test]
fn a_plugin_among_a_projects_skills_loads_once_that_very_project_is_trusted() {
    let home = Home::new();
    loose_plugin(&home, "app/.claude/skills/kit", "kit");
    let trust = |folder: &str| {
        let profile =
            json!({ "projects": { home.at(folder): { "hasTrustDialogAccepted": true } } });
        home.write("home/.claude.json", profile.to_string());
    };
    trust("");
    stands(&home, "plugin/kit:loose", "off", "trust");
    trust("app");
    assert_eq!(names(&home, ""), ["kit:loose"]);
}

#[test]
fn a_folder_that_the_settings_name_is_a_marketplace() {
    let home = Home::new();
    loose_plugin(&home, "shop/all/kit", "kit");
    let catalog = json!({ "metadata": { "pluginRoot": "./all" }, "plugins": [{ "name": "kit", "source": "kit" }] });
    home.write("shop/.claude-plugin/marketplace.json", catalog.to_string());
    let source = json!({ "source": "directory", "path": home.at("shop") });
    home.settings(json!({ "enabledPlugins": { "kit@shop": true }, "extraKnownMarketplaces": { "shop": { "source": source } } }));
    assert_eq!(names(&home, ""), ["kit:loose"]);

    home.write(
        "managed/managed-settings.json",
        r#"{"strictKnownMarketplaces": []}"#,
    );
    stands(&home, "plugin/kit:loose", "off", "strictKnownMarketplaces");
}

#[test]
fn a_marketplace_with_an_official_name_loads_only_from_anthropics_repository() {
    let github = |repo: &str| json!({ "source": "github", "repo": repo });
    let git = |url: &str| json!({ "source": "git", "url": url });
    for (name, source, loads) in [
        (
            "claude-plugins-official",
            github("Anthropics/plugins"),
            true,
        ),
        ("claude-plugins-official", github("me/fork"), false),
        (
            "agent-skills",
            git("git@github.com:anthropics/skills.git"),
            true,
        ),
        (
            "agent-skills",
            git("https://example.com/github.com/anthropics/skills"),
            false,
        ),
        ("claude-plugins-v2", github("anthropics/plugins"), false),
        ("claude-tools", github("me/tools"), true),
    ] {
        let home = Home::new();
        home.plugin("kit", &["pdf"]);
        for file in ["~/settings.json", "~/plugins/installed_plugins.json"] {
            home.write(
                file,
                home.read(file).replace("@market", &format!("@{name}")),
            );
        }
        home.edit_json("~/plugins/known_marketplaces.json", |known| {
            known["market"]["source"] = source.clone();
            *known = json!({ name: known["market"] });
        });
        assert_eq!(names(&home, "") == ["kit:pdf"], loads, "{name} {source}");
    }
}
