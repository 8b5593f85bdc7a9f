//! Whose use another agent's is, and what follows from it for the verdict and the plan.

use super::{DEPLOY, agent_uses};
use crate::home::{Home, OPENCODE_DB};
use crate::run::says;
use serde_json::{Value, json};

const LINK: &str = "home/.agents/skills/deploy";

/// Claude Code has long passed over `deploy` and `idle`.
fn with_idle_skills() -> Home {
    let home = Home::new();
    for name in ["deploy", "idle"] {
        let frontmatter = format!("name: {name}\ndescription: Does {name}.");
        home.skill_at(&format!("~/skills/{name}"), &frontmatter);
    }
    home.seasoned(&["deploy", "idle"]);
    home
}

fn card(home: &Home, name: &str) -> Value {
    let review = home.json("review");
    let mut cards = review["cards"].as_array().unwrap().iter();
    cards.find(|card| card["name"] == name).cloned().unwrap()
}

#[test]
fn a_skill_that_only_another_agent_uses_is_not_unused_and_goes_user_only() {
    let home = with_idle_skills();
    home.opencode().call("1", DEPLOY, "completed");
    let row = home.row("user/deploy");
    assert_eq!(
        (&row["verdict"], &row["unused"]),
        (&json!("used"), &json!(false))
    );
    assert_eq!(row["uses"]["total"], 0);
    says(&home.ok("list"), &["used in opencode"]);
    says(
        &home.ok("show deploy"),
        &["in use in opencode", "0 by you, 1 by the model, last"],
    );
    says(
        &home.ok("archive deploy --dry-run"),
        &["deploy is in use in opencode"],
    );
    assert_eq!(
        card(&home, "deploy")["choices"],
        json!(["keep", "name-only", "user-invocable-only"])
    );

    says(
        &home.ok("review --yes"),
        &["1 used only in opencode: user-only"],
    );
    assert_eq!(home.row("user/deploy")["state"], "user-invocable-only");
    home.ok("review --archive --yes");
    assert!(home.has(DEPLOY) && !home.has("~/skills/idle"));
}

#[test]
#[cfg(unix)]
fn a_use_before_the_window_or_of_a_namesake_saves_nothing() {
    let home = with_idle_skills();
    home.link(LINK, home.path(DEPLOY))
        .skill_at("home/.codex/skills/idle", "description: Another.");
    home.rollout("app", 35.0).read(LINK).save();
    home.rollout("app", 1.0)
        .read("home/.codex/skills/idle")
        .save();
    assert_eq!(home.row("user/deploy")["unused"], true);
    assert_eq!(home.row("user/idle")["unused"], true);
}

#[test]
fn what_a_skill_of_another_agent_names_is_not_archived() {
    let home = with_idle_skills();
    home.skill_at(DEPLOY, "name: deploy\ndescription: Then use /idle.");
    home.opencode().call("1", DEPLOY, "completed");
    assert_eq!(card(&home, "idle")["suggestion"], "name-only");
}

#[test]
#[cfg(unix)]
fn a_link_counts_for_its_original_in_the_archive_too() {
    let home = with_idle_skills();
    home.link(LINK, home.path(DEPLOY))
        .ok("archive deploy --yes");
    home.rollout("app", 1.0).read(LINK).save();
    assert_eq!(
        home.json("usage --agent codex")["skills"][0]["archived"],
        true
    );
    std::fs::remove_file(home.path(LINK)).unwrap();
    home.ok("restore deploy");
    says(&home.ok("list"), &["used in Codex"]);
}

#[test]
fn a_synced_copy_counts_for_its_original_even_when_it_is_gone() {
    let home = with_idle_skills();
    let config = "[agents.gemini]\nuser = \"~/.gemini/skills\"\ncopy = true\n";
    home.write("own/config.toml", config).folder("home/.gemini");
    home.ok("sync gemini --yes");
    let copy = "home/.gemini/skills/deploy";
    assert!(home.path(copy).is_dir() && !home.path(copy).is_symlink());
    home.chat(1.0).activation("1", copy, "success").save();
    says(&home.ok("list"), &["used in Gemini CLI"]);
    assert_eq!(
        home.json("usage --agent gemini")["skills"][0]["id"],
        "user/deploy"
    );
    home.ok("undo");
    assert!(!home.has(copy));
    says(&home.ok("list"), &["used in Gemini CLI"]);
}

#[test]
fn uses_follow_a_skill_that_is_renamed_and_moved() {
    let home = with_idle_skills();
    home.opencode().call("1", DEPLOY, "completed");
    home.ok("rename deploy ship --yes");
    assert_eq!(agent_uses(&home, "opencode"), ["ship 0 1"]);
    home.ok("move ship --to project --yes");
    assert_eq!(home.row("project/ship")["verdict"], "used");
    home.ok("undo");
    home.ok("undo");
    assert_eq!(agent_uses(&home, "opencode"), ["deploy 0 1"]);
}

#[test]
fn a_worktrees_copy_and_a_plugins_old_version_are_the_same_skill() {
    let home = Home::new();
    let lint = ".agents/skills/lint";
    home.skill_at(&format!("app/{lint}"), "description: Lints.")
        .commit("app");
    home.git("app", &["worktree", "add", "-q", "../fix"]);
    let in_plugin = |version| format!("home/.codex/plugins/cache/market/kit/{version}/skills/pdf");
    home.rollout("fix", 2.0)
        .read(&format!("fix/{lint}"))
        .read(&in_plugin("1.0.0"))
        .save();
    home.rollout("app", 1.0)
        .read(&format!("app/{lint}"))
        .read(&in_plugin("2.0.0"))
        .save();
    assert_eq!(agent_uses(&home, "codex"), ["lint 0 2", "pdf 0 2"]);
}

#[test]
#[cfg(unix)]
fn logs_that_are_not_understood_give_one_warning_and_keep_what_the_agent_finds() {
    let home = with_idle_skills();
    home.link(LINK, home.path(DEPLOY));
    home.skill_at("home/.codex/skills/own", "description: Only Codex has it.");
    home.rollout("app", 1.0)
        .read("home/.codex/skills/own")
        .save();
    let new_logs = [
        "{\"kind\":\"turn\",\"v\":2}\n".to_owned(),
        "\u{1}binary".to_owned(),
    ];
    for text in new_logs {
        home.write("home/.codex/sessions/new/rollout-1.jsonl", &text)
            .write("home/.codex/sessions/new/rollout-2.bin", &text);
        // The second run reads no file, and `status` never does.
        for command in ["list", "list", "status"] {
            let run = home.run(command);
            assert_eq!((run.code, run.err.lines().count()), (0, 1), "{run:#?}");
            says(
                &run.err,
                &["rollout-1.jsonl: its format is not understood (and 1 more log)"],
            );
        }
        assert_eq!(home.row("user/deploy")["verdict"], "logs unread");
        assert_eq!(home.row("user/idle")["verdict"], "unused");
        assert_eq!(agent_uses(&home, "codex"), ["own 0 1"]);
        assert!(home.json("usage --agent codex")["covered_since"].is_null());
    }
    std::fs::remove_dir_all(home.path("home/.codex/sessions/new")).unwrap();
    assert_eq!(home.run("list").err, "");
    assert_eq!(home.row("user/deploy")["verdict"], "unused");
}

#[test]
fn the_review_archives_nothing_that_an_agent_with_unread_logs_finds() {
    let of_other_schema = |home: &Home| {
        home.opencode().db.execute_batch("DROP TABLE part").unwrap();
    };
    let damaged = |home: &Home| {
        home.write(OPENCODE_DB, "junk ".repeat(100));
    };
    let of_old_release = |home: &Home| {
        home.write("home/.local/share/opencode/storage/part/1.json", "{}");
    };
    let unmounted = |home: &Home| {
        home.link("home/.local/share/opencode", home.path("drive"));
    };
    let arrangements: [&dyn Fn(&Home); 4] =
        [&of_other_schema, &damaged, &of_old_release, &unmounted];
    for arrange in arrangements {
        let home = with_idle_skills();
        arrange(home.folder("home/.config/opencode"));
        says(
            &card(&home, "deploy")["evidence"].to_string(),
            &["opencode finds it"],
        );
        says(
            &home.run("review --archive --yes").err,
            &["What opencode uses is unknown"],
        );
        assert!(home.has(DEPLOY) && home.has("~/skills/idle"));
        says(&home.refused("archive deploy"), &["--yes"]);
    }
}

#[test]
fn an_agent_that_has_no_logs_holds_nothing_back() {
    let home = with_idle_skills();
    home.folder("home/.config/opencode");
    assert_eq!(home.row("user/deploy")["verdict"], "unused");
    says(
        &home.ok("usage --agent opencode"),
        &["No session has been recorded yet."],
    );
}

#[test]
fn a_dead_link_to_one_of_codexs_logs_is_unread() {
    let home = with_idle_skills();
    home.link(LINK, home.path(DEPLOY))
        .link("home/.codex/sessions/2026", home.path("drive"));
    says(&home.run("list").err, &["a link that leads nowhere"]);
    assert_eq!(home.row("user/deploy")["verdict"], "logs unread");
}

#[test]
fn what_an_agent_finds_is_not_unused_while_it_deletes_its_logs_within_the_window() {
    let retention = |value: Value| json!({ "general": { "sessionRetention": value } });
    for (settings, verdict) in [
        (json!({}), "unused"),
        (retention(json!({ "maxAge": "1w" })), "logs unread"),
        (
            retention(json!({ "maxAge": "1w", "enabled": false })),
            "unused",
        ),
        (retention(json!({ "maxCount": 2 })), "logs unread"),
        (retention(json!({ "maxCount": 50 })), "unused"),
        (json!({ "tools": { "sandbox": "docker" } }), "logs unread"),
    ] {
        let home = with_idle_skills();
        home.link(LINK, home.path(DEPLOY))
            .write("home/.gemini/settings.json", settings.to_string());
        home.chat(1.0).save();
        assert_eq!(home.row("user/deploy")["verdict"], verdict, "{settings}");
        assert_eq!(home.row("user/idle")["verdict"], "unused");
        assert_eq!(
            home.run("list").err.contains("its logs"),
            verdict != "unused"
        );
    }
}

#[test]
fn a_chat_in_the_sandbox_of_macos_counts() {
    let home = with_idle_skills();
    let chat = home.chat(1.0).activation("call", DEPLOY, "success");
    home.write(
        "home/.cache/.gemini/tmp/app/chats/session-1.jsonl",
        chat.text,
    );
    assert_eq!(home.row("user/deploy")["verdict"], "used");
}

/// Leaves one record that looks like a use and cannot be read, in one of several ways.
fn write_unreadable_record(home: &Home, way: usize, days_ago: f64) -> &'static str {
    let rollout = || home.rollout("app", days_ago);
    let (agent, log) = match way {
        0 => {
            let item =
                json!({ "type": "CommandExecution", "command": { "argv": ["cat", "SKILL.md"] } });
            ("codex", rollout().item(item))
        }
        1 => (
            "codex",
            rollout().tool("open", r#"{"file": "a/SKILL.md"}"#, "description: One."),
        ),
        2 => (
            "codex",
            rollout().message("user", "<skill>deploy</skill>", "skills"),
        ),
        3 => (
            "gemini",
            home.chat(days_ago).activation("call", DEPLOY, "done"),
        ),
        4 => (
            "copilot",
            home.events(days_ago)
                .invoked("skill.invoked_v2", DEPLOY, "agent-invoked"),
        ),
        _ => {
            let mut log = home
                .events(days_ago)
                .invoked("skill.invoked", DEPLOY, "agent-invoked");
            log.text.replace_range(log.text.len() - 2.., "\n");
            ("copilot", log.event("user.message", json!({})))
        }
    };
    log.save();
    agent
}

#[test]
fn a_record_that_may_be_a_use_is_counted_and_withholds_the_verdict_for_one_window() {
    for way in 0..6 {
        let home = with_idle_skills();
        home.link(LINK, home.path(DEPLOY));
        write_unreadable_record(&home, way, 40.0);
        assert_eq!(home.row("user/deploy")["verdict"], "unused", "{way}");

        let agent = write_unreadable_record(&home, way, 2.0);
        assert_eq!(home.row("user/deploy")["verdict"], "logs unread", "{way}");
        assert_eq!(home.row("user/idle")["verdict"], "unused");
        says(&home.run("list").err, &["1 record that may be a use"]);
        assert_eq!(agent_uses(&home, agent), [""; 0]);
    }
}

#[test]
fn a_call_of_opencodes_with_a_new_status_withholds_the_verdict() {
    let home = with_idle_skills();
    home.opencode().call("call", DEPLOY, "finished");
    assert_eq!(home.row("user/idle")["verdict"], "logs unread");
    says(&home.run("list").err, &["opencode have 1 record"]);
}
