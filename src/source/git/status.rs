//! Whether git tracks a path, ignores it, or would offer to add it.

use super::GitError;
use super::ignored::{Index, ignore_files};
use super::paths::{RepoPath, ask_each_repository, list_beside};
use crate::env::Env;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitStatus {
    Tracked,
    Ignored,
    /// `git add` would take it.
    Visible,
    /// It lies in a repository, and may be any of the above.
    Unknown(GitError),
}

/// How git sees each of `paths` that lies in a repository. They need not exist.
pub fn statuses(env: &Env, paths: &[PathBuf]) -> HashMap<PathBuf, GitStatus> {
    let answers = ask_each_repository(paths, |root, paths| statuses_in(env, root, paths));
    let mut statuses = HashMap::new();
    for (path, answer) in answers {
        statuses.insert(path.to_owned(), answer.unwrap_or_else(GitStatus::Unknown));
    }
    statuses
}

fn statuses_in(env: &Env, root: &Path, paths: &[RepoPath<'_>]) -> Result<Vec<GitStatus>, GitError> {
    let relative = paths.iter().map(|path| path.relative.as_path());
    let listed = list_beside(env, root, &[], relative.clone())?;
    // A folder is tracked if a file in it is.
    let files = listed.split_terminator('\0').map(Path::new);
    let tracked: HashSet<&Path> = files.flat_map(Path::ancestors).collect();
    let ignored = ignore_files(env, root, Index::Disregarded, relative.clone())?;

    let mut statuses = Vec::new();
    for path in relative {
        statuses.push(if tracked.contains(path) {
            GitStatus::Tracked
        } else if ignored.contains_key(path) {
            GitStatus::Ignored
        } else {
            GitStatus::Visible
        });
    }
    Ok(statuses)
}
