//! What else an archive affects.

use super::Arrange;
use crate::home::Home;
use crate::run::says;
use serde_json::json;

fn hook(command: &str) -> serde_json::Value {
    json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": command }] }] } })
}

#[test]
fn a_mention_makes_archive_and_rename_ask_and_a_look_alike_does_not() {
    let home = Home::new();
    home.skill("lint")
        .settings(hook("~/.claude/skills/lint-all/run.sh"));
    home.undoably("archive lint", |_| assert!(!home.has("~/skills/lint")));

    home.settings(hook("~/.claude/skills/lint/run.sh"));
    for line in [
        "archive lint",
        "remove lint",
        "rename lint check",
        "move lint --to project",
    ] {
        says(
            &home.refused(line),
            &["lint is named by ~/.claude/settings.json:8", "--yes"],
        );
    }
    home.undoably("archive lint --yes", |out| says(out, &["is named by"]));
}

#[test]
fn the_status_line_makes_archive_ask() {
    let home = Home::new();
    home.skill("a").settings(
        json!({ "statusLine": { "type": "command", "command": "~/.claude/skills/a/line" } }),
    );
    says(&home.refused("archive a"), &["settings.json", "--yes"]);
}

#[test]
fn another_skills_link_makes_archive_ask_unless_it_goes_too() {
    let home = Home::new();
    home.skill("a")
        .write("~/skills/a/refs/x.md", "x")
        .skill("b")
        .link("~/skills/b/refs", "../a/refs");
    home.skill("a-2").link("~/skills/c", "a-2");
    says(
        &home.refused("archive a"),
        &["~/.claude/skills/b/refs", "will dangle", "--yes"],
    );
    says(
        &home.refused("archive a-2"),
        &["~/.claude/skills/c", "will dangle"],
    );
    home.undoably("archive a b", |out| {
        assert!(!out.contains("dangle"), "{out}")
    });
}

#[test]
fn archive_says_what_takes_over_and_who_else_loses_the_skill() {
    let cases: [(Arrange, &str); 4] = [
        (
            |home| home.skill("a").project_skill("a"),
            "project/a was shadowed, and now takes over",
        ),
        (
            |home| {
                home.folder("home/.agents/skills")
                    .link("~/skills", "../.agents/skills")
                    .skill("a")
            },
            "other agents lose a",
        ),
        (
            |home| {
                home.skill("a")
                    .link("home/.codex/skills/a", home.path("~/skills/a"))
            },
            "~/.codex/skills/a leads into a",
        ),
        (
            |home| {
                home.skill("a")
                    .write("~/agents/w.md", "---\nname: w\nskills: a\n---\n")
            },
            "named by the subagent w",
        ),
    ];
    for (arrange, note) in cases {
        says(
            &arrange(&Home::new()).refused("archive user/a"),
            &[note, "--yes"],
        );
    }
}

#[test]
fn archive_says_what_git_will_show() {
    for (ignored, deleted, exposed) in [
        ("", true, false),
        (".claude/skills/", false, true),
        (".claude/", false, false),
    ] {
        let home = Home::new();
        let out = home
            .project_skill("a")
            .write("app/.gitignore", ignored)
            .commit("app")
            .ok("archive a --yes");
        assert_eq!(
            (
                out.contains("Git tracks a"),
                out.contains("Git does not see a now")
            ),
            (deleted, exposed),
            "{out}"
        );
    }
}

#[test]
fn a_link_that_will_dangle_does_not_take_over() {
    let home = Home::new();
    home.skill("lint").link("~/skills/zlint", "lint");
    let plan = home.json("archive lint --dry-run");
    assert!(
        !plan["notes"].to_string().contains("takes over"),
        "{plan:#}"
    );
    assert!(plan["after"]["width"].as_u64() < plan["before"]["width"].as_u64());
}
