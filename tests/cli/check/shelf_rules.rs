//! The rules that look at the shelf as a whole.

use crate::home::Home;
use serde_json::json;

const TEA: &str = "---\ndescription: Brews tea.\n---\nBoil water.\n";
const MARKET_MANIFEST: &str = "~/plugins/marketplaces/market/kit/.claude-plugin/plugin.json";
const WRITER: &str = "---\nname: writer\ndescription: Writes.\nskills:\n  - tea\n---\nWrite.\n";

fn crowded<'a>(home: &'a Home, state: &str) -> &'a Home {
    let settings = json!({ "skillListingBudgetFraction": 0.0001, "disableBundledSkills": true, "skillOverrides": { "tea": state } });
    home.front(&format!("description: {}", "Brews tea. ".repeat(40)))
        .settings(settings)
}

fn manifest<'a>(home: &'a Home, field: &str, value: serde_json::Value) -> &'a Home {
    let file = "~/plugins/cache/market/kit/1.0.0/.claude-plugin/plugin.json";
    home.plugin("kit", &["tea"])
        .edit_json(file, |manifest| manifest[field] = value)
}

fn sent_only_tea(home: &Home, days_ago: f64) -> &Home {
    home.skill("tea");
    let session = home.session("app", days_ago);
    session.listing(&["- tea: Does tea.".into()]).save();
    home
}

rules! {
    "loose-file" warning a_loose_skill_file_is_told_and_a_readme_is_not: "check",
        |home| home.write("~/skills/tea.md", TEA),
        |home| home.write("~/skills/README.md", "# My skills\n");
    "too-deep" warning a_skill_in_a_category_folder_needs_a_link: "check",
        |home| home.write("~/skills/drinks/tea/SKILL.md", TEA),
        |home| home.write("~/skills/drinks/tea/SKILL.md", TEA).link("~/skills/tea", "drinks/tea");
    "agents-only" note a_skill_for_other_agents_is_told_unless_it_is_archived: "check",
        |home| home.write("home/.agents/skills/tea/SKILL.md", TEA),
        |home| home
            .write("home/.agents/skills/tea/SKILL.md", TEA)
            .link("~/skills.disabled/2026-01-05-tea", "../../.agents/skills/tea");
    "plugin-missing" error the_installed_version_of_a_plugin_must_be_there: "check",
        |home| home.plugin("kit", &["tea"]).edit_json("~/plugins/installed_plugins.json", |installed| {
            installed["plugins"]["kit@market"][0]["installPath"] = home.at("~/plugins/cache/market/kit/2.0.0").into()
        }),
        |home| home.plugin("kit", &["tea"]).folder("~/plugins/cache/market/kit/0.9.0");
    "plugin-rejected" error a_manifests_path_must_start_with_a_dot: "check",
        |home| manifest(home, "skills", json!("skills/")),
        |home| manifest(home, "skills", json!("./skills/"));
    "manifest-path" warning a_manifests_path_must_lead_somewhere: "check",
        |home| manifest(home, "commands", json!({ "go": { "source": "./go.md" } })),
        |home| manifest(home, "mcpServers", json!("https://example.invalid/db.mcpb"));
    "plugin-dependency" error a_plugins_dependency_must_be_installed: "check",
        |home| manifest(home, "dependencies", json!(["base"])),
        |home| manifest(home, "dependencies", json!(["base"])).plugin("base", &[]);
    "plugin-kept-out" note a_plugin_in_a_project_waits_for_trust: "check",
        |home| home.write("app/.claude/skills/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        |home| home.write("~/skills/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    "workflow-meta" warning a_script_among_the_workflows_needs_a_meta: "check",
        |home| home.write("~/workflows/a.js", "return 1"),
        |home| home.write("~/workflows/README.md", "# My workflows");
    "description-dropped" warning a_description_lost_to_the_budget_is_told_and_a_chosen_one_is_not: "check",
        |home| crowded(home, "on"),
        |home| crowded(home, "name-only");

    "missing-command" warning an_advertised_command_must_exist_and_a_path_need_not: "check",
        |home| home.write("app/CLAUDE.md", "Run `/brew` before a meeting.\n"),
        |home| home
            .skill("brew")
            .write("app/CLAUDE.md", "Run `/brew`, then `/compact`.\nUse `/tmp`.\nUse the `/health` endpoint.\n");
    "missing-preload" warning a_subagent_can_preload_a_name_only_skill_but_no_absent_one: "check",
        |home| home.write("~/agents/writer.md", WRITER),
        |home| home
            .write("~/agents/writer.md", WRITER)
            .skill("tea")
            .settings(json!({ "skillOverrides": { "tea": "name-only" } }));

    "duplicate-name" warning a_name_is_twice_only_where_both_copies_could_load: "check",
        |home| home.skill("tea").project_skill("tea"),
        |home| home.skill("tea").write("app/.claude/skills.disabled/2026-01-05-tea/SKILL.md", TEA);
    "similar-descriptions" note descriptions_are_alike_only_if_most_words_are_shared: "check",
        |home| home
            .front("description: Brews loose green tea leaves with fresh hot water for guests.")
            .skill_at("~/skills/pot", "description: Brews loose black tea leaves with fresh hot water for guests."),
        |home| home
            .front("description: Use this skill when the user wants to brew loose green tea.")
            .skill_at("~/skills/pot", "description: Use this skill when the user wants a cracked pot glued.");

    "plugin-behind" warning a_plugin_is_behind_a_newer_copy_and_not_an_older_one: "check",
        |home| home.plugin("kit", &["tea"]).edit_json(MARKET_MANIFEST, |copy| copy["version"] = "1.10.0".into()),
        |home| home.plugin("kit", &["tea"]).edit_json(MARKET_MANIFEST, |copy| copy["version"] = "0.10.0".into());
    "source-differs" warning an_edit_differs_from_the_source_and_converted_line_ends_do_not: "check --source ../pack",
        |home| home.skill("tea").write("pack/skills/tea/SKILL.md", TEA),
        |home| home.write("~/skills/tea/SKILL.md", TEA.replace('\n', "\r\n")).write("pack/skills/tea/SKILL.md", TEA);
    "not-installed" note a_sources_skill_is_offered_unless_it_is_archived: "check --source ../pack",
        |home| home.write("pack/tea/SKILL.md", TEA),
        |home| home.write("pack/tea/SKILL.md", TEA).write("~/skills.disabled/2026-01-05-tea/SKILL.md", TEA);
    "lock-mismatch" warning an_edit_breaks_the_lock_and_converted_line_ends_do_not: "check",
        |home| home.locked_demo("\n").append("app/.claude/skills/demo/references/a.md", "more\n"),
        |home| home.locked_demo("\r\n");
    "lock-orphan" warning a_lock_entry_needs_a_skill_for_some_agent: "check",
        |home| home.locks("tea", "0"),
        |home| home.locks("tea", "0").write("app/.agents/skills/tea/SKILL.md", TEA);
    "unreadable-source" warning a_damaged_lock_is_told_and_an_empty_one_is_not: "check",
        |home| home.write("app/skills-lock.json", "{\"version\": 1, \"skills\": {"),
        |home| home.write("app/skills-lock.json", "{\"version\": 1, \"skills\": {}}");

    "void-settings" error a_trailing_comma_voids_settings_and_an_unknown_key_does_not: "check",
        |home| home.write("~/settings.json", "{\"model\": \"opus\",}"),
        |home| home.write("~/settings.json", "\u{feff}{\"teapot\": 418}");
    "listing-differs" warning a_listing_that_differs_is_told_unless_a_change_since_explains_it: "check",
        |home| sent_only_tea(home, -1.0),
        |home| sent_only_tea(home, 1.0);
    "useless-override" warning an_override_does_nothing_to_a_plugins_skill: "check",
        |home| home
            .plugin("kit", &["tea"])
            .edit_json("~/settings.json", |settings| settings["skillOverrides"]["kit:tea"] = "off".into()),
        |home| home
            .plugin("kit", &["tea"])
            .skill("tea")
            .edit_json("~/settings.json", |settings| settings["skillOverrides"] = json!({ "tea": "off", "init": "off" }));
}
