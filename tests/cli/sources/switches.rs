//! A skill is turned off in one agent through that agent's own config.

use crate::home::Home;
use crate::run::says;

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
