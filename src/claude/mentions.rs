//! The other things that Claude Code loads and that can depend on a skill: hooks, subagents and memory files.

use super::body;
use super::candidate::{Kind, Scope};
use super::discovery::{Reader, command_files};
use super::setup::Setup;
use crate::disk;
use serde_json::Value;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Hook,
    StatusLine,
    Subagent,
    Memory,
}

#[derive(Clone, Debug)]
pub struct Neighbour {
    pub role: Role,
    /// `the Stop hook`, `the subagent writer`.
    pub label: String,
    /// What a subagent is called.
    pub name: Option<String>,
    pub path: PathBuf,
    /// Searched, and never shown: a hook's command may hold a secret.
    pub text: String,
    /// A subagent's `skills`, and the line of that field.
    pub preloads: Vec<String>,
    pub line: Option<usize>,
}

const TEXT_LIMIT: u64 = 1 << 20;

pub fn load(setup: &Setup, reader: &Reader) -> Vec<Neighbour> {
    let mut found = Vec::new();
    let mut add = |role: Role, label: String, path: &PathBuf, text: String| {
        found.push(Neighbour { role, label, name: None, path: path.clone(), text, preloads: Vec::new(), line: None });
    };
    // A void file's hooks come back as soon as it is mended, so its text is read and not its values.
    let mut files: Vec<(PathBuf, Value)> = setup
        .settings
        .layers
        .iter()
        .map(|layer| (layer.path.clone(), serde_json::from_str(&layer.text).unwrap_or_default()))
        .collect();
    let enabled = || setup.plugins.iter().filter(|plugin| setup.is_on(plugin));
    let hook_files = enabled().map(|plugin| plugin.root.join("hooks").join("hooks.json"));
    files.extend(hook_files.filter_map(|path| Some((path.clone(), disk::json(&path).ok()??))));
    for (path, values) in &files {
        for (event, hooks) in values["hooks"].as_object().into_iter().flatten() {
            add(Role::Hook, format!("the {event} hook"), path, commands(hooks));
        }
        if values["statusLine"].is_object() {
            add(Role::StatusLine, "the status line".to_owned(), path, commands(&values["statusLine"]));
        }
    }
    let roots = || setup.roots.iter().filter(|root| root.nested.is_none());
    for root in roots() {
        let beside = root
            .project
            .iter()
            .filter(|_| root.scope == Scope::Project)
            .flat_map(|folder| ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"].map(|name| folder.join(name)));
        let rules = command_files(&root.dir.join("rules")).into_iter().map(|file| file.path);
        for path in beside.chain([root.dir.join("CLAUDE.md")]).chain(rules) {
            if let Ok(Some(text)) = disk::text(&path, TEXT_LIMIT) {
                add(Role::Memory, setup.env.show(&path), &path, text);
            }
        }
    }
    let folders = roots().map(|root| &root.dir).chain(enabled().map(|plugin| &plugin.root));
    for file in folders.flat_map(|folder| command_files(&folder.join("agents"))) {
        let Some(doc) = reader.read(&file.entry, &file.path, Kind::Command).doc else { continue };
        found.push(Neighbour {
            role: Role::Subagent,
            label: format!("the subagent {}", doc.name.as_ref().unwrap_or(&file.name)),
            name: doc.name.clone().or(Some(file.name)),
            path: file.path,
            text: doc.text.clone(),
            preloads: doc.field("skills").map(body::words).unwrap_or_default(),
            line: doc.line_of("skills"),
        });
    }
    found
}

/// The commands and prompts anywhere in a hook's definition, one on each line.
fn commands(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(commands).collect(),
        Value::Object(fields) => {
            ["command", "prompt", "args", "hooks"].iter().filter_map(|key| fields.get(*key)).map(commands).collect()
        }
        Value::String(text) => format!("{text}\n"),
        _ => String::new(),
    }
}
