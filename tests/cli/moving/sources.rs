//! `update` still works after a move or a rename.

use crate::home::Home;
use crate::run::says;
use serde_json::json;

const PROJECT_LOCK: &str = "app/skills-lock.json";
const GLOBAL_LOCK: &str = "home/.agents/.skill-lock.json";

fn installed(scope: &str) -> Home {
    let home = Home::new();
    home.stating_its_name("pack/skills/ship");
    home.ok(&format!("install ../pack --to {scope} --yes"));
    home
}

/// The skill counts as unedited, takes the source's next version, and keeps its name.
#[track_caller]
fn updates(home: &Home, folder: &str, name: &str) {
    assert_eq!(
        home.json("update --dry-run")["skills"][0]["state"],
        "current"
    );
    home.append("pack/skills/ship/SKILL.md", "A new step.\n");
    home.ok(&format!("update {name} --yes"));
    let text = home.read(&format!("{folder}/{name}/SKILL.md"));
    says(&text, &[&format!("name: {name}\n"), "A new step."]);
    assert_eq!(
        home.json("update --dry-run")["skills"][0]["state"],
        "current"
    );
}

#[test]
fn a_renamed_skill_is_updated_from_its_source_and_keeps_its_new_name() {
    let home = installed("user");
    home.ok("rename ship release");
    home.write("~/skills/release/notes.txt", "Mine.");
    updates(&home, "~/skills", "release");
    assert!(home.has("~/skills/release/notes.txt"));
}

#[test]
fn a_real_edit_still_counts_after_a_rename() {
    let home = installed("user");
    home.ok("rename ship release");
    home.append("~/skills/release/SKILL.md", "Mine.\n");
    assert_eq!(
        home.json("update --dry-run")["skills"][0]["state"],
        "modified"
    );
}

#[test]
fn the_lock_entry_follows_a_rename_and_is_enough_for_whoever_has_only_the_lock() {
    let home = installed("project");
    home.moved("rename ship release", |_| {});
    home.ok("rename ship launch");
    home.ok("rename launch release");
    let lock = home.parsed(PROJECT_LOCK);
    assert_eq!(lock["skills"].as_object().unwrap().len(), 1);
    assert_eq!(home.json("check")["findings"], json!([]));

    std::fs::remove_dir_all(home.path("own")).unwrap();
    updates(&home, "app/.claude/skills", "release");
}

#[test]
fn the_lock_entry_moves_to_the_other_lock_and_back() {
    let home = installed("project");
    let entry = home.parsed(PROJECT_LOCK)["skills"]["ship"].clone();
    home.moved("move ship --to user", |_| {});
    home.ok("move ship --to user");
    let global = home.parsed(GLOBAL_LOCK);
    assert_eq!(global["version"], 3);
    assert_eq!(
        global["skills"]["ship"]["skillFolderHash"],
        entry["computedHash"]
    );
    assert!(home.parsed(PROJECT_LOCK)["skills"]["ship"].is_null());
    assert_eq!(
        home.json("update --dry-run")["skills"][0]["state"],
        "current"
    );

    home.ok("move ship --to project");
    assert_eq!(home.parsed(PROJECT_LOCK)["skills"]["ship"], entry);
    updates(&home, "app/.claude/skills", "ship");
}

#[test]
fn a_lock_entry_with_credentials_is_not_copied_anywhere() {
    let home = Home::new();
    let entry =
        json!({ "sourceType": "git", "sourceUrl": "https://ann:hunter2@example.invalid/kit" });
    home.skill("ship").write(
        GLOBAL_LOCK,
        json!({ "version": 3, "skills": { "ship": entry } }).to_string(),
    );
    home.moved("move ship --to project --yes", |out| {
        says(out, &["holds credentials"]);
        assert!(!home.has(PROJECT_LOCK) && !home.ok("log --json").contains("hunter2"));
    });
}

#[test]
fn a_renamed_copy_out_of_a_plugin_is_still_updated_from_it() {
    let home = Home::new();
    home.plugin("kit", &["pdf"]).copied_out_of_kit(&["pdf"]);
    home.ok("rename user/pdf forms");
    home.append(
        "~/plugins/marketplaces/market/kit/skills/pdf/SKILL.md",
        "A new step.\n",
    );
    home.ok("update forms --yes");
    says(&home.read("~/skills/forms/SKILL.md"), &["A new step."]);
}

#[test]
fn the_installers_link_is_renamed_with_its_entry_and_its_folder_is_still_updated() {
    let home = installed("project");
    home.folder("app/.agents/skills");
    std::fs::rename(
        home.path("app/.claude/skills/ship"),
        home.path("app/.agents/skills/ship"),
    )
    .unwrap();
    std::fs::remove_dir_all(home.path("own")).unwrap();
    home.link("app/.claude/skills/ship", "../../.agents/skills/ship");
    says(
        &home.ok("rename ship release"),
        &["keeps its name and place"],
    );

    home.append("pack/skills/ship/SKILL.md", "A new step.\n");
    home.ok("update release --yes");
    says(
        &home.read("app/.claude/skills/release/SKILL.md"),
        &["name: ship", "A new step."],
    );
    assert!(home.path("app/.claude/skills/release").is_symlink());
}
