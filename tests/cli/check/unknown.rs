//! What could not be read is reported, and never taken for empty.

use super::text;
use crate::home::Home;
use crate::run::says;
use std::fs;

/// Ways to make a folder unreadable that hold for root too, each with the rule that reports it.
type Spoil = fn(&Home, &str);
const WAYS: [(&str, Spoil); 3] = [
    ("unreadable", |home, path| {
        home.link(path, home.path(path));
    }),
    ("dangling-link", |home, path| {
        home.link(path, home.path("drive/not-mounted"));
    }),
    ("link-as-text", |home, path| {
        home.write(path, "../dotfiles/skills");
    }),
];

fn put_away(home: &Home, path: &str) {
    fs::rename(home.path(path), home.path("away")).unwrap();
}

#[test]
fn a_folder_that_cannot_be_read_is_a_warning_and_fails_the_check() {
    for (rule, spoil) in WAYS {
        for folder in ["~/skills", "~/commands/git", "app/.claude/workflows"] {
            let home = Home::new();
            spoil(&home, folder);
            says(&home.run("list").err, &["cannot read"]);
            let run = home.run("check");
            assert_eq!(run.code, 1, "{rule} {folder}");
            says(&run.out, &[&format!("error[{rule}]"), "1 error,"]);
            assert!(!run.out.contains("--fix"), "{}", run.out);
        }
    }
}

#[test]
fn sync_removes_nothing_for_what_it_cannot_read_and_does_for_what_is_gone() {
    for (rule, spoil) in WAYS {
        for path in ["~/skills", "~/skills/tea"] {
            let home = Home::new();
            home.folder("home/.codex")
                .skill_at("~/skills/tea", "name: tea\ndescription: Brews.")
                .ok("sync --yes");
            let link = home.path("home/.codex/skills/tea");
            put_away(&home, path);
            spoil(&home, path);
            says(&home.ok("sync --yes"), &["codex keeps 1 skill"]);
            assert!(link.is_symlink(), "{rule} {path}");
            assert_eq!(home.run("check").code, 1);

            fs::remove_file(home.path(path)).unwrap();
            home.ok("sync --yes");
            assert!(!link.is_symlink(), "{rule} {path}");
        }
    }
}

#[test]
fn nothing_is_called_absent_while_a_skills_folder_is_unknown() {
    let home = Home::new();
    home.front("description: Brews. For coffee, use hot-drip.")
        .locks("pot", "0");
    assert_eq!(home.findings("check").len(), 2);
    home.write("app/.claude/skills", "../.agents/skills");
    let found = home.findings("check");
    let rules: Vec<&str> = found.iter().map(|finding| text(&finding["rule"])).collect();
    assert_eq!(rules, ["link-as-text"]);
}

#[test]
fn a_link_to_another_drive_is_not_trashed_as_a_fix() {
    let home = Home::new();
    home.link("~/skills/tea", "/Volumes/not-mounted/tea");
    assert_eq!(home.only("dangling-link")["fixable"], false);
}

#[test]
fn what_could_not_be_searched_counts_as_a_mention_and_keeps_a_skill_in_place() {
    let reviewed = |home: &Home| {
        home.skill("tea")
            .seasoned(&["tea"])
            .ok("review --archive --yes");
        if !home.has("~/skills/tea") {
            return "archived".into();
        }
        home.row("user/tea")["state"].clone()
    };
    assert_eq!(reviewed(&Home::new()), "archived");

    for (place, state) in [
        ("~/agents", "name-only"),
        ("~/rules", "name-only"),
        ("home/.codex/skills", "user-invocable-only"),
        ("other/.claude/agents", "name-only"),
        ("other/.claude/settings.json", "name-only"),
    ] {
        let home = Home::new();
        home.link(place, home.path("drive/not-mounted"));
        home.folder("other").session("other", 1.0).save();
        assert_eq!(reviewed(&home), state, "{place}");
        assert_eq!(home.found("check", "dangling-link").len(), 1, "{place}");
    }

    let home = Home::new().var("PATH", "/nowhere");
    home.write("~/.git/HEAD", "ref: refs/heads/main\n")
        .write("~/.git/index", "");
    assert_eq!(reviewed(&home), "user-invocable-only");
}

#[test]
fn a_pack_whose_skills_are_links_checked_out_as_text_fails() {
    for path in ["app/pack/skills", "app/pack/skills/tea"] {
        let home = Home::new();
        home.write(path, "../shared/tea");
        assert_eq!(home.found("check pack", "link-as-text").len(), 1, "{path}");
    }
}
