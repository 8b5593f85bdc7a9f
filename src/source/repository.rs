//! Finds the skills in a source, where the `skills` installer would.

use super::fetch::Checkout;
use super::spec::Source;
use crate::agent::claude::discovery::Reader;
use crate::agent::claude::plugins::{self, Plugin, paths, within};
use crate::disk;
use crate::env::{leaf, real};
use crate::skill::candidate::{Candidate, Kind, SKILL_FILE};
use indexmap::IndexMap;
use serde_json::Value;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_NAME_LENGTH: usize = 200;
/// How far down a `skills` folder is searched.
const SKILLS_FOLDER_DEPTH: usize = 3;
/// How far down a source is searched when no usual place has a skill.
const FALLBACK_DEPTH: usize = 5;

/// A folder's name for a skill, made as the installer makes it. It cannot lead anywhere:
/// `../My Skill!` becomes `my-skill`.
pub fn folder_name(name: &str) -> String {
    let lowercase = name.to_lowercase();
    let words: Vec<&str> = lowercase
        .split(|c: char| !(c.is_ascii_alphanumeric() || c == '.' || c == '_'))
        .filter(|word| !word.is_empty())
        .collect();
    let joined = words.join("-");
    let trimmed = joined.trim_matches(['.', '-']);
    if trimmed.is_empty() {
        return "unnamed-skill".to_owned();
    }
    trimmed.chars().take(MAX_NAME_LENGTH).collect()
}

/// The skills of a checkout, each named as it would be installed. The first of a name wins.
pub fn skills(checkout: &Checkout, reader: &Reader) -> Vec<Candidate> {
    let root = match &checkout.source.subpath {
        Some(subpath) => checkout.folder.join(subpath),
        None => checkout.folder.clone(),
    };
    if !real(&root).starts_with(&checkout.folder) {
        return Vec::new();
    }
    let mut by_name: IndexMap<String, Candidate> = IndexMap::new();
    for folder in search(&root) {
        if let Some(skill) = skill(checkout, &folder, reader) {
            by_name.entry(skill.name.to_string()).or_insert(skill);
        }
    }
    by_name.into_values().collect()
}

/// The skill in `folder`, unless a link would take the read out of the source or out of that
/// folder.
pub fn skill(checkout: &Checkout, folder: &Path, reader: &Reader) -> Option<Candidate> {
    let real_file = real(&folder.join(SKILL_FILE));
    let folder = real(folder);
    let stays_inside = folder.starts_with(&checkout.folder) && real_file.starts_with(&folder);
    if !stays_inside || !real_file.is_file() {
        return None;
    }
    let mut skill = reader.read(&folder, &folder.join(SKILL_FILE), Kind::Skill);
    let stated = skill.doc.as_ref().and_then(|doc| doc.name.as_deref());
    let name = match stated {
        Some(name) if name.contains(|c: char| c.is_ascii_alphanumeric()) => folder_name(name),
        // A fetched repository lies in a folder named for its commit.
        _ if folder == checkout.folder => folder_name(repository_name(&checkout.source)),
        _ => folder_name(&leaf(&folder)),
    };
    skill.name = name.into();
    Some(skill)
}

/// `pack`, for `git@code.example:acme/pack.git`.
fn repository_name(source: &Source) -> &str {
    let name = source.name().trim_end_matches('/').trim_end_matches(".git");
    name.rsplit(['/', '\\', ':']).next().unwrap_or(name)
}

/// The folders of the skills under `root`, in the installer's order. One may come up twice.
fn search(root: &Path) -> Vec<PathBuf> {
    if root.join(SKILL_FILE).is_file() {
        return vec![root.to_owned()];
    }
    let mut found = skill_folders(root, 1);
    for folder in usual_places(root) {
        found.extend(skill_folders(&folder, SKILLS_FOLDER_DEPTH));
    }
    for plugin in plugins_in(root) {
        let declared = paths(&plugin.manifest["skills"]).chain(paths(&plugin.entry["skills"]));
        for path in declared.chain(["skills"]) {
            if let Some(folder) = within(&plugin.root, path) {
                found.extend(skill_folders(&folder, 1));
            }
        }
    }
    if found.is_empty() {
        return skill_folders(root, FALLBACK_DEPTH);
    }
    found
}

/// `skills`, and each agent's, such as `.claude/skills`.
fn usual_places(root: &Path) -> Vec<PathBuf> {
    let mut places = vec![root.join("skills")];
    for child in disk::children(root) {
        if leaf(&child).starts_with('.') {
            places.push(child.join("skills"));
        }
    }
    places.retain(|place| resolves_inside(place, root));
    places
}

/// The plugins that a marketplace at `root` lists, and then `root` itself read as a plugin.
fn plugins_in(root: &Path) -> Vec<Plugin> {
    let mut found = Vec::new();
    for entry in plugins::marketplace_entries(root).unwrap_or_default() {
        if let Some(source) = entry["source"].as_str()
            && let Some(folder) = within(root, source)
            && resolves_inside(&folder, root)
        {
            found.push(Plugin::open(String::new(), folder, entry));
        }
    }
    found.push(Plugin::open(String::new(), root.to_owned(), Value::Null));
    found
}

fn resolves_inside(path: &Path, root: &Path) -> bool {
    real(path).starts_with(real(root))
}

/// The folders with a `SKILL.md`, to `depth` levels. Links are not followed, and a skill's own
/// subfolders are not searched.
pub fn skill_folders(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut walk = WalkDir::new(folder)
        .follow_root_links(false)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() => entry,
            _ => continue,
        };
        if entry.path().join(SKILL_FILE).is_file() {
            walk.skip_current_dir();
            found.push(entry.into_path());
        } else if entry.file_name() == ".git" || entry.file_name() == "node_modules" {
            walk.skip_current_dir();
        }
    }
    found
}
