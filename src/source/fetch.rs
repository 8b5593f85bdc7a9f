//! Fetches a source with the user's `git`, into `sources/` in skillshelf's own folder. Nothing fetched is run.

use super::git;
use super::spec::{Host, Source};
use crate::disk;
use crate::env::Env;
use crate::error::refuse;
use crate::platform;
use crate::store::Lock;
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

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

pub struct Watch<'a> {
    pub limit: Duration,
    pub cancelled: &'a AtomicBool,
    pub progress: &'a dyn Fn(String),
}

fn cache(env: &Env, source: &Source) -> PathBuf {
    env.data_dir.join("sources").join(&disk::digest(source.label().as_bytes())[..16])
}

impl Checkout {
    /// A folder as it is, or a repository as it was last fetched.
    pub fn cached(env: &Env, source: &Source) -> Option<Checkout> {
        if source.host == Host::Local {
            let folder = dunce::canonicalize(&source.url).ok().filter(|folder| folder.is_dir())?;
            return Some(Checkout::of_folder(env, source, folder));
        }
        let revision: Revision = disk::json(&cache(env, source).join("revision.json")).ok()??;
        let folder = dunce::canonicalize(cache(env, source).join(revision.commit.as_ref()?)).ok()?;
        Some(Checkout { source: source.clone(), folder, revision })
    }

    pub fn of_folder(env: &Env, source: &Source, folder: PathBuf) -> Checkout {
        let commit = folder.join(".git").exists().then(|| git::ask(env, &folder, &["rev-parse", "HEAD"])).flatten();
        Checkout { source: source.clone(), folder, revision: Revision { commit, trees: BTreeMap::new() } }
    }

    pub fn fetch(env: &Env, source: &Source, watch: &Watch<'_>) -> Result<Checkout> {
        if source.host != Host::Local {
            if env.demo {
                return Err(refuse(
                    "the demo does not use the network",
                    "Start skillshelf without --demo to fetch a source.",
                ));
            }
            download(env, source, watch).with_context(|| format!("cannot fetch {}", source.label()))?;
        }
        Checkout::cached(env, source)
            .ok_or_else(|| refuse(format!("{} is not a folder", env.show(source.url.as_ref())), "Nothing was changed."))
    }
}

fn download(env: &Env, source: &Source, watch: &Watch<'_>) -> Result<()> {
    let cache = cache(env, source);
    platform::private_folder(&env.data_dir)?;
    let _lock = Lock::wait(&cache, "fetch.lock")?;
    let work = tempfile::tempdir_in(&cache)?;
    let (folder, started) = (work.path(), Instant::now());
    let run = |arguments: &[&str]| run(env, folder, arguments, source, watch, started);
    run(&["init", "--quiet", "--template="])?;
    run(&[
        "fetch",
        "--depth=1",
        "--no-tags",
        "--progress",
        "--",
        source.url_for_git(),
        source.reference.as_deref().unwrap_or("HEAD"),
    ])?;
    run(&["checkout", "--quiet", "--detach", "FETCH_HEAD"])?;
    let ask = |arguments: &[&str]| git::ask(env, folder, arguments).context("git cannot read what it fetched");
    let (commit, listed) = (ask(&["rev-parse", "HEAD"])?, ask(&["ls-tree", "-r", "-d", "-z", "HEAD"])?);
    let tree = |line: &str| {
        line.split_once('\t').and_then(|(about, path)| Some((path.to_owned(), about.rsplit(' ').next()?.to_owned())))
    };
    let trees =
        listed.split('\0').filter_map(tree).chain([(String::new(), ask(&["rev-parse", "HEAD^{tree}"])?)]).collect();
    // Git's own files record the URL.
    fs::remove_dir_all(folder.join(".git"))?;
    for old in disk::children(&cache).iter().filter(|old| old.is_dir() && *old != folder && !old.ends_with(&commit)) {
        fs::remove_dir_all(old)?;
    }
    if !cache.join(&commit).exists() {
        fs::rename(folder, cache.join(&commit))?;
    }
    Ok(fs::write(cache.join("revision.json"), serde_json::to_vec(&Revision { commit: Some(commit), trees })?)?)
}

fn run(
    env: &Env,
    folder: &Path,
    arguments: &[&str],
    source: &Source,
    watch: &Watch<'_>,
    started: Instant,
) -> Result<()> {
    let mut child =
        platform::spawn_apart(git::command(env, folder).args(arguments).stdout(Stdio::null()).stderr(Stdio::piped()))
            .context("cannot run git")?;
    let (sender, receiver) = mpsc::channel();
    let said = BufReader::new(child.stderr.take().context("cannot hear git")?);
    std::thread::spawn(move || said.split(b'\r').map_while(Result::ok).try_for_each(|part| sender.send(part)));
    let mut last = String::new();
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Ok(part) => {
                let text = source.scrub(&String::from_utf8_lossy(&part));
                last = text
                    .lines()
                    .find(|line| line.starts_with("fatal: "))
                    .or(text.lines().last())
                    .unwrap_or(&last)
                    .trim()
                    .to_owned();
                (watch.progress)(last.clone());
            }
            Err(RecvTimeoutError::Disconnected) if child.wait()?.success() => return Ok(()),
            Err(RecvTimeoutError::Disconnected) => bail!("{}", last.trim_start_matches("fatal: ")),
            Err(RecvTimeoutError::Timeout) => {}
        }
        let cancelled = watch.cancelled.load(Ordering::Relaxed);
        if cancelled || started.elapsed() > watch.limit {
            platform::end_group(&mut child)?;
            child.wait()?;
            let late = || {
                refuse(
                    format!("git took longer than the limit of {} seconds", watch.limit.as_secs()),
                    "catalog.timeout_seconds in the config sets it.",
                )
            };
            return Err(if cancelled { anyhow::anyhow!("it was cancelled") } else { late() });
        }
    }
}
