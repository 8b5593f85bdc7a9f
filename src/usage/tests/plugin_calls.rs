//! Whether a plugin's subagents and servers are in use.

use super::Scanner;
use crate::app::App;
use crate::shelf::extras::ExtrasUse;
use crate::testing::{self, Home};
use serde_json::{Value, json};

const ROOT: &str = "~/plugins/cache/market/k.it/1.0.0";

fn with_plugin() -> Home {
    let home = Home::new();
    home.plugin("k.it", &["pdf"])
        .write(&format!("{ROOT}/agents/rev.md"), "---\nname: rev\n---\n");
    home
}

fn tool_call(name: &str, input: Value) -> Value {
    let call = json!({ "type": "tool_use", "id": "t", "name": name, "input": input });
    json!({ "type": "assistant", "message": { "content": [call] } })
}

fn extras_use(home: &Home) -> ExtrasUse {
    let history = Scanner::new(home).scan();
    assert!(history.uses.iter().all(|used| &*used.name == "k.it:sweep"));
    let mut app = App::open(testing::env(home)).unwrap();
    app.set_history(history.into());
    let shelf = app.shelf();
    shelf.plugin_extras_use(shelf.setup().plugin("k.it@market").unwrap())
}

#[track_caller]
fn assert_in_use(home: &Home, expected: &str) {
    match extras_use(home) {
        ExtrasUse::InUse { name, .. } => assert_eq!(name, expected),
        other => panic!("{expected} is {other:?}"),
    }
}

#[test]
fn each_way_to_call_a_subagent_or_server_counts_within_the_window() {
    for (record, name) in [
        (
            tool_call("Agent", json!({ "subagent_type": "k.it:rev" })),
            "rev",
        ),
        (
            tool_call("Task", json!({ "subagent_type": "k.it:rev" })),
            "rev",
        ),
        (tool_call("mcp__plugin_k_it_db__look", json!({})), "db"),
        (
            tool_call("ReadMcpResourceTool", json!({ "server": "plugin:k.it:db" })),
            "db",
        ),
        (
            json!({ "type": "agent-setting", "agentSetting": "rev" }),
            "rev",
        ),
    ] {
        let home = with_plugin();
        home.seasoned(&["k.it:pdf"]);
        home.session("app", 35.0).record(record.clone()).save();
        assert_eq!(extras_use(&home), ExtrasUse::Idle, "{record}");
        home.session("app", 3.0).record(record).save();
        assert_in_use(&home, name);
    }
}

#[test]
fn a_typed_server_prompt_and_a_subagent_started_by_a_workflow_count() {
    let home = with_plugin();
    home.session("app", 3.0)
        .typed("mcp__plugin_k_it_db__ask", "")
        .save();
    assert_in_use(&home, "db");

    let reply = json!({ "type": "assistant", "attributionAgent": "k.it:rev" });
    let text = home.session("app", 1.0).record(reply).text;
    let text = text.replace("\"cwd\":", "\"isSidechain\":true,\"cwd\":");
    home.write("~/projects/app/s/subagents/agent-a.jsonl", text);
    assert_in_use(&home, "rev");
}

#[test]
fn another_plugins_calls_and_mere_mentions_do_not_count() {
    let home = with_plugin();
    home.seasoned(&["k.it:pdf"]);
    let offered =
        json!({ "type": "api-request-shape", "tools": [{ "name": "mcp__plugin_k_it_db__look" }] });
    home.session("app", 1.0)
        .record(offered)
        .record(tool_call("Agent", json!({ "subagent_type": "other:rev" })))
        .record(tool_call("mcp__plugin_k_items_db__look", json!({})))
        .save();
    assert_eq!(extras_use(&home), ExtrasUse::Idle);
}

#[test]
fn a_short_history_and_parts_that_leave_no_record_cannot_be_judged() {
    assert_eq!(extras_use(&with_plugin()), ExtrasUse::Unknown);
    for file in ["bin/tool", ".lsp.json", "output-styles/terse.md"] {
        let home = with_plugin();
        home.seasoned(&["k.it:pdf"])
            .write(&format!("{ROOT}/{file}"), "{}");
        assert_eq!(extras_use(&home), ExtrasUse::Unknown, "{file}");
    }
}

#[test]
fn a_workflow_is_in_use_when_its_row_is() {
    let home = with_plugin();
    let script = "export const meta = { name: 'sweep', description: 'Sweeps.' }\n";
    home.write(&format!("{ROOT}/workflows/sweep.js"), script);
    home.session("app", 1.0)
        .record(tool_call("Workflow", json!({ "name": "k.it:sweep" })))
        .tool_result("t", false)
        .save();
    assert_in_use(&home, "sweep");
}
