//! Where the folders of past sessions are today: in which checkout, and under which home.

use crate::env::Env;
use crate::repo::Repo;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Place {
    /// As the session recorded it.
    pub cwd: PathBuf,
    /// Today's folder, in the main checkout. It is `cwd` if nothing is known.
    pub folder: PathBuf,
    /// The root of that checkout, or else `folder`.
    pub project: PathBuf,
    pub exists: bool,
}

impl Place {
    /// `then` is the repository that was around `cwd` when the ledger first saw it.
    pub fn find(env: &Env, cwd: PathBuf, then: Option<Repo>) -> Place {
        let in_main = then.map(|repo| repo.in_main(&cwd));
        let guesses = [Some(cwd.clone()), in_main.clone(), outside_worktree(&cwd)];
        let today = guesses
            .into_iter()
            .flatten()
            .find(|folder| folder.is_absolute() && folder.is_dir());
        let Some(today) = today.or_else(|| moved(env, in_main.as_ref().unwrap_or(&cwd))) else {
            let folder = in_main.unwrap_or_else(|| cwd.clone());
            return Place {
                cwd,
                project: folder.clone(),
                folder,
                exists: false,
            };
        };
        let (folder, project) = match Repo::around(&today).filter(|repo| repo.root != env.real_home)
        {
            Some(repo) => (repo.in_main(&today), repo.main),
            None => (today.clone(), today),
        };
        Place {
            cwd,
            folder,
            project,
            exists: true,
        }
    }

    /// Today's counterpart of a folder above or below the one that the session started in.
    pub fn carry(&self, path: &Path) -> Option<PathBuf> {
        let way = pathdiff::diff_paths(path, &self.cwd)
            .filter(|_| path.starts_with(&self.cwd) || self.cwd.starts_with(path))?;
        Some(crate::env::tidy(&self.folder.join(way)))
    }
}

/// Claude Code makes its own worktrees in `<checkout>/.claude/worktrees/<name>`, and removes them again.
fn outside_worktree(cwd: &Path) -> Option<PathBuf> {
    let worktree = cwd.ancestors().find(|folder| {
        folder
            .parent()
            .is_some_and(|parent| parent.ends_with(".claude/worktrees"))
    })?;
    Some(
        worktree
            .ancestors()
            .nth(3)?
            .components()
            .chain(cwd.strip_prefix(worktree).ok()?.components())
            .collect(),
    )
}

/// A folder from an old home or another machine: the longest end of its path that names a folder in this home,
/// or beside the current project.
fn moved(env: &Env, gone: &Path) -> Option<PathBuf> {
    // A folder that is gone from this home was deleted, not moved.
    if gone.starts_with(&env.real_home) {
        return None;
    }
    let text = gone.to_string_lossy();
    let parts: Vec<&str> = text
        .split(['/', '\\'])
        .filter(|part| !part.is_empty() && *part != "..")
        .collect();
    let project = Repo::around(&env.cwd).map_or_else(|| env.cwd.clone(), |repo| repo.main);
    let bases = [env.real_home.as_path(), crate::env::parent(&project)];
    let ends = (1..parts.len()).map(|skip| parts[skip..].iter().collect::<PathBuf>());
    ends.flat_map(|end| bases.map(|base| base.join(&end)))
        .find(|folder| folder.is_dir())
}
