//! Project roots below the current folder, which load only once Claude Code reads a file beneath them.

use crate::repo::Repo;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const MAX_DEPTH: usize = 6;
const MAX_TIME: Duration = Duration::from_secs(1);

/// The folders below `cwd` that have a `.claude/skills`. Outside a repository there could be a whole disk to walk.
pub fn search(cwd: &Path) -> Vec<PathBuf> {
    if Repo::around(cwd).is_none() {
        return Vec::new();
    }
    let started = Instant::now();
    let mut walk = ignore::WalkBuilder::new(cwd);
    walk.max_depth(Some(MAX_DEPTH))
        .ignore(false)
        .git_global(false)
        .sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| {
        entry.file_type().is_some_and(|kind| kind.is_dir()) && entry.file_name() != "node_modules"
    });
    let folders = walk
        .build()
        .take_while(|_| started.elapsed() < MAX_TIME)
        .flatten()
        .filter(|entry| entry.depth() > 0);
    folders
        .map(ignore::DirEntry::into_path)
        .filter(|folder| folder.join(".claude").join("skills").is_dir())
        .collect()
}
