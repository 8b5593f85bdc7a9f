//! The ledger outlives the transcripts, and whatever happens to it the numbers are right.

use super::{DEPLOY, totals, with_deploy};
use crate::home::Home;
use crate::run::says;
use serde_json::json;
use std::fs;
use std::process::{Child, Stdio};

const LEDGER: &str = "own/ledger.db";

fn used(sessions: usize) -> Home {
    let home = with_deploy();
    for _ in 0..sessions {
        home.session("app", 1.0).called("deploy", DEPLOY).save();
    }
    home
}

fn start(home: &Home) -> Child {
    home.command("usage --json")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn uses_outlive_their_transcripts() {
    let home = used(2);
    home.ok("usage");
    fs::remove_dir_all(home.path("~/projects")).unwrap();
    home.session("app", 0.5).typed("deploy", DEPLOY).save();
    assert_eq!(totals(&home), ["user/deploy 3"]);
}

#[test]
fn status_reads_no_transcript() {
    let home = with_deploy();
    home.seasoned(&["deploy"]);
    assert_eq!(home.json("status")["unused"], 0);
    home.ok("usage");
    assert_ne!(home.json("status")["unused"], 0);
}

#[test]
fn no_prompt_argument_or_description_is_stored() {
    let home = with_deploy();
    let prompt = |uuid: &str, text: &str| json!({ "type": "user", "uuid": uuid, "message": { "content": text } });
    let input = json!({ "skill": "deploy", "args": "SECRET" });
    let call = json!({ "type": "assistant", "message": { "content": [{ "type": "tool_use", "id": "t", "name": "Skill", "input": input }] } });
    let session = home
        .session("app", 1.0)
        .listing(&["- deploy: SECRET".into()])
        .record(call)
        .tool_result("t", false);
    let session = session
        .record(prompt("a", "SECRET \"Skill\""))
        .record(prompt("b", "/deploy SECRET"));
    let session = session
        .record(prompt("c", "/SECRET is slow"))
        .record(json!({ "type": "assistant", "parentUuid": "c" }));
    let file = session.typed("deploy", DEPLOY).save();
    let arguments = "</command-name>\\n<command-args>SECRET</command-args>";
    home.write(
        &file,
        home.read(&file)
            .replace("The body.", "SECRET")
            .replace("</command-name>", arguments),
    );
    assert_eq!(totals(&home), ["user/deploy 2"]);
    for file in fs::read_dir(home.path("own")).unwrap() {
        assert!(
            !String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap()).contains("SECRET")
        );
    }
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&home.path("own").metadata().unwrap()) & 0o077,
        0
    );
}

#[test]
fn folders_in_the_config_add_their_uses_and_copies_count_once() {
    let home = with_deploy();
    let shared = home.session("app", 1.0).called("deploy", DEPLOY).save();
    home.write("laptop/projects/app/copy.jsonl", home.read(&shared));
    for file in ["laptop/projects/app/own.jsonl", "backup/app/own.jsonl"] {
        home.write(file, home.session("app", 2.0).typed("deploy", DEPLOY).text);
    }
    home.write(
        "own/config.toml",
        "transcripts = ['../laptop', '../backup']",
    );
    assert_eq!(totals(&home), ["user/deploy 3"]);
}

#[test]
fn a_missing_folder_in_the_config_is_a_warning_and_stops_all_verdicts() {
    let home = with_deploy();
    home.seasoned(&["deploy"])
        .write("own/config.toml", "transcripts = ['../unmounted']");
    says(&home.run("list").err, &["cannot read", "unmounted"]);
    assert_eq!(home.row("user/deploy")["verdict"], "short history");
}

#[test]
fn processes_that_race_lose_and_double_nothing() {
    let home = used(300);
    for child in [(); 4].map(|()| start(&home)) {
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        says(
            &String::from_utf8_lossy(&output.stdout),
            &["\"total\":300,"],
        );
    }
}

#[test]
fn a_kill_during_a_scan_loses_and_doubles_nothing() {
    let home = used(1500);
    let mut child = start(&home);
    // The log outgrows the empty tables with the first batch of files.
    let has_begun = || {
        home.path("own/ledger.db-wal")
            .metadata()
            .is_ok_and(|log| log.len() > 100_000)
    };
    while !has_begun() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(home.run("usage").err, "");
    assert_eq!(totals(&home), ["user/deploy 1500"]);
}

#[test]
fn a_damaged_ledger_is_set_aside_and_rebuilt_whichever_page_is_hit() {
    let home = used(2);
    home.ok("usage");
    let sound = fs::read(home.path(LEDGER)).unwrap();
    for page in 0..sound.len() / 4096 {
        let mut damaged = sound.clone();
        damaged[page * 4096..][..4096].fill(0xaa);
        let run = home.write(LEDGER, &damaged).run("usage --json");
        says(&run.out, &["\"total\":2,"]);
        // A page that this run does not read does no harm.
        if page == 0 || !run.err.is_empty() {
            says(&run.err, &["was damaged", "ledger.damaged-1"]);
            assert!(
                fs::read(home.path("own/ledger.damaged-1")).unwrap() == damaged,
                "page {page}"
            );
            fs::remove_file(home.path("own/ledger.damaged-1")).unwrap();
        }
    }
}

#[test]
fn a_ledger_from_a_newer_release_is_left_untouched() {
    let home = used(2);
    home.ok("usage");
    rusqlite::Connection::open(home.path(LEDGER))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    let before = fs::read(home.path(LEDGER)).unwrap();
    says(
        &home.run("usage").err,
        &["newer skillshelf", "counted, but not kept"],
    );
    assert_eq!(totals(&home), ["user/deploy 2"]);
    assert!(fs::read(home.path(LEDGER)).unwrap() == before);
}

#[test]
fn with_no_writable_data_folder_the_numbers_still_show() {
    let home = used(2);
    home.write("own", "a file where the folder should be");
    says(&home.run("usage").err, &["counted, but not kept"]);
    assert_eq!(totals(&home), ["user/deploy 2"]);
}

#[test]
fn transcripts_behind_a_link_are_read_and_a_loop_of_links_is_passed_over() {
    let home = with_deploy();
    let session = home.session("app", 1.0).called("deploy", DEPLOY);
    home.write("drive/app/s.jsonl", session.text)
        .link("~/projects/app", home.path("drive/app"))
        .link("drive/app/again", home.path("drive/app"))
        .link("drive/app/top", home.path("~/projects"));
    assert_eq!(totals(&home), ["user/deploy 1"]);
    assert_eq!(home.json("scan")["sessions"], 1);
    let ledger = rusqlite::Connection::open(home.path(LEDGER)).unwrap();
    let files = ledger.query_row("SELECT count(*) FROM files", [], |row| row.get(0));
    assert_eq!(files, Ok(1));
}
