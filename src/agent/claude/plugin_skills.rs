//! The skills and commands of one plugin, in listing order.

use super::discovery::{CommandFile, Reader, command_files, is_skill_file};
use super::plugins::{Plugin, paths, within};
use crate::disk;
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Kind, SKILL_FILE, Scope};
use crate::skill::document::Document;
use crate::skill::name::SkillName;
use crate::skill::text::collate;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn all(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
    let mut seen = IndexSet::new();
    let found = commands(plugin, reader)
        .into_iter()
        .chain(skills(plugin, reader));
    let own = |found: Candidate| Candidate {
        name: SkillName::prefixed(&plugin.name, &found.name),
        scope: Scope::Plugin,
        plugin: Some(plugin.id.clone()),
        doc: retitled(&found).or(found.doc),
        born: plugin.installed.or(found.born),
        ..found
    };
    found
        .filter(|found| seen.insert((found.path.clone(), found.name.clone())))
        .map(own)
        .collect()
}

/// A plugin's file with no text has a stand-in description of its own.
fn retitled(found: &Candidate) -> Option<Arc<Document>> {
    let doc = found.doc.as_ref().filter(|doc| !doc.has_description)?;
    let untitled = if found.path.as_deref().is_some_and(is_skill_file) {
        "Plugin skill"
    } else {
        "Plugin command"
    };
    Document::parse(doc.text.as_bytes(), untitled)
        .ok()
        .map(Arc::new)
}

fn declared(plugin: &Plugin, value: &Value) -> Vec<PathBuf> {
    paths(value)
        .filter_map(|path| within(&plugin.root, path))
        .collect()
}

fn skills(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
    let default = plugin.root.join(Kind::Skill.folder());
    let from_entry = declared(plugin, &plugin.entry["skills"]);
    // One repository can be split into several plugins, each of which names its own skills.
    let is_subset =
        !from_entry.is_empty() && matches!(plugin.entry["source"].as_str(), Some("./" | "."));
    let mut folders: IndexSet<PathBuf> = (!is_subset && default.is_dir())
        .then_some(default)
        .into_iter()
        .collect();
    folders.extend(
        declared(plugin, &plugin.manifest["skills"])
            .into_iter()
            .chain(from_entry),
    );
    // A folder's own SKILL.md in the skills folder is loaded from there already.
    if folders.is_empty() && !plugin.on_by_default && plugin.root.join(SKILL_FILE).is_file() {
        folders.insert(plugin.root.clone());
    }
    folders
        .iter()
        .flat_map(|folder| skills_in(folder, reader))
        .collect()
}

/// A folder of skills, or one that is a single skill and goes by its frontmatter's name.
fn skills_in(folder: &Path, reader: &Reader) -> Vec<Candidate> {
    let safe = |name: &str| {
        name.encode_utf16()
            .map(|unit| {
                u8::try_from(unit)
                    .ok()
                    .filter(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
                    .map_or('-', char::from)
            })
            .collect::<String>()
    };
    if let Some(single) = reader
        .skill(folder)
        .filter(|_| folder.join(SKILL_FILE).is_file())
    {
        let name = single
            .doc
            .as_ref()
            .and_then(|doc| doc.name.clone())
            .unwrap_or_else(|| leaf(folder));
        return vec![Candidate {
            name: safe(&name).into(),
            ..single
        }];
    }
    let read = |entry: &PathBuf| {
        Some(Candidate {
            name: safe(&leaf(entry)).into(),
            ..reader.skill(entry)?
        })
    };
    let mut found: Vec<Candidate> = disk::children(folder).iter().filter_map(read).collect();
    found.sort_by(|a, b| collate(&a.name, &b.name));
    found
}

fn commands(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
    let mut found: Vec<Candidate> = plugin.manifest["commands"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(name, spec)| named_command(plugin, name, spec, reader))
        .collect();
    let default = plugin.manifest["commands"]
        .is_null()
        .then(|| plugin.root.join(Kind::Command.folder()));
    for path in default
        .into_iter()
        .chain(declared(plugin, &plugin.manifest["commands"]))
        .chain(declared(plugin, &plugin.entry["commands"]))
    {
        let files = match path.is_file() {
            true => {
                vec![CommandFile {
                    name: leaf(&path).trim_end_matches(".md").to_owned(),
                    entry: path.clone(),
                    path,
                }]
            }
            false => by_folder(command_files(&path)),
        };
        found.extend(files.into_iter().map(|file| Candidate {
            name: file.name.into(),
            ..reader.read(&file.entry, &file.path, Kind::Command)
        }));
    }
    found
}

/// Sorted by path, then grouped by folder in order of first appearance.
fn by_folder(mut files: Vec<CommandFile>) -> Vec<CommandFile> {
    files.sort_by(|a, b| collate(&a.path.to_string_lossy(), &b.path.to_string_lossy()));
    let mut groups: IndexMap<PathBuf, Vec<CommandFile>> = IndexMap::new();
    for file in files {
        groups
            .entry(parent(&file.path).to_owned())
            .or_default()
            .push(file);
    }
    groups.into_values().flatten().collect()
}

/// A command that the manifest names, with its text in a file or in the manifest itself.
fn named_command(plugin: &Plugin, name: &str, spec: &Value, reader: &Reader) -> Option<Candidate> {
    let mut found = match spec["source"].as_str() {
        Some(source) => {
            within(&plugin.root, source).map(|path| reader.read(&path, &path, Kind::Command))?
        }
        None => Candidate {
            kind: Kind::Command,
            path: Some(super::plugins::manifest_path(&plugin.root)),
            ..Candidate::default()
        },
    };
    if found.doc.is_none() || spec["description"].is_string() {
        let body = spec["content"]
            .as_str()
            .or(found.doc.as_ref().map(|doc| doc.body()))?;
        let text = format!("---\ndescription: {}\n---\n{body}", spec["description"]);
        found.doc = Document::parse(text.as_bytes(), "").ok().map(Arc::new);
    }
    Some(Candidate {
        name: name.into(),
        ..found
    })
}
