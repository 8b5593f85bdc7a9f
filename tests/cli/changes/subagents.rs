//! Subagents: their listing, their uses and their states.

use super::{LOCAL, PROJECT, USER};
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const KIT: &str = "~/plugins/cache/market/kit/1.0.0";

fn subagent(home: &Home, name: &str) -> Value {
    let list = home.json("list --subagents");
    let mut rows = list["subagents"].as_array().unwrap().iter();
    rows.find(|row| row["name"] == name && row["status"] != "shadowed")
        .unwrap()
        .clone()
}

/// Without Claude Code's own.
fn listing(home: &Home) -> Vec<String> {
    let listing = home.json("listing --subagents");
    let entries = listing["entries"].as_array().unwrap().iter();
    entries
        .filter_map(|entry| Some(entry["text"].as_str()?.to_owned()))
        .collect()
}

/// The expected lines are those that Claude Code 2.1.358 sent for these files.
#[test]
fn the_listing_is_the_one_that_claude_code_sends() {
    let home = Home::new();
    home.plugin("kit", &[]);
    for (file, frontmatter) in [
        ("~/agents/a.md", "name: both\ndescription: user"),
        (
            "app/.claude/agents/a.md",
            "name: both\ndescription: project",
        ),
        (
            "~/agents/deep/b.md",
            "name: Lines\ndescription: a\\nb <c>\ntools: Read, Write\ndisallowedTools: Write",
        ),
        (
            "~/agents/c.md",
            "name: most\ndescription: D\ndisallowedTools: Write, Edit",
        ),
        ("~/agents/d.md", "name: mute"),
        (
            "~/agents/e.md",
            "name: notes\ndescription: D\ntools: Grep\nmemory: user",
        ),
        (
            &format!("{KIT}/agents/f.md"),
            "description: \" <b> <example>x</example> <9ms \"",
        ),
        (&format!("{KIT}/agents/sub/g.md"), "name: h\ntools: '*'"),
    ] {
        home.write(file, format!("---\n{frontmatter}\n---\nBody.\n"));
    }
    assert_eq!(
        listing(&home),
        [
            "- both: project (Tools: All tools)",
            "- kit:f: &lt;b> <example>x</example> <9ms (Tools: All tools)",
            "- kit:sub:h: Agent from kit plugin (Tools: All tools)",
            "- Lines: a\nb <c> (Tools: Read)",
            "- most: D (Tools: All tools except Write, Edit)",
            "- notes: D (Tools: Grep, Write, Edit, Read)",
        ]
    );
    assert_eq!(subagent(&home, "mute")["status"], "broken");
    assert_eq!(subagent(&home, "kit:f")["pack"], "kit");
}

#[test]
fn a_subagent_and_a_skill_of_one_name_share_no_use_and_no_state() {
    let home = Home::new();
    let call = json!({ "type": "tool_use", "id": "t", "name": "Agent", "input": { "subagent_type": "lint" } });
    let file = home
        .skill("lint")
        .subagent("lint")
        .session("app", 1.0)
        .record(json!({ "type": "assistant", "message": { "content": [call] } }))
        .tool_result("t", false)
        .save();
    home.ok("set off lint");
    std::fs::remove_file(home.path(&file)).unwrap();

    let row = subagent(&home, "lint");
    assert_eq!(
        (&row["uses"]["total"], &row["state"]),
        (&json!(1), &json!("on"))
    );
    assert_eq!(home.row("user/lint")["uses"]["total"], 0);
    assert_eq!(home.json("usage")["skills"], json!([]));
}

#[test]
fn off_is_a_deny_rule_and_name_only_takes_the_mod() {
    let home = Home::new();
    home.subagent("writer")
        .settings(json!({ "permissions": { "deny": ["Bash(rm *)"] } }));
    home.undoably("set off subagent/writer", |_| {
        assert_eq!(
            home.parsed(USER)["permissions"]["deny"],
            json!(["Bash(rm *)", "Agent(writer)"])
        );
        assert!(listing(&home).is_empty() && !home.has("~/skills"));
    });

    home.ok("set off subagent/writer --to local");
    home.ok("set name-only subagent/writer --yes");
    assert_eq!(listing(&home), ["- writer"]);
    assert!(!home.has(LOCAL) || !home.read(LOCAL).contains("Agent("));
    says(
        &home.refused("set user-only subagent/writer"),
        &["on, name-only or off"],
    );
    says(&home.refused("set off subagent/Plan"), &["left alone"]);
}

#[test]
fn no_state_lifts_a_rule_that_is_wider_or_is_the_teams() {
    for (file, rule) in [(USER, "Agent"), (PROJECT, "Agent(writer)")] {
        let home = Home::new();
        home.subagent("writer").write(
            file,
            json!({ "permissions": { "deny": [rule] } }).to_string(),
        );
        says(&home.refused("set on subagent/writer"), &["keeps it off"]);
    }
}

#[test]
fn the_users_own_can_be_archived_and_restored() {
    let home = Home::new();
    let before = home.subagent("writer").tree();
    home.ok("archive subagent/writer");
    assert!(listing(&home).is_empty());
    assert_eq!(
        home.json("list --archived --subagents")["subagents"][0]["name"],
        "writer"
    );
    home.ok("restore subagent/writer");
    assert_eq!(home.tree(), before);
}

#[test]
fn the_review_makes_an_unused_one_name_only_and_leaves_the_built_in_ones() {
    let home = Home::new();
    home.plugin("kit", &[]).write(
        &format!("{KIT}/agents/clerk.md"),
        "---\ndescription: Files.\n---\n",
    );
    home.seasoned(&["simplify"]).ok("list");
    assert_eq!(home.json("status")["unused_subagents"], 1);
    home.ok("review --yes");
    let settings = home.parsed(USER);
    let states = settings["skillOverrides"].as_object().unwrap().iter();
    let of_subagents: Vec<_> = states
        .filter(|(name, _)| name.starts_with("subagent/"))
        .collect();
    assert_eq!(
        json!(of_subagents),
        json!([["subagent/kit:clerk", "name-only"]])
    );
}

#[test]
fn status_gives_the_start_of_a_session_by_part() {
    let home = Home::new();
    assert_eq!(
        home.json("status")["session_start"]["hook_text"],
        Value::Null
    );

    let text = "word ".repeat(300);
    let context = json!({ "type": "hook_additional_context", "hookEvent": "SessionStart", "content": [text] });
    home.session("app", 1.0)
        .record(json!({ "type": "attachment", "attachment": context }))
        .listing(&["- init: Starts.".into()])
        .save();
    home.write("app/CLAUDE.md", "@more.md")
        .write("app/more.md", &text)
        .write(
            "app/.claude/rules/later.md",
            format!("---\npaths: '*.rs'\n---\n{}", text.repeat(9)),
        )
        .ok("list");

    let status = home.json("status");
    let start = &status["session_start"];
    assert_eq!(
        [&start["skills"], &start["subagents"]],
        [&status["tokens"], &status["subagent_tokens"]]
    );
    for part in ["hook_text", "memory"] {
        assert!(
            (250..700).contains(&start[part].as_u64().unwrap()),
            "{start}"
        );
    }
}
