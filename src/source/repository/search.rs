//! The folders of a source in which the `skills` installer looks.

use crate::agent::claude::discovery;
use crate::agent::claude::plugins::{self, Plugin, paths, within};
use crate::disk;
use crate::env::{leaf, real};
use crate::skill::candidate::SKILL_FILE;
use serde_json::Value;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// How far down a `skills` folder is searched.
const SKILLS_FOLDER_DEPTH: usize = 3;
/// These are not searched for skills.
const SKIPPED_FOLDERS: [&str; 5] = [".git", "node_modules", "dist", "build", "__pycache__"];

/// The folders of the skills in the usual places, in the installer's order. One may come up twice.
pub fn usual_skill_folders(root: &Path) -> Vec<PathBuf> {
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
    let plugin_root = plugin_root(root);
    for entry in plugins::marketplace_entries(root).unwrap_or_default() {
        let source = match &entry["source"] {
            Value::String(source) => source,
            Value::Null => "",
            _ => continue,
        };
        // A bare name has its `pluginRoot` already. The installer puts that before `./name` too.
        for source in [source.to_owned(), format!("{plugin_root}/{source}")] {
            if let Some(folder) = within(root, &source)
                && resolves_inside(&folder, root)
                && folder.is_dir()
            {
                found.push(Plugin::open(String::new(), folder, entry.clone()));
            }
        }
    }
    found.push(Plugin::open(String::new(), root.to_owned(), Value::Null));
    found
}

/// The folder in which the marketplace at `root` says that its plugins lie.
fn plugin_root(root: &Path) -> String {
    let file = plugins::catalog_path(root);
    let Ok(Some(manifest)) = disk::json::<Value>(&file) else {
        return ".".to_owned();
    };
    manifest["metadata"]["pluginRoot"]
        .as_str()
        .unwrap_or(".")
        .to_owned()
}

pub fn resolves_inside(path: &Path, root: &Path) -> bool {
    real(path).starts_with(real(root))
}

/// Whether a folder has a `SKILL.md`, or a dead link in its place.
pub fn has_skill_file(folder: &Path) -> bool {
    let file = folder.join(SKILL_FILE);
    discovery::has_skill_file(folder) || (file.is_symlink() && !file.exists())
}

/// The folders with a `SKILL.md`, to `depth` levels. Links are not followed, and a skill's own
/// subfolders are not searched.
pub fn skill_folders(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = skills_and_links(folder, depth);
    found.retain(|path| !path.is_symlink());
    found
}

/// The same, with every link that the search comes across.
pub fn skills_and_links(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut walk = WalkDir::new(folder)
        .follow_root_links(false)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else {
            continue;
        };
        let is_skipped = SKIPPED_FOLDERS
            .iter()
            .any(|name| entry.file_name() == *name);
        if entry.path_is_symlink() {
            found.push(entry.into_path());
        } else if !entry.file_type().is_dir() {
            continue;
        } else if has_skill_file(entry.path()) {
            walk.skip_current_dir();
            found.push(entry.into_path());
        } else if is_skipped && entry.depth() > 0 {
            walk.skip_current_dir();
        }
    }
    found
}
