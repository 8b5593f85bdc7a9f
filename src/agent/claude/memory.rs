//! Memory files: `CLAUDE.md` and its like, rules, and the files that they import with `@path`.

use super::discovery::markdown_files;
use crate::agent::setup::Setup;
use crate::disk::{self, View};
use crate::env::{Env, parent, real};
use crate::skill::document::Document;
use crate::skill::tokens::{Counts, Tokenizer};
use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

/// What a folder's memory files are called. The last is read only where there is none of the others.
pub const NAMES: [&str; 4] = [
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
];

/// How many imports deep Claude Code follows a memory file.
const IMPORT_DEPTH: usize = 5;

#[derive(Debug)]
pub struct MemoryFile {
    pub path: PathBuf,
    pub text: io::Result<String>,
}

/// The administrator's and the user's.
pub fn outside_projects(env: &Env) -> Vec<PathBuf> {
    let name = NAMES[0];
    vec![env.managed_dir.join(name), env.claude_dir.join(name)]
}

/// Those of a session that starts in the current folder.
pub fn here(setup: &Setup) -> Vec<MemoryFile> {
    let env = &setup.env;
    let mut paths = outside_projects(env);
    for folder in env.cwd.ancestors() {
        let [own @ .., shared] = NAMES.map(|name| folder.join(name));
        if !own.iter().any(|path| path.is_file()) {
            paths.push(shared);
        }
        paths.extend(own);
    }
    for root in setup.roots.iter().filter(|root| root.nested.is_none()) {
        paths.extend(markdown_files(&View::default(), &root.dir.join("rules")));
    }
    with_imports(env, paths)
}

/// The files that are there, then what they import, then what those import. Each comes once.
pub fn with_imports(env: &Env, mut paths: Vec<PathBuf>) -> Vec<MemoryFile> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    for _ in 0..=IMPORT_DEPTH {
        let mut imported = Vec::new();
        for path in paths {
            if path.is_dir() || !seen.insert(real(&path)) {
                continue;
            }
            let Some(text) = disk::text(&path, disk::JSON_LIMIT).transpose() else {
                continue;
            };
            if let Ok(text) = &text {
                imported.extend(imports(env, &path, text));
            }
            found.push(MemoryFile { path, text });
        }
        paths = imported;
    }
    found
}

fn imports(env: &Env, file: &Path, text: &str) -> Vec<PathBuf> {
    let targets = text
        .split_whitespace()
        .filter_map(|word| word.strip_prefix('@'));
    let mut paths: Vec<PathBuf> = targets
        .map(|target| target.trim_end_matches(['.', ',', ';', ':', ')']))
        .map(|target| env.locate_from(parent(file), target.as_ref()))
        .collect();
    // Most words that start so are a person or a package.
    paths.retain(|path| path.is_file());
    paths
}

/// What they add to a session's start. `None` if one cannot be read.
pub fn tokens(setup: &Setup, tokenizer: Tokenizer) -> Option<usize> {
    let mut tokens = 0;
    for file in here(setup) {
        let doc = Document::parse(file.text.ok()?.as_bytes(), "").ok()?;
        // A rule with `paths` waits for a file that matches.
        if doc.paths.is_empty() {
            tokens += tokenizer.estimate(Counts::of(doc.body()));
        }
    }
    Some(tokens)
}
