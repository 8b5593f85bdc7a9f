//! Hooks and the status line, each with the text of the scripts that it runs.

use super::referrer::{Label, Referrer, TEXT_LIMIT};
use crate::disk::{self, BlindSpot};
use crate::env::Env;
use serde_json::Value;
use std::io::ErrorKind;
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
            let hook = Referrer::new(Label::Hook(event.clone()), path, String::new());
            found.push(with_commands(hook, env, project, definition));
        }
    }
    if let Some(definition) = values.get("statusLine") {
        let status_line = Referrer::new(Label::StatusLine, path, String::new());
        found.push(with_commands(status_line, env, project, definition));
    }
    found
}

/// Its text is the definition's commands, followed by each file of the user's that they name.
fn with_commands(
    mut referrer: Referrer,
    env: &Env,
    project: &Path,
    definition: &Value,
) -> Referrer {
    let commands = expand(env, project, &commands(definition));
    referrer.text.clone_from(&commands);
    for word in commands.split_whitespace() {
        let path = project.join(word);
        let is_users = path.starts_with(&env.home) || path.starts_with(project);
        if !word.contains('/') || !is_users {
            continue;
        }
        match disk::text(&path, TEXT_LIMIT) {
            Ok(Some(script)) => {
                referrer.text.push_str(&expand(env, project, &script));
                referrer.text.push('\n');
            }
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                referrer
                    .unread_scripts
                    .push(BlindSpot::failed(&path, &error));
            }
            // A word may as well name a folder, a compiled program or a file yet to be written.
            Ok(None) | Err(_) => {}
        }
    }
    referrer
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
