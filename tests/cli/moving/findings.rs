//! The moves and renames that `check` offers.

use crate::home::Home;
use crate::run::says;
use serde_json::Value;

fn findings(home: &Home, rule: &str) -> Vec<Value> {
    let mut all = home.json("check")["findings"].as_array().unwrap().clone();
    all.retain(|finding| finding["rule"] == rule);
    all
}

/// Runs the command in the hint of the one finding of `rule`, after which the row `id` is listed.
#[track_caller]
fn hint_mends(home: &Home, rule: &str, id: &str) {
    let [finding] = &findings(home, rule)[..] else {
        panic!("not one finding of {rule}");
    };
    let (_, line) = finding["hint"]
        .as_str()
        .unwrap()
        .split_once("skillshelf ")
        .unwrap();
    home.moved(line, |_| {
        assert_eq!(findings(home, rule), Vec::<Value>::new());
        assert_eq!(home.row(id)["status"], "listed");
    });
}

#[test]
fn a_duplicate_is_offered_a_free_name() {
    let home = Home::new();
    home.skill("ship").project_skill("ship").skill("app-ship");
    hint_mends(&home, "duplicate-name", "project/app-ship-2");
}

#[test]
fn a_command_that_a_skill_of_the_same_scope_shadows_is_named_by_its_path() {
    let home = Home::new();
    home.skill("ship").write("~/commands/ship.md", "Ship it.");
    hint_mends(&home, "duplicate-name", "user/my-ship");
}

#[test]
fn a_loose_file_is_given_a_folder() {
    let home = Home::new();
    home.write(
        "~/skills/my notes.md",
        "---\ndescription: Takes notes.\n---\n",
    );
    hint_mends(&home, "loose-file", "user/my notes");
}

#[test]
fn a_skill_file_in_the_skills_folder_itself_is_named_by_its_name_field() {
    let home = Home::new();
    home.skill_at("~/skills", "name: Ship It\ndescription: Ships.");
    hint_mends(&home, "loose-file", "user/ship-it");
    home.skill_at("~/skills", "description: Ships.");
    hint_mends(&home, "loose-file", "user/my-skill");
}

#[test]
fn a_skill_that_lies_too_deep_is_moved_up_and_its_empty_folders_go() {
    let home = Home::new();
    home.stating_its_name("app/.claude/skills/pack/skills/ship");
    hint_mends(&home, "too-deep", "project/ship");
    home.ok("move ship");
    assert!(!home.has("app/.claude/skills/pack"));
}

#[test]
fn a_skill_in_a_folder_of_its_own_name_takes_that_folders_place() {
    let home = Home::new();
    home.stating_its_name("~/skills/ship/ship");
    hint_mends(&home, "too-deep", "user/ship");
    home.write("~/skills/ship/README.md", "Unpacked with it.");
    hint_mends(&home, "too-deep", "user/my-ship");
}

#[test]
fn a_misplaced_skill_whose_name_is_taken_shows_the_diff_and_is_offered_another() {
    let home = Home::new();
    home.skill("ship").stating_its_name("~/skills/pack/ship");
    says(
        &home.ok("check"),
        &["-description: Does ship.", "+description: Ships the app."],
    );
    says(
        &home.refused("move ~/.claude/skills/pack/ship"),
        &["clash with user/ship"],
    );
    hint_mends(&home, "too-deep", "user/my-ship");
}

#[test]
fn a_skill_is_found_up_to_three_folders_too_deep() {
    for folder in ["a/b/ship", "kit/skills/ops/ship"] {
        let home = Home::new();
        home.skill_at(&format!("~/skills/{folder}"), "description: Ships.")
            .skill_at("~/skills/a/node_modules/other", "description: Not mine.");
        hint_mends(&home, "too-deep", "user/ship");
    }
}
