//! The skills, commands and workflows of one plugin, in listing order.

use super::discovery::{CommandFile, Reader, command_files_in, is_skill_file, sort_by_name};
use super::plugins::{Plugin, PluginOrigin, manifest_path, within};
use super::workflows;
use crate::disk::View;
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Fault, Kind, SKILL_FILE, Scope};
use crate::skill::document::Document;
use crate::skill::frontmatter::Parse;
use crate::skill::name::SkillName;
use crate::skill::text::{collate, trim};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde_json::Value;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn all(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
    let mut found = commands(plugin, reader);
    found.extend(skills(plugin, reader));
    found.extend(workflows::in_plugin(plugin, reader));
    // The manifest and the marketplace's entry may both name one file.
    let mut seen = HashSet::new();
    found.retain(|candidate| seen.insert((candidate.path.clone(), candidate.name.clone())));

    for candidate in &mut found {
        candidate.name = SkillName::prefixed(&plugin.name, &candidate.name);
        candidate.scope = Scope::Plugin;
        candidate.plugin = Some(plugin.id.clone());
        candidate.is_in_own_plugin = !plugin.is_cached;
        candidate.born = plugin.installed.or(candidate.born);
        retitle(candidate);
    }
    found
}

/// A file with no text gets a stand-in description, and a plugin's has a different one.
fn retitle(candidate: &mut Candidate) {
    let Some(doc) = &candidate.doc else {
        return;
    };
    if doc.has_description {
        return;
    }
    let untitled = if candidate.path.as_deref().is_some_and(is_skill_file) {
        "Plugin skill"
    } else {
        "Plugin command"
    };
    if let Ok(retitled) = Document::parse(doc.text.as_bytes(), untitled) {
        candidate.doc = Some(Arc::new(retitled));
    }
}

pub fn skills(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
    folders(plugin, reader.view())
        .iter()
        .flat_map(|folder| skills_in(folder, reader))
        .collect()
}

/// `skills`, then what the manifest declares, then what the marketplace's entry declares.
fn folders(plugin: &Plugin, view: &View) -> IndexSet<PathBuf> {
    let from_entry = plugin.resolve_paths(&plugin.entry["skills"]);
    // One repository can be split into several plugins, each of which names its own skills.
    let is_whole_repository = matches!(plugin.entry["source"].as_str(), Some("./" | "."));
    let names_its_own = is_whole_repository && !from_entry.is_empty();

    let mut folders = IndexSet::new();
    let default = plugin.root.join(Kind::Skill.folder());
    if !names_its_own && view.is_dir(&default) {
        folders.insert(default);
    }
    folders.extend(plugin.resolve_paths(&plugin.manifest["skills"]));
    folders.extend(from_entry);

    // The plugin may be one skill. In a skills folder, that skill has loaded already.
    if folders.is_empty()
        && plugin.origin != PluginOrigin::SkillsFolder
        && view.is_file(&plugin.root.join(SKILL_FILE))
    {
        folders.insert(plugin.root.clone());
    }
    folders
}

/// A folder of skills, or one that is a single skill and goes by its frontmatter's name.
fn skills_in(folder: &Path, reader: &Reader) -> Vec<Candidate> {
    let view = reader.view();
    let file = folder.join(SKILL_FILE);
    if view.is_file(&file) {
        let mut skill = reader.read(folder, &file, Kind::Skill);
        let stated = skill.doc.as_ref().and_then(|doc| doc.name.clone());
        let name = stated.unwrap_or_else(|| leaf(folder));
        skill.name = sanitize(&name).into();
        return vec![skill];
    }
    let real_folder = view.canonical(folder).ok();
    let entries = view.children(folder).unwrap_or_default();
    let read = |entry: &PathBuf| {
        let mut skill = reader.skill_within(real_folder.as_deref(), entry)?;
        skill.name = sanitize(&leaf(entry)).into();
        Some(skill)
    };
    let mut skills: Vec<Candidate> = entries.par_iter().filter_map(read).collect();
    sort_by_name(&mut skills);
    skills
}

/// Keeps ASCII letters, digits and `_`. Each other UTF-16 unit becomes `-`, so an emoji gives two.
fn sanitize(name: &str) -> String {
    let mut sanitized = String::with_capacity(name.len());
    for c in name.chars() {
        if c.is_ascii_alphanumeric() || c == '_' {
            sanitized.push(c);
        } else {
            sanitized.extend(std::iter::repeat_n('-', c.len_utf16()));
        }
    }
    sanitized
}

/// The manifest's `commands` is a path, a list of paths, or a map from names to commands. In any
/// form it replaces the `commands` folder. The marketplace's entry can only add to them.
pub fn commands(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
    let mut commands = Vec::new();
    let mut places = Vec::new();
    match &plugin.manifest["commands"] {
        Value::Null => places.push(plugin.root.join(Kind::Command.folder())),
        Value::Object(specs) => {
            for (name, spec) in specs {
                commands.extend(named_command(plugin, name, spec, reader));
            }
        }
        paths => places.extend(plugin.resolve_paths(paths)),
    }
    places.extend(plugin.resolve_paths(&plugin.entry["commands"]));

    for place in places {
        for file in files_at(reader.view(), &place) {
            let mut command = reader.read(&file.entry, &file.path, Kind::Command);
            command.name = file.name.into();
            commands.push(command);
        }
    }
    commands
}

/// The one file at `place`, or those below it: sorted by path, then grouped by folder in order of
/// first appearance.
fn files_at(view: &View, place: &Path) -> Vec<CommandFile> {
    if view.is_file(place) {
        return vec![CommandFile {
            name: leaf(place).trim_end_matches(".md").to_owned(),
            entry: place.to_owned(),
            path: place.to_owned(),
        }];
    }
    let mut files = command_files_in(view, place);
    files.sort_by(|a, b| collate(&a.path.to_string_lossy(), &b.path.to_string_lossy()));
    let mut by_folder: IndexMap<PathBuf, Vec<CommandFile>> = IndexMap::new();
    for file in files {
        let folder = parent(&file.path).to_owned();
        by_folder.entry(folder).or_default().push(file);
    }
    by_folder.into_values().flatten().collect()
}

/// A command that the manifest names. Its text is in the file `source`, or in `content`. A
/// `description` in the manifest replaces the file's frontmatter.
fn named_command(plugin: &Plugin, name: &str, spec: &Value, reader: &Reader) -> Option<Candidate> {
    let mut command = match spec["source"].as_str() {
        Some(source) => {
            let path = within(&plugin.root, source)?;
            reader.read(&path, &path, Kind::Command)
        }
        None => Candidate {
            kind: Kind::Command,
            path: Some(manifest_path(&plugin.root)),
            ..Candidate::default()
        },
    };
    command.name = name.into();
    let description = &spec["description"];
    if command.doc.is_some() && !description.is_string() {
        return Some(command);
    }
    let body = match spec["content"].as_str() {
        Some(content) => content,
        None => command.doc.as_ref()?.body(),
    };
    command.stamp = None;
    match described_document(description, body) {
        Ok(doc) => command.doc = Some(Arc::new(doc)),
        Err(fault) => command.fault = Some(fault),
    }
    Some(command)
}

/// The file that the command would be, with its description as frontmatter.
///
/// Claude Code takes the description from JSON, so YAML's rules and limits do not apply to it. One
/// that frontmatter cannot hold, such as `a --- b`, is set after parsing.
fn described_document(description: &Value, body: &str) -> Result<Document, Fault> {
    if let Ok(doc) = parse_command(description, body)
        && doc.front.parse == Parse::Strict
    {
        return Ok(doc);
    }
    let mut doc = parse_command(&Value::Null, body)?;
    if let Some(text) = description.as_str() {
        doc.description = trim(text).to_owned();
        doc.has_description = true;
    }
    Ok(doc)
}

fn parse_command(description: &Value, body: &str) -> Result<Document, Fault> {
    let text = format!("---\ndescription: {description}\n---\n{body}");
    Document::parse(text.as_bytes(), "").map_err(|limit| Fault::Limit(limit.to_string()))
}
