//! Memory files: `CLAUDE.md` and its like, rules, and the files that they import with `@path`.

use super::referrer::{Label, Referrer, TEXT_LIMIT};
use crate::agent::claude::discovery::command_files;
use crate::disk;
use crate::env::{Env, parent};
use crate::skill::candidate::{Root, Scope};
use std::collections::HashSet;
use std::path::PathBuf;

/// How many imports deep Claude Code follows a memory file.
const IMPORT_DEPTH: usize = 5;

/// A root's own files, then what they import, then what those import. Each file comes once.
pub fn of_root(env: &Env, root: &Root) -> Vec<Referrer> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    let mut paths = memory_files(root);
    for _ in 0..=IMPORT_DEPTH {
        let mut imported = Vec::new();
        for path in paths {
            if !seen.insert(path.clone()) {
                continue;
            }
            let Ok(Some(text)) = disk::text(&path, TEXT_LIMIT) else {
                continue;
            };
            for import in imports(&text) {
                imported.push(env.locate_from(parent(&path), import.as_ref()));
            }
            found.push(Referrer::new(Label::Memory(path.clone()), &path, text));
        }
        paths = imported;
    }
    found
}

/// Where Claude Code looks, whether or not a file is there.
pub fn memory_files(root: &Root) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if root.scope == Scope::Project
        && let Some(project) = &root.project
    {
        for name in ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"] {
            paths.push(project.join(name));
        }
    }
    paths.push(root.dir.join("CLAUDE.md"));
    for rule in command_files(&root.dir.join("rules")) {
        paths.push(rule.path);
    }
    paths
}

fn imports(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace()
        .filter_map(|word| word.strip_prefix('@'))
        .map(|word| word.trim_end_matches(['.', ',', ';', ':', ')']))
}
