//! What becomes of a settings file that is written, and which files are not.

use super::{Arrange, LOCAL, USER};
use crate::home::Home;
use crate::run::says;
use serde_json::json;
use std::fs;

const SECRET: &str = "hunter2";

#[test]
fn a_file_that_cannot_be_written_safely_is_refused_with_the_cause_and_the_place() {
    let utf16: Vec<u8> = "\u{feff}{}"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (bytes, cause) in [
        (
            &b"{\n  \"a\": 1,\n}"[..],
            "trailing comma at line 3, column 1",
        ),
        (b"{\n  // note\n}", "a comment at line 2, column 3"),
        (b"[]", "no JSON object"),
        (
            br#"{"skillOverrides": {"b": "maybe"}}"#,
            "skillOverrides.b at line 1 must be one of",
        ),
        (br#"{"skillOverrides": []}"#, "must be an object"),
        (b"{\"a\":\n\"\xe9\"}", "line 2 is not UTF-8"),
        (&utf16, "UTF-16LE"),
    ] {
        let home = Home::new();
        let error = home.skill("a").write(USER, bytes).refused("set off a");
        says(
            &error[error.find("error:").unwrap()..],
            &["cannot change ~/.claude/settings.json", cause, "hint:"],
        );
    }
}

#[test]
fn a_read_only_file_a_managed_one_and_a_link_that_cannot_be_kept_are_refused() {
    let cases: [(Arrange, &str); 5] = [
        (
            |home| home.write(USER, "{}").chmod(USER, 0o444),
            "it is read-only",
        ),
        (
            |home| {
                home.write("store/s", "{}")
                    .chmod("store/s", 0o444)
                    .link(USER, home.path("store/s"))
            },
            "store/s is read-only",
        ),
        (
            |home| {
                home.write("managed/s", "{}")
                    .link(USER, home.path("managed/s"))
            },
            "a managed file",
        ),
        (
            |home| home.link(USER, "gone.json"),
            "a link to a file that is not there",
        ),
        (
            |home| {
                fs::hard_link(home.write(USER, "{}").path(USER), home.path("twin"))
                    .map(|()| home)
                    .unwrap()
            },
            "hard link",
        ),
    ];
    for (arrange, cause) in cases {
        says(
            &arrange(Home::new().skill("a")).refused("set off a"),
            &["~/.claude/settings.json", cause],
        );
    }
}

#[test]
fn off_and_on_gives_back_the_bytes_and_the_mode() {
    for text in [
        "\u{feff}{\r\n\t\"z\": 1.50,\r\n\t\"a\": 1e3\r\n}",
        r#"{"zeta":{},"skillOverrides":{"b":"off"},"alpha":[]}"#,
        "{}",
    ] {
        let home = Home::new();
        let before = home.skill("a").write(USER, text).chmod(USER, 0o640).tree();
        assert_eq!(home.json("set off a")["changed"], true);
        home.ok("set on a");
        assert_eq!(home.tree(), before);
    }
}

#[test]
fn an_empty_file_is_an_empty_object() {
    let home = Home::new();
    home.skill("a").write(USER, "");
    home.undoably("set off a", |_| {
        assert_eq!(
            home.parsed(USER),
            json!({ "skillOverrides": { "a": "off" } })
        )
    });
}

#[test]
fn a_link_into_a_dotfiles_repository_stays_and_its_target_changes() {
    let home = Home::new();
    home.skill("a")
        .write("home/dotfiles/claude.json", "{}\n")
        .link(USER, "../dotfiles/claude.json");
    home.undoably("set off a", |_| {
        assert!(home.path(USER).is_symlink());
        assert_eq!(
            home.parsed("home/dotfiles/claude.json")["skillOverrides"]["a"],
            "off"
        );
    });
}

#[test]
fn a_file_that_skillshelf_created_goes_again_unless_something_else_is_in_it() {
    for way_back in ["set on a", "undo"] {
        let home = Home::new();
        home.project_skill("a").ok("set off a");
        home.ok(way_back);
        assert!(!home.has(LOCAL));
        home.ok("set off a");
        home.edit_json(LOCAL, |settings| settings["model"] = "opus".into())
            .ok(way_back);
        assert_eq!(home.parsed(LOCAL), json!({ "model": "opus" }));
    }
}

#[test]
fn a_created_file_that_has_become_a_link_is_not_deleted() {
    let home = Home::new();
    home.skill("a").ok("set off a");
    fs::rename(home.path(USER), home.path("home/kept.json")).unwrap();
    home.link(USER, "../kept.json").ok("undo");
    assert_eq!(home.parsed(USER), json!({}));
}

#[test]
fn no_secret_in_the_settings_reaches_the_output_or_the_journal() {
    let home = Home::new();
    let hook = json!([{ "hooks": [{ "type": "command", "command": format!("~/.claude/skills/a/run --token {SECRET}") }] }]);
    home.skill("a")
        .settings(json!({ "env": { "TOKEN": SECRET }, "hooks": { "Stop": hook }, "last": SECRET }));
    home.write(LOCAL, format!(r#"{{"token": "{SECRET}",}}"#));
    for (line, code) in [
        ("set off a --dry-run", 0),
        ("set off a --json", 0),
        ("set on a --to local", 1),
        ("set on a", 0),
        ("archive a", 1),
        ("undo --dry-run", 0),
        ("undo --json", 0),
        ("review --json", 0),
        ("log", 0),
    ] {
        let run = home.run(line);
        assert!(
            run.code == code && !format!("{run:?}").contains(SECRET),
            "{line}: {run:#?}"
        );
    }
    assert!(home.has("own/decisions.db"));
    for file in home.entries_in("own") {
        assert!(
            !String::from_utf8_lossy(&fs::read(home.path("own").join(&file)).unwrap())
                .contains(SECRET),
            "{file}"
        );
    }
}

#[test]
fn settings_that_only_javascript_reads_are_in_force_and_keep_their_spelling() {
    for odd in [
        r#""note": 1e400"#,
        r#""language": "\ud83d""#,
        r#""\udc00": [-1E999]"#,
    ] {
        let home = Home::new();
        let with_state = |state| format!(r#"{{{odd}, "skillOverrides": {{"deploy": "{state}"}}}}"#);
        home.skill("deploy")
            .write("~/settings.json", with_state("name-only"));
        assert_eq!(home.row("user/deploy")["state"], "name-only");
        home.ok("set off deploy");
        assert_eq!(home.read("~/settings.json"), with_state("off"));
    }
}

#[test]
fn an_infinite_value_for_a_known_number_voids_the_file_as_in_claude_code() {
    let home = Home::new();
    home.skill("deploy")
        .write("~/settings.json", r#"{"feedbackSurveyRate": 1e400}"#);
    says(&home.refused("set off deploy"), &["must be a number"]);
}

#[cfg(target_os = "linux")]
#[test]
fn large_settings_are_read_in_a_fraction_of_the_memory_that_their_values_would_take() {
    let home = Home::new();
    // Built, each of the two lists would take more than the limit.
    let list = format!("[{}0]", "0,".repeat(600_000));
    let text = format!(r#"{{"permissions":{{"deny":{list}}},"other":{list}}}"#);
    home.skill("deploy").write("~/settings.json", text);
    let output = std::process::Command::new("/bin/sh")
        .args(["-c", r#"ulimit -d 60000 && exec "$0" set off deploy"#])
        .arg(crate::run::BINARY)
        .env_clear()
        .envs(&home.vars)
        .env("RAYON_NUM_THREADS", "2")
        .current_dir(home.path("app"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    says(
        &String::from_utf8(output.stdout).unwrap(),
        &["Set deploy to off"],
    );
}
