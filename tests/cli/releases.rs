//! What a script could rely on in 0.1.0 still holds. `tests/tools/old_interface.py` wrote the record.

use crate::home::Home;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Release {
    /// A home, whose config has every key.
    files: BTreeMap<String, String>,
    /// By command, its flags and their values.
    help: BTreeMap<String, String>,
    rules: String,
    runs: Vec<RecordedRun>,
}

#[derive(Deserialize)]
struct RecordedRun {
    line: String,
    exit: i32,
    /// Such as `skills list, skills.*.name string`.
    fields: String,
}

fn first_release() -> Release {
    serde_json::from_str(include_str!("../fixtures/release-0.1.0.json")).unwrap()
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "list",
        Value::Object(_) => "object",
    }
}

fn values_at<'a>(json: &'a Value, path: &str) -> Vec<&'a Value> {
    let mut values = vec![json];
    for part in path.split('.') {
        let inner = values.into_iter().flat_map(|value| match value {
            Value::Array(items) if part == "*" => items.iter().collect(),
            _ => Vec::from_iter(value.get(part)),
        });
        values = inner.collect();
    }
    values
}

#[test]
fn its_command_lines_and_config_give_the_same_exit_codes_and_fields() {
    let release = first_release();
    let home = Home::new();
    for (path, text) in &release.files {
        home.write(path, text);
    }
    let mut lost = Vec::new();
    for recorded in &release.runs {
        let line = &recorded.line;
        let run = home.run(&format!("{line} --json"));
        assert_eq!(run.code, recorded.exit, "{line}: {run:#?}");
        let json: Value = serde_json::from_str(&run.out).unwrap_or_default();
        for field in recorded.fields.split_terminator(", ") {
            let (path, kind) = field.split_once(' ').unwrap();
            let is_as_it_was = |value: &&Value| kind == "null" || type_of(value) == kind;
            if !values_at(&json, path).iter().any(is_as_it_was) {
                lost.push(format!("{line}: {field}"));
            }
        }
    }
    assert_eq!(lost, [""; 0]);
}

#[test]
fn its_commands_flags_and_values_are_all_there() {
    let home = Home::new();
    for (command, words) in first_release().help {
        let help = home.ok(&format!("{command} -h"));
        let present: Vec<&str> = help.split([' ', ',', ']', '\n']).collect();
        for word in words.split(' ') {
            assert!(present.contains(&word), "{command} {word}:\n{help}");
        }
    }
}

#[test]
fn a_config_can_still_name_each_of_its_rules() {
    let home = Home::new();
    let known = home.ok("check --rules");
    let rules = first_release().rules;
    for rule in rules.split(' ') {
        assert!(known.contains(&format!("| `{rule}` |")), "{rule}");
    }
    let names: Vec<&str> = rules.split(' ').collect();
    home.write("own/config.toml", format!("check.ignore = {names:?}"));
    assert_eq!(home.run("check").err, "");
}
