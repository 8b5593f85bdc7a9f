//! A folder's git repository, as far as Claude Code looks at it.

use crate::disk;
use crate::env::{Env, parent, real};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub struct Repo {
    /// The nearest folder with a `.git` entry.
    pub root: PathBuf,
    /// The main checkout, which is `root` unless that is a linked worktree.
    pub main: PathBuf,
}

impl Repo {
    pub fn around(folder: &Path) -> Option<Repo> {
        let root = folder
            .ancestors()
            .find(|folder| disk::taken(&folder.join(".git")))?;
        Some(Repo {
            main: main_checkout(root).unwrap_or_else(|| root.to_owned()),
            root: root.to_owned(),
        })
    }

    /// The same place in the main checkout.
    pub fn in_main(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(&self.root) {
            // `join` would end the path in a slash where `rest` is empty.
            Ok(rest) => self.main.components().chain(rest.components()).collect(),
            Err(_) => path.to_owned(),
        }
    }

    pub fn is_worktree(&self) -> bool {
        self.root != self.main
    }
}

/// A linked worktree's `.git` is a file that names its folder in the repository. The `commondir`
/// there leads on to the main checkout's `.git`.
fn main_checkout(root: &Path) -> Option<PathBuf> {
    let pointer = read_pointer(&root.join(".git"))?;
    let git_dir = root.join(pointer.strip_prefix("gitdir:")?.trim());
    let common_dir = read_pointer(&git_dir.join("commondir"))?;
    let common_dir = real(&git_dir.join(common_dir.trim()));
    // A bare repository has no checkout.
    if !common_dir.ends_with(".git") {
        return None;
    }
    Some(parent(&common_dir).to_owned())
}

/// `None` for a folder or a file that cannot be read, which git would not follow either.
fn read_pointer(path: &Path) -> Option<String> {
    const MAX_BYTES: u64 = 4096;
    disk::text(path, MAX_BYTES).ok().flatten()
}

/// The folders whose `.claude` counts as the project's, nearest first: from `cwd` up to the top of
/// the repository, and never the home folder.
pub fn upward<'a>(
    env: &'a Env,
    cwd: &'a Path,
    repo: Option<&'a Repo>,
) -> impl Iterator<Item = &'a Path> {
    let within = move |folder: &&Path| {
        *folder != env.real_home && repo.is_none_or(|repo| folder.starts_with(&repo.root))
    };
    cwd.ancestors().take_while(within)
}
