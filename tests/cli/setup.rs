//! The hook and the status line that `setup` gives Claude Code, and what they do when it runs them.

use crate::home::Home;
use crate::run::{BINARY, says};
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Output, Stdio};

const SETTINGS: &str = "~/settings.json";

fn hook(command: &str) -> Value {
    json!({ "type": "command", "command": command })
}

fn own_hook(home: &Home) -> Value {
    let settings = home.parsed(SETTINGS);
    let groups = settings["hooks"]["SessionEnd"].as_array().unwrap();
    groups.last().unwrap()["hooks"][0].clone()
}

fn feed(command: &mut Command, input: &str) -> Output {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A command that needs no input may have ended already.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    child.wait_with_output().unwrap()
}

/// Runs a hook or a status line as Claude Code would if a desktop started it, with only `HOME`.
fn run_as_claude(home: &Home, definition: &Value, input: &str) -> Output {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", definition["command"].as_str().unwrap()]);
    shell.env_clear().current_dir(home.path("app"));
    shell.env("HOME", home.path("home"));
    shell.env("PATH", home.path("bin"));
    feed(&mut shell, input)
}

fn status_line(home: &Home, input: &str) -> String {
    let output = feed(&mut home.command("status --statusline"), input);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn setup_is_made_once_and_both_remove_and_undo_take_it_back() {
    let home = Home::new();
    let theirs = json!({ "hooks": [hook("notify --key hunter2")] });
    home.settings(json!({ "hooks": { "SessionEnd": [theirs] } }));
    let before = home.tree();
    says(
        &home.ok("setup --dry-run"),
        &["Would set up skillshelf's hook and status line"],
    );
    assert_eq!(home.tree(), before);

    home.ok("setup");
    assert_eq!(home.parsed(SETTINGS)["hooks"]["SessionEnd"][0], theirs);
    says(&home.ok("setup"), &["Nothing to change."]);
    home.ok("undo");
    assert_eq!(home.tree(), before);

    home.ok("setup");
    home.ok("setup --remove");
    assert_eq!(home.tree(), before);
    says(&home.ok("setup --remove"), &["Nothing to change."]);
    assert!(!is_stored(&home, "hunter2"));
}

fn is_stored(home: &Home, text: &str) -> bool {
    std::fs::read_dir(home.path("own")).unwrap().any(|file| {
        let bytes = std::fs::read(file.unwrap().path()).unwrap_or_default();
        String::from_utf8_lossy(&bytes).contains(text)
    })
}

#[test]
fn a_command_that_the_user_has_extended_outlives_setup_and_its_removal() {
    for (before, after) in [("clock; ", ""), ("TZ=UTC ", ""), ("", "\nclock")] {
        let home = Home::new();
        home.ok("setup");
        home.edit_json(SETTINGS, |settings| {
            for place in ["/statusLine/command", "/hooks/SessionEnd/0/hooks/0/command"] {
                let command = settings.pointer_mut(place).unwrap();
                *command = format!("{before}{}{after}", command.as_str().unwrap()).into();
            }
        });
        let extended = home.read(SETTINGS);
        says(&home.ok("setup"), &["Nothing to change."]);
        says(&home.ok("setup --remove"), &["so it stays"]);
        assert_eq!(home.read(SETTINGS), extended);
    }
}

#[test]
fn the_commands_of_an_earlier_release_are_replaced() {
    let home = Home::new();
    let start = r"HOME='/home/it'\''s me' SKILLSHELF_HOME= XDG_DATA_HOME= /old/skillshelf";
    let mark = "# added by skillshelf setup";
    let scan = hook(&format!(
        "{start} scan --hook >/dev/null 2>&1 || true {mark}"
    ));
    home.settings(json!({
        "statusLine": hook(&format!("{start} status --statusline {mark}")),
        "hooks": { "SessionEnd": [{ "hooks": [scan] }] },
    }));
    home.ok("setup");
    assert!(!home.read(SETTINGS).contains("/old/"));
}

#[test]
fn the_commands_name_no_home_and_work_on_a_machine_that_is_laid_out_otherwise() {
    let first = Home::new();
    first.link("home/tools/skillshelf", BINARY);
    let tools = first.at("home/tools");
    let first = first.var("PATH", &tools);
    first.ok("setup");
    let settings = first.parsed(SETTINGS);
    assert!(!settings.to_string().contains(&first.at("home")));
    let first_root = first.root.clone();
    drop(first);

    let second = Home::new();
    second.skill("deploy").link("bin/skillshelf", BINARY);
    let output = run_as_claude(&second, &settings["statusLine"], "{}");
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        second.ok("status")
    );
    assert!(!first_root.exists());
}

#[test]
fn a_status_line_of_the_users_own_stays_and_the_line_to_add_is_printed() {
    let home = Home::new();
    let settings = json!({ "statusLine": hook("~/bin/line") });
    home.settings(settings.clone());
    says(
        &home.ok("setup"),
        &["Your status line", "status --statusline"],
    );
    home.ok("setup --remove");
    assert_eq!(home.parsed(SETTINGS), settings);
}

#[test]
fn a_hook_that_the_user_put_beside_skillshelfs_outlives_it() {
    let home = Home::new();
    home.ok("setup");
    let hooks = json!([own_hook(&home), hook("notify hunter2")]);
    let both = json!({ "hooks": { "SessionEnd": [{ "hooks": hooks }] } });
    home.settings(both.clone());
    home.ok("setup --remove");
    let left = json!({ "hooks": { "SessionEnd": [{ "hooks": [hook("notify hunter2")] }] } });
    assert_eq!(home.parsed(SETTINGS), left);
    home.ok("undo");
    assert_eq!(home.parsed(SETTINGS), both);
    assert!(!is_stored(&home, "hunter2"));
}

#[test]
fn setup_replaces_its_own_commands_when_a_folder_has_moved() {
    let home = Home::new();
    home.ok("setup");
    let moved = home.at("moved");
    let home = home.var("SKILLSHELF_HOME", &moved);
    home.ok("setup");
    let text = home.read(SETTINGS);
    assert_eq!(text.matches(&format!("={moved}")).count(), 2, "{text}");
    assert_eq!(text.matches(BINARY).count(), 2, "{text}");
}

#[test]
fn setup_refuses_invalid_settings_and_says_when_hooks_are_off() {
    let home = Home::new();
    home.write(SETTINGS, "{,}");
    says(
        &home.refused("setup"),
        &["cannot change ~/.claude/settings.json"],
    );
    says(&home.refused("setup --remove"), &["cannot change"]);
    home.settings(json!({ "disableAllHooks": true }));
    says(
        &home.ok("setup"),
        &["will not run the hook while disableAllHooks"],
    );
}

#[test]
fn the_hook_quietly_fills_the_shells_ledger_without_the_shells_variables() {
    for variable in ["SKILLSHELF_HOME", "XDG_DATA_HOME", "UNRELATED"] {
        let home = Home::new().var("SKILLSHELF_HOME", "");
        let folder = home.at("it's $mine");
        let home = home.var(variable, &folder);
        home.skill("deploy").ok("setup");
        let transcript = home
            .session("app", 1.0)
            .typed("deploy", "~/skills/deploy")
            .save();

        let output = run_as_claude(&home, &own_hook(&home), "{}");
        assert!(output.status.success() && output.stdout.is_empty() && output.stderr.is_empty());
        // `status` does not scan, and names no day until a scan is complete.
        let has_scanned = || {
            home.ok("status").contains("verdict") || home.json("status")["quiet_until"].is_null()
        };
        assert!((0..2000).any(|_| has_scanned()), "{variable}");
        std::fs::remove_file(home.path(&transcript)).unwrap();
        assert_eq!(home.row("user/deploy")["uses"]["total"], 1, "{variable}");
    }
}

#[test]
fn the_hook_does_not_fail_once_the_program_is_gone() {
    let home = Home::new();
    home.link("bin/skillshelf", BINARY);
    let bin = home.at("bin");
    let home = home.var("PATH", &bin);
    home.ok("setup");
    says(&home.read(SETTINGS), &[&home.at("bin/skillshelf")]);
    std::fs::remove_file(home.path("bin/skillshelf")).unwrap();
    let output = run_as_claude(&home, &own_hook(&home), "{}");
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_status_line_is_about_the_sessions_model_and_the_folder_that_it_started_in() {
    let home = Home::new();
    home.skill_at("other/.claude/skills/etl", "description: Loads tables.")
        .ok("setup");
    let input = json!({
        "model": { "id": "claude-haiku-4-5" },
        "workspace": { "project_dir": home.at("other"), "current_dir": home.at("app") },
    });
    let expected = home.ok("-C ../other --model claude-haiku-4-5 status");
    assert_ne!(expected, home.ok("-C ../other status"));
    assert_ne!(expected, home.ok("--model claude-haiku-4-5 status"));
    let output = run_as_claude(
        &home,
        &home.parsed(SETTINGS)["statusLine"],
        &input.to_string(),
    );
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);
}

#[test]
fn the_status_line_is_one_line_whatever_goes_wrong() {
    let home = Home::new();
    let plain = home.skill("deploy").ok("status");
    for input in [
        "",
        "{",
        "[1]",
        "\0",
        r#"{"model": 3, "cwd": "/no/such/folder"}"#,
    ] {
        assert_eq!(status_line(&home, input), plain, "{input:?}");
    }
    home.write("own/config.toml", "unused_days = -1");
    let line = status_line(&home, "{}");
    assert!(line.starts_with("skillshelf: cannot read") && line.lines().count() == 1);
}

#[test]
fn status_check_exits_1_only_while_the_alert_is_up() {
    let home = Home::new();
    home.skill("deploy").ok("status --check");
    home.write("own/config.toml", "[alert]\ntokens = 10");
    let run = home.run("status --check");
    assert_eq!((run.code, run.out), (1, home.ok("status")));
}

#[test]
fn the_status_line_is_remembered_and_follows_each_change_at_once() {
    let home = Home::new();
    home.skill("deploy")
        .write("~/skills/begun/notes.txt", "")
        .write("~/commands/git/push.md", "Pushes.")
        .write("~/agents/team/draft.md", "Not a subagent yet.");
    home.ok("scan");
    let own_file = || {
        let files = std::fs::read_dir(home.at("own")).unwrap();
        let mut paths = files.map(|file| file.unwrap().path());
        paths.find(|path| path.to_string_lossy().contains("own/status-"))
    };
    let first = status_line(&home, "{}");
    let file = own_file().unwrap();
    let marked = std::fs::read_to_string(&file)
        .unwrap()
        .replace(" tokens", " marks");
    std::fs::write(&file, marked).unwrap();
    says(&status_line(&home, "{}"), &[" marks"]);

    let long = format!("---\ndescription: {}\n---\n", "Ships the app. ".repeat(80));
    let subagent = "---\nname: draft\ndescription: Drafts.\n---\n";
    let changes: [&dyn Fn(); 7] = [
        &|| _ = home.write("~/skills/begun/SKILL.md", &long),
        &|| _ = home.write("~/commands/git/pull.md", &long),
        &|| _ = home.write("~/agents/team/draft.md", subagent),
        &|| _ = home.write("~/skills/deploy/SKILL.md", &long),
        &|| _ = home.write("~/skills/lint/SKILL.md", &long),
        &|| _ = home.ok("set off lint"),
        &|| _ = home.ok("archive deploy"),
    ];
    let mut last = first;
    for change in changes {
        change();
        let line = status_line(&home, "{}");
        assert_ne!(line, last);
        assert_eq!(line, home.ok("status"));
        last = line;
    }
    let with_model = status_line(&home, r#"{"model": {"id": "claude-haiku-4-5"}}"#);
    assert_eq!(with_model, home.ok("status --model claude-haiku-4-5"));
}
