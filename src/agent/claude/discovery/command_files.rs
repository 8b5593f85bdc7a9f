//! Finds the Markdown files below a folder of commands, subagents or rules, and names them.

use super::reader::{is_dangling, is_skill_file};
use crate::disk::View;
use crate::env::{leaf, parent};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub struct CommandFile {
    pub name: String,
    /// What stands for the command: its file, or the folder around a `SKILL.md`.
    pub entry: PathBuf,
    pub path: PathBuf,
}

/// The commands below `folder` on the disk as it is.
pub fn command_files(folder: &Path) -> Vec<CommandFile> {
    command_files_in(&View::default(), folder)
}

/// The commands below `folder`, in the order of their paths.
///
/// A folder with a `SKILL.md` is one command, and the files beside that are none: `pdf/SKILL.md`
/// is the command `pdf`, and `pdf/notes.md` is left out.
pub fn command_files_in(view: &View, folder: &Path) -> Vec<CommandFile> {
    let files = markdown_files(view, folder);
    let skill_folders: HashSet<&Path> = files
        .iter()
        .filter(|path| is_skill_file(path))
        .map(|path| parent(path))
        .collect();

    let mut commands = Vec::new();
    for path in &files {
        let entry = if is_skill_file(path) {
            parent(path)
        } else if skill_folders.contains(parent(path)) {
            continue;
        } else {
            path
        };
        if entry == folder {
            // The command takes the folder's name, but the folder is not its to move.
            commands.push(CommandFile {
                name: leaf(folder),
                entry: path.clone(),
                path: path.clone(),
            });
        } else if let Ok(relative) = entry.strip_prefix(folder) {
            commands.push(CommandFile {
                name: command_name(relative),
                entry: entry.to_owned(),
                path: path.clone(),
            });
        }
    }
    commands
}

/// `git/commit.md` is `git:commit`.
pub fn command_name(relative: &Path) -> String {
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    let name = parts.join(":");
    name.strip_suffix(".md").unwrap_or(&name).to_owned()
}

/// Links are followed. A dangling one is kept, so that it can be reported.
pub fn markdown_files(view: &View, folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if view.is_dir(folder) {
        collect_files(view, folder, &mut Vec::new(), &mut files);
    } else if is_dangling(view, folder) {
        files.push(folder.to_owned());
    }
    files.retain(|path| leaf(path).ends_with(".md"));
    files
}

/// `above` holds the real paths of the folders on the way here. A link to one would never end.
fn collect_files(view: &View, folder: &Path, above: &mut Vec<PathBuf>, files: &mut Vec<PathBuf>) {
    let real = view.real(folder);
    if above.contains(&real) && view.is_link(folder) {
        return;
    }
    above.push(real);
    for path in view.children(folder).unwrap_or_default() {
        if path.ends_with("node_modules") {
            continue;
        }
        match view.metadata(&path) {
            Ok(meta) if meta.is_dir => collect_files(view, &path, above, files),
            Ok(meta) if meta.is_file => files.push(path),
            Err(_) if view.is_link(&path) => files.push(path),
            _ => {}
        }
    }
    above.pop();
}
