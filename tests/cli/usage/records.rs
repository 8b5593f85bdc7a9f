//! The shapes that a use has in a transcript, and those that only look like one.

use super::{DEPLOY, totals, uses, with_deploy};
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const TAGS: &str =
    "<command-message>deploy</command-message>\n<command-name>/deploy</command-name>";

fn said(uuid: &str, parent: &str, text: &str) -> Value {
    json!({ "type": "user", "uuid": uuid, "parentUuid": parent, "message": { "content": text } })
}

fn meta(uuid: &str, parent: &str, texts: &[&str]) -> Value {
    let blocks: Vec<Value> = texts
        .iter()
        .map(|text| json!({ "type": "text", "text": text }))
        .collect();
    json!({ "type": "user", "uuid": uuid, "parentUuid": parent, "isMeta": true, "message": { "content": blocks } })
}

fn output(kind: &str, parent: &str, text: &str) -> Value {
    let text = format!("<local-command-stdout>{text}</local-command-stdout>");
    match kind {
        "user" => said("out", parent, &text),
        _ => {
            json!({ "type": "system", "subtype": "local_command", "parentUuid": parent, "content": text })
        }
    }
}

fn call(tool: &str, input: Value) -> Value {
    json!({ "type": "assistant", "message": { "content": [{ "type": "tool_use", "id": "call", "name": tool, "input": input }] } })
}

fn result() -> Value {
    json!({ "type": "user", "uuid": "result", "message": { "content": [{ "type": "tool_result", "tool_use_id": "call" }] } })
}

fn recorded(records: Vec<Value>) -> Home {
    let home = with_deploy();
    records
        .into_iter()
        .fold(home.session("app", 1.0), |session, record| {
            session.record(record)
        })
        .save();
    home
}

fn subagent(home: &Home, session: &str, name: &str, records: Vec<Value>) {
    let lines = records.into_iter().map(|mut record| {
        (record["isSidechain"], record["agentId"]) = (json!(true), json!(name));
        (record["cwd"], record["timestamp"]) =
            (json!(home.at("elsewhere")), json!(home.days_ago(1.0)));
        format!("{record}\n")
    });
    home.write(
        &session.replace(".jsonl", &format!("/subagents/agent-{name}.jsonl")),
        lines.collect::<String>(),
    );
}

#[test]
fn each_shape_of_a_use_counts_once() {
    let old_tags = TAGS.replace(">deploy<", ">deploy is running…<");
    let launch =
        r#"<forked-skill-launch>{"agentId":"a","skillName":"deploy"}</forked-skill-launch>"#;
    for (shape, records, counts) in [
        (
            "typed",
            vec![said("u", "", TAGS), meta("m", "u", &["Steps."])],
            [1, 0, 0],
        ),
        (
            "typed in 1.0",
            vec![said("u", "", &old_tags), meta("m", "u", &["Steps."])],
            [1, 0, 0],
        ),
        (
            "stacked",
            vec![
                said("u", "", TAGS),
                meta("m", "u", &["A."]),
                said("v", "m", TAGS),
                meta("n", "v", &["B."]),
            ],
            [2, 0, 0],
        ),
        (
            "a typed fork",
            vec![said("u", "", "/deploy now"), output("system", "u", "Done.")],
            [1, 0, 0],
        ),
        (
            "an older typed fork",
            vec![said("u", "", "/deploy"), output("user", "u", "Done.")],
            [1, 0, 0],
        ),
        (
            "a fork typed by alias",
            vec![said("u", "", "/ship"), output("system", "u", launch)],
            [1, 0, 0],
        ),
        (
            "called",
            vec![call("Skill", json!({ "skill": "deploy" })), result()],
            [0, 1, 0],
        ),
        (
            "called with a slash",
            vec![call("Skill", json!({ "skill": "/deploy" })), result()],
            [0, 1, 0],
        ),
        (
            "SlashCommand",
            vec![
                call("SlashCommand", json!({ "command": "/deploy now" })),
                result(),
            ],
            [0, 1, 0],
        ),
        (
            "the first Skill tool",
            vec![
                call("Skill", json!({ "command": "deploy" })),
                result(),
                said("u", "result", TAGS),
                meta("m", "u", &["Steps."]),
            ],
            [0, 1, 0],
        ),
    ] {
        assert_eq!(uses(&recorded(records), "user/deploy"), counts, "{shape}");
    }
}

#[test]
fn refusals_quotations_and_echoes_are_no_uses() {
    let skill = || call("Skill", json!({ "skill": "deploy" }));
    let reversed =
        "<command-name>/deploy</command-name>\n<command-message>deploy</command-message>";
    let nested = |message: Value| json!({ "type": "progress", "data": { "message": message } });
    let mut summary = said("u", "", TAGS);
    summary["isCompactSummary"] = json!(true);
    for (shape, records) in [
        ("a pending call", vec![skill()]),
        (
            "pasted tags",
            vec![said("u", "", TAGS), said("v", "u", "What is this?")],
        ),
        (
            "a skill that was off",
            vec![said("u", "", reversed), output("user", "u", "It is off.")],
        ),
        (
            "a refused fork",
            vec![
                said("u", "", "/deploy"),
                output("system", "u", "can only be invoked by Claude"),
            ],
        ),
        (
            "a prompt that starts with a path",
            vec![
                said("u", "", "/deploy/log is full"),
                output("system", "u", ""),
            ],
        ),
        (
            "quoted JSON",
            vec![said("u", "", &format!("{}\n{}", skill(), result()))],
        ),
        ("progress", vec![nested(skill()), nested(result())]),
        (
            "a queued command",
            vec![
                json!({ "type": "queue-operation", "uuid": "u", "content": "/deploy" }),
                output("system", "u", ""),
            ],
        ),
        ("a summary", vec![summary, meta("m", "u", &["More."])]),
        (
            "a read of the file",
            vec![
                call("Read", json!({ "skill": "deploy", "file_path": "Skill" })),
                result(),
            ],
        ),
    ] {
        assert_eq!(totals(&recorded(records)), [""; 0], "{shape}");
    }
}

#[test]
fn calls_that_keep_failing_are_named_and_not_counted() {
    let home = with_deploy();
    home.session("app", 9.0)
        .tool_use("a", "deploy")
        .tool_result("a", true)
        .save();
    home.session("app", 5.0).called("deploy", DEPLOY).save();
    home.session("app", 1.0)
        .tool_use("b", "depoly")
        .tool_use("c", "depoly")
        .tool_result("c", true)
        .tool_result("b", true)
        .save();
    assert_eq!(totals(&home), ["user/deploy 1"]);
    assert_eq!(
        home.json("usage")["failing"],
        json!([{ "name": "depoly", "calls": 2, "last": home.days_ago(1.0) }])
    );
    says(&home.ok("usage"), &["Keeps failing: depoly, 2 calls"]);
}

#[test]
fn a_subagents_calls_and_preloads_count_for_its_sessions_project() {
    let home = with_deploy();
    let preload = "<command-message>deploy</command-message>\n<command-name>deploy</command-name>\n<skill-format>true</skill-format>";
    let base = format!(
        "Base directory for this skill: {}\n\nSteps.",
        home.at(DEPLOY)
    );
    let records = vec![
        meta("p", "", &[preload, &base]),
        call("Skill", json!({ "skill": "deploy" })),
        result(),
    ];
    subagent(&home, &home.session("app", 1.0).save(), "a", records);
    assert_eq!(uses(&home, "user/deploy"), [0, 1, 1]);
    assert_eq!(
        home.json("show deploy")["projects"],
        json!([{ "project": home.at("app"), "uses": 2 }])
    );
    assert_eq!(home.json("usage")["sessions"], 1);
}

#[test]
fn a_forks_subagent_names_the_copy_and_is_no_second_use() {
    let home = with_deploy();
    let session = home
        .project_skill("deploy")
        .session("app", 1.0)
        .tool_use("a", "deploy")
        .tool_result("a", false)
        .save();
    let base = format!(
        "Base directory for this skill: {}\n\nSteps.",
        home.at("app/.claude/skills/deploy")
    );
    subagent(
        &home,
        &session,
        "a",
        vec![
            json!({ "type": "user", "uuid": "f", "parentUuid": null, "message": { "content": base } }),
        ],
    );
    assert_eq!(totals(&home), ["project/deploy 1"]);
}

#[test]
fn a_branched_session_adds_only_its_own_uses() {
    let home = with_deploy();
    let original = home
        .session("app", 2.0)
        .typed("deploy", DEPLOY)
        .called("deploy", DEPLOY)
        .save();
    let own = home.session("app", 1.0).called("deploy", DEPLOY).text;
    home.write("~/projects/app/branch.jsonl", home.read(&original) + &own);
    assert_eq!(uses(&home, "user/deploy"), [1, 2, 0]);
}

#[test]
fn files_that_other_tools_have_rewritten_count_the_same() {
    type Rewrite = fn(&str) -> String;
    let rewrites: [(&str, Rewrite); 6] = [
        ("spaces after colons", |text| {
            text.replace("\":", "\": ").replace(",\"", ", \"")
        }),
        ("lone surrogates", |text| {
            text.replace("The body.", "\\ud83d")
                .replace("now", "\\udc00")
        }),
        ("lines that are not JSON", |text| {
            text.replace('\n', "\n{\"name\":\"Skill\", \0\n\n")
        }),
        ("no final line end", |text| text.trim_end().to_owned()),
        ("CRLF", |text| text.replace('\n', "\r\n")),
        ("a byte order mark", |text| format!("\u{feff}{text}")),
    ];
    for (rewrite, apply) in rewrites {
        let home = with_deploy();
        let session = home
            .session("app", 1.0)
            .record(said("u", "", "/deploy now"))
            .record(output("system", "u", "Done."));
        let file = session
            .called("deploy", DEPLOY)
            .typed("deploy", DEPLOY)
            .save();
        home.write(&file, apply(&home.read(&file)));
        assert_eq!(uses(&home, "user/deploy"), [2, 1, 0], "{rewrite}");
    }
}

#[test]
fn a_damaged_transcript_is_named_once_and_a_line_still_being_written_is_not() {
    let text = |home: &Home| home.session("app", 1.0).called("deploy", DEPLOY).text;
    type Damage = fn(String) -> String;
    let damages: [(Damage, bool); 5] = [
        (|text| text.replace('\n', "\r"), true),
        (|text| format!("[{}]", text.trim().replace('\n', ",")), true),
        (|text| text + "{\"name\":\"Skill\", cut\n", true),
        (|text| text + "{\"name\":\"Skill\", ", false),
        (|text| text + "{\"message\":\"Skill\"}\n", false),
    ];
    for (damage, is_told) in damages {
        let home = with_deploy();
        let run = home
            .write("~/projects/app/odd.jsonl", damage(text(&home)))
            .run("usage");
        assert_eq!(
            (run.code, run.err.contains("odd.jsonl")),
            (0, is_told),
            "{run:#?}"
        );
        assert!(!home.run("usage").err.contains("odd.jsonl"));
    }
}

#[test]
fn a_use_with_an_odd_date_or_none_does_not_look_old() {
    for (time, ago) in [
        (Home::new().days_ago(3.0).replace('Z', "+0000"), "3d ago"),
        ("soon".to_owned(), "just now"),
    ] {
        let home = with_deploy();
        let mut session = home.session("app", 3.0);
        (session.time, session.text) = (time, String::new());
        session.called("deploy", DEPLOY).save();
        crate::run::says(&home.ok("usage"), &[ago]);
    }
}
