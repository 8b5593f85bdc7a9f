//! Which sessions count, and whose uses they are: copies, runs without skills, other profiles and lost folders.

use super::{DEPLOY, totals, with_deploy};
use crate::home::Home;
use serde_json::{Value, json};
use std::fs;

fn suggestion(home: &Home, name: &str) -> Value {
    let review = home.json("review");
    let mut cards = review["cards"].as_array().unwrap().iter();
    let card = cards.find(|card| card["name"] == name);
    card.map_or(Value::Null, |card| card["suggestion"].clone())
}

/// Gives every record of the session's text one more field.
fn with_field(text: &str, key: &str, value: &str) -> String {
    text.replace("\"cwd\":", &format!("\"{key}\":\"{value}\",\"cwd\":"))
}

#[test]
fn a_session_that_was_sent_no_listing_counts_only_if_its_release_recorded_none() {
    for (entrypoint, release, verdict) in [
        ("sdk-cli", "2.1.358", "too few sessions"),
        ("sdk-ts", "2.1.80", "too few sessions"),
        ("cli", "2.1.358", "too few sessions"),
        ("cli", "2.1.80", "unused"),
    ] {
        let home = with_deploy();
        home.session("app", 45.0)
            .listing(&["- deploy: Text.".into()])
            .save();
        for days_ago in 1..=12 {
            let session = home.session("app", days_ago.into());
            let text = with_field(&session.text, "entrypoint", entrypoint);
            home.write(&session.file, text.replace("2.1.358", release));
        }
        assert_eq!(
            home.row("user/deploy")["verdict"],
            verdict,
            "{entrypoint} {release}"
        );
    }
}

#[test]
fn a_session_counts_once_wherever_its_file_is_moved_or_copied() {
    let home = with_deploy();
    let text = home.session("app", 1.0).called("deploy", DEPLOY).text;
    home.write(
        "~/projects/a/one.jsonl",
        with_field(&text, "sessionId", "one"),
    );
    home.write("~/projects/a/two.jsonl", home.session("app", 1.0).text);
    assert_eq!(home.json("usage")["sessions"], 2);

    fs::rename(home.path("~/projects/a"), home.path("~/projects/b")).unwrap();
    home.write(
        "~/projects/c/one (copy).jsonl",
        home.read("~/projects/b/one.jsonl"),
    );
    assert_eq!(home.json("usage")["sessions"], 2);
    assert_eq!(totals(&home), ["user/deploy 1"]);
}

#[test]
fn profiles_that_share_skills_through_a_link_share_their_uses() {
    for (profile, link, target) in [
        ("home/.ccs/instances/work", "skills", "~/skills"),
        ("home/.claude-work", "skills/deploy", DEPLOY),
    ] {
        let home = with_deploy();
        home.skill("lint").seasoned(&["deploy", "lint"]);
        home.link(&format!("{profile}/{link}"), home.path(target));
        let session = home
            .session("app", 1.0)
            .called("deploy", &format!("{profile}/skills/deploy"));
        home.write(&format!("{profile}/projects/app/s.jsonl"), session.text);
        assert_eq!(totals(&home), ["user/deploy 1"], "{profile}");
        assert_eq!(
            suggestion(&home, "lint"),
            "user-invocable-only",
            "{profile}"
        );

        home.session("app", 1.0).typed("deploy", DEPLOY).save();
        let other = home.at(profile);
        assert_eq!(
            totals(&home.var("CLAUDE_CONFIG_DIR", &other)),
            ["user/deploy 2"]
        );
    }
}

#[test]
fn a_profile_with_skills_of_its_own_is_not_read() {
    let home = with_deploy();
    home.skill_at("home/.claude-work/skills/deploy", "description: Other.");
    let session = home.session("app", 1.0).called("deploy", "");
    home.write("home/.claude-work/projects/app/s.jsonl", session.text);
    assert!(totals(&home).is_empty());
}

#[test]
fn nothing_is_archived_from_a_folder_that_unknown_profiles_may_share() {
    let home = Home::new();
    home.skill_at("shared/skills/lint", "description: Does lint.")
        .link("~/skills", home.path("shared/skills"))
        .seasoned(&["lint"]);
    assert_eq!(home.row("user/lint")["verdict"], "unused");
    assert_ne!(suggestion(&home, "lint"), "archive");
}

/// Records a use of the skill `ship` of the project in `folder`, and returns the transcript's path.
fn ships_in(home: &Home, folder: &str) -> String {
    let skill = format!("{folder}/.claude/skills/ship");
    home.session(folder, 1.0).called("ship", &skill).save()
}

#[test]
fn a_worktree_that_was_deleted_before_any_scan_is_known_by_its_traces() {
    for (folder, uses) in [
        ("app-fix", 1),
        ("app.worktrees/fix", 1),
        ("app/.worktrees/fix", 1),
        ("far/on-record", 1),
        ("far/stranger", 0),
        ("apple", 0),
    ] {
        let home = Home::new();
        home.project_skill("ship").write(
            "app/.git/worktrees/w/gitdir",
            home.at("far/on-record/.git") + "\n",
        );
        ships_in(&home, folder);
        assert_eq!(home.row("project/ship")["uses"]["total"], uses, "{folder}");
    }
}

#[test]
fn a_renamed_project_is_known_by_its_repository() {
    let home = Home::new();
    home.write("old/.git/logs/HEAD", "0 1 first\n");
    ships_in(&home, "old");
    home.ok("usage");
    fs::remove_dir_all(home.path("old")).unwrap();
    home.project_skill("ship")
        .write("app/.git/logs/HEAD", "0 9 another\n");
    assert_eq!(home.row("project/ship")["uses"]["total"], 0);
    home.write("app/.git/logs/HEAD", "0 1 first\n1 2 second\n");
    assert_eq!(home.row("project/ship")["uses"]["total"], 1);
}

#[test]
fn a_renamed_project_is_known_by_its_moved_transcripts_or_its_skills() {
    let home = Home::new();
    let file = ships_in(home.project_skill("ship"), "old");
    let slug = home
        .at("app")
        .replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    home.write(&format!("~/projects/{slug}/s.jsonl"), home.read(&file));
    assert_eq!(home.row("project/ship")["uses"]["total"], 1);

    let home = Home::new();
    let lines = ["ship", "b", "c"].map(|name| {
        home.project_skill(name);
        format!("- {name}: Text.")
    });
    ships_in(&home, "old");
    assert_eq!(home.row("project/ship")["uses"]["total"], 0);
    home.session("old", 2.0).listing(&lines).save();
    assert_eq!(home.row("project/ship")["uses"]["total"], 1);
}

#[test]
fn a_workflow_that_is_asked_for_and_then_started_ran_once() {
    let home = Home::new();
    let start = |id: &str| {
        let call = json!({ "type": "tool_use", "id": id, "name": "Workflow", "input": { "name": "sweep" } });
        json!({ "type": "assistant", "message": { "content": [call] } })
    };
    home.session("app", 1.0)
        .typed("sweep", "")
        .record(start("a"))
        .tool_result("a", false)
        .record(start("b"))
        .tool_result("b", false)
        .save();
    let uses = &home.json("usage")["skills"][0]["uses"];
    assert_eq!([&uses["user"], &uses["model"]], [1, 1]);
}
