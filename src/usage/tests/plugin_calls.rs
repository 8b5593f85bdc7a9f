//! Whether a plugin's subagents and servers are in use.

use super::Scanner;
use crate::app::App;
use crate::shelf::Shelf;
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

fn shelf(home: &Home) -> Shelf {
    let mut app = App::open(testing::env(home)).unwrap();
    app.set_history(Scanner::new(home).scan().into());
    app.shelf()
}

/// The parts of the plugin that are in use.
fn in_use(home: &Home) -> Vec<String> {
    let shelf = shelf(home);
    let rows = shelf
        .plugin_rows("k.it@market")
        .filter(|row| row.is_in_use());
    let mut names: Vec<String> = rows.map(|row| row.name_in_pack().to_owned()).collect();
    if shelf.is_server_in_use(shelf.setup().plugin("k.it@market").unwrap()) {
        names.push("server".to_owned());
    }
    names
}

#[test]
fn each_way_to_call_a_subagent_or_server_counts_within_the_window() {
    let mention = json!({ "type": "agent_mention", "agentType": "k.it:rev" });
    let subagent = json!({ "subagent_type": "k.it:rev" });
    let setting = json!({ "type": "agent-setting", "agentSetting": "rev" });
    let server = json!({ "server": "plugin:k.it:db" });
    for (record, name) in [
        (tool_call("Agent", subagent.clone()), "rev"),
        (tool_call("Task", subagent), "rev"),
        (setting, "rev"),
        (tool_call("mcp__plugin_k_it_db__look", json!({})), "server"),
        (tool_call("ReadMcpResourceTool", server), "server"),
    ] {
        let home = with_plugin();
        home.seasoned(&["k.it:pdf"]);
        home.session("app", 35.0).record(record.clone()).save();
        assert!(in_use(&home).is_empty(), "{record}");

        home.session("app", 3.0).record(record).save();
        assert_eq!(in_use(&home), [name]);
    }

    let home = with_plugin();
    let record = json!({ "type": "attachment", "uuid": "m", "attachment": mention });
    home.session("app", 3.0).record(record).save();
    assert_eq!(in_use(&home), ["rev"]);
}

#[test]
fn a_typed_server_prompt_and_a_subagent_started_by_a_workflow_count() {
    let home = with_plugin();
    home.session("app", 3.0)
        .typed("mcp__plugin_k_it_db__ask", "")
        .save();
    assert_eq!(in_use(&home), ["server"]);

    let reply = json!({ "type": "assistant", "attributionAgent": "k.it:rev" });
    let text = home.session("app", 1.0).record(reply).text;
    let text = text.replace("\"cwd\":", "\"isSidechain\":true,\"cwd\":");
    home.write("~/projects/app/s/subagents/agent-a.jsonl", text);
    assert_eq!(in_use(&home), ["rev", "server"]);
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
    assert!(in_use(&home).is_empty());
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
    assert_eq!(in_use(&home), ["sweep"]);
}
