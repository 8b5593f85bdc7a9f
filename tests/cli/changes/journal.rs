//! The lock and the journal: many processes, killed processes, and dry runs.

use super::{USER, column};
use crate::home::Home;
use crate::run::says;
use serde_json::json;
use std::process::Stdio;

#[test]
fn twenty_processes_setting_twenty_skills_at_once_lose_none() {
    let home = Home::new();
    let names: Vec<String> = (0..20).map(|n| format!("s{n}")).collect();
    names.iter().fold(&home, |home, name| home.skill(name));
    let start = |name| {
        home.command(&format!("set off {name}"))
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
    };
    for child in names.iter().map(start).collect::<Vec<_>>() {
        let output = child.unwrap().wait_with_output().unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
    }
    assert_eq!(
        home.parsed(USER)["skillOverrides"]
            .as_object()
            .unwrap()
            .len(),
        20
    );
    assert_eq!(column(&home.json("log")["changes"], "state"), ["done"; 20]);
}

#[test]
fn a_killed_process_is_reported_by_readers_and_rolled_back_by_the_next_writer() {
    const SKILLS: usize = 24;
    let home = Home::new();
    let names: Vec<String> = (0..SKILLS).map(|n| format!("s{n}")).collect();
    let before = names
        .iter()
        .fold(&home, |home, name| home.skill(name))
        .tree();
    let (mut seed, mut cut_short) = (5_usize, 0);
    for verb in ["archive", "remove"].into_iter().cycle().take(100) {
        seed = (seed * 75 + 74) % 65_537;
        let mut child = home
            .command(&format!("{verb} --yes {}", names.join(" ")))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        // The moment is chosen by progress and not by the clock, so that it falls inside the change on any machine.
        while home.entries_in("~/skills").len() >= SKILLS - seed % (SKILLS / 2)
            && child.try_wait().unwrap().is_none()
        {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        let (left, log) = (home.tree(), home.run("log"));
        assert_eq!((log.code, home.tree()), (0, left));
        if log.out.contains("(unfinished)") {
            says(&log.err, &["was cut short"]);
            says(&home.run("set on s0").err, &["has been rolled back"]);
            cut_short += 1;
        } else {
            assert!(home.entries_in("~/skills").is_empty(), "{log:#?}");
            home.ok("undo");
        }
        assert_eq!(home.tree(), before);
        if cut_short == 8 {
            return assert_eq!(home.json("purge --dry-run")["items"], json!([]));
        }
    }
    panic!("only {cut_short} kills fell inside a change");
}

#[test]
fn with_no_journal_nothing_is_written() {
    for obstacle in ["own", "own/decisions.db/file"] {
        let home = Home::new();
        home.skill("a").write(obstacle, "");
        for line in ["set off a", "archive a", "remove a --yes", "new b"] {
            says(
                &home.refused(line),
                &["cannot keep a journal", "SKILLSHELF_HOME"],
            );
        }
    }
}

#[test]
fn a_damaged_journal_is_set_aside_and_changes_go_on() {
    let home = Home::new();
    home.skill("a")
        .write("own/decisions.db", "not a database ".repeat(100));
    says(
        &home.run("set off a").err,
        &["decisions.db was damaged", "can no longer be undone"],
    );
    assert_eq!(home.row("user/a")["state"], "off");
}

#[test]
fn a_dry_run_shows_the_steps_and_the_cost_and_writes_nothing() {
    let home = Home::new();
    home.skill("a")
        .skill_at("~/skills.disabled/old", "description: Old.")
        .plugin("kit", &["pdf"])
        .seasoned(&["a"]);
    let before = home.tree();
    for (line, step) in [
        (
            "set off a",
            "set skillOverrides.a to \"off\" in ~/.claude/settings.json",
        ),
        ("plugin off kit", "set enabledPlugins.kit@market to false"),
        (
            "archive a",
            "move ~/.claude/skills/a to ~/.claude/skills.disabled/",
        ),
        ("restore old", "to ~/.claude/skills/old"),
        ("remove a", "move ~/.claude/skills/a to the trash"),
        ("new b", "create ~/.claude/skills/b"),
        ("keep a", "is kept"),
        ("review", "set skillOverrides."),
        ("fit --budget 100", "name-only"),
    ] {
        says(
            &home.ok(&format!("{line} --dry-run")),
            &["Would ", step, "Before: ", "After: "],
        );
        assert!(home.tree() == before && !home.has("own"), "{line}");
    }
}

#[test]
fn a_dry_run_predicts_the_cost_of_a_change_and_of_its_undo() {
    let home = Home::new();
    home.skill("a")
        .project_skill("a")
        .write("~/commands/git/ship.md", "Ships.")
        .plugin("kit", &["pdf"]);
    home.skill_at("home/pack/old", "description: Old.")
        .link("~/skills.disabled/old", "../../pack/old");
    let lines = [
        "set off a",
        "plugin off kit",
        "archive user/a",
        "restore old",
        "remove git:ship",
        "remove user/a",
        "new b",
    ];
    for line in lines.into_iter().flat_map(|line| [line, "undo"]) {
        let (before, promised) = (home.tree(), home.json(&format!("{line} --dry-run")));
        assert_eq!(home.tree(), before, "{line}");
        home.ok(&format!("{line} --yes"));
        assert_eq!(
            promised["after"]["width"],
            home.json("listing")["width"],
            "{line}: {promised}"
        );
    }
}

#[test]
fn a_dry_run_refuses_what_the_real_run_would() {
    says(
        &Home::new()
            .skill("a")
            .write(USER, "{,}")
            .refused("set off a --dry-run"),
        &["cannot change"],
    );
}

#[test]
fn a_process_that_holds_the_lock_and_does_nothing_is_named() {
    let home = Home::new();
    home.skill("a").ok("keep a");
    let lock = std::fs::File::open(home.path("own/change.lock")).unwrap();
    lock.lock().unwrap();
    says(
        &home.refused("set off a"),
        &["another skillshelf has locked"],
    );
}
