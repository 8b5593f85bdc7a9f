//! What follows a skill to its new name or place.

use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const LOCAL: &str = "app/.claude/settings.local.json";

fn states(home: &Home, file: &str) -> Value {
    home.parsed(file)["skillOverrides"].clone()
}

#[test]
fn a_state_follows_in_every_file_that_holds_it_in_other_projects_too() {
    let home = Home::new();
    home.skill("ship")
        .folder("api/.git")
        .session("api", 1.0)
        .save();
    let files = [
        ("~/settings.json", "name-only"),
        ("app/.claude/settings.json", "off"),
        (LOCAL, "on"),
        ("api/.claude/settings.local.json", "user-invocable-only"),
    ];
    for (file, state) in files {
        home.write(
            file,
            format!(r#"{{"skillOverrides":{{"ship":"{state}", "z":"off"}}}}"#),
        );
    }
    home.moved("rename ship release", |_| {
        for (file, state) in files {
            assert_eq!(states(&home, file), json!({ "release": state, "z": "off" }));
        }
    });
}

#[test]
fn a_state_that_another_copy_shares_stays_for_that_copy() {
    let home = Home::new();
    home.skill("ship").project_skill("ship");
    home.ok("set name-only user/ship");
    home.moved("rename project/ship release", |_| {
        assert_eq!(home.row("user/ship")["state"], "name-only");
        assert_eq!(home.row("project/release")["state"], "name-only");
    });
}

#[test]
fn a_state_left_over_under_the_new_name_does_not_turn_the_skill_off() {
    let home = Home::new();
    home.skill("ship")
        .settings(json!({ "skillOverrides": { "release": "off" } }));
    home.moved("rename ship release", |_| {
        assert_eq!(home.row("user/release")["status"], "listed");
    });
}

#[test]
fn a_projects_skill_that_was_turned_down_is_so_everywhere_once_it_is_the_users() {
    let home = Home::new();
    home.project_skill("lint").ok("set name-only lint");
    home.moved("move lint --to user", |_| {
        assert_eq!(
            states(&home, "~/settings.json"),
            json!({ "lint": "name-only" })
        );
    });
}

#[test]
fn uses_and_a_keep_follow_through_several_moves_and_not_to_a_new_skill_of_the_old_name() {
    let home = Home::new();
    home.skill("ship");
    home.session("app", 3.0)
        .typed("ship", "~/skills/ship")
        .called("ship", "~/skills/ship")
        .save();
    home.ok("keep ship");
    let before = home.row("user/ship");
    home.ok("rename ship release");
    home.ok("move release --to project");
    home.skill("ship");

    let after = home.row("project/release");
    assert_eq!(after["uses"], before["uses"]);
    assert_eq!(after["uses"]["total"], 2);
    assert_eq!(after["kept"], true);
    assert_eq!(home.row("user/ship")["uses"]["total"], 0);
    assert_eq!(home.row("user/ship")["kept"], false);
}

#[test]
fn a_commands_uses_follow_although_no_folder_names_it() {
    let home = Home::new();
    home.write("~/commands/tidy.md", "Tidy up.")
        .folder("api/.git");
    home.session("app", 3.0).typed("tidy", "").save();
    home.session("api", 2.0).typed("tidy", "").save();
    home.ok("rename tidy sweep");
    assert_eq!(home.row("user/sweep")["uses"]["total"], 2);
    home.ok("move sweep --as-skill --to project");
    assert_eq!(home.row("project/sweep")["uses"]["total"], 2);
}

#[test]
fn the_copy_that_lost_takes_none_of_the_winners_uses_with_it() {
    let home = Home::new();
    home.write("~/commands/tidy.md", "Mine.")
        .write("app/.claude/commands/tidy.md", "Ours.");
    home.session("app", 3.0).typed("tidy", "").save();
    home.ok("rename project/tidy sweep");
    assert_eq!(home.row("user/tidy")["uses"]["total"], 1);
    assert_eq!(home.row("project/sweep")["uses"]["total"], 0);
}

#[test]
fn an_unused_skill_is_as_old_and_as_unused_under_its_new_name() {
    let home = Home::new();
    home.skill("ship").seasoned(&["ship"]);
    assert_eq!(home.row("user/ship")["unused"], true);
    home.ok("rename ship release");
    assert_eq!(home.row("user/release")["unused"], true);
    says(
        &home.ok("why release"),
        &["sent in 12 of the last 12 sessions"],
    );
}

#[test]
fn groups_and_silenced_rules_follow_and_the_config_keeps_its_comments() {
    let home = Home::new();
    home.skill("ops-ship").skill("ops-logs").write(
        "own/config.toml",
        "# mine\n[groups]\nnamed = [\"ops-ship\"] # daily\nby_id = [\"user/ops-ship\"]\n\
         glob = [\"ops-*\"]\nouter = [\"@named\"]\nother = [\"ops-logs\"]\n\n\
         [check.skills]\nops-ship = [\"long-body\"]\n",
    );
    let before = home.read("own/config.toml");
    let groups = home.row("user/ops-ship")["groups"].clone();
    home.moved("rename ops-ship release", |_| {
        assert_eq!(home.row("user/release")["groups"], groups);
        let config = home.read("own/config.toml");
        says(
            &config,
            &[
                "# mine",
                "# daily",
                "outer = [\"@named\"]",
                "release = [\"long-body\"]",
            ],
        );
        assert!(!config.contains("ops-ship"), "{config}");
    });
    assert_eq!(home.read("own/config.toml"), before);
    home.ok("move ops-ship --to project");
    assert_eq!(home.row("project/ops-ship")["groups"], groups);
}

fn with_agents() -> Home {
    let home = Home::new();
    let agent = |name: &str, copy: bool| {
        format!("[agents.{name}]\nuser = \"~/{name}\"\nproject = \".{name}\"\ncopy = {copy}\n")
    };
    let agents = [
        agent("linker", false),
        agent("copier", true),
        agent("held", false),
    ];
    home.write("own/config.toml", agents.concat())
        .stating_its_name("~/skills/ship");
    home.ok("sync held --hold ship");
    home.ok("sync");
    home
}

#[test]
fn synced_links_and_copies_and_holds_follow_a_rename() {
    let home = with_agents();
    home.moved("rename ship release", |_| {
        for agent in ["linker", "copier"] {
            says(
                &home.read(&format!("home/{agent}/release/SKILL.md")),
                &["name: release"],
            );
            assert!(!home.has(&format!("home/{agent}/ship")));
        }
        says(&home.ok("sync"), &["Nothing to change"]);
        assert!(!home.has("home/held/release"));
    });
}

#[test]
fn synced_links_and_copies_and_holds_follow_into_the_project() {
    let home = with_agents();
    home.moved("move ship --to project", |_| {
        assert!(home.has("app/.linker/ship/SKILL.md") && home.has("app/.copier/ship/SKILL.md"));
        assert!(!home.has("home/linker/ship") && !home.has("home/copier/ship"));
        says(&home.ok("sync --to project"), &["Nothing to change"]);
        assert!(!home.has("app/.held/ship"));
    });
}

#[test]
fn a_synced_copy_that_was_changed_stays_and_anothers_skill_is_not_overwritten() {
    let home = with_agents();
    home.append("home/copier/ship/SKILL.md", "Mine.")
        .stating_its_name("home/linker/taken");
    says(
        &home.refused("rename ship taken"),
        &["linker/taken is there already"],
    );
    home.moved("rename ship release", |out| {
        says(out, &["~/copier/ship was changed after it was synced"]);
        assert!(home.has("home/copier/ship"));
    });
}

#[test]
fn a_focus_goes_on_selecting_it_and_can_still_be_cleared() {
    let home = Home::new();
    home.skill("ship").skill("notes").folder("api/.git");
    home.ok("focus ship --yes");
    home.ok("-C ../api focus ship --yes");
    home.ok("rename ship release");
    home.ok("rename notes memo");
    assert_eq!(home.row("user/release")["state"], "on");
    assert_eq!(home.row("user/memo")["state"], "user-invocable-only");
    let report = home.ok("focus");
    assert!(
        report.contains("release") && !report.contains("ship"),
        "{report}"
    );

    for (project, file) in [("app", LOCAL), ("api", "api/.claude/settings.local.json")] {
        assert_eq!(
            states(&home, file),
            json!({ "memo": "user-invocable-only" })
        );
        home.ok(&format!("-C ../{project} focus --clear --yes"));
        assert_eq!(states(&home, file), Value::Null);
    }
}

#[test]
fn a_skill_that_is_off_in_other_agents_stays_off_there() {
    let home = Home::new();
    home.stating_its_name("~/skills/ship");
    for folder in [".codex", ".gemini", ".copilot", ".config/opencode"] {
        home.folder(&format!("home/{folder}"));
    }
    home.ok("sync --yes");
    let agents = ["codex", "gemini", "copilot", "opencode"];
    for agent in agents {
        home.ok(&format!("set off ship --agent {agent}"));
    }
    for (line, name) in [
        ("rename ship release", "release"),
        ("move ship --to project", "ship"),
    ] {
        home.moved(line, |_| {
            for agent in ["codex", "opencode", "copilot"] {
                let skill = home.json(&format!("show {name} --agent {agent}"));
                assert_eq!(skill["status"], "off", "{line}: {agent}");
            }
            assert_eq!(
                home.parsed("home/.gemini/settings.json")["skills"]["disabled"],
                json!([name])
            );
        });
    }
}

#[test]
fn a_groups_member_is_renamed_beside_its_comment() {
    let home = Home::new();
    let config = "[groups]\nweb = [\n  \"ship\", # daily\n  \"lint\",\n]\n";
    home.skill("ship").write("own/config.toml", config);
    home.moved("rename ship release", |_| {
        assert_eq!(
            home.read("own/config.toml"),
            config.replace("ship", "release")
        );
    });
    assert_eq!(home.read("own/config.toml"), config);
}
