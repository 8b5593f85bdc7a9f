//! `new` and `edit`.

use crate::home::Home;
use crate::run::says;
use serde_json::json;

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
fn undoing_a_new_skill_keeps_what_was_written_in_the_trash() {
    let home = Home::new();
    home.ok("new a");
    home.write("~/skills/a/SKILL.md", "An hour's work.")
        .ok("undo");
    assert_eq!(
        home.read(&format!(
            "own/trash/{}/a/SKILL.md",
            home.entries_in("own/trash")[0]
        )),
        "An hour's work."
    );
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
    assert_eq!(home.json("log")["changes"], json!([]));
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
