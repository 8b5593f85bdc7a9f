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
        path.strip_prefix(&self.root).map_or_else(
            |_| path.to_owned(),
            |rest| self.main.components().chain(rest.components()).collect(),
        )
    }

    pub fn is_worktree(&self) -> bool {
        self.root != self.main
    }
}

fn main_checkout(root: &Path) -> Option<PathBuf> {
    let line = |path: PathBuf| disk::text(&path, 4096).ok().flatten();
    let git_dir = root.join(line(root.join(".git"))?.strip_prefix("gitdir:")?.trim());
    let common = real(&git_dir.join(line(git_dir.join("commondir"))?.trim()));
    // A bare repository has no checkout.
    common.ends_with(".git").then(|| parent(&common).to_owned())
}

/// The folders whose `.claude` counts as the project's, nearest first.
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
