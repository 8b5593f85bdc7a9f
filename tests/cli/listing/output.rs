//! Naming a skill, exit codes, and what reaches the terminal.

use crate::home::Home;
use crate::run::says;
use serde_json::json;

const LOOKS: [&str; 7] = [
    "list",
    "list --all",
    "show deploy",
    "listing",
    "usage",
    "status",
    "index",
];

#[test]
fn a_skill_is_named_by_name_scope_alias_or_path() {
    let home = Home::new();
    home.skill_at("~/skills/deploy", "name: ship")
        .project_skill("deploy")
        .plugin("kit", &["pdf"]);
    for (query, id) in [
        ("deploy", "user/deploy"),
        ("/deploy", "user/deploy"),
        ("ship", "user/deploy"),
        ("~/.claude/skills/deploy", "user/deploy"),
        ("project/deploy", "project/deploy"),
        (".claude/skills/deploy/", "project/deploy"),
        (".claude/skills/deploy/SKILL.md", "project/deploy"),
        ("pdf", "plugin/kit:pdf"),
    ] {
        assert_eq!(home.json(&format!("show {query}"))["id"], id, "{query}");
    }
}

#[test]
fn an_unknown_name_gets_the_nearest_and_an_ambiguous_one_gets_all() {
    let home = Home::new();
    home.skill("deploy")
        .plugin("kit", &["pdf"])
        .plugin("docs", &["pdf"]);
    says(&home.refused("show depoly"), &["Did you mean deploy"]);
    says(
        &home.refused("show pdf"),
        &["plugin/kit:pdf", "plugin/docs:pdf"],
    );
}

#[test]
fn a_wrong_call_exits_2_and_failed_work_exits_1() {
    let home = Home::new();
    for (line, code) in [
        ("list --scope moon", 2),
        ("show", 2),
        ("lsit", 2),
        ("show nothing", 1),
        ("list -C nowhere", 1),
    ] {
        let run = home.run(line);
        assert_eq!((run.code, run.out.as_str()), (code, ""), "{line}");
        says(&run.err, &["error:"]);
    }
}

#[test]
fn with_no_terminal_the_screen_is_the_list_and_scope_narrows_it() {
    let home = Home::new();
    home.skill("mine").project_skill("ours");
    assert_eq!(home.ok(""), home.ok("list"));
    let skills = &home.json("list --scope project")["skills"];
    assert_eq!(
        (skills.as_array().unwrap().len(), &skills[0]["project"]),
        (1, &json!(home.at("app")))
    );
}

#[test]
fn looking_changes_nothing() {
    let home = Home::new();
    home.skill("deploy")
        .plugin("kit", &["pdf"])
        .seasoned(&["deploy"]);
    let before = home.tree();
    for line in LOOKS {
        home.ok(line);
        assert_eq!(home.tree(), before, "{line}");
    }
}

#[test]
fn no_control_character_reaches_the_terminal() {
    const NASTY: &str = "\x1b]0;title\x07\u{9b}2J\r\x7f\u{202e}";
    let (home, quoted) = (Home::new(), json!(format!("a{NASTY}")));
    home.skill_at(
        "~/skills/deploy",
        &format!("description: {quoted}\nname: {quoted}\nallowed-tools: {quoted}"),
    );
    home.append("~/skills/deploy/SKILL.md", format!("!`echo {NASTY}`"))
        .write(&format!("~/skills/deploy/{NASTY}.sh"), "");
    home.skill(&format!("b{NASTY}"))
        .skill_at(&format!("app/c{NASTY}/.claude/skills/nested"), "");
    home.settings(json!({ "model": NASTY })).write(
        "app/.claude/settings.json",
        json!({ "skillOverrides": { NASTY: 1 } }).to_string(),
    );
    home.session("app", 1.0)
        .listing(&[format!("- d{NASTY}: Text.")])
        .called(&format!("e{NASTY}"), "")
        .save();
    for line in LOOKS
        .map(str::to_owned)
        .into_iter()
        .chain([format!("show 'f{NASTY}'")])
    {
        for run in [home.run(&line), home.run(&format!("{line} --json"))] {
            let is_raw = |c: char| c != '\n' && (c.is_control() || c == '\u{202e}');
            assert!(
                !run.out.is_empty() || line.contains(NASTY),
                "{line:?}: {run:?}"
            );
            assert!(
                !run.out.contains(is_raw) && !run.err.contains(is_raw),
                "{line:?}: {run:?}"
            );
        }
    }
    assert_eq!(home.row("user/deploy")["description"], quoted);
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let home = Home::new();
    for line in ["list", "listing --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = home.command(line).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr.as_slice()),
            (Some(0), &b""[..]),
            "{line}"
        );
    }
}
