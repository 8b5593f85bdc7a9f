//! A repository with all its commits, fetched to find the version of a skill that only a hash names.

use super::runner::GitRunner;
use super::{Checkout, FetchControl, cache_folder, fetch_into, query, revision_of, store};
use crate::disk;
use crate::env::Env;
use crate::platform;
use crate::source::spec::Source;
use crate::store::FileLock;
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

const BRANCHES_AND_TAGS: [&str; 2] = [
    "+refs/heads/*:refs/remotes/source/*",
    "+refs/tags/*:refs/tags/*",
];

pub struct History<'a> {
    env: &'a Env,
    source: &'a Source,
    folder: &'a Path,
    runner: GitRunner<'a>,
}

impl History<'_> {
    /// Fetches every branch and tag, runs `search`, and deletes the repository again. The time
    /// limit is for all of it.
    pub fn search<T>(
        env: &Env,
        source: &Source,
        control: &FetchControl<'_>,
        search: impl FnOnce(&History<'_>) -> Result<T>,
    ) -> Result<T> {
        let place = cache_folder(env, source).with_extension("history");
        platform::private_folder(&env.data_dir)?;
        let _lock = FileLock::wait(&place, "fetch.lock")?;
        // A process that was killed leaves its repository behind.
        for child in disk::children(&place) {
            if child.is_dir() {
                fs::remove_dir_all(child)?;
            }
        }
        let temporary = tempfile::tempdir_in(&place)?;
        let folder = &dunce::canonicalize(temporary.path())?;

        let runner = GitRunner::new(env, folder, source, control);
        let mut arguments = vec!["--", source.url_for_git()];
        arguments.extend(BRANCHES_AND_TAGS);
        fetch_into(&runner, folder, &arguments)
            .with_context(|| format!("cannot fetch {}", source.label()))?;
        search(&History {
            env,
            source,
            folder,
            runner,
        })
    }

    pub fn has_commit(&self, commit: &str) -> bool {
        let object = format!("{commit}^{{commit}}");
        query(self.env, self.folder, &["cat-file", "-e", &object]).is_ok()
    }

    /// The commits that changed one of these folders, the newest first. The empty path is the top.
    pub fn commits_changing(&self, folders: &[&str]) -> Result<Vec<String>> {
        let mut arguments = vec!["--literal-pathspecs", "rev-list", "--all", "--full-history"];
        if !folders.contains(&"") {
            arguments.push("--");
            arguments.extend(folders);
        }
        let commits = query(self.env, self.folder, &arguments)?;
        Ok(commits.lines().map(str::to_owned).collect())
    }

    /// The files of a commit. They last only until the next call.
    pub fn visit(&self, commit: &str) -> Result<Checkout> {
        self.runner
            .run(&["checkout", "--quiet", "--force", "--detach", commit])?;
        Ok(Checkout {
            source: self.source.clone(),
            folder: self.folder.to_owned(),
            revision: revision_of(self.env, self.folder)?,
        })
    }

    /// The files of a commit, put in the cache as if that commit had been fetched.
    pub fn keep(&self, commit: &str) -> Result<Checkout> {
        let visited = self.visit(commit)?;
        let cache = cache_folder(self.env, &self.source.at_commit(commit));
        let _lock = FileLock::wait(&cache, "fetch.lock")?;
        let files = tempfile::tempdir_in(&cache)?;
        let prefix = format!("--prefix={}/", files.path().display());
        self.runner.run(&["checkout-index", "--all", &prefix])?;
        let folder = store(&cache, files.path(), &visited.revision)?;
        Ok(Checkout {
            folder: dunce::canonicalize(folder)?,
            ..visited
        })
    }
}
