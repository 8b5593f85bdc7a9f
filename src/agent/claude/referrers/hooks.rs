//! Hooks and the status line, each with the text of the scripts that it runs.

use super::referrer::{Label, Referrer, TEXT_LIMIT};
use crate::disk;
use crate::env::Env;
use serde_json::Value;
use std::path::Path;

/// Those in a settings file or a plugin's `hooks.json`. They run in `project`.
pub fn in_file(env: &Env, project: &Path, path: &Path) -> Vec<Referrer> {
    match disk::json(path) {
        Ok(Some(values)) => in_json(env, project, path, &values),
        Ok(None) | Err(_) => Vec::new(),
    }
}

/// As `in_file`, for a file that has been read.
pub fn in_json(env: &Env, project: &Path, path: &Path, values: &Value) -> Vec<Referrer> {
    let mut found = Vec::new();
    if let Value::Object(events) = &values["hooks"] {
        for (event, definition) in events {
            let text = commands_and_scripts(env, project, definition);
            found.push(Referrer::new(Label::Hook(event.clone()), path, text));
        }
    }
    if let Some(definition) = values.get("statusLine") {
        let text = commands_and_scripts(env, project, definition);
        found.push(Referrer::new(Label::StatusLine, path, text));
    }
    found
}

/// A definition's commands, followed by each file of the user's that they name.
fn commands_and_scripts(env: &Env, project: &Path, definition: &Value) -> String {
    let commands = expand(env, project, &commands(definition));
    let mut scripts = String::new();
    for word in commands.split_whitespace() {
        if !word.contains('/') {
            continue;
        }
        let path = project.join(word);
        let is_users = path.starts_with(&env.home) || path.starts_with(project);
        if is_users && let Ok(Some(script)) = disk::text(&path, TEXT_LIMIT) {
            scripts.push_str(&expand(env, project, &script));
            scripts.push('\n');
        }
    }
    commands + &scripts
}

/// The commands and prompts anywhere in a hook's definition, one on each line.
fn commands(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(commands).collect(),
        Value::Object(fields) => ["command", "prompt", "args", "hooks"]
            .iter()
            .filter_map(|key| fields.get(*key))
            .map(commands)
            .collect(),
        Value::String(text) => format!("{text}\n"),
        _ => String::new(),
    }
}

/// Shell text without its quotes, and with the folders that are known in place of their variables.
fn expand(env: &Env, project: &Path, shell_text: &str) -> String {
    let mut text = shell_text
        .replace(['"', '\''], "")
        .replace("\\ ", " ")
        .replace("~/", "$HOME/");
    for (name, folder) in [
        ("HOME", env.home.as_path()),
        ("CLAUDE_CONFIG_DIR", &env.claude_dir),
        ("CLAUDE_PROJECT_DIR", project),
    ] {
        let folder = folder.to_string_lossy();
        text = text.replace(&format!("${{{name}}}"), &folder);
        text = text.replace(&format!("${name}"), &folder);
    }
    text
}
