//! Files that look like skills, in places where Claude Code does not look.

use super::names::SYNCED_FOLDER;
use crate::agent::claude::plugins::manifest_path;
use crate::disk;
use crate::env::leaf;
use crate::skill::candidate::{Kind, Root, SKILL_FILE};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub enum Stray {
    /// `skills/deploy.md`, which needs a folder of its own.
    Loose(PathBuf),
    /// `skills/pack/deploy/SKILL.md`.
    TooDeep(PathBuf),
    /// `.agents/skills/deploy/SKILL.md`, which only other agents read.
    AgentsOnly(PathBuf),
}

/// The strays in `root`, and in the `.agents/skills` of the folder `beside` it.
pub fn strays(root: &Root, beside: Option<&Path>) -> Vec<Stray> {
    let mut found = Vec::new();
    for entry in disk::children(&root.dir.join(Kind::Skill.folder())) {
        let name = leaf(&entry);
        if name.ends_with(".md") && entry.is_file() {
            found.push(Stray::Loose(entry));
            continue;
        }
        if name.starts_with('.') || name == SYNCED_FOLDER || entry.join(SKILL_FILE).exists() {
            continue;
        }
        found.extend(skill_files_below(&entry).map(Stray::TooDeep));
        // A cloned pack has them deeper still. With a manifest it loads as a plugin.
        if !manifest_path(&entry).is_file() {
            let second_level = grouping_folders(&entry);
            let third_level = second_level
                .iter()
                .flat_map(|folder| grouping_folders(folder));
            for folder in second_level.iter().cloned().chain(third_level) {
                found.extend(skill_files_below(&folder).map(Stray::TooDeep));
            }
        }
    }
    if let Some(folder) = beside {
        let shared_skills = folder.join(".agents").join("skills");
        found.extend(skill_files_below(&shared_skills).map(Stray::AgentsOnly));
    }
    found
}

/// Each `folder/*/SKILL.md`.
fn skill_files_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    disk::children(folder)
        .into_iter()
        .filter(|entry| super::has_skill_file(entry))
        .map(|entry| entry.join(SKILL_FILE))
}

/// The folders in `folder` that are no skill, and may hold some.
fn grouping_folders(folder: &Path) -> Vec<PathBuf> {
    let mut folders = disk::children(folder);
    folders.retain(|folder| {
        let name = leaf(folder);
        let is_passed_over = name.starts_with('.') || name == "node_modules";
        !is_passed_over && folder.is_dir() && !super::has_skill_file(folder)
    });
    folders
}
