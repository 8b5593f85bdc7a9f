//! A plugin's skills, without its prefix.

use crate::agent::claude::discovery::{Reader, sort_by_name};
use crate::agent::claude::plugins::{Origin, Plugin};
use crate::disk::View;
use crate::env::leaf;
use crate::skill::candidate::{Candidate, Kind, SKILL_FILE};
use indexmap::IndexSet;
use std::path::{Path, PathBuf};

pub fn all(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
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
        && plugin.origin != Origin::SkillsFolder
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
    let mut skills = Vec::new();
    for entry in view.children(folder).unwrap_or_default() {
        if let Some(mut skill) = reader.skill_within(real_folder.as_deref(), &entry) {
            skill.name = sanitize(&leaf(&entry)).into();
            skills.push(skill);
        }
    }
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
