//! Project roots below the current folder. They load only once Claude reads a file beneath them.

use crate::disk;
use crate::env::leaf;
use crate::repo::Repo;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use walkdir::WalkDir;

const MAX_DEPTH: usize = 6;
const MAX_TIME: Duration = Duration::from_secs(1);
const MAX_IGNORE_FILE_BYTES: u64 = 1 << 20;

/// The folders below `cwd` that have a `.claude/skills`, but for those that git ignores.
///
/// The walker of the `ignore` crate is not used, since it waits for ever on a `.gitignore` that is
/// a pipe.
pub fn search(cwd: &Path) -> Vec<PathBuf> {
    // Outside a repository there could be a whole disk to walk.
    let Some(repo) = Repo::around(cwd) else {
        return Vec::new();
    };
    // The rules of each folder from the top of the repository down to the one being searched.
    let mut rules = rules_down_to(cwd, &repo);
    let levels_to_cwd = rules.len();

    let started = Instant::now();
    let mut folders = Vec::new();
    let walk = WalkDir::new(cwd).min_depth(1).max_depth(MAX_DEPTH);
    let mut walk = walk.sort_by_file_name().into_iter();
    while started.elapsed() < MAX_TIME
        && let Some(entry) = walk.next()
    {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() => entry,
            _ => continue,
        };
        let folder = entry.path();
        rules.truncate(levels_to_cwd + entry.depth() - 1);
        if !is_worth_entering(folder, &rules) {
            walk.skip_current_dir();
            continue;
        }
        rules.push(read_rules(folder, &folder.join(".gitignore")));
        if folder.join(".claude").join("skills").is_dir() {
            folders.push(entry.into_path());
        }
    }
    folders
}

fn rules_down_to(cwd: &Path, repo: &Repo) -> Vec<Gitignore> {
    let mut rules: Vec<Gitignore> = cwd
        .ancestors()
        .take_while(|folder| folder.starts_with(&repo.root))
        .map(|folder| read_rules(folder, &folder.join(".gitignore")))
        .collect();
    rules.push(read_rules(&repo.root, &repo.main.join(".git/info/exclude")));
    rules.reverse();
    rules
}

/// As in git, a file that cannot be read and a line that is no pattern ignore nothing.
fn read_rules(folder: &Path, file: &Path) -> Gitignore {
    let Ok(Some(text)) = disk::text(file, MAX_IGNORE_FILE_BYTES) else {
        return Gitignore::empty();
    };
    let mut builder = GitignoreBuilder::new(folder);
    for line in text.lines() {
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

fn is_worth_entering(folder: &Path, rules: &[Gitignore]) -> bool {
    let name = leaf(folder);
    if name == "node_modules" {
        return false;
    }
    // The nearest rule that matches decides.
    let mut matches = rules.iter().rev().map(|rules| rules.matched(folder, true));
    match matches.find(|found| !found.is_none()) {
        Some(rule) => rule.is_whitelist(),
        None => !name.starts_with('.'),
    }
}
