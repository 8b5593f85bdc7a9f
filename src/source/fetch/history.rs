//! A repository with all its commits, fetched to find the version of a skill that only a hash names.

use super::runner::GitRunner;
use super::{Checkout, FetchControl, cache_folder, fetch_into, query, revision_of};
use crate::disk;
use crate::env::{Env, parent};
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

/// With this, a `*` in a path is no pattern.
const LITERAL: &str = "--literal-pathspecs";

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
        // What the last search kept, and the repository of one that was killed.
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
        let mut arguments = vec![LITERAL, "rev-list", "--all", "--full-history"];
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

    /// These folders of a commit, in a place that lasts until the source is next searched. Each
    /// skill may need another commit, so the rest of the repository is left out if it can be.
    pub fn keep(&self, commit: &str, folders: &[&str]) -> Result<Checkout> {
        let visited = self.visit(commit)?;
        let destination = parent(self.folder).join(commit);
        fs::create_dir(&destination)?;
        let work_tree = format!("--work-tree={}", destination.display());
        let mut arguments = vec![LITERAL, &work_tree, "checkout", "--quiet", commit, "--"];
        // A path that is no tree may lead through a link to anywhere else.
        let is_subfolder =
            |folder: &&str| !folder.is_empty() && visited.revision.trees.contains_key(*folder);
        if folders.iter().all(is_subfolder) {
            arguments.extend(folders);
        } else {
            arguments.push(".");
        }
        self.runner.run(&arguments)?;
        Ok(Checkout {
            folder: destination,
            ..visited
        })
    }
}
