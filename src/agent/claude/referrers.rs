//! The other things that Claude Code loads and that can depend on a skill: hooks, subagents and memory files.

use super::discovery::{CommandFile, Reader, command_files};
use super::setup::Setup;
use crate::disk;
use crate::env::{Env, parent};
use crate::skill::body;
use crate::skill::candidate::{Kind, Root, Scope};
use serde_json::Value;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Hook,
    StatusLine,
    Subagent,
    Memory,
}

#[derive(Clone, Debug)]
pub struct Referrer {
    pub role: Role,
    /// `the Stop hook`, `the subagent writer`.
    pub label: String,
    /// What a subagent is called.
    pub name: Option<String>,
    pub path: PathBuf,
    /// Searched, and never shown: a hook's command may hold a secret. A hook's has its variables expanded.
    pub text: String,
    /// A subagent's `skills`, and the line of that field.
    pub preloads: Vec<String>,
    pub line: Option<usize>,
}

const TEXT_LIMIT: u64 = 1 << 20;
/// How many imports deep Claude Code follows a memory file.
const IMPORT_DEPTH: usize = 5;

impl Referrer {
    fn new(role: Role, label: String, path: &Path, text: String) -> Referrer {
        Referrer {
            role,
            label,
            name: None,
            path: path.to_owned(),
            text,
            preloads: Vec::new(),
            line: None,
        }
    }
}

/// Those that load in this folder.
pub fn here(setup: &Setup, reader: &Reader) -> Vec<Referrer> {
    let env = &setup.env;
    let enabled = || setup.plugins.iter().filter(|plugin| setup.is_on(plugin));
    // A void file's hooks come back as soon as it is mended, so its text is read and not its values.
    let layers = setup.settings.layers.iter();
    let layers = layers
        .filter_map(|layer| Some((layer.path.clone(), serde_json::from_str(&layer.text).ok()?)));
    let files = layers.chain(
        enabled().filter_map(|plugin| json_at(plugin.root.join("hooks").join("hooks.json"))),
    );
    let roots = || setup.roots.iter().filter(|root| root.nested.is_none());
    let folders = roots()
        .map(|root| &root.dir)
        .chain(enabled().map(|plugin| &plugin.root));
    files
        .flat_map(|(path, values)| hooks(env, setup.project(), &path, &values))
        .chain(roots().flat_map(|root| memories(env, root)))
        .chain(folders.flat_map(|folder| subagents(folder, reader)))
        .collect()
}

/// Those of another project, which can depend on the user's skills.
pub fn elsewhere(env: &Env, root: &Root, reader: &Reader) -> Vec<Referrer> {
    let project = parent(&root.dir);
    let files = ["settings.json", "settings.local.json"]
        .into_iter()
        .filter_map(|name| json_at(root.dir.join(name)));
    let placed = |found: Referrer| Referrer {
        label: format!("{} of {}", found.label, env.show(project)),
        ..found
    };
    let hooks = files.flat_map(|(path, values)| hooks(env, project, &path, &values));
    hooks
        .chain(subagents(&root.dir, reader))
        .map(placed)
        .chain(memories(env, root))
        .collect()
}

fn json_at(path: PathBuf) -> Option<(PathBuf, Value)> {
    disk::json(&path).ok()?.map(|values| (path, values))
}

/// The hooks and the status line in one file, each with the text of the scripts that it runs.
fn hooks(env: &Env, project: &Path, path: &Path, values: &Value) -> Vec<Referrer> {
    let events = values["hooks"].as_object().into_iter().flatten();
    let events = events.map(|(event, hooks)| (Role::Hook, format!("the {event} hook"), hooks));
    let status = values
        .get("statusLine")
        .map(|line| (Role::StatusLine, "the status line".to_owned(), line));
    let one = |(role, label, definition): (Role, String, &Value)| {
        let text = expand(env, project, &commands(definition));
        let scripts = text
            .split_whitespace()
            .filter(|word| word.contains('/'))
            .map(|word| project.join(word));
        let scripts =
            scripts.filter(|script| script.starts_with(&env.home) || script.starts_with(project));
        let scripts = scripts.filter_map(|script| disk::text(&script, TEXT_LIMIT).ok()?);
        let scripts: String = scripts
            .map(|script| expand(env, project, &script) + "\n")
            .collect();
        Referrer::new(role, label, path, text + &scripts)
    };
    events.chain(status).map(one).collect()
}

/// Shell text without its quotes, and with the folders that are known in place of their variables.
fn expand(env: &Env, project: &Path, command: &str) -> String {
    let mut command = command
        .replace(['"', '\''], "")
        .replace("\\ ", " ")
        .replace("~/", "$HOME/");
    for (name, folder) in [
        ("HOME", &*env.home),
        ("CLAUDE_CONFIG_DIR", &env.claude_dir),
        ("CLAUDE_PROJECT_DIR", project),
    ] {
        for form in [format!("${{{name}}}"), format!("${name}")] {
            command = command.replace(&form, &folder.to_string_lossy());
        }
    }
    command
}

/// A root's memory files, and the files that they import with `@path`.
fn memories(env: &Env, root: &Root) -> Vec<Referrer> {
    let beside = root.project.iter().filter(|_| root.scope == Scope::Project);
    let beside = beside.flat_map(|folder| {
        ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"].map(|name| folder.join(name))
    });
    let rules = command_files(&root.dir.join("rules"))
        .into_iter()
        .map(|file| file.path);
    let mut paths: Vec<PathBuf> = beside
        .chain([root.dir.join("CLAUDE.md")])
        .chain(rules)
        .collect();
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for _ in 0..=IMPORT_DEPTH {
        for path in std::mem::take(&mut paths)
            .into_iter()
            .filter(|path| seen.insert(path.clone()))
        {
            let Ok(Some(text)) = disk::text(&path, TEXT_LIMIT) else {
                continue;
            };
            let imports = text
                .split_whitespace()
                .filter_map(|word| word.strip_prefix('@'));
            let imports = imports.map(|word| word.trim_end_matches(['.', ',', ';', ':', ')']));
            paths.extend(imports.map(|import| env.locate_from(parent(&path), import.as_ref())));
            found.push(Referrer::new(Role::Memory, env.show(&path), &path, text));
        }
    }
    found
}

fn subagents(folder: &Path, reader: &Reader) -> Vec<Referrer> {
    let read = |file: CommandFile| {
        let doc = reader.read(&file.entry, &file.path, Kind::Command).doc?;
        let name = doc.name.clone().unwrap_or(file.name);
        Some(Referrer {
            name: Some(name.clone()),
            preloads: doc.field("skills").map(body::words).unwrap_or_default(),
            line: doc.line_of("skills"),
            ..Referrer::new(
                Role::Subagent,
                format!("the subagent {name}"),
                &file.path,
                doc.text.clone(),
            )
        })
    };
    command_files(&folder.join("agents"))
        .into_iter()
        .filter_map(read)
        .collect()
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
