//! Workflows: which load, how they are listed, and what can be done to them.

use super::{lines, names, stands};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

const KIT: &str = "~/plugins/cache/market/kit/1.0.0";

fn workflow(home: &Home, path: &str, name: &str, description: &str) {
    let meta = json!({ "name": name, "description": description });
    home.write(path, format!("export const meta = {meta}\nreturn 1\n"));
}

#[test]
fn workflows_stand_between_the_users_commands_and_the_plugins() {
    let home = Home::new();
    home.plugin("kit", &["pdf"])
        .write("~/commands/zip.md", "Zips.");
    workflow(&home, "~/workflows/1.js", "b", " Raw <text>");
    workflow(&home, "app/.claude/workflows/2.js", "a", "Here.");
    workflow(&home, &format!("{KIT}/workflows/3.js"), "c", "Clean <text>");
    for unread in [
        "~/workflows/sub/x.js",
        "~/workflows/x.mjs",
        "managed/.claude/workflows/x.js",
    ] {
        workflow(&home, unread, "x", "Not read.");
    }
    assert_eq!(
        lines(&home, ""),
        [
            "- zip: Zips.",
            "- kit:c: Clean &lt;text&gt;",
            "- a: Here.",
            "- b:  Raw <text>",
            "- kit:pdf: Does pdf for kit."
        ]
    );
    assert_eq!(home.row("user/b")["kind"], "workflow");
}

#[test]
fn a_command_beats_a_workflow_and_a_projects_workflow_beats_the_users() {
    let home = Home::new();
    home.plugin("kit", &["pdf"])
        .write("~/commands/ship.md", "The command.");
    workflow(&home, "app/.claude/workflows/a.js", "ship", "Loses.");
    workflow(&home, "~/workflows/b.js", "sweep", "Loses.");
    workflow(
        &home,
        "app/.claude/workflows/b.js",
        "sweep",
        "The project's.",
    );
    workflow(
        &home,
        &format!("{KIT}/workflows/c.js"),
        "pdf",
        "Beats the skill.",
    );
    assert_eq!(
        lines(&home, ""),
        [
            "- ship: The command.",
            "- kit:pdf: Beats the skill.",
            "- sweep: The project's."
        ]
    );
    stands(&home, "project/ship", "shadowed", "user/ship");
    stands(&home, "user/sweep", "shadowed", "project/sweep");
}

#[test]
fn each_switch_turns_off_all_workflows_and_the_bundled_skill_about_them() {
    for (settings, reason) in [
        (
            json!({ "disableWorkflows": true }),
            "disableWorkflows is set",
        ),
        (
            json!({ "enableWorkflows": false }),
            "enableWorkflows is false",
        ),
        (
            json!({ "env": { "CLAUDE_CODE_DISABLE_WORKFLOWS": "1" } }),
            "DISABLE_WORKFLOWS",
        ),
        (
            json!({ "env": { "CLAUDE_CODE_WORKFLOWS": "0" } }),
            "CLAUDE_CODE_WORKFLOWS=0",
        ),
    ] {
        let home = Home::new();
        workflow(
            home.settings(settings),
            "~/workflows/a.js",
            "sweep",
            "Sweeps.",
        );
        stands(&home, "user/sweep", "off", reason);
        assert!(
            !home.ok("listing").contains("workflow-authoring"),
            "{reason}"
        );
    }
}

#[test]
fn a_workflow_takes_a_state_but_is_not_moved_or_copied() {
    let home = Home::new();
    home.plugin("kit", &["pdf"]);
    workflow(&home, "~/workflows/a.js", "sweep", "Sweeps.");
    workflow(&home, &format!("{KIT}/workflows/a.js"), "scan", "Scans.");
    says(
        &home.refused("archive sweep --yes"),
        &["workflow script", "set off sweep"],
    );

    home.ok("set off sweep --yes");
    assert_eq!(names(&home, ""), ["kit:scan", "kit:pdf"]);
}

#[test]
fn a_route_leads_to_a_workflow_and_only_a_bad_meta_is_a_finding() {
    let home = Home::new();
    home.plugin("kit", &["pdf"]);
    workflow(&home, &format!("{KIT}/workflows/a.js"), "sweep", "Sweeps.");
    home.write(
        "~/skills/a/SKILL.md",
        "---\ndescription: Does a.\n---\nRun `/kit:sweep` first.\n",
    );
    assert_eq!(home.json("check")["findings"], json!([]));

    home.write(
        "~/workflows/odd.js",
        "export const meta = {\n  name: 'a' + 'b',\n}\n",
    );
    stands(&home, "user/odd", "broken", "line 2");
    assert_eq!(home.json("check")["findings"][0]["rule"], "workflow-meta");
}

#[test]
fn in_a_pack_a_route_leads_to_a_workflow_too() {
    let home = Home::new();
    home.write(
        "pack/skills/a/SKILL.md",
        "---\ndescription: Does a.\n---\nUse the `sweep-all` skill first, then use the `b` skill.\n",
    );
    home.skill_at("pack/skills/b", "description: Brews tea.");
    assert!(home.run("check ../pack").out.contains("dangling-route"));
    workflow(&home, "pack/workflows/x.js", "sweep-all", "Sweeps.");
    assert_eq!(home.json("check ../pack")["findings"], json!([]));
}

#[test]
fn a_projects_workflow_cannot_take_the_name_of_a_built_in_command() {
    let home = Home::new();
    workflow(&home, "app/.claude/workflows/a.js", "help", "Refused.");
    workflow(&home, "~/workflows/a.js", "help", "Mine.");
    assert_eq!(lines(&home, ""), ["- help: Mine."]);
}

#[test]
fn above_the_trusted_folder_only_skills_that_take_no_alias_load() {
    let home = Home::new();
    workflow(&home, "app/.claude/workflows/a.js", "sweep", "Sweeps.");
    home.skill_at("~/skills/deploy", "name: ship\ndescription: Deploys.");
    home.project_skill("lint")
        .project_skill("ship")
        .folder("app/web");
    assert_eq!(names(&home, "-C web"), ["deploy", "lint", "ship", "sweep"]);
    let profile = json!({ "projects": { home.at("app/web"): { "hasTrustDialogAccepted": true } } });
    home.write("home/.claude.json", profile.to_string());
    assert_eq!(names(&home, "-C web"), ["deploy", "lint"]);
}
