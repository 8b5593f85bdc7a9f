//! The keys that change a skill on the shelf, and undoing what they did.

use super::journey::Journey;
use crate::testing::Home;
use serde_json::json;

#[test]
fn space_cycles_the_states_and_a_run_of_presses_is_one_change() {
    let home = Home::new();
    home.skill("deploy")
        .write("~/settings.json", "{\n\t\"model\": \"opus\"\n}");
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("space")
        .sees("Set deploy to name-only everywhere (~/.claude/settings.json): saves ~");
    journey
        .press("space")
        .sees("user user-only")
        .tap("space")
        .sees("user off")
        .rest();
    assert_eq!(
        home.read("~/settings.json"),
        "{\n\t\"model\": \"opus\",\n\t\"skillOverrides\": {\n\t\t\"deploy\": \"off\"\n\t}\n}"
    );
    journey
        .press("u")
        .sees("Undone: set deploy to off")
        .sees("user on");
    assert_eq!(home.tree(), before);
}

#[test]
fn a_state_that_has_not_rested_is_saved_on_quitting() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey.on("deploy").tap("space space");
    journey.screen.finish(&journey.events).unwrap();
    assert!(home.read("~/settings.json").contains("user-invocable-only"));
}

#[test]
fn o_switches_a_skill_and_w_picks_the_file() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .sees("saves: everywhere")
        .press("w o")
        .sees("saves: here only")
        .sees("off in this project");
    assert!(
        home.read("app/.claude/settings.local.json")
            .contains("\"deploy\": \"off\"")
            && !home.has("~/settings.json")
    );
    journey.press("o").sees("user on");
    assert!(!home.has("app/.claude/settings.local.json"));
}

#[test]
fn settings_that_do_not_parse_are_never_overwritten() {
    let home = Home::new();
    home.skill("deploy")
        .write("~/settings.json", "{\n  \"model\": \"opus\",\n}");
    let before = home.tree();
    Journey::start(&home)
        .on("deploy")
        .press("o")
        .sees("trailing comma at line 3, column 1")
        .sees("user on");
    assert_eq!(home.tree(), before);
}

#[test]
fn an_archived_skill_is_restored_from_its_tab_and_u_walks_back() {
    let home = Home::new();
    home.skill("deploy")
        .skill_at("~/skills.disabled/old", "description: Put away by hand.");
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("a")
        .sees("Archived deploy to ~/.claude/skills.disabled/");
    assert!(
        home.has(&format!(
            "~/skills.disabled/{}-deploy/SKILL.md",
            &home.days_ago(0.0)[..10]
        )) && !home.has("~/skills/deploy")
    );
    journey
        .press("3")
        .sees("old user by hand")
        .press("j R")
        .sees("Restored old");
    assert!(home.has("~/skills/old/SKILL.md"));
    journey.press("u u").sees("Undone: archive deploy");
    assert_eq!(home.tree(), before);
}

#[test]
fn remove_asks_first() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("d")
        .sees("Move deploy to the trash?")
        .press("n");
    assert!(home.has("~/skills/deploy"));
    journey.press("d y").sees("Removed deploy to the trash");
    assert!(!home.has("~/skills/deploy"));
}

#[test]
fn the_editor_gets_its_arguments_and_the_new_cost_shows() {
    let home = with_editor("And a good many more words than it had before.");
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("e")
        .sees("more words than it had")
        .sees("tokens a session (was ~");
}

#[test]
fn u_takes_back_an_edit_and_asks_about_a_change_from_an_earlier_run() {
    let home = with_editor("More.");
    home.skill("deploy");
    let before = home.read("~/skills/deploy/SKILL.md");
    Journey::start(&home)
        .on("deploy")
        .press("o e")
        .sees("More.")
        .press("u")
        .sees("Undone: edit deploy");
    assert_eq!(home.read("~/skills/deploy/SKILL.md"), before);
    Journey::start(&home)
        .press("u")
        .sees("older than this run")
        .press("y")
        .sees("Undone");
    assert!(!home.has("~/settings.json"));
}

#[test]
fn plus_starts_a_skill_and_opens_it() {
    let home = with_editor("Edited at once.");
    let mut journey = Journey::start(&home);
    journey
        .sees("You have no skills of your own yet.")
        .sees("Looked in ~/.claude/skills and");
    journey
        .press("+ triage enter")
        .sees("Edited at once.")
        .loses("no skills of your own");
    assert_eq!(journey.selected(), "triage");
}

#[test]
fn an_action_on_marks_shows_its_effect_and_is_one_change() {
    let home = Home::new();
    home.skill("zz-a").skill("zz-b").plugin("zz", &["pdf"]);
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .on("zz")
        .press("M")
        .sees("3 marked")
        .press("a")
        .sees("Archive zz-a and zz-b?")
        .sees("Effect Saves ~")
        .sees("Left out: zz:pdf. A plugin's files stay with it");
    assert_eq!(home.tree(), before);
    assert!(journey.press("y").loses("marked").names().is_empty());
    journey.press("u");
    assert_eq!(home.tree(), before);
}

#[test]
fn a_key_that_cannot_act_says_what_can() {
    let home = Home::new();
    home.skill("twin")
        .project_skill("twin")
        .link("~/skills/lost", "nowhere");
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .on("simplify")
        .press("a")
        .sees("it ships inside Claude Code. Press o to turn it off.");
    journey
        .on("twin space scope:project")
        .press("space")
        .sees("Press a to archive this copy.");
    journey
        .on("lost")
        .sees("broken: it is a link to something that is not there")
        .press("o")
        .sees("d to remove it");
    assert_eq!(home.tree(), before);
}

#[test]
fn space_turns_a_plugins_skill_down_and_asks_once_for_the_mod() {
    let home = Home::new();
    let before = home.plugin("kit", &["pdf", "art"]).tree();
    let mut journey = Journey::start(&home);
    journey
        .on("kit:art")
        .press("space")
        .sees("Install a small mod");
    assert_eq!(home.tree(), before);
    journey.press("y").sees("Set kit:art to name-only");
    journey.on("kit:pdf").press("o").sees("Set kit:pdf to off");
    let settings = home.parsed("~/settings.json");
    assert_eq!(
        settings["skillOverrides"],
        json!({ "kit:art": "name-only", "kit:pdf": "off" })
    );
    assert_eq!(settings["enabledPlugins"]["kit@market"], true);
}

#[test]
fn quick_keys_archive_one_row_after_another_and_the_history_opens_on_the_newest() {
    let home = Home::new();
    home.skill("zz-a").skill("zz-b").skill("zz-c");
    let mut journey = Journey::start(&home);
    journey
        .on("zz-")
        .press("a")
        .tap("a a")
        .rest()
        .sees("Archive (3)");
    journey.press("5 u").sees("Archive (2)");
    assert!(home.has("~/skills/zz-c") && !home.has("~/skills/zz-a"));
}

/// A home whose editor appends `words` to the description.
fn with_editor(words: &str) -> Home {
    const SCRIPT: &str = r#"for file; do :; done
sed "s/^description: .*/& $1/" "$file" > "$file.new" && mv "$file.new" "$file"
"#;
    let home = Home::new();
    home.write("editor", SCRIPT);
    let editor = format!("sh {} '{words}'", home.at("editor"));
    home.var("VISUAL", &editor).var("EDITOR", "false")
}

fn home_with_a_refused_call() -> Home {
    let home = Home::new();
    home.skill("deploy")
        .settings(json!({ "skillOverrides": { "deploy": "off" } }));
    let session = home
        .session("app", 1.0)
        .listing(&["- other: Does it.".into()]);
    session
        .tool_use("call", "deploy")
        .tool_result("call", true)
        .save();
    home
}

#[test]
fn one_key_brings_back_what_was_asked_for_and_history_shows_the_cost() {
    let home = home_with_a_refused_call();
    let mut journey = Journey::start(&home);
    journey
        .sees("! deploy was asked for, but it is off")
        .sees("b bring back");
    journey
        .press("b")
        .sees("Brought back deploy")
        .loses("was asked for");
    assert_eq!(home.parsed("~/settings.json"), json!({}));
    journey.press("5").sees("added ~").sees("week by week");
    journey.press("1 u").sees("deploy was asked for");
}

#[test]
fn another_key_leaves_it_down_and_ends_the_alert() {
    let home = home_with_a_refused_call();
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .sees("was asked for")
        .press("B")
        .loses("was asked for");
    journey.press("b").sees("Nothing that you turned down");
    assert_eq!(home.tree(), before);
}
