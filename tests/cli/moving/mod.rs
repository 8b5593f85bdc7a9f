//! `move` and `rename`.

mod findings;
mod following;
mod links;
mod sources;

use crate::home::Home;
use crate::run::says;
use serde_json::json;

impl Home {
    fn stating_its_name(&self, folder: &str) -> &Home {
        let name = folder.rsplit('/').next().unwrap();
        self.skill_at(
            folder,
            &format!("name: {name}\ndescription: Ships the app."),
        )
    }

    /// Makes a change, looks at the result, and undoes it to the byte.
    #[track_caller]
    fn moved(&self, line: &str, look: impl FnOnce(&str)) {
        let before = self.tree();
        self.ok(&format!("{line} --dry-run"));
        assert_eq!(self.tree(), before, "{line} --dry-run");
        look(&self.ok(line));
        self.ok("undo");
        assert_eq!(self.tree(), before, "{line}");
    }
}

#[test]
fn a_rename_changes_the_folder_and_the_name_field_and_no_other_byte() {
    let home = Home::new();
    let text = "\u{feff}---\r\ndescription: Ships.\r\nname: '@' # ship\r\n---\r\nRun /ship";
    home.write("~/skills/ship/SKILL.md", text.replace('@', "ship"))
        .write("~/skills/ship/run.sh", "true")
        .chmod("~/skills/ship/run.sh", 0o755);
    home.moved("rename ship release", |_| {
        assert_eq!(
            home.read("~/skills/release/SKILL.md"),
            text.replace('@', "release")
        );
        assert!(home.has("~/skills/release/run.sh") && !home.has("~/skills/ship"));
    });
}

#[test]
fn a_skill_moves_between_the_user_and_the_project() {
    let home = Home::new();
    home.skill("ship").project_skill("lint");
    home.moved("move ship --to project", |_| {
        assert_eq!(home.row("project/ship")["status"], "listed");
    });
    home.moved("move lint --to user", |_| {
        assert_eq!(home.row("user/lint")["status"], "listed");
    });
    says(&home.ok("move ship --to user"), &["Nothing to change"]);
    says(&home.refused("move ship"), &["--to user or --to project"]);
}

#[test]
fn a_command_is_renamed_moved_or_turned_into_a_skill() {
    let home = Home::new();
    home.write("~/commands/git/commit.md", "Commit $ARGUMENTS.");
    home.moved("rename git:commit vcs:save", |_| {
        assert!(home.has("~/commands/vcs/save.md") && !home.has("~/commands/git"));
    });
    home.moved("move git:commit --to project", |_| {
        assert!(home.has("app/.claude/commands/git/commit.md"));
    });
    home.moved("move git:commit --as-skill", |out| {
        assert_eq!(
            home.read("~/skills/git-commit/SKILL.md"),
            "Commit $ARGUMENTS."
        );
        says(out, &["/git:commit is now /git-commit"]);
    });
}

#[test]
fn a_clash_is_a_refusal_with_nothing_changed() {
    let home = Home::new();
    home.skill("ship").project_skill("ship").skill("notes");
    home.write("~/commands/notes.md", "Take notes.")
        .write("~/skills/taken/README.md", "No skill.");
    for (line, cause) in [
        ("move user/ship --to project", "clash with project/ship"),
        ("rename project/ship notes", "clash with user/notes"),
        ("rename user/ship init", "clash with bundled/init"),
        (
            "move ~/.claude/commands/notes.md --as-skill",
            "clash with user/notes",
        ),
        ("rename user/ship taken", "is there already"),
    ] {
        says(&home.refused(&format!("{line} --yes")), &[cause]);
    }
}

#[test]
fn a_name_that_is_a_path_or_that_would_not_load_is_refused() {
    let home = Home::new();
    home.skill("ship");
    for name in [
        "../out",
        "a/b",
        ".hidden",
        "''",
        "synced",
        "'two  spaces'",
        &"x".repeat(300),
    ] {
        home.refused(&format!("rename ship {name}"));
    }
}

#[test]
fn what_is_not_the_users_own_stays() {
    let home = Home::new();
    home.plugin("kit", &["pdf"]);
    says(
        &home.refused("rename kit:pdf forms"),
        &["belongs to a plugin"],
    );
    says(
        &home.refused("move init --to project"),
        &["ships inside Claude Code"],
    );
}

#[test]
fn a_rename_lists_what_still_mentions_the_old_name_and_rewrites_none_of_it() {
    let home = Home::new();
    home.stating_its_name("~/skills/ship")
        .append(
            "~/skills/ship/SKILL.md",
            "Run ~/.claude/skills/ship/go.sh\n",
        )
        .write("~/skills/hotfix/SKILL.md", "Fix it.\nThen run /ship.\n")
        .write("~/skills/sailing/SKILL.md", "Steer the ship home.\n")
        .write("app/CLAUDE.md", "# Rules\n\nUse `ship` to release.\n")
        .write("~/agents/ops.md", "---\nname: ops\nskills: [ship]\n---\n")
        .settings(json!({ "permissions": { "allow": ["Skill(ship)"] } }));
    home.refused("rename ship release");
    home.moved("rename ship release --yes", |out| {
        let places = [
            "release/SKILL.md:6",
            "hotfix/SKILL.md:2",
            "CLAUDE.md:3",
            "ops.md:3",
        ];
        says(out, &places);
        says(out, &["settings.json:4", "sailing/SKILL.md:1"]);
        says(&home.read("~/skills/hotfix/SKILL.md"), &["/ship"]);
    });
}

#[test]
fn a_rename_that_ends_a_deny_rule_or_breaks_a_hook_asks_first() {
    let home = Home::new();
    let hook = json!({ "type": "command", "command": "~/.claude/skills/guard/run.sh" });
    home.skill("ship").skill("guard").settings(json!({
        "permissions": { "deny": ["Skill(ship)"] },
        "hooks": { "Stop": [{ "hooks": [hook] }] },
    }));
    says(
        &home.refused("rename ship release"),
        &["deny rule Skill(ship)", "--yes"],
    );
    says(
        &home.refused("move guard --to project"),
        &["guard is named by ~/.claude/settings.json", "--yes"],
    );
}

#[test]
fn a_move_that_shows_git_what_it_ignores_asks_first() {
    let home = Home::new();
    home.git("app", &["init", "-q"]);
    home.project_skill("whole")
        .project_skill("part")
        .project_skill("fine")
        .skill("mine");
    for folder in [
        "app/.claude/skills/part",
        "app/.claude/skills/fine",
        "~/skills/mine",
    ] {
        home.write(&format!("{folder}/key.env"), "secret");
    }
    home.write(
        "app/.gitignore",
        ".claude/skills/whole/\n.claude/skills/part/key.env\n",
    )
    .write("app/.claude/skills/fine/.gitignore", "key.env\n");

    says(
        &home.refused("rename whole other"),
        &["Git does not see whole now"],
    );
    says(&home.refused("rename part other"), &["part/key.env"]);
    says(&home.refused("move mine --to project"), &["mine/key.env"]);
    home.moved("rename fine other", |_| {});
    home.moved("move whole --to user", |_| {});
    home.moved("rename part other --yes", |_| {});
}

#[test]
fn a_script_that_has_the_old_path_in_it_is_pointed_out() {
    let home = Home::new();
    home.skill("ship").write(
        "~/skills/ship/go.sh",
        "set -e\n~/.claude/skills/ship/other.sh\n",
    );
    home.moved("rename ship release", |out| says(out, &["release/go.sh:2"]));
    home.moved("move ship --to project", |out| says(out, &["ship/go.sh:2"]));
}

#[test]
fn a_new_name_must_be_typable_and_asks_if_it_is_a_command_of_claude_code() {
    let home = Home::new();
    home.skill("ship");
    for name in ["'a b'", "'x*'", "@x"] {
        says(
            &home.refused(&format!("rename ship {name}")),
            &["no plain name"],
        );
    }
    says(&home.refused("rename ship clear"), &["--yes"]);
    home.moved("rename ship clear --yes", |out| {
        says(out, &["own commands"])
    });
}

#[test]
fn a_state_that_the_new_name_had_is_not_dropped_in_silence() {
    let home = Home::new();
    home.skill("ship")
        .settings(serde_json::json!({ "skillOverrides": { "release": "off" } }));
    home.moved("rename ship release", |out| {
        says(out, &["has a state for release"])
    });
}

#[test]
fn a_move_into_a_project_says_what_its_clones_and_its_focus_make_of_the_skill() {
    let home = Home::new();
    home.skill("lint")
        .skill_at("dotfiles/ship", "description: Ships.")
        .link("~/skills/ship", home.path("dotfiles/ship"));
    home.ok("focus lint --yes");
    let out = home.ok("move ship --to project --yes");
    says(
        &out,
        &[
            "a clone will not have it",
            "still user-only by this project's focus",
        ],
    );
}
