//! A plugin's commands, without its prefix.

use crate::agent::claude::discovery::{CommandFile, Reader, command_files_in};
use crate::agent::claude::plugins::{Plugin, manifest_path, within};
use crate::disk::View;
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Fault, Kind};
use crate::skill::document::Document;
use crate::skill::frontmatter::Parse;
use crate::skill::text::{collate, trim};
use indexmap::IndexMap;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The manifest's `commands` is a path, a list of paths, or a map from names to commands. In any
/// form it replaces the `commands` folder. The marketplace's entry can only add to them.
pub fn all(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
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
