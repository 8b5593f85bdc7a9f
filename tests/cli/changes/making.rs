//! `new` and `edit`.

use crate::home::Home;
use crate::run::says;

#[test]
fn a_new_skill_loads_and_only_the_first_needs_a_reload() {
    for (to, id) in [("user", "user/a"), ("project", "project/a")] {
        let home = Home::new();
        says(&home.ok(&format!("new a --to {to}")), &["/reload-skills"]);
        assert_eq!(home.row(id)["status"], "listed");
        home.undoably(&format!("new b --to {to}"), |out| {
            assert!(!out.contains("/reload"), "{out}")
        });
    }
}

#[test]
fn no_undo_throws_away_what_was_written_since() {
    for (line, file) in [
        ("new b", "b/SKILL.md"),
        ("new b", "b/notes/added.md"),
        ("install ../pack --yes", "b/SKILL.md"),
        ("restore c", "c/SKILL.md"),
    ] {
        let home = Home::new();
        home.skill_at("pack/b", "name: b\ndescription: Does b.");
        home.skill("c").ok("remove c --yes");
        home.ok(line);
        home.write(&format!("~/skills/{file}"), "An hour's work.");
        let before = home.tree();
        says(&home.refused("undo"), &["has been edited since"]);
        assert_eq!(home.tree(), before, "{line}");
    }
}

#[test]
fn an_undo_that_moves_a_skill_back_takes_a_later_edit_along() {
    for (line, folder) in [
        ("rename a b --yes", "~/skills/b"),
        ("move a --to project --yes", "app/.claude/skills/a"),
    ] {
        let home = Home::new();
        home.skill("a").ok(line);
        home.append(&format!("{folder}/SKILL.md"), "Later.")
            .ok("undo");
        says(&home.read("~/skills/a/SKILL.md"), &["Later."]);
    }
}

/// A home whose editor runs this shell line, with the file as `$1`.
fn with_editor(script: &str) -> Home {
    let home = Home::new().var("EDITOR", "sh ../editor");
    home.write("editor", script);
    home
}

#[test]
fn an_edit_is_logged_undone_and_redone_to_the_byte_even_if_the_editor_then_fails() {
    let home = with_editor(r#"printf 'caf\351' >> "$1"; false"#);
    home.skill("a").append("~/skills/a/SKILL.md", "hunter2\n");
    let before = home.tree();
    assert_ne!(home.run("edit a").code, 0);
    let after = home.tree();
    says(
        &home.ok("log"),
        &["edit a", "edit ~/.claude/skills/a/SKILL.md"],
    );
    home.ok("undo");
    assert_eq!(home.tree(), before);
    home.ok("undo 2");
    assert_eq!(home.tree(), after);
    let store = std::fs::read(home.path("own/decisions.db")).unwrap();
    assert!(!String::from_utf8_lossy(&store).contains("hunter2"));

    home.append("~/skills/a/SKILL.md", "Later.");
    says(&home.refused("undo"), &["has been edited since"]);
}

#[test]
fn an_edit_is_undone_before_the_change_that_put_its_file_there() {
    let home = with_editor(r#"echo More. >> "$1""#);
    home.skill("a");
    let before = home.tree();
    home.ok("rename a b --yes");
    home.ok("edit b");
    says(&home.refused("undo 1"), &["edited by change 2"]);
    home.ok("undo");
    home.ok("undo");
    assert_eq!(home.tree(), before);
}

#[test]
fn an_edit_that_breaks_the_frontmatter_says_so_and_one_that_changes_nothing_is_not_logged() {
    let home = with_editor(r#"printf -- '---\ndescription: x\n  - [\nb\n---\n' > "$1""#);
    home.skill("a");
    says(&home.run("edit a").err, &["ignores its frontmatter"]);
    home.ok("edit a");
    assert_eq!(home.json("log")["changes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_name_that_is_taken_reserved_or_no_folder_name_is_refused() {
    let home = Home::new();
    home.skill("a").write("~/skills/notes/todo.txt", "");
    for (name, cause) in [
        ("a", "is there already"),
        ("notes", "is there already"),
        ("synced", "reserved"),
        ("../b", "cannot create"),
        ("..", "cannot create"),
        ("''", "cannot create"),
    ] {
        says(&home.refused(&format!("new {name}")), &[cause]);
    }
    says(
        &home.refused("-C ../home new b --to project"),
        &["no project here"],
    );
}

#[test]
fn a_first_skills_folder_in_a_worktree_asks_because_it_hides_the_main_checkouts() {
    let home = Home::new();
    home.commit("app")
        .git("app", &["worktree", "add", "--quiet", "../tree"]);
    says(
        &home
            .project_skill("main-only")
            .refused("-C ../tree new a --to project"),
        &["hides", "main-only", "--yes"],
    );
    home.ok("-C ../tree new a --to project --yes");
    home.ok("-C ../tree new b --to project");
    assert_eq!(home.entries_in("tree/.claude/skills"), ["a", "b"]);
}

#[test]
fn edit_runs_visual_with_its_arguments_and_tells_the_new_cost() {
    let home = Home::new()
        .var("EDITOR", "false")
        .var("VISUAL", "sh '../my editor' 'Two words.'");
    home.skill("a").write(
        "my editor",
        r#"printf -- '---\ndescription: %s Now much longer.\n---\n' "$1" > "$2""#,
    );
    let before = home.tree();
    says(
        &home.ok("edit a --dry-run"),
        &["Would open ~/.claude/skills/a/SKILL.md"],
    );
    assert_eq!(home.tree(), before);
    says(&home.ok("edit a"), &["a costs", "(was "]);
    assert_eq!(
        home.row("user/a")["description"],
        "Two words. Now much longer."
    );
}

#[test]
fn an_editor_that_is_missing_or_fails_is_named() {
    for (editor, message) in [
        (
            "no-such-editor -w",
            "cannot start the editor no-such-editor",
        ),
        ("false", "false ended"),
    ] {
        says(
            &Home::new()
                .var("EDITOR", editor)
                .skill("a")
                .refused("edit a"),
            &[message],
        );
    }
}

#[test]
fn edit_with_no_editor_and_no_terminal_is_refused() {
    says(
        &Home::new().skill("lint").refused("edit lint"),
        &["no editor is set", "EDITOR"],
    );
}

#[test]
fn a_skill_of_a_plugin_that_loads_from_the_users_folder_can_be_edited() {
    for folder in ["~/skills/kit", "dev/kit"] {
        let home = with_editor(r#"echo More. >> "$1""#);
        let dev = home.at("dev");
        let home = home.var("CLAUDE_CODE_PLUGIN_DIRS", &dev);
        home.write(
            &format!("{folder}/.claude-plugin/plugin.json"),
            r#"{"name": "kit"}"#,
        )
        .skill_at(&format!("{folder}/skills/one"), "description: Does one.");
        home.ok("edit kit:one");
        says(
            &home.read(&format!("{folder}/skills/one/SKILL.md")),
            &["More."],
        );
    }
}
