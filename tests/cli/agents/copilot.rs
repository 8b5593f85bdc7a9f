use crate::home::Home;
use serde_json::json;

const OWN: &str = "home/.copilot/skills";

#[test]
fn it_reads_the_projects_claude_folder_and_not_the_users_and_the_first_of_a_name_wins() {
    let home = Home::new();
    home.skill("claudes")
        .project_skill("deploy")
        .portable(OWN, "deploy", "Mine.")
        .write("app/.claude/commands/ship.md", "Ships the app.\n");
    assert_eq!(
        home.statuses("copilot"),
        [
            "project/deploy listed",
            "project/ship listed",
            "user/deploy shadowed"
        ]
    );
}

#[test]
fn it_is_strict_about_yaml_and_lengths_and_honours_disable_model_invocation() {
    let home = Home::new();
    home.portable(OWN, "colon", "Use when: asked.")
        .portable(OWN, "longest", &"é".repeat(1024))
        .portable(OWN, "too-long", &"😀".repeat(513))
        .portable(OWN, "typed", "One.\ndisable-model-invocation: true");
    assert_eq!(
        home.statuses("copilot"),
        [
            "user/colon refused",
            "user/longest listed",
            "user/too-long refused",
            "user/typed manual"
        ]
    );
}

#[test]
fn an_entry_is_escaped_and_the_first_that_does_not_fit_ends_the_descriptions() {
    let home = Home::new().var("SKILL_CHAR_BUDGET", "400");
    home.portable(OWN, "a", "R&D")
        .portable(OWN, "b", &"x".repeat(400))
        .portable(OWN, "c", "Short.");
    assert_eq!(
        home.statuses("copilot"),
        ["user/a listed", "user/b dropped", "user/c dropped"]
    );
    assert_eq!(
        home.entry_in("copilot", "a")["text"],
        "<skill>\n  <name>a</name>\n  <description>R&amp;D</description>\n  <location>user</location>\n</skill>"
    );
}

#[test]
fn a_plugins_skills_follow_its_switch() {
    let home = Home::new();
    let folder = "home/.copilot/installed-plugins/market/kit";
    let plugin = json!({ "name": "kit", "marketplace": "market", "cache_path": home.at(folder) });
    home.portable(&format!("{folder}/skills"), "pdf", "Fills in forms.")
        .write(
            "home/.copilot/config.json",
            json!({ "installedPlugins": [plugin] }).to_string(),
        );
    assert_eq!(home.statuses("copilot"), ["plugin/pdf off"]);
    home.write(
        "home/.copilot/settings.json",
        r#"{"enabledPlugins": {"kit@market": true}}"#,
    );
    assert_eq!(home.statuses("copilot"), ["plugin/pdf listed"]);
}

#[test]
fn the_bare_names_end_with_the_first_that_passes_their_own_limit() {
    let home = Home::new().var("SKILL_CHAR_BUDGET", "1");
    for number in 0..98 {
        home.portable(OWN, &format!("a{number:047}"), "One.");
    }
    home.portable(OWN, &"b".repeat(54), "One.")
        .portable(OWN, "c", "One.");
    let listing = home.json("listing --agent copilot");
    assert_eq!(listing["entries"].as_array().unwrap().len(), 99);
    assert_eq!(home.statuses("copilot")[99], "user/c left-out");
}

#[test]
fn only_another_home_of_its_own_hides_the_shared_folder() {
    let mut home = Home::new();
    home.portable("home/.agents/skills", "pdf", "Fills in forms.");
    for (folder, count) in [("home/.copilot", 1), ("home/work", 0)] {
        home.vars.insert("COPILOT_HOME".into(), home.at(folder));
        assert_eq!(home.statuses("copilot").len(), count, "{folder}");
    }
}

#[test]
fn its_settings_may_be_in_snake_case_and_the_later_spelling_counts() {
    let home = Home::new();
    for name in ["deploy", "pdf"] {
        home.portable("home/more", name, "One.");
    }
    home.write(
        "home/.copilot/settings.json",
        r#"{"skill_directories": ["~/more"], "disabledSkills": ["pdf"], "disabled_skills": ["deploy"]}"#,
    );
    assert_eq!(
        home.statuses("copilot"),
        ["added/deploy off", "added/pdf listed"]
    );
}
