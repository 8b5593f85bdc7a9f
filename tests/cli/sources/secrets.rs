//! No diff prints a secret, and no copy or move shows one to git.

use super::with_pack;
use crate::home::Home;
use crate::run::says;
use std::os::unix::fs::PermissionsExt;

const KIRO: &str = "[agents.kiro]\nuser = '~/.kiro/skills'\nproject = '.kiro/skills'\ncopy = true";

/// A project whose skill `api` has a `token.json`, and this `.gitignore`.
fn with_token(gitignore: &str) -> Home {
    let home = with_pack();
    home.own_config(KIRO)
        .named_skill("app/.claude/skills", "api", "Calls.")
        .write("app/.claude/skills/api/token.json", "s3cret")
        .chmod("app/.claude/skills/api/token.json", 0o600)
        .write("app/.gitignore", gitignore)
        .commit("app");
    home
}

#[test]
fn a_file_of_the_users_is_named_and_never_printed() {
    let home = with_pack();
    home.ok("install acme/pack@pdf --yes");
    home.write("~/skills/pdf/keys.txt", "s3cret\n")
        .publish("pdf", "Two.");
    for line in [
        "update --dry-run",
        "update --dry-run --json",
        "check --source ../pack --json",
    ] {
        let out = home.run(line).out;
        says(&out, &["keys.txt", "+Two."]);
        assert!(!out.contains("s3cret"), "{out}");
    }
}

#[test]
fn a_shipped_file_that_the_user_filled_with_a_secret_is_not_printed() {
    for (file, mode) in [(".env", 0o644), ("config.json", 0o600)] {
        let home = with_pack();
        home.write(&format!("pack/skills/pdf/{file}"), "key=\n")
            .ok("install ../pack --yes");
        let installed = format!("~/skills/pdf/{file}");
        home.write(&installed, "key=s3cret\n")
            .chmod(&installed, mode);
        let out = home.ok("update --dry-run");
        says(&out, &["pdf: modified", &format!("{file} differs")]);
        assert!(!out.contains("s3cret"), "{out}");
    }
}

#[test]
fn a_long_diff_is_cut() {
    let home = with_pack();
    home.ok("install acme/pack@pdf --yes");
    let out = home
        .publish("pdf", &"Line.\n".repeat(5000))
        .ok("update --dry-run");
    says(&out, &["more lines"]);
    assert!(out.lines().count() < 100, "{out}");
}

#[test]
fn an_install_from_a_folder_leaves_out_and_names_what_git_ignores() {
    let home = with_pack();
    home.write("pack/.gitignore", "key\n.venv/\n")
        .write("pack/skills/pdf/key", "s3cret")
        .link("pack/skills/pdf/alias", "key")
        .link("pack/skills/pdf/.venv/python", "/bin/sh")
        .write("pack/skills/pdf/draft.md", "Not yet committed.");
    let out = home.ok("install ../pack --skill pdf --to project --yes");
    says(&out, &["what git ignores", "key", ".venv"]);
    assert_eq!(
        home.names_in("app/.claude/skills/pdf"),
        ["SKILL.md", "draft.md"]
    );
    says(&home.idle("update --yes"), &["pdf: current"]);
    assert!(
        !home
            .run("check --source ../pack --json")
            .out
            .contains("source-differs")
    );
}

#[test]
fn a_synced_copy_leaves_out_and_names_what_git_ignores() {
    let home = with_token(".claude/skills/api/token.json\n");
    says(
        &home.ok("sync kiro --to project"),
        &["what git ignores: token.json"],
    );
    assert_eq!(home.names_in("app/.kiro/skills/api"), ["SKILL.md"]);
    home.idle("sync kiro --to project");
}

#[test]
fn copying_an_ignored_skill_into_gits_sight_asks_first() {
    let home = with_token(".claude/\n");
    says(
        &home.refused("sync kiro --to project"),
        &["will see its copy"],
    );
    home.ok("sync kiro --to project --yes");
    assert_eq!(home.names_in("app/.kiro/skills/api"), ["SKILL.md"]);
}

#[test]
fn an_archiving_that_would_expose_a_file_asks_first() {
    let home = with_token(".claude/skills/api/token.json\n");
    says(
        &home.refused("archive api"),
        &["Git does not see api/token.json now"],
    );
    home.and_back("archive api --yes", |_| {});
}

#[test]
fn an_archiving_that_exposes_nothing_does_not_say_that_it_does() {
    assert!(
        !with_token("token.json\n")
            .ok("archive api --yes")
            .contains("does not see")
    );
    assert!(
        !with_token(".claude/skills/api/token.json\nskills.disabled/\n")
            .ok("archive api --yes")
            .contains("does not see")
    );
    let home = with_token(".claude/skills/api/token.json\n");
    home.write("app/.claude/skills/api/.gitignore", "token.json\n");
    assert!(!home.ok("archive api --yes").contains("does not see"));
}

#[test]
fn the_review_offers_no_move_that_would_expose_a_file() {
    for (gitignore, is_offered) in [("token.json\n", true), ("/skills/api/token.json\n", false)] {
        let home = Home::new();
        home.write("~/.gitignore", gitignore).commit("~/");
        home.skill("api")
            .write("~/skills/api/token.json", "s3cret")
            .seasoned(&["api"]);
        home.ok("review --archive --yes");
        assert_eq!(home.has("~/skills/api"), !is_offered, "{gitignore}");
    }
}

#[test]
fn a_git_that_fails_or_hangs_is_not_taken_for_one_that_tracks_nothing() {
    for (script, cause) in [
        ("exit 128", "cannot read"),
        ("exec /bin/sleep 60", "no answer"),
    ] {
        let home = with_token("");
        home.write("bin/git", format!("#!/bin/sh\n{script}\n"))
            .chmod("bin/git", 0o755);
        let path = home.at("bin");
        says(
            &home.var("PATH", &path).refused("archive api"),
            &["Git may track api", cause],
        );
    }
}

#[test]
fn an_ignore_file_or_profile_that_never_ends_is_not_read() {
    let home = Home::new();
    home.skill("a")
        .link("app/.gitignore", "/dev/zero")
        .link("app/web/.gitignore", "/dev/zero")
        .link("home/.claude.json", "/dev/zero");
    let run = home.run("list");
    says(&run.err, &["not a regular file"]);
    assert_eq!(run.code, 0);
}

#[test]
fn an_update_around_added_files_keeps_modes() {
    let home = with_pack();
    home.ok("install acme/pack@pdf --yes");
    home.write("~/skills/pdf/.env", "s3cret")
        .chmod("~/skills/pdf/.env", 0o600);
    home.write("pack/skills/pdf/run", "")
        .chmod("pack/skills/pdf/run", 0o755)
        .commit("pack");
    home.ok("update --yes");
    let mode = |path: &str| home.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode("~/skills/pdf/.env"), 0o600);
    assert_eq!(mode("~/skills/pdf/run"), 0o755);
}
