//! A skill is turned off in one agent through that agent's own config.

use crate::home::Home;
use crate::run::says;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

const CODEX: &str = "home/.codex/config.toml";
const COPILOT: &str = "home/.copilot/settings.json";
const GEMINI: &str = "home/.gemini/settings.json";
const OPENCODE: &str = "home/.config/opencode/opencode.jsonc";

/// All four agents find these by themselves.
fn with_config(file: &str, text: &str) -> Home {
    let home = Home::new();
    home.named_skill("home/.agents/skills", "pdf", "One.")
        .named_skill("home/.agents/skills", "pdf-forms", "Two.")
        .write(file, text);
    home
}

fn status(home: &Home, agent: &str, name: &str) -> String {
    let skill = home.json(&format!("show {name} --agent {agent}"));
    skill["status"].as_str().unwrap().to_owned()
}

#[test]
fn off_adds_only_its_own_bytes_and_both_on_and_undo_take_them_away() {
    for (agent, file, before, after) in [
        (
            "codex",
            CODEX,
            "# Mine\r\nmodel = 'x' # why\r\n",
            "# Mine\r\nmodel = 'x' # why\r\n\r\n[[skills.config]]\r\npath = \"@\"\r\nenabled = false\r\n",
        ),
        (
            "copilot",
            COPILOT,
            "{\n  \"disabledSkills\": [\n    \"a\", // why\n  ],\n}\n",
            "{\n  \"disabledSkills\": [\n    \"a\", // why\n    \"pdf\",\n  ],\n}\n",
        ),
        (
            "gemini",
            GEMINI,
            "{\"theme\": \"x\" /* why */}",
            "{\"theme\": \"x\", \"skills\": {\"disabled\": [\"pdf\"]} /* why */}",
        ),
        (
            "opencode",
            OPENCODE,
            "// Mine\n{\"permission\": {\"skill\": {\"*\": \"allow\"}}}",
            "// Mine\n{\"permission\": {\"skill\": {\"*\": \"allow\", \"pdf\": \"deny\"}}}",
        ),
    ] {
        let home = with_config(file, before);
        let off = format!("set off pdf --agent {agent}");
        home.and_back(&off, |_| {
            let path = home.at("home/.agents/skills/pdf/SKILL.md");
            assert_eq!(home.read(file), after.replace('@', &path));
            assert_eq!(status(&home, agent, "pdf"), "off");
            assert_eq!(status(&home, agent, "pdf-forms"), "listed");
            home.idle(&off);
        });
        home.ok(&off);
        home.ok(&format!("set on pdf --agent {agent}"));
        assert_eq!(home.read(file), before);
    }
}

#[test]
fn a_switch_takes_effect_whatever_the_config_said_before() {
    let entry = |key: &str, on: bool| format!("[[skills.config]]\n{key}\nenabled = {on}\n");
    let by_path = "path = '~/.agents/skills/pdf/SKILL.md'";
    let skill_rules = |rules: &str| format!(r#"{{"permission": {{"skill": {rules}}}}}"#);
    for (state, agent, file, text) in [
        (
            "off",
            "codex",
            CODEX,
            entry(by_path, false) + &entry("name = 'pdf'", true),
        ),
        (
            "on",
            "codex",
            CODEX,
            entry(by_path, false) + &entry("name = 'pdf'", false),
        ),
        (
            "on",
            "gemini",
            GEMINI,
            r#"{"skills": {"disabled": ["PDF", "pdf"]}}"#.into(),
        ),
        (
            "off",
            "opencode",
            OPENCODE,
            skill_rules(r#"{"pdf": "deny", "p*": "allow"}"#),
        ),
        (
            "on",
            "opencode",
            OPENCODE,
            skill_rules(r#"{"p*": "deny", "pdf": "deny"}"#),
        ),
        ("on", "opencode", OPENCODE, skill_rules(r#""deny""#)),
        (
            "off",
            "opencode",
            OPENCODE,
            r#"{"permission": "ask"}"#.into(),
        ),
    ] {
        let home = with_config(file, &text);
        let other = status(&home, agent, "pdf-forms");
        home.and_back(&format!("set {state} pdf --agent {agent}"), |_| {
            assert_eq!(
                status(&home, agent, "pdf") == "off",
                state == "off",
                "{text}"
            );
            assert_eq!(status(&home, agent, "pdf-forms"), other, "{text}");
        });
    }
}

#[test]
fn what_would_have_no_effect_is_refused() {
    let home = with_config(OPENCODE, r#"{"permission": {"skill": {}, "*": "allow"}}"#);
    says(
        &home.refused("set off pdf --agent opencode"),
        &["would stay on", "a later rule"],
    );
    home.write(CODEX, "");
    says(
        &home.refused("set name-only pdf --agent codex"),
        &["no state name-only", "on and off"],
    );
    says(
        &home.refused("set off pdf --agent codex --to local"),
        &["for one project"],
    );
    home.write(GEMINI, "{\n\"key\": \"hunter2\",\n}");
    let refusal = home.refused("set off pdf --agent gemini");
    says(&refusal, &["settings.json", "line "]);
    assert!(!refusal.contains("hunter2"));
}

#[test]
fn a_hold_uses_the_switch_of_an_agent_that_finds_the_skill_by_itself() {
    let home = with_config(OPENCODE, "{}");
    home.named_skill("~/skills", "deploy", "One.");
    home.ok("sync opencode --hold deploy");
    assert_eq!(status(&home, "opencode", "deploy"), "off");
    home.ok("sync opencode --release deploy");
    assert_eq!(status(&home, "opencode", "deploy"), "listed");
}

#[test]
fn an_entry_of_codexs_that_says_on_is_changed_where_it_stands() {
    let text =
        "[[skills.config]] # mine\n# why\nname = 'pdf'\nenabled = true # so far\n\n[tui]\nx = 1\n";
    let home = with_config(CODEX, text);
    home.ok("set off pdf --agent codex");
    assert_eq!(home.read(CODEX), text.replace("true", "false"));
    home.append(CODEX, "y = 2\n");
    home.ok("undo");
    assert_eq!(home.read(CODEX), format!("{text}y = 2\n"));
}

#[test]
fn an_earlier_entry_of_codexs_that_says_off_does_not_get_in_the_way() {
    let entry = |enabled| format!("[[skills.config]]\nname = 'pdf'\nenabled = {enabled}\n");
    let home = with_config(CODEX, &(entry(false) + &entry(true)));
    home.ok("set off pdf --agent codex");
    assert_eq!(status(&home, "codex", "pdf"), "off");
}

#[test]
fn a_map_that_is_something_else_is_named() {
    let home = with_config(GEMINI, r#"{"skills": null}"#);
    says(
        &home.refused("set off pdf --agent gemini"),
        &["skills is not an object"],
    );
}

#[test]
fn a_projects_switch_keeps_the_users_blanket_rule() {
    let home = with_config(OPENCODE, r#"{"permission": {"skill": "ask"}}"#);
    home.ok("set off pdf --agent opencode --to project");
    let rules = &home.parsed("app/opencode.json")["permission"]["skill"];
    assert_eq!(rules.to_string(), r#"{"*":"ask","pdf":"deny"}"#);
}

#[test]
fn an_ask_outlasts_off_and_on() {
    let asking = r#"{"permission": {"skill": {"pdf": "ask"}}}"#;
    let home = with_config(OPENCODE, asking);
    home.ok("set off pdf --agent opencode");
    assert_eq!(status(&home, "opencode", "pdf"), "off");
    assert_eq!(status(&home, "opencode", "pdf-forms"), "listed");
    home.ok("set on pdf --agent opencode");
    assert_eq!(home.read(OPENCODE), asking);

    home.write(
        OPENCODE,
        r#"{"permission": {"skill": {"*": "ask", "p*": "deny"}}}"#,
    );
    home.ok("set on pdf --agent opencode");
    assert_eq!(home.parsed(OPENCODE)["permission"]["skill"]["pdf"], "ask");
}

#[test]
fn a_switch_that_would_lift_another_projects_deny_is_refused() {
    // A `skill` key in the user's file would move this one before the `*`.
    let theirs = r#"{"permission": {"*": "allow", "skill": {"wipe": "deny"}}}"#;
    let home = with_config(OPENCODE, "{}");
    home.write("web/opencode.json", theirs);
    home.rollout("web", 1.0).save();
    says(
        &home.refused("set off pdf --agent opencode"),
        &["\"wipe\"", "web"],
    );
}

#[test]
fn a_release_lifts_only_what_the_hold_set() {
    let blocking = r#"{"skills": {"disabled": ["pdf"]}}"#;
    let home = with_config(GEMINI, blocking).var("GEMINI_CLI_TRUST_WORKSPACE", "true");
    home.link("~/skills/pdf", home.path("home/.agents/skills/pdf"));
    home.ok("sync gemini --hold pdf");
    says(
        &home.ok("sync gemini --release pdf"),
        &["set on pdf --agent gemini"],
    );
    assert_eq!(home.read(GEMINI), blocking);

    home.write(GEMINI, "{}").ok("sync gemini --hold pdf");
    home.write("app/.gemini/settings.json", blocking);
    home.ok("sync gemini --release pdf");
    assert_eq!(home.read(GEMINI), "{}");
    assert_eq!(home.read("app/.gemini/settings.json"), blocking);
}

const NAMES: [&str; 2] = ["pdf", "pdf-forms"];

/// What opencode does with a call, worked out apart from skillshelf: 0 denies, 1 asks, 2 allows.
fn opencode_permits(home: &Home, tool: &str, name: &str) -> usize {
    fn spelled_out(value: &Value) -> Map<String, Value> {
        match value {
            Value::String(_) => Map::from_iter([("*".to_owned(), value.clone())]),
            _ => value.as_object().cloned().unwrap_or_default(),
        }
    }
    let mut merged = Map::new();
    for file in [OPENCODE, "app/opencode.json"] {
        for (key, value) in spelled_out(&home.parsed(file)["permission"]) {
            match (merged.entry(key).or_insert(Value::Null), value) {
                (Value::Object(weaker), Value::Object(stronger)) => weaker.extend(stronger),
                (weaker, stronger) => *weaker = stronger,
            }
        }
    }
    let matches = |pattern: &str, text: &str| match pattern.strip_suffix('*') {
        Some(start) => format!("{text} ").starts_with(start),
        None => pattern == text,
    };
    let mut action = json!("allow");
    for (_, rules) in merged.iter().filter(|(key, _)| matches(key, tool)) {
        for (pattern, value) in spelled_out(rules) {
            if matches(&pattern, name) {
                action = value;
            }
        }
    }
    ["deny", "ask", "allow"]
        .iter()
        .position(|word| action == *word)
        .unwrap()
}

/// One action, or a map of some of `keys` in any order.
fn rules(keys: &'static [&'static str], values: BoxedStrategy<Value>) -> BoxedStrategy<Value> {
    let keys = subsequence(keys, 1..=keys.len()).prop_shuffle();
    let map = (keys, prop::collection::vec(values, 4));
    let map = map.prop_map(|(keys, values)| keys.into_iter().zip(values).collect());
    prop_oneof![1 => action(), 3 => map].boxed()
}

fn action() -> BoxedStrategy<Value> {
    select(vec![json!("deny"), json!("ask"), json!("allow")]).boxed()
}

fn opencode_config() -> impl Strategy<Value = String> {
    let of_tool = rules(&["*", "p*", "pdf", "pdf-forms"], action());
    let permission = rules(
        &["*", "skill", "bash"],
        prop_oneof![action(), of_tool].boxed(),
    );
    let config = permission.prop_map(|permission| json!({ "permission": permission }).to_string());
    prop_oneof![1 => Just("{}".to_owned()), 4 => config]
}

/// Whether to turn on, which skill, and where.
fn switches() -> impl Strategy<Value = Vec<(bool, &'static str, &'static str)>> {
    let switch = (
        any::<bool>(),
        select(&NAMES[..]),
        select(&["user", "project"][..]),
    );
    prop::collection::vec(switch, 1..4)
}

/// Runs the switch, which may be refused.
fn try_switch(home: &Home, agent: &str, (on, name, level): (bool, &str, &str)) {
    let state = if on { "on" } else { "off" };
    let run = home.run(&format!("set {state} {name} --agent {agent} --to {level}"));
    assert!(run.code == 0 || run.err.contains("hint:"), "{run:#?}");
    if run.code == 0 {
        assert_eq!(status(home, agent, name) != "off", on);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(48)
    })]

    #[test]
    fn no_switch_in_opencode_permits_more_than_the_deny_that_it_lifts(
        user in opencode_config(),
        project in opencode_config(),
        switches in switches(),
    ) {
        let home = with_config(OPENCODE, &user);
        home.write("app/opencode.json", project);
        let calls = [("skill", "pdf"), ("skill", "pdf-forms"), ("skill", "paint"), ("skill", "x"), ("bash", "pdf")];
        let permits = || calls.map(|(tool, name)| opencode_permits(&home, tool, name));
        let mut limits = permits();
        for switch in switches {
            try_switch(&home, "opencode", switch);
            let (on, name, _) = switch;
            for ((call, limit), now) in calls.iter().zip(&mut limits).zip(permits()) {
                if on && *call == ("skill", name) && *limit == 0 {
                    *limit = now;
                }
                prop_assert!(now <= *limit, "{call:?} after {switch:?}");
            }
        }
    }

    #[test]
    fn no_switch_in_the_other_agents_turns_on_another_skill(
        config in 0..5_usize,
        off in subsequence(&NAMES[..], 1..=2),
        switches in switches(),
    ) {
        let entry = |name: &&str| format!("[[skills.config]]\nname = '{name}'\nenabled = false\n");
        let (agent, file, text) = match config {
            0 => ("codex", CODEX, off.iter().map(entry).collect()),
            1 => ("copilot", COPILOT, json!({"disabledSkills": off}).to_string()),
            2 => ("copilot", COPILOT, json!({"disabled_skills": off}).to_string()),
            3 => ("gemini", GEMINI, json!({"skills": {"disabled": off}}).to_string()),
            _ => ("gemini", GEMINI, json!({"skills": {"disabled": off[0]}}).to_string()),
        };
        let home = with_config(file, &text);
        let mut stay_off = NAMES.to_vec();
        stay_off.retain(|name| text.contains(&format!("{name}\"")) || text.contains(&format!("{name}'")));
        for switch in switches {
            try_switch(&home, agent, switch);
            let (on, name, _) = switch;
            stay_off.retain(|other| !on || *other != name);
            for name in &stay_off {
                prop_assert_eq!(status(&home, agent, name), "off");
            }
        }
    }
}
