//! What counts as a use in the logs of Codex, Gemini CLI, opencode and Copilot CLI.

use super::agent_uses;
use crate::home::{Home, OPENCODE_DB};
use crate::run::says;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;
use std::fs;

const A: &str = "home/.agents/skills/a";
const B: &str = "home/.agents/skills/b";
const FRONTMATTER: &str = "---\ndescription: Does it.\n";

fn with_skills() -> Home {
    let home = Home::new();
    home.skill_at(A, "name: a\ndescription: Does a.")
        .skill_at(B, "name: b\ndescription: Does b.");
    home
}

#[test]
fn in_codex_a_skill_counts_once_a_turn_and_as_the_users_if_it_was_mentioned() {
    let home = with_skills();
    let script = format!("python3 {}/scripts/run.py", home.at(B));
    let turns = home
        .rollout("app", 2.0)
        .turn("1")
        .read(A)
        .mentioned("a", A)
        .read(A);
    turns.turn("2").read(A).shell(&script, "").save();
    // A subagent's file repeats its parent's turn, with later times.
    home.rollout("app", 1.0)
        .turn("1")
        .read(A)
        .mentioned("a", A)
        .save();
    assert_eq!(agent_uses(&home, "codex"), ["a 1 1", "b 0 1"]);
    let usage = home.json("usage --agent codex");
    assert_eq!(usage["skills"][0]["uses"]["last"], home.days_ago(2.0));
    assert_eq!(usage["skills"][0]["uses"]["here"], 2);
}

#[test]
fn in_codex_a_command_counts_from_its_execution_or_from_the_script_that_ran_it() {
    let home = with_skills();
    let execution = json!({
        "type": "CommandExecution",
        "command": ["/bin/bash", "-lc", "cat SKILL.md; false"],
        "cwd": format!("file://{}", home.at(A)),
        "aggregated_output": FRONTMATTER,
    });
    let script = "await tools.exec_command({cmd: 'cat ~/.agents/skills/b/SKILL.md'})";
    home.rollout("app", 1.0)
        .item(execution)
        .tool("exec", script, FRONTMATTER)
        .save();
    assert_eq!(agent_uses(&home, "codex"), ["a 0 1", "b 0 1"]);
}

#[test]
fn in_codex_edits_searches_failed_reads_pasted_tags_and_source_copies_are_no_uses() {
    let home = with_skills();
    home.skill_at("app/src/a", "name: a\ndescription: Its source.");
    let file = format!("{}/SKILL.md", home.at(A));
    let pasted = format!("<skill>\n<name>a</name>\n<path>{file}</path>\n</skill>");
    let patch = format!("*** Begin Patch\n*** Update File: {file}\n");
    home.rollout("app", 1.0)
        .message("user", &pasted, "user.text")
        .shell(&format!("grep description: {file}"), FRONTMATTER)
        .shell(&format!("sed -n '50,99p' {file}"), "A later page.")
        .read("app/src/a")
        .turn("patched")
        .read(A)
        .tool("apply_patch", &patch, "")
        .turn("changed")
        .read(A)
        .item(json!({ "type": "FileChange", "changes": { &file: {} } }))
        .save();
    assert_eq!(agent_uses(&home, "codex"), [""; 0]);
}

#[test]
fn in_codex_a_skill_outside_the_roots_counts_if_the_session_listed_it() {
    let home = Home::new();
    let listing = format!(
        "<skills_instructions>\n- `r0` = `{}`\n- far: (file: r0/far/SKILL.md)\n",
        home.at("store")
    );
    let file = home
        .rollout("app", 1.0)
        .message("developer", &listing, "skills")
        .save();
    assert_eq!(agent_uses(&home, "codex"), [""; 0]);
    home.append(
        &file,
        home.rollout("app", 1.0)
            .read("store/far")
            .read("store/near")
            .text,
    );
    assert_eq!(agent_uses(&home, "codex"), ["far 0 1"]);
}

#[test]
fn a_rollout_that_is_archived_and_compressed_counts_once() {
    let home = with_skills();
    let first = home.rollout("app", 1.0).mentioned("a", A);
    let mut frames = compress_to_vec(first.text.as_bytes(), CompressionLevel::Fastest);
    let file = first.save();
    assert_eq!(agent_uses(&home, "codex"), ["a 1 0"]);

    let second = home.rollout("app", 1.0).read(B).text;
    frames.extend(compress_to_vec(
        second.as_bytes(),
        CompressionLevel::Fastest,
    ));
    home.write("home/.codex/archived_sessions/rollout-1.jsonl.zst", frames);
    fs::remove_file(home.path(&file)).unwrap();
    assert_eq!(agent_uses(&home, "codex"), ["a 1 0", "b 0 1"]);
}

#[test]
fn in_gemini_each_successful_call_counts_once_in_all_copies_and_formats() {
    let home = with_skills();
    let chat = home
        .chat(1.0)
        .activation("activate_skill__1", A, "scheduled")
        .activation("activate_skill__1", A, "success")
        .activation("activate_skill-1700000000000-9f", A, "success")
        .activation("activate_skill__2", B, "cancelled");
    home.write(
        "home/.gemini/tmp/app/chats/parent/subagent.jsonl",
        &chat.text,
    );
    chat.save();
    assert_eq!(agent_uses(&home, "gemini"), ["a 1 1"]);

    let call = json!({ "id": "old", "name": "activate_skill", "args": { "name": "b" }, "status": "success" });
    let whole = json!({ "sessionId": "old", "messages": [{ "toolCalls": [call] }] });
    home.write(
        "home/.gemini/tmp/hash/chats/session-1.json",
        format!("{whole:#}"),
    );
    assert_eq!(agent_uses(&home, "gemini"), ["a 1 1", "b 0 1"]);
    assert_eq!(
        home.json("usage --agent gemini")["skills"][1]["id"],
        "user/b"
    );
}

#[test]
fn in_copilot_repeats_count_and_a_forks_copies_do_not() {
    let home = with_skills();
    let events = home
        .events(1.0)
        .invoked("skill.invoked", A, "user-invoked")
        .invoked("skill.invoked_ref", A, "agent-invoked")
        .invoked("skill.context_delivered_ref", B, "agent-invoked");
    home.write(
        "home/.copilot/session-state/fork/events.jsonl",
        &events.text,
    );
    events.save();
    assert_eq!(agent_uses(&home, "copilot"), ["a 1 1"]);
}

#[test]
fn opencode_is_followed_while_it_runs() {
    let home = with_skills();
    let opencode = home.opencode();
    opencode
        .call("slow", B, "running")
        .call("denied", A, "error")
        .inserted("user", A)
        .inserted("assistant", B)
        .call("undone", A, "completed");
    assert_eq!(agent_uses(&home, "opencode"), ["a 1 1"]);
    opencode.call("slow", B, "completed");
    assert_eq!(agent_uses(&home, "opencode"), ["a 1 1", "b 0 1"]);

    // The next row takes the number of one that an undo has deleted.
    opencode
        .db
        .execute("DELETE FROM part WHERE id = 'undone'", [])
        .unwrap();
    opencode.call("next", A, "completed");
    opencode.db.execute_batch("BEGIN IMMEDIATE").unwrap();
    opencode.call("uncommitted", B, "completed");
    assert_eq!(agent_uses(&home, "opencode"), ["a 1 2", "b 0 1"]);
}

#[test]
fn reading_opencodes_database_changes_nothing_in_its_folder() {
    // Closed; open or killed; and copied without the log's index.
    for endings in [&[""][..], &["", "-wal", "-shm"], &["", "-wal"]] {
        let writer = with_skills();
        let opencode = writer.opencode();
        opencode.call("1", A, "completed");
        if endings.len() == 1 {
            opencode.db.execute_batch("PRAGMA wal_checkpoint").unwrap();
        }
        let home = Home::new();
        for ending in endings {
            let file = format!("{OPENCODE_DB}{ending}");
            home.write(&file, fs::read(writer.path(&file)).unwrap());
        }
        let before = home.folder("home/.config/opencode").tree();
        assert_eq!(agent_uses(&home, "opencode"), ["a 0 1"], "{endings:?}");
        assert_eq!(home.tree(), before, "{endings:?}");
    }
}

#[test]
fn the_variables_that_move_the_logs_are_honoured() {
    let mut home = with_skills();
    home.rollout("app", 1.0).read(A).save();
    home.events(1.0)
        .invoked("skill.invoked", A, "agent-invoked")
        .save();
    home.chat(1.0).activation("1", A, "success").save();
    home.opencode().call("1", A, "completed");
    for (variable, value, from, to) in [
        ("CODEX_HOME", "moved/codex", ".codex", "codex"),
        ("COPILOT_HOME", "moved/copilot", ".copilot", "copilot"),
        ("GEMINI_CLI_HOME", "moved", ".gemini", ".gemini"),
        ("XDG_DATA_HOME", "moved/data", ".local/share", "data"),
    ] {
        home.folder("moved");
        fs::rename(home.path("home").join(from), home.path("moved").join(to)).unwrap();
        home.vars.insert(variable.into(), home.at(value));
    }
    for agent in ["codex", "copilot", "gemini", "opencode"] {
        assert_eq!(agent_uses(&home, agent), ["a 0 1"], "{agent}");
    }
}

#[test]
fn other_agents_sessions_are_not_claude_codes() {
    let home = with_skills();
    home.skill("a").session("app", 3.0).save();
    let of_claude = |home: &Home| {
        let usage = home.json("usage");
        ["since", "skills", "sessions", "covered_since"].map(|field| usage[field].clone())
    };
    let before = of_claude(&home);
    home.rollout("app", 90.0).mentioned("a", A).save();
    assert_eq!(of_claude(&home), before);
    says(&home.ok("usage --agent codex"), &["1 session since"]);
}

#[test]
fn no_prompt_command_or_output_is_stored() {
    let home = with_skills();
    let line = format!(
        "cat SECRET/SKILL.md {}/SKILL.md; sh scripts/SECRET.sh",
        home.at(A)
    );
    let rollout = home
        .rollout("app", 1.0)
        .message("user", "<skill> SECRET", "user.text");
    // The last call waits for its output, in the stored cursor.
    let text = rollout
        .shell(&line, "description: SECRET")
        .shell(&line, "")
        .text;
    let (waiting, _) = text.trim_end().rsplit_once('\n').unwrap();
    home.write(
        "home/.codex/sessions/rollout-1.jsonl",
        format!("{waiting}\n"),
    );
    assert_eq!(agent_uses(&home, "codex"), ["a 0 1"]);
    for file in fs::read_dir(home.path("own")).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("SECRET"));
    }
}

#[test]
fn a_command_counts_whether_its_record_has_the_output_before_or_after_it() {
    let home = Home::new();
    let folder = "home/.codex/skills/pdf";
    home.skill_at(folder, "description: Fills in forms.");
    let cwd = home.at(folder);
    let command = "cat SKILL.md";
    let output = "description: Fills in forms.";
    let kind = "CommandExecution";
    for item in [
        json!({ "type": kind, "command": command, "cwd": cwd, "aggregated_output": output }),
        json!({ "type": kind, "aggregated_output": output, "command": command, "cwd": cwd }),
    ] {
        home.rollout("app", 1.0).item(item).save();
    }
    assert_eq!(agent_uses(&home, "codex"), ["pdf 0 2"]);
}

#[test]
fn a_read_through_powershell_counts_and_one_beside_a_patch_does_not() {
    let home = Home::new();
    let read = |name: &str| {
        let line = format!(r"Get-Content .agents\skills\{name}\SKILL.md");
        json!({
            "type": "CommandExecution",
            "command": ["powershell.exe", "-Command", line],
            "cwd": "file:///C:/app",
            "aggregated_output": "description: One.",
        })
    };
    let patch = r"*** Update File: C:\app\.agents\skills\edited\SKILL.md";
    home.rollout("app", 1.0)
        .item(read("deploy"))
        .item(read("edited"))
        .tool("apply_patch", patch, "")
        .save();
    assert_eq!(agent_uses(&home, "codex"), ["deploy 0 1"]);
}

#[test]
fn in_codex_a_session_and_a_turn_are_read_wherever_their_long_instructions_stand() {
    let home = with_skills();
    let cwd = home.at("app");
    let subagent = json!({ "subagent": "review" });
    let metas = [
        json!({ "id": "1", "cwd": cwd, "cli_version": "1", "source": "cli", "base_instructions": {} }),
        json!({ "id": "2", "cwd": cwd, "cli_version": "1", "base_instructions": {}, "source": subagent }),
    ];
    let folder = home.at(A);
    let contexts = [
        json!({ "turn_id": "1", "cwd": folder, "model": "m" }),
        json!({ "turn_id": "2", "cwd": folder, "mode": { "name": "plan", "model": "m" } }),
    ];
    for (meta, context) in metas.into_iter().zip(contexts) {
        let mut log = home.rollout("app", 1.0);
        log.text.clear();
        log.codex("session_meta", meta)
            .codex("turn_context", context)
            .shell("cat SKILL.md", FRONTMATTER)
            .save();
    }
    assert_eq!(agent_uses(&home, "codex"), ["a 0 2"]);
    assert_eq!(home.json("usage --agent codex")["sessions"], 1);
}
