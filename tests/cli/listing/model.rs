//! Which model is assumed. Each expected model is the one that Claude Code 2.1.358 started with.

use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const OPUS: &str = "claude-opus-5-6";
const OLD_SONNET: &str = "claude-sonnet-4-6";
const OLD_HAIKU: &str = "claude-haiku-4-5";

fn model(home: &Home) -> Value {
    home.json("listing")["model"].clone()
}

/// `variables` is as in a shell: `A=1 B=2`.
fn with_variables(variables: &str) -> Home {
    let pairs = variables.split_whitespace();
    pairs.fold(Home::new(), |home, pair| {
        let (name, value) = pair.split_once('=').unwrap();
        home.var(name, value)
    })
}

fn agent(fields: &str) -> String {
    format!("---\nname: lead\ndescription: Leads.\n{fields}\n---\nLead.\n")
}

fn session(home: &Home, folder: &str, days_ago: f64, entrypoint: &str, model: &str) {
    let mut session = home.session(folder, days_ago);
    session.text.clear();
    let attachment = json!({ "type": "model", "identity": { "modelId": model } });
    session
        .record(json!({
            "type": "user",
            "uuid": home.id(),
            "entrypoint": entrypoint,
            "message": { "content": "hello" },
        }))
        .record(json!({ "type": "attachment", "entrypoint": entrypoint, "attachment": attachment }))
        .listing(&["- init: Text.".into()])
        .save();
}

#[test]
fn variables_and_providers_move_the_default_and_the_aliases() {
    let pin_sonnet = "ANTHROPIC_DEFAULT_SONNET_MODEL=claude-sonnet-4-6";
    let pin_opus = "ANTHROPIC_DEFAULT_OPUS_MODEL=claude-opus-4-6";
    let pin_fable = "ANTHROPIC_DEFAULT_FABLE_MODEL=claude-sonnet-4-6";
    for (first, second, expected) in [
        ("ANTHROPIC_DEFAULT_MODEL=claude-sonnet-4-6", "", OLD_SONNET),
        ("ANTHROPIC_DEFAULT_MODEL=haiku", "", OPUS),
        ("ANTHROPIC_MODEL=fable", pin_fable, OLD_SONNET),
        ("", pin_sonnet, OPUS),
        ("", pin_opus, "claude-opus-4-6[1m]"),
        ("CLAUDE_CODE_USE_BEDROCK=1", pin_opus, "claude-opus-4-6"),
        ("CLAUDE_CODE_USE_BEDROCK=1", pin_sonnet, OLD_SONNET),
        ("CLAUDE_CODE_USE_MANTLE=1", pin_sonnet, OPUS),
        ("CLAUDE_CODE_USE_FOUNDRY=1", pin_opus, "claude-sonnet-5-6"),
        (
            "CLAUDE_CODE_USE_VERTEX=1",
            "ANTHROPIC_MODEL=haiku",
            OLD_HAIKU,
        ),
    ] {
        let home = with_variables(&format!("{first} {second}"));
        assert_eq!(model(&home), expected, "{first} {second}");
    }
}

#[test]
fn a_policy_limits_the_model_and_can_move_the_default() {
    let enforced =
        |list: &[&str]| json!({ "availableModels": list, "enforceAvailableModels": true });
    let asks = |name: &str| json!({ "model": name });
    let exact = json!({ "availableModels": [OLD_SONNET, "claude-opus-5"], "availableModelsMatch": "exact" });
    for (managed, user, expected) in [
        (enforced(&[OLD_HAIKU, OLD_SONNET]), json!({}), OLD_HAIKU),
        (enforced(&[OLD_SONNET, "opus"]), json!({}), OPUS),
        (
            enforced(&[OLD_SONNET, "claude-opus-5-5"]),
            json!({}),
            "claude-opus-5-5",
        ),
        (
            enforced(&["sonnet-4", "opus-4-6"]),
            json!({}),
            "claude-opus-4-6",
        ),
        (json!({}), enforced(&[OLD_SONNET]), OLD_SONNET),
        (json!({ "language": "en" }), enforced(&[OLD_SONNET]), OPUS),
        (
            json!({ "availableModels": [OLD_HAIKU] }),
            asks(OLD_SONNET),
            OPUS,
        ),
        (
            json!({ "availableModels": ["sonnet", OLD_SONNET] }),
            asks("sonnet"),
            OLD_SONNET,
        ),
        (
            json!({ "deniedModels": ["opus"] }),
            json!({}),
            "claude-sonnet-5-6",
        ),
        (
            json!({ "deniedModels": ["claude-opus-5"] }),
            json!({}),
            "claude-opus-4-8",
        ),
        (exact, json!({}), "claude-opus-5"),
    ] {
        let home = Home::new();
        home.write("managed/managed-settings.json", managed.to_string());
        home.settings(user.clone());
        assert_eq!(model(&home), expected, "{managed} {user}");
    }
}

#[test]
fn a_providers_own_name_has_the_budget_of_the_model_behind_it() {
    let option = json!({ "model": "Gateway", "behavesAs": OLD_SONNET });
    for settings in [
        json!({ "model": "Gateway", "modelOverrides": { OLD_SONNET: "Gateway" } }),
        json!({ "model": "Gateway", "modelPicker": { "options": [option] } }),
    ] {
        let home = Home::new();
        home.settings(settings);
        assert_eq!(home.json("listing")["budget"], 8_000);
    }
}

#[test]
fn the_agent_setting_beats_the_variable_and_the_projects_agent_the_users() {
    let home = with_variables("ANTHROPIC_MODEL=sonnet");
    home.settings(json!({ "agent": "lead" }));
    home.write("~/agents/any.md", agent("model: claude-sonnet-4-6"));
    says(
        &home.run("listing").err,
        &["claude-sonnet-4-6 (from ~/.claude/agents/any.md)"],
    );
    home.write("app/.claude/agents/team/lead.md", agent("model: inherit"));
    assert_eq!(model(&home), "claude-sonnet-5-6");
}

#[test]
fn a_plugin_can_put_its_agent_in_charge() {
    let home = Home::new();
    home.write(
        "~/skills/kit/.claude-plugin/plugin.json",
        r#"{"name":"kit"}"#,
    )
    .write("~/skills/kit/settings.json", r#"{"agent":"lead"}"#)
    .write(
        "~/skills/kit/agents/lead.md",
        agent("model: claude-haiku-4-5"),
    );
    assert_eq!(model(&home), OLD_HAIKU);
}

#[test]
fn an_agent_without_the_skill_tool_is_sent_no_listing() {
    for (fields, is_sent) in [
        ("tools: Read", false),
        ("disallowedTools: Skill", false),
        ("tools: Read, Skill", true),
    ] {
        let home = Home::new();
        home.settings(json!({ "agent": "lead" }));
        home.write("~/agents/lead.md", agent(fields));
        assert_eq!(home.json("listing")["width"] != 0, is_sent, "{fields}");
    }
}

#[test]
fn where_none_is_set_most_of_the_recent_interactive_sessions_decide() {
    let home = Home::new();
    session(&home, "app", 50.0, "cli", OLD_HAIKU);
    session(&home, "app", 1.0, "sdk-cli", OLD_HAIKU);
    home.write(
        "own-model/.claude/settings.json",
        r#"{"model":"claude-haiku-4-5"}"#,
    );
    session(&home, "own-model", 1.0, "cli", OLD_HAIKU);
    assert_eq!(model(&home), OPUS);

    session(&home, "app", 4.0, "cli", OLD_SONNET);
    session(&home, "app", 3.0, "cli", OLD_SONNET);
    session(&home, "app", 2.0, "cli", OLD_HAIKU);
    says(
        &home.run("listing").err,
        &["claude-sonnet-4-6 (from your recent sessions)", "200K"],
    );
    home.settings(json!({ "model": "opus" }));
    assert_eq!(model(&home), OPUS);
}

#[test]
fn no_change_since_explains_a_wrong_model_away() {
    let home = Home::new();
    session(&home, "app", 1.0, "cli", OLD_SONNET);
    home.skill("deploy").settings(json!({ "model": "opus" }));
    let difference = "it ran claude-sonnet-4-6, whose budget is 8,000 chars and not 30,000";
    says(
        &home.run("listing").err,
        &["differs from the session", difference],
    );
    assert_eq!(home.run("check").out.matches(difference).count(), 1);
    assert!(!home.run("listing --model opus").err.contains(difference));
}
