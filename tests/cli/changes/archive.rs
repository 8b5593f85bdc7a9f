//! Archive, restore, remove and purge.

use super::{Arrange, column};
use crate::home::Home;
use crate::run::{BINARY, says};
use serde_json::json;

/// The entries of an archive folder, with the date of each as `DATE`.
fn archived(home: &Home, folder: &str) -> Vec<String> {
    let masked = |name: String| {
        assert!(
            name[..10]
                .parse::<chrono::NaiveDate>()
                .is_ok_and(|date| date >= home.now.date_naive()),
            "{name}"
        );
        format!("DATE{}", &name[10..])
    };
    home.entries_in(folder).into_iter().map(masked).collect()
}

#[test]
fn every_kind_of_entry_is_archived_restored_and_removed_without_a_trace() {
    let cases: [(Arrange, &str, &str, &str); 9] = [
        (
            |home| home.skill("a").write("~/skills/a/bin/run", "exit"),
            "a",
            "~/skills.disabled",
            "DATE-a",
        ),
        (
            |home| home.project_skill("a"),
            "a",
            "app/.claude/skills.disabled",
            "DATE-a",
        ),
        (
            |home| home.skill("2020-01-01-a"),
            "2020-01-01-a",
            "~/skills.disabled",
            "DATE-2020-01-01-a",
        ),
        (
            |home| home.write("~/commands/a.md", "Does a."),
            "a",
            "~/commands.disabled",
            "DATE-a.md",
        ),
        (
            |home| home.write("~/commands/git/a.md", "Does a."),
            "git:a",
            "~/commands.disabled",
            "DATE-git",
        ),
        (
            |home| home.link("~/skills/a", "../../pack/a"),
            "a",
            "~/skills.disabled",
            "DATE-a",
        ),
        (
            |home| home.link("~/skills/a", "../../gone"),
            "a",
            "~/skills.disabled",
            "DATE-a",
        ),
        (
            |home| home.link("~/skills", "../pack"),
            "a",
            "~/skills.disabled",
            "DATE-a",
        ),
        (
            |home| home.link("~/skills", "../pack").link("home/pack/b", "a"),
            "b",
            "~/skills.disabled",
            "DATE-b",
        ),
    ];
    for (arrange, name, folder, entry) in cases {
        let home = Home::new();
        let before = arrange(home.skill_at("home/pack/a", "description: Does a.")).tree();
        let is_gone = || !column(&home.json("list")["skills"], "name").contains(&name);
        home.ok(&format!("archive {name}"));
        assert_eq!(archived(&home, folder), [entry]);
        assert_eq!(
            column(&home.json("list --archived")["skills"], "name"),
            [name]
        );
        assert!(is_gone(), "{entry}");
        home.ok(&format!("restore {name}"));
        assert_eq!(home.tree(), before, "{entry}");
        home.undoably(&format!("remove {name} --yes"), |_| {
            assert!(is_gone(), "{entry}")
        });
    }
}

#[test]
fn of_two_links_to_one_folder_only_the_named_one_moves_and_purge_spares_the_target() {
    let home = Home::new();
    home.skill_at("pack/a", "description: Does a.");
    home.link("~/skills/one", home.path("pack/a"))
        .link("~/skills/two", home.path("pack/a"));
    home.undoably("archive two", |_| {
        assert_eq!(home.entries_in("~/skills"), ["one"])
    });
    home.ok("remove one --yes");
    home.ok("purge --yes");
    assert_eq!(home.entries_in("~/skills"), ["two"]);
    assert_eq!(home.row("user/two")["status"], "listed");
}

#[test]
fn a_second_archive_of_a_name_on_one_day_is_numbered_and_restore_asks_which() {
    let home = Home::new();
    for text in ["First", "Second"] {
        home.skill_at("~/skills/a", &format!("description: {text}."))
            .ok("archive a");
    }
    assert_eq!(archived(&home, "~/skills.disabled"), ["DATE-a", "DATE.2-a"]);
    let entries = home.entries_in("~/skills.disabled");
    says(&home.refused("restore a"), &[&entries[0], &entries[1]]);
    says(
        &home.refused(&format!("restore {}", entries.join(" "))),
        &["is there already"],
    );
    home.ok(&format!("restore {}", entries[1]));
    assert_eq!(home.row("user/a")["description"], "Second.");
}

#[test]
fn an_entry_made_by_hand_is_restored_with_or_without_a_date() {
    for (entry, name) in [
        ("a", "a"),
        ("2024-02-03-a", "a"),
        ("2024-02-03.7-a-b", "a-b"),
        ("2024-99-99-a", "2024-99-99-a"),
    ] {
        let home = Home::new();
        home.skill_at(&format!("~/skills.disabled/{entry}"), "description: Old.");
        home.undoably(&format!("restore {name}"), |out| {
            says(out, &["/reload-skills"]);
            assert_eq!(home.entries_in("~/skills"), [name]);
        });
    }
}

#[test]
fn a_skill_that_something_put_back_is_marked_and_not_overwritten() {
    let home = Home::new();
    home.skill("a").ok("archive a");
    assert_eq!(
        home.skill("a").json("list --archived")["skills"][0]["put_back"],
        true
    );
    for line in ["restore a", "undo"] {
        says(
            &home.refused(line),
            &["~/.claude/skills/a is there already"],
        );
    }
}

#[test]
fn a_name_with_two_copies_lists_both_and_an_unknown_one_gets_a_hint() {
    let home = Home::new();
    home.skill("deploy")
        .project_skill("deploy")
        .skill("old")
        .ok("archive old");
    says(
        &home.refused("archive deploy"),
        &["user/deploy", "project/deploy"],
    );
    says(&home.refused("archive deplyo"), &["Did you mean deploy?"]);
    says(&home.refused("set off old"), &["skillshelf restore old"]);
    for name in [
        "project/deploy",
        ".claude/skills/deploy/",
        ".claude/skills/deploy/SKILL.md",
    ] {
        home.undoably(&format!("archive {name}"), |_| {
            assert!(!home.has("app/.claude/skills/deploy"))
        });
    }
}

#[test]
fn skills_that_are_not_the_users_own_are_refused_with_what_to_do_in_their_place() {
    let home = Home::new();
    home.skill("mine")
        .plugin("kit", &["pdf"])
        .skill_at("managed/.claude/skills/policy", "description: Rules.");
    home.skill_at("~/skills/synced/account/cloud", "description: Synced.");
    for (name, hint) in [
        ("kit:pdf", "skillshelf plugin off kit@market"),
        ("simplify", "skillshelf set off simplify"),
        ("policy", "skillshelf set off policy"),
        ("../home/.claude/skills/synced/account/cloud", "claude.ai"),
    ] {
        for verb in ["archive mine", "remove --yes mine", "edit"] {
            says(&home.refused(&format!("{verb} {name}")), &[hint]);
        }
    }
}

#[test]
fn remove_asks_and_keeps_the_skill_in_the_trash_until_a_purge_that_asks_too() {
    let home = Home::new();
    says(
        &home.skill("a").refused("remove a"),
        &["Move a to the trash?", "--yes"],
    );
    home.ok("remove a --yes");
    let slot = home.entries_in("own/trash");
    says(&home.refused("purge"), &["cannot be undone", "--yes"]);
    assert_eq!(
        home.json("purge --dry-run")["items"],
        json!([home.at("~/skills/a")])
    );
    says(
        &home.read(&format!("own/trash/{}/a/SKILL.md", slot[0])),
        &["Does a."],
    );
    assert_eq!(
        home.parsed(&format!("own/trash/{}", slot[1]))["origin"],
        home.at("~/skills/a")
    );
    home.ok("purge --yes");
    assert!(home.entries_in("own/trash").is_empty());
    says(&home.refused("undo"), &["was purged"]);
}

#[test]
fn at_a_terminal_only_a_yes_removes() {
    let home = Home::new();
    home.skill("a");
    for (answer, removed) in [("", false), ("no", false), ("Y", true)] {
        let terminal = portable_pty::native_pty_system()
            .openpty(Default::default())
            .unwrap();
        let mut command =
            portable_pty::CommandBuilder::from_argv([BINARY, "remove", "a"].map(Into::into).into());
        command.env_clear();
        home.vars
            .iter()
            .for_each(|(name, value)| command.env(name, value));
        command.cwd(home.path("app"));
        let mut child = terminal.slave.spawn_command(command).unwrap();
        let (mut screen, mut keys) = (
            terminal.master.try_clone_reader().unwrap(),
            terminal.master.take_writer().unwrap(),
        );
        drop(terminal.slave);
        writeln!(keys, "{answer}").unwrap();
        let mut shown = String::new();
        screen.read_to_string(&mut shown).unwrap();
        says(&shown, &["Move a to the trash? [y/N]"]);
        assert_eq!(
            (child.wait().unwrap().success(), home.has("~/skills/a")),
            (removed, !removed),
            "{shown}"
        );
    }
}

#[test]
fn a_dangling_link_is_shown_as_broken_and_can_be_removed() {
    let home = Home::new();
    assert_eq!(
        home.link("~/skills/a", "gone").row("user/a")["status"],
        "broken"
    );
    home.undoably("remove a --yes", |_| assert!(!home.has("~/skills/a")));
}

#[test]
fn an_archived_skill_can_be_removed_but_purge_leaves_the_archive_alone() {
    let home = Home::new();
    home.skill("a").skill("b").ok("archive a b");
    home.ok("remove a --yes");
    home.ok("purge --yes");
    assert_eq!(archived(&home, "~/skills.disabled"), ["DATE-b"]);
}

#[test]
fn an_archive_that_cannot_be_read_is_named() {
    for folder in ["skills.disabled", "commands.disabled"] {
        let home = Home::new();
        home.skill("a").link(&format!("~/{folder}"), "unmounted");
        let warning = format!("cannot read ~/.claude/{folder}");
        let listed = home.run("list --archived");
        says(&listed.err, &[&warning]);
        says(&listed.out, &["could not be read in full"]);
        says(&home.refused("restore b"), &[&warning]);
    }
}
