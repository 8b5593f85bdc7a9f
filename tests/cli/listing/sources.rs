//! Where skills are found.

use super::{entries, lines, names, stands};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

#[test]
fn skills_are_listed_root_by_root_and_then_all_commands_in_one_order() {
    let home = Home::new();
    home.skill("s2")
        .skill("s10")
        .skill("Zed")
        .project_skill("near")
        .plugin("kit", &["pdf"]);
    home.skill_at("managed/.claude/skills/policy", "")
        .skill_at("extra/.claude/skills/added", "");
    home.write("~/commands/git/push.md", "Pushes.")
        .write("app/.claude/commands/build.md", "Builds.");
    assert_eq!(
        names(&home, "--add-dir ../extra"),
        [
            "policy", "s10", "s2", "Zed", "near", "added", "build", "git:push", "kit:pdf"
        ]
    );
}

#[test]
fn a_skill_is_a_folder_one_level_down_whatever_its_name_suggests() {
    let home = Home::new();
    for folder in [
        "skills/.trash",
        "skills/x.disabled",
        "skills/node_modules",
        "skills/group/deep",
        "skills.disabled/a",
    ] {
        home.skill_at(&format!("~/{folder}"), "");
    }
    home.write("~/skills/loose.md", "Loose.")
        .skill_at("app/.agents/skills/other", "");
    assert_eq!(names(&home, ""), [".trash", "node_modules", "x.disabled"]);
}

#[test]
fn a_command_folder_with_a_skill_file_is_one_command() {
    let home = Home::new();
    for file in [
        "pack/SKILL.md",
        "pack/notes.md",
        "pack/sub/more.md",
        "node_modules/x.md",
        "upper.MD",
    ] {
        home.write(&format!("~/commands/{file}"), "");
    }
    assert_eq!(
        lines(&home, ""),
        ["- pack: Custom command", "- pack:sub:more: Custom command"]
    );
}

#[test]
fn commands_ignore_name_and_paths() {
    let home = Home::new();
    home.write(
        "~/commands/lint.md",
        "---\nname: other\npaths: src/**\n---\nLints.",
    );
    assert_eq!(lines(&home, ""), ["- lint: Lints."]);
}

#[test]
fn the_walk_upward_stops_at_the_repository_or_before_home() {
    let home = Home::new();
    home.project_skill("root")
        .skill_at("app/web/.claude/skills/web", "")
        .skill_at(".claude/skills/above", "");
    assert_eq!(names(&home, "-C web"), ["web", "root"]);
    home.write("app/web/.git", "junk");
    assert_eq!(names(&home, "-C web"), ["web"]);
    home.skill_at("home/code/.claude/skills/parent", "")
        .folder("home/code/plain");
    assert_eq!(names(&home, "-C ../home/code/plain"), ["parent"]);
    assert!(names(&home, "-C ../home").is_empty());
}

#[test]
fn a_worktree_borrows_each_kind_of_folder_that_it_lacks() {
    let home = Home::new();
    home.commit("main")
        .git("main", &["worktree", "add", "--quiet", "../tree"]);
    home.skill_at("main/.claude/skills/deploy", "")
        .write("main/.claude/commands/lint.md", "Lints.");
    assert_eq!(names(&home, "-C ../tree"), ["deploy", "lint"]);
    home.folder("tree/.claude/skills");
    assert_eq!(names(&home, "-C ../tree"), ["lint"]);
}

#[test]
fn claude_config_dir_replaces_the_personal_folder() {
    let home = Home::new();
    home.skill("usual").skill_at("profile/skills/other", "");
    let profile = home.at("profile");
    assert_eq!(
        names(&home.var("CLAUDE_CONFIG_DIR", &profile), ""),
        ["other"]
    );
}

#[test]
fn a_link_gives_its_own_name_and_one_file_loads_once_even_if_the_first_is_off() {
    let home = Home::new();
    home.skill("m")
        .link("~/skills/a", home.path("~/skills/m"))
        .link("~/skills/loop", "loop");
    assert_eq!(lines(&home, ""), ["- a: Does m."]);
    assert_eq!(home.row("user/a")["path"], home.at("~/skills/a/SKILL.md"));
    stands(&home, "user/m", "shadowed", "same file as user/a");
    home.settings(json!({ "skillOverrides": { "a": "off" } }));
    assert!(names(&home, "").is_empty());
}

#[test]
fn a_skill_that_does_not_load_says_why_and_stops_nothing() {
    let home = Home::new();
    home.skill("sound")
        .skill("synced")
        .skill("a<b")
        .skill("two  spaces")
        .project_skill("claude-api");
    home.skill_at("~/skills/posing", "name: anthropic-skills:pdf")
        .link("~/skills/dangling", "nowhere");
    home.write("~/skills/huge/SKILL.md", "x".repeat(1_000_001))
        .write("~/skills/lower/skill.md", "Text.");
    for (id, reason) in [
        ("user/synced", "reserved"),
        ("user/posing", "reserved"),
        ("user/a<b", "<, >"),
        ("user/two  spaces", "doubled"),
        ("user/dangling", "link"),
        ("user/huge", "limit"),
        ("project/claude-api", "only a personal or managed skill"),
    ] {
        stands(&home, id, "broken", reason);
    }
    assert_eq!(
        names(&home, "").contains(&"lower".to_owned()),
        home.has("~/skills/lower/SKILL.md")
    );
    let run = home.run("listing");
    assert_eq!(run.code, 0);
    says(&run.out, &["- sound: Does sound."]);
    says(
        &home.run("list").err,
        &["warning: ~/.claude/skills/huge/SKILL.md"],
    );
}

#[test]
fn nested_roots_are_dormant_and_qualified_on_a_clash() {
    let home = Home::new();
    home.project_skill("deploy")
        .write("app/.gitignore", "build/\n");
    for skill in [
        "web/.claude/skills/deploy",
        "web/.claude/skills/style",
        "build/.claude/skills/ignored",
    ] {
        home.skill_at(&format!("app/{skill}"), "");
    }
    stands(&home, "project/style", "dormant", "under web/");
    stands(&home, "project/web:deploy", "dormant", "under web/");
    assert_eq!(names(&home, ""), ["deploy"]);
    assert!(!home.ok("list").contains("ignored"));
}

#[test]
fn nested_roots_are_not_searched_for_outside_a_repository() {
    let home = Home::new();
    home.skill_at("home/plain/web/.claude/skills/below", "");
    assert!(!home.ok("list -C ../home/plain").contains("below"));
}

#[test]
fn synced_skills_are_shown_as_unverified_and_cost_nothing() {
    let home = Home::new();
    home.skill_at(
        "~/skills/synced/org_account/slides",
        "description: Makes slides.",
    );
    stands(
        &home,
        "synced/anthropic-skills:slides",
        "dormant",
        "unverified",
    );
    assert!(names(&home, "").is_empty());
}

#[test]
fn bundled_skills_are_rows_with_a_width_and_no_text() {
    let home = Home::new();
    assert_eq!(home.json("listing")["width"], 6448);
    assert!(
        entries(&home, "")
            .iter()
            .all(|entry| entry["scope"] == "bundled" && entry["text"].is_null())
    );
    says(
        &home.ok("listing"),
        &["- simplify: [Claude Code's own text, 188 chars in all]"],
    );
    assert!(home.row("bundled/simplify")["path"].is_null());
    stands(&home, "bundled/debug", "manual", "does not offer it");
}

#[test]
fn bundled_skills_answer_to_overrides_settings_and_variables() {
    for (settings, width) in [
        (
            json!({ "skillOverrides": { "simplify": "off" } }),
            6448 - 189,
        ),
        (
            json!({ "skillOverrides": { "simplify": "name-only" } }),
            6448 - 188 + "- simplify".len(),
        ),
        (
            json!({ "env": { "CLAUDE_CODE_DISABLE_CRON": "1" } }),
            6448 - 345,
        ),
        (
            json!({ "disableBundledSkills": true, "skillOverrides": { "simplify": "on" } }),
            275,
        ),
        (
            json!({ "disableBundledSkills": true, "enabledPlugins": { "cc-plugin-plugin-authoring@builtin": false } }),
            0,
        ),
    ] {
        assert_eq!(
            Home::new().settings(settings.clone()).json("listing")["width"],
            width,
            "{settings}"
        );
    }
}

#[test]
fn linked_command_folders_are_followed_but_not_round_in_a_circle() {
    let home = Home::new();
    home.write("~/shared/push.md", "Pushes.")
        .write("~/commands/node_modules/readme.md", "No command.")
        .link("~/commands/git", home.path("~/shared"))
        .link("~/shared/back", home.path("~/commands"))
        .link("~/commands/gone.md", "nowhere.md");
    assert_eq!(names(&home, ""), ["git:push"]);
    stands(&home, "user/gone", "broken", "not there");
    let rows = home.json("list").to_string();
    assert!(!rows.contains("git:back"), "{rows}");
}
