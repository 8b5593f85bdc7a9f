//! Which copy a use belongs to, and that it stays there.

use super::{DEPLOY, totals, uses, with_deploy};
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};
use std::fs;

const OURS: &str = "app/.claude/skills/deploy";

#[test]
fn the_base_directory_decides_before_the_name_and_a_repeat_follows_it() {
    let home = with_deploy();
    home.project_skill("deploy").skill("go-discover");
    let session = home
        .session("app", 1.0)
        .typed("deploy", DEPLOY)
        .called("go:discover", "~/skills/go-discover");
    session
        .called("deploy", OURS)
        .tool_use("again", "deploy")
        .tool_result("again", false)
        .save();
    assert_eq!(
        totals(&home),
        ["project/deploy 2", "user/deploy 1", "user/go-discover 1"]
    );
}

#[test]
fn without_a_base_directory_the_name_alias_or_short_name_decides() {
    for (name, id) in [
        ("deploy", "user/deploy"),
        ("ship", "user/deploy"),
        ("pdf", "plugin/kit:pdf"),
        ("simplify", "bundled/simplify"),
        ("Deploy", "Deploy"),
    ] {
        let home = Home::new();
        home.skill_at(DEPLOY, "name: ship").plugin("kit", &["pdf"]);
        home.session("app", 1.0)
            .tool_use("a", name)
            .tool_result("a", false)
            .save();
        assert_eq!(totals(&home), [format!("{id} 1")]);
    }
}

#[test]
fn a_body_that_names_no_folder_was_a_commands() {
    let home = with_deploy();
    home.write("app/.claude/commands/deploy.md", "Deploys.")
        .session("app", 1.0)
        .typed("deploy", "")
        .save();
    assert_eq!(totals(&home), ["project/deploy 1"]);
}

#[test]
fn a_personal_skill_counts_in_all_projects_and_a_project_skill_in_its_own() {
    let home = with_deploy();
    home.folder("app/web").folder("site/.git");
    for project in ["app", "site"] {
        home.write(&format!("{project}/.claude/commands/lint.md"), "Lints.");
    }
    for folder in ["app", "app/web", "site"] {
        home.session(folder, 1.0)
            .typed("deploy", DEPLOY)
            .typed("lint", "")
            .save();
    }
    assert_eq!(
        [uses(&home, "user/deploy"), uses(&home, "project/lint")],
        [[3, 0, 0], [2, 0, 0]]
    );
    let lints = |line: &str| -> Vec<Value> {
        let rows = home.json(line)["skills"].as_array().unwrap().clone();
        rows.iter()
            .map(|row| json!([row["project"], row["uses"]["total"]]))
            .collect()
    };
    assert_eq!(lints("list --scope project").len(), 1);
    assert_eq!(
        lints("list --all --scope project --sort most"),
        [json!([home.at("app"), 2]), json!([home.at("site"), 1])]
    );
}

#[test]
fn a_worktrees_uses_belong_to_the_main_checkout_even_after_it_is_removed() {
    let home = Home::new();
    home.project_skill("deploy")
        .commit("app")
        .git("app", &["worktree", "add", "--quiet", "../tree"]);
    for tree in ["tree", "app/.claude/worktrees/gone"] {
        home.session(tree, 1.0)
            .called("deploy", &format!("{tree}/.claude/skills/deploy"))
            .save();
    }
    assert_eq!(home.json("show deploy -C ../tree")["uses"]["total"], 2);
    home.git("app", &["worktree", "remove", "../tree"]);
    assert_eq!(totals(&home), ["project/deploy 2"]);
}

#[test]
fn counts_survive_archive_and_restore() {
    let home = with_deploy();
    home.project_skill("deploy")
        .session("app", 1.0)
        .typed("deploy", DEPLOY)
        .called("deploy", DEPLOY)
        .save();
    home.ok("archive user/deploy --yes");
    assert_eq!(
        home.json("list --archived")["skills"][0]["uses"]["total"],
        2
    );
    assert_eq!(uses(&home, "project/deploy"), [0, 0, 0]);
    says(&home.ok("usage"), &["archived"]);
    home.ok("restore deploy");
    assert_eq!(uses(&home, "user/deploy"), [1, 1, 0]);
}

#[test]
fn counts_survive_a_plugins_update_and_stay_off_a_personal_namesake() {
    let home = Home::new();
    let old = "~/plugins/cache/market/kit/0.9.0/skills/pdf";
    home.skill("pdf")
        .plugin("kit", &["pdf"])
        .session("app", 1.0)
        .called("kit:pdf", old)
        .typed("pdf", old)
        .save();
    assert_eq!(totals(&home), ["plugin/kit:pdf 2"]);
}

#[test]
fn counts_survive_a_moved_home() {
    let (home, ours) = (with_deploy(), "home/code/site/.claude/skills/lint");
    home.skill_at(ours, "").folder("home/code/site/.git");
    home.session("home/code/site", 1.0)
        .typed("deploy", DEPLOY)
        .called("lint", ours)
        .save();
    let before = totals(&home);
    assert_eq!(before, ["project/lint 1", "user/deploy 1"]);
    let new = home.at("moved");
    fs::rename(home.path("home"), &new).unwrap();
    assert_eq!(totals(&home.var("HOME", &new)), before);
}

#[test]
fn a_base_directory_from_another_system_falls_back_to_the_name() {
    let home = with_deploy();
    let file = home.session("app", 1.0).typed("deploy", DEPLOY).save();
    home.write(
        &file,
        home.read(&file)
            .replace(&home.at(DEPLOY), r"C:\\Users\\me\\.claude\\skills\\deploy"),
    );
    assert_eq!(totals(&home), ["user/deploy 1"]);
}

#[test]
fn a_skill_that_is_gone_keeps_its_uses_and_has_no_id() {
    let home = Home::new();
    home.project_skill("deploy")
        .session("app", 1.0)
        .called("deploy", DEPLOY)
        .save();
    assert_eq!(totals(&home), ["deploy 1"]);
    says(&home.ok("usage"), &["gone"]);
}

#[test]
fn a_deleted_projects_uses_do_not_pass_to_a_personal_namesake() {
    let home = with_deploy();
    home.session("home/code/old", 1.0)
        .called("deploy", "home/code/old/.claude/skills/deploy")
        .save();
    assert_eq!(totals(&home), ["deploy 1"]);
}

#[test]
fn uses_are_told_by_week_with_the_latest_last() {
    let home = with_deploy();
    for days_ago in [1.0, 2.0, 8.0, 80.0, 200.0] {
        home.session("app", days_ago).typed("deploy", DEPLOY).save();
    }
    let shown = home.json("show deploy");
    assert_eq!(shown["weeks"], json!([1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2]));
    assert_eq!(shown["uses"]["last"], home.days_ago(1.0));
    assert_eq!(home.json("usage")["since"], home.days_ago(200.0));
}
