//! Fetches a source with the user's `git`, into `sources/` in skillshelf's own folder. Nothing
//! fetched is run.
//!
//! Each source has a cache folder there. It holds the files of the last fetch, in a folder named
//! for the commit, and a `revision.json` that names that commit.

mod runner;

use super::bundle::{Bundle, path_from};
use super::git;
use super::spec::{Host, Source};
use crate::env::{Env, parent};
use crate::error::refuse;
use crate::store::FileLock;
use crate::{disk, platform};
use anyhow::{Context, Result};
use runner::GitRunner;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

const REVISION_FILE: &str = "revision.json";

/// A source's files on disk.
#[derive(Clone, Debug)]
pub struct Checkout {
    pub source: Source,
    pub folder: PathBuf,
    pub revision: Revision,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Revision {
    pub commit: Option<String>,
    /// Git's id for each folder, which the installer's global lock records for GitHub sources.
    pub trees: BTreeMap<String, String>,
}

/// How the caller follows a fetch, and stops it.
pub struct FetchControl<'a> {
    /// For the whole fetch.
    pub limit: Duration,
    pub cancelled: &'a AtomicBool,
    /// Is given each line that git prints, without credentials.
    pub progress: &'a dyn Fn(String),
}

impl Checkout {
    /// A folder as it is, or a repository as it was last fetched.
    pub fn cached(env: &Env, source: &Source) -> Option<Checkout> {
        if source.host == Host::Local {
            let folder = dunce::canonicalize(&source.url).ok()?;
            if !folder.is_dir() {
                return None;
            }
            return Some(Checkout::of_folder(env, source, folder));
        }
        let cache = cache_folder(env, source);
        let Ok(Some(revision)) = disk::json::<Revision>(&cache.join(REVISION_FILE)) else {
            return None;
        };
        let commit = revision.commit.as_ref()?;
        let folder = dunce::canonicalize(cache.join(commit)).ok()?;
        Some(Checkout {
            source: source.clone(),
            folder,
            revision,
        })
    }

    pub fn of_folder(env: &Env, source: &Source, folder: PathBuf) -> Checkout {
        let mut revision = Revision::default();
        if folder.join(".git").exists() {
            revision.commit = git::output(env, &folder, &["rev-parse", "HEAD"]).ok();
        }
        Checkout {
            source: source.clone(),
            folder,
            revision,
        }
    }

    /// Whether the skill in `folder` is the version that `hash` was taken from.
    pub fn has_version(&self, folder: &Path, hash: &str) -> bool {
        let tree = self.revision.trees.get(&path_from(&self.folder, folder));
        if tree.is_some_and(|tree| tree == hash) {
            return true;
        }
        let contents = Bundle::read(folder).contents_without_dependencies();
        contents.is_some_and(|contents| contents.is_source_of(hash))
    }

    /// A folder as it is, or a repository fetched anew.
    pub fn fetch(env: &Env, source: &Source, control: &FetchControl<'_>) -> Result<Checkout> {
        if source.host != Host::Local {
            if env.demo {
                return Err(refuse(
                    "the demo does not use the network",
                    "Start skillshelf without --demo to fetch a source.",
                ));
            }
            download(env, source, control)
                .with_context(|| format!("cannot fetch {}", source.label()))?;
        }
        Checkout::cached(env, source).ok_or_else(|| {
            let folder = env.show(source.url.as_ref());
            refuse(format!("{folder} is not a folder"), "Nothing was changed.")
        })
    }
}

fn cache_folder(env: &Env, source: &Source) -> PathBuf {
    let digest = disk::digest(source.label().as_bytes());
    env.data_dir.join("sources").join(&digest[..16])
}

/// Fetches into a temporary folder, so that a failure leaves the last fetch as it was.
fn download(env: &Env, source: &Source, control: &FetchControl<'_>) -> Result<()> {
    let cache = cache_folder(env, source);
    platform::private_folder(&env.data_dir)?;
    let _lock = FileLock::wait(&cache, "fetch.lock")?;
    let temporary = tempfile::tempdir_in(&cache)?;
    let folder = temporary.path();

    let runner = GitRunner {
        env,
        folder,
        source,
        control,
        started: Instant::now(),
    };
    let reference = source.reference.as_deref().unwrap_or("HEAD");
    let arguments = ["--depth=1", "--", source.url_for_git(), reference];
    runner.fetch(&arguments)?;
    runner.run(&["checkout", "--quiet", "--detach", "FETCH_HEAD"])?;

    let revision = runner.revision()?;
    // Git's own files record the URL, which may hold credentials.
    fs::remove_dir_all(folder.join(".git"))?;
    store(&cache, folder, &revision)
}

/// Leaves the `fetched` files as the only folder in `cache`. If their commit is there already, it
/// is kept.
fn store(cache: &Path, fetched: &Path, revision: &Revision) -> Result<()> {
    let commit = revision.commit.as_ref().context("git named no commit")?;
    let destination = cache.join(commit);
    for child in disk::children(cache) {
        if child.is_dir() && child != fetched && child != destination {
            fs::remove_dir_all(child)?;
        }
    }
    if !destination.exists() {
        fs::rename(fetched, &destination)?;
    }
    fs::write(cache.join(REVISION_FILE), serde_json::to_vec(revision)?)?;
    Ok(())
}

const BRANCHES_AND_TAGS: [&str; 2] = [
    "+refs/heads/*:refs/remotes/source/*",
    "+refs/tags/*:refs/tags/*",
];

/// With this, a `*` in a path is no pattern.
const LITERAL: &str = "--literal-pathspecs";

/// A source with all of its commits.
pub struct SourceHistory<'a> {
    runner: GitRunner<'a>,
}

impl SourceHistory<'_> {
    /// Fetches every branch and tag, runs `search`, and deletes the repository again. The time
    /// limit is for all of it.
    pub fn search<T>(
        env: &Env,
        source: &Source,
        control: &FetchControl<'_>,
        search: impl FnOnce(&SourceHistory<'_>) -> Result<T>,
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

        let runner = GitRunner {
            env,
            folder,
            source,
            control,
            started: Instant::now(),
        };
        let mut arguments = vec!["--", source.url_for_git()];
        arguments.extend(BRANCHES_AND_TAGS);
        runner
            .fetch(&arguments)
            .with_context(|| format!("cannot fetch {}", source.label()))?;
        search(&SourceHistory { runner })
    }

    pub fn has_commit(&self, commit: &str) -> bool {
        let object = format!("{commit}^{{commit}}");
        self.runner.read(&["cat-file", "-e", &object]).is_ok()
    }

    /// The commits that changed one of these folders, the newest first. The empty path is the top.
    pub fn commits_changing(&self, folders: &[&str]) -> Result<Vec<String>> {
        let mut arguments = vec![LITERAL, "rev-list", "--all", "--full-history"];
        if !folders.contains(&"") {
            arguments.push("--");
            arguments.extend(folders);
        }
        let commits = self.runner.read(&arguments)?;
        Ok(commits.lines().map(str::to_owned).collect())
    }

    /// The files of a commit. They last only until the next call.
    pub fn visit(&self, commit: &str) -> Result<Checkout> {
        self.runner
            .run(&["checkout", "--quiet", "--force", "--detach", commit])?;
        Ok(Checkout {
            source: self.runner.source.clone(),
            folder: self.runner.folder.to_owned(),
            revision: self.runner.revision()?,
        })
    }

    /// These folders of a commit, in a place that lasts until the source is next searched. Each
    /// skill may need another commit, so the rest of the repository is left out if it can be.
    pub fn keep(&self, commit: &str, folders: &[&str]) -> Result<Checkout> {
        let visited = self.visit(commit)?;
        let destination = parent(&visited.folder).join(commit);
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
