//! Project roots below the current folder. They load only once Claude reads a file beneath them.

use crate::repo::Repo;
use ignore::{DirEntry, WalkBuilder};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const MAX_DEPTH: usize = 6;
const MAX_TIME: Duration = Duration::from_secs(1);

/// The folders below `cwd` that have a `.claude/skills`.
pub fn search(cwd: &Path) -> Vec<PathBuf> {
    // Outside a repository there could be a whole disk to walk.
    if Repo::around(cwd).is_none() {
        return Vec::new();
    }
    let started = Instant::now();
    let walk = WalkBuilder::new(cwd)
        .max_depth(Some(MAX_DEPTH))
        .ignore(false)
        .git_global(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(is_worth_entering)
        .build();

    let mut folders = Vec::new();
    for entry in walk {
        if started.elapsed() >= MAX_TIME {
            break;
        }
        let Ok(entry) = entry else {
            continue;
        };
        if entry.depth() > 0 && entry.path().join(".claude").join("skills").is_dir() {
            folders.push(entry.into_path());
        }
    }
    folders
}

fn is_worth_entering(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir()) && entry.file_name() != "node_modules"
}
