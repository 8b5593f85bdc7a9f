//! Finds the skills in a source, where the `skills` installer would.

use super::fetch::Checkout;
use crate::agent::claude::discovery::Reader;
use crate::agent::claude::plugins::{self, Plugin, paths, within};
use crate::disk;
use crate::env::{leaf, real};
use crate::skill::candidate::{Candidate, Kind, SKILL_FILE};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A folder's name for a skill, made as the installer makes it. It cannot lead anywhere.
pub fn folder_name(name: &str) -> String {
    let lower = name.to_lowercase();
    let parts = lower
        .split(|c: char| !(c.is_ascii_alphanumeric() || c == '.' || c == '_'))
        .filter(|part| !part.is_empty());
    let joined: String = parts
        .collect::<Vec<_>>()
        .join("-")
        .trim_matches(['.', '-'])
        .chars()
        .take(200)
        .collect();
    if joined.is_empty() {
        "unnamed-skill".to_owned()
    } else {
        joined
    }
}

/// The skills of a checkout, each named as it would be installed. The first of a name wins.
pub fn skills(checkout: &Checkout, reader: &Reader) -> Vec<Candidate> {
    let root = checkout.source.subpath.as_ref().map_or_else(
        || checkout.folder.clone(),
        |subpath| checkout.folder.join(subpath),
    );
    let mut found: IndexMap<String, Candidate> = IndexMap::new();
    let folders = if real(&root).starts_with(&checkout.folder) {
        folders(&root)
    } else {
        Vec::new()
    };
    for skill in folders
        .iter()
        .filter_map(|folder| skill(checkout, folder, reader))
    {
        found.entry(skill.name.to_string()).or_insert(skill);
    }
    found.into_values().collect()
}

/// The skill in `folder`, unless a link would take the read out of the source or out of that folder.
pub fn skill(checkout: &Checkout, folder: &Path, reader: &Reader) -> Option<Candidate> {
    let (folder, file) = (real(folder), real(&folder.join(SKILL_FILE)));
    if !folder.starts_with(&checkout.folder) || !file.starts_with(&folder) || !file.is_file() {
        return None;
    }
    let found = reader.read(&folder, &folder.join(SKILL_FILE), Kind::Skill);
    // A fetched repository lies in a folder named for its commit.
    let own = if folder == checkout.folder {
        let name = checkout
            .source
            .name()
            .trim_end_matches('/')
            .trim_end_matches(".git");
        name.rsplit(['/', '\\', ':'])
            .next()
            .unwrap_or(name)
            .to_owned()
    } else {
        leaf(&folder)
    };
    let stated = found
        .doc
        .as_ref()
        .and_then(|doc| doc.name.as_deref())
        .filter(|name| name.contains(|c: char| c.is_ascii_alphanumeric()));
    Some(Candidate {
        name: folder_name(stated.unwrap_or(&own)).into(),
        ..found
    })
}

fn folders(root: &Path) -> Vec<PathBuf> {
    if root.join(SKILL_FILE).is_file() {
        return vec![root.to_owned()];
    }
    let agents = disk::children(root)
        .into_iter()
        .filter(|folder| leaf(folder).starts_with('.'))
        .map(|folder| folder.join("skills"));
    let holders = std::iter::once(root.join("skills"))
        .chain(agents)
        .filter(|holder| real(holder).starts_with(real(root)));
    let mut found: Vec<PathBuf> = skill_folders(root, 1)
        .into_iter()
        .chain(holders.flat_map(|holder| skill_folders(&holder, 3)))
        .collect();
    let entries = plugins::marketplace_entries(root).unwrap_or_default();
    let listed = entries
        .iter()
        .filter_map(|entry| Some((within(root, entry["source"].as_str()?)?, entry.clone())));
    for (folder, entry) in listed
        .chain([(root.to_owned(), serde_json::Value::Null)])
        .filter(|(folder, _)| real(folder).starts_with(real(root)))
    {
        let plugin = Plugin::open(String::new(), folder, entry);
        let declared = paths(&plugin.manifest["skills"])
            .chain(paths(&plugin.entry["skills"]))
            .chain(["skills"]);
        found.extend(
            declared
                .filter_map(|path| within(&plugin.root, path))
                .flat_map(|folder| skill_folders(&folder, 1)),
        );
    }
    if found.is_empty() {
        skill_folders(root, 5)
    } else {
        found
    }
}

/// The folders with a `SKILL.md`, to `depth` levels. Links are not followed, and a skill's own subfolders are not searched.
pub fn skill_folders(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut walk = WalkDir::new(folder)
        .follow_root_links(false)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else {
            continue;
        };
        let is_skill = entry.path().join(SKILL_FILE).is_file();
        if is_skill || matches!(entry.file_name().to_str(), Some(".git" | "node_modules")) {
            walk.skip_current_dir();
            found.extend(is_skill.then(|| entry.into_path()));
        }
    }
    found
}
