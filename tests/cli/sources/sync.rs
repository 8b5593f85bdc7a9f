use super::{column, text_of};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

/// It gets links.
const CODEX: &str = "home/.codex/skills";
/// The config gives it copies.
const COPILOT: &str = "home/.copilot/skills";

/// A machine with Codex, Copilot, and the skills `deploy` and `pdf`.
fn with_agents() -> Home {
    let home = Home::new();
    home.folder("home/.codex").folder("home/.copilot");
    home.own_config("[agents.copilot]\ncopy = true");
    home.named_skill("~/skills", "deploy", "One.")
        .named_skill("~/skills", "pdf", "One.");
    home
}

#[test]
fn each_agent_that_is_found_gets_links_or_copies_and_a_second_run_does_nothing() {
    let home = with_agents();
    home.plugin("kit", &["assay"])
        .write("~/commands/old.md", "Old.")
        .project_skill("local");
    home.and_back("sync", |out| {
        says(
            out,
            &[
                "codex gets 2 more skills, as links",
                "copilot gets 2 more skills, as copies",
            ],
        );
        assert_eq!(
            [home.names_in(CODEX), home.names_in(COPILOT)],
            [["deploy", "pdf"]; 2]
        );
        assert_eq!(
            home.path(CODEX).join("pdf").read_link().unwrap(),
            home.path("~/skills/pdf")
        );
        assert!(!home.path(COPILOT).join("pdf").is_symlink() && !home.has("home/.gemini"));
        home.idle("sync");
    });
}

#[test]
fn a_named_agent_is_synced_alone_even_if_it_was_not_found() {
    let home = with_agents();
    assert_eq!(
        column(&home.json("sync gemini")["agents"], "name"),
        ["gemini"]
    );
    assert!(home.has("home/.gemini/skills/pdf") && !home.has(CODEX));
    says(
        &home.refused("sync nobody"),
        &["no agent is named nobody", "codex"],
    );
    says(
        &Home::new().skill("pdf").idle("sync"),
        &["No other agent was found"],
    );
}

#[test]
fn a_copy_follows_its_source() {
    let home = with_agents();
    home.ok("sync");
    home.write("home/.copilot/skills/pdf/__pycache__/a.pyc", "x")
        .named_skill("~/skills", "pdf", "Two.");
    home.and_back("sync", |_| {
        assert_eq!(
            home.read("home/.copilot/skills/pdf/SKILL.md"),
            text_of("pdf", "Two.")
        )
    });
}

#[test]
fn an_agent_never_meets_a_skill_twice() {
    let home = with_agents();
    home.folder("home/.cursor").ok("sync");
    assert!(!home.has("home/.cursor/skills"));
    home.named_skill("home/.agents/skills", "pdf", "One.")
        .ok("sync");
    assert_eq!(
        [home.names_in(CODEX), home.names_in(COPILOT)],
        [["deploy"]; 2]
    );
}

#[test]
fn a_skill_that_is_off_for_the_user_or_by_policy_is_taken_back() {
    for (file, left) in [
        ("~/settings.json", &["deploy"][..]),
        ("managed/managed-settings.json", &["deploy"]),
        ("app/.claude/settings.local.json", &["deploy", "pdf"]),
    ] {
        let home = with_agents();
        home.ok("sync");
        home.write(
            file,
            json!({ "skillOverrides": { "pdf": "off" } }).to_string(),
        )
        .ok("sync");
        assert_eq!(
            [home.names_in(CODEX), home.names_in(COPILOT)],
            [left; 2],
            "{file}"
        );
    }
}

#[test]
fn a_target_that_resolves_to_the_source_is_skipped() {
    let home = with_agents();
    home.link(CODEX, "../.claude/skills");
    for name in ["deploy", "pdf"] {
        home.link(
            &format!("{COPILOT}/{name}"),
            format!("../../.claude/skills/{name}"),
        );
    }
    home.idle("sync");
}

#[test]
fn a_folder_that_became_a_link_to_the_shelf_does_not_cost_the_skill() {
    let home = with_agents();
    home.ok("sync copilot");
    home.delete(COPILOT)
        .link(COPILOT, "../.claude/skills")
        .ok("set off pdf");
    home.idle("sync copilot");
}

#[test]
fn the_users_folder_and_another_tools_link_are_left_alone() {
    let home = with_agents();
    home.named_skill(CODEX, "pdf", "Mine.")
        .link("home/.codex/skills/deploy", "/nowhere")
        .link("home/.codex/skills/other", "/nowhere");
    says(
        &home.idle("sync codex"),
        &["codex, each of deploy, pdf: a conflict"],
    );
}

#[test]
fn sync_removes_only_its_own_work_and_only_unchanged() {
    let home = with_agents();
    home.ok("sync");
    home.named_skill(COPILOT, "pdf", "Edited.")
        .delete("home/.codex/skills/pdf")
        .link("home/.codex/skills/pdf", "/nowhere");
    says(&home.idle("sync"), &["copilot, pdf: its copy was changed"]);
    home.named_skill(CODEX, "theirs", "One.")
        .ok("archive deploy pdf --yes");
    home.and_back("sync", |_| {
        assert_eq!(home.names_in(CODEX), ["pdf", "theirs"]);
        assert_eq!(home.names_in(COPILOT), ["pdf"]);
        home.idle("sync");
    });
}

#[test]
fn a_hold_concerns_one_agent_and_lasts_until_its_release() {
    let home = with_agents();
    home.ok("sync");
    home.and_back("sync codex --hold pdf", |_| {
        assert_eq!(home.names_in(CODEX), ["deploy"])
    });
    home.idle("sync");
    home.ok("sync codex --hold pdf");
    home.idle("sync");
    assert_eq!(home.names_in(COPILOT), ["deploy", "pdf"]);
    home.ok("sync codex --release pdf");
    assert_eq!(home.names_in(CODEX), ["deploy", "pdf"]);
}

#[test]
fn a_hold_that_could_not_work_is_refused() {
    let home = with_agents();
    says(
        &home.refused("sync cursor --hold pdf"),
        &["reads ~/.claude/skills by itself"],
    );
    says(
        &home
            .project_skill("local")
            .refused("sync codex --hold local"),
        &["not one of the user skills"],
    );
}

#[test]
fn a_project_is_synced_with_links_that_work_in_every_clone() {
    let home = with_agents();
    home.named_skill("app/.claude/skills", "local", "One.")
        .and_back("sync --to project", |_| {
            assert_eq!(home.names_in("app/.codex/skills"), ["local"]);
            assert_eq!(
                home.path("app/.codex/skills/local")
                    .read_link()
                    .unwrap()
                    .to_str(),
                Some("../../.claude/skills/local")
            );
            assert!(!home.has("app/.github") && !home.has(CODEX));
            home.idle("sync --to project");
        });
}

#[test]
fn a_sync_beside_another_change_ends_as_if_one_had_waited_for_the_other() {
    for (other, expected) in [
        ("sync codex", vec!["deploy", "pdf"]),
        ("sync codex --only pdf", vec!["pdf"]),
        ("rename deploy ship", vec!["pdf", "ship"]),
    ] {
        let home = Home::new();
        home.folder("home/.codex")
            .named_skill("~/skills", "deploy", "One.")
            .named_skill("~/skills", "pdf", "Two.");
        let start = |line: &str| {
            home.command(&format!("{line} --yes"))
                .stdout(std::process::Stdio::null())
                .spawn()
                .unwrap()
        };
        for mut child in ["sync codex", other].map(start) {
            assert!(child.wait().unwrap().success(), "{other}");
        }
        assert_eq!(home.names_in("home/.codex/skills"), expected);
    }
}
