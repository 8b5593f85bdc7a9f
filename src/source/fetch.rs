//! Fetches a source with the user's `git`, into `sources/` in skillshelf's own folder. Nothing fetched is run.

use super::git;
use super::spec::{Host, Source};
use crate::disk;
use crate::env::Env;
use crate::error::refuse;
use crate::platform;
use crate::store::FileLock;
use crate::words::count;
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How often a running git is looked at.
const TICK: Duration = Duration::from_millis(50);
/// How long to wait for the reason of a git that has failed.
const LAST_WORDS: Duration = Duration::from_millis(500);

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

pub struct FetchControl<'a> {
    pub limit: Duration,
    pub cancelled: &'a AtomicBool,
    pub progress: &'a dyn Fn(String),
}

fn cache(env: &Env, source: &Source) -> PathBuf {
    env.data_dir
        .join("sources")
        .join(&disk::digest(source.label().as_bytes())[..16])
}

impl Checkout {
    /// A folder as it is, or a repository as it was last fetched.
    pub fn cached(env: &Env, source: &Source) -> Option<Checkout> {
        if source.host == Host::Local {
            let folder = dunce::canonicalize(&source.url)
                .ok()
                .filter(|folder| folder.is_dir())?;
            return Some(Checkout::of_folder(env, source, folder));
        }
        let revision: Revision = disk::json(&cache(env, source).join("revision.json")).ok()??;
        let folder =
            dunce::canonicalize(cache(env, source).join(revision.commit.as_ref()?)).ok()?;
        Some(Checkout {
            source: source.clone(),
            folder,
            revision,
        })
    }

    pub fn of_folder(env: &Env, source: &Source, folder: PathBuf) -> Checkout {
        let commit = folder
            .join(".git")
            .exists()
            .then(|| git::ask(env, &folder, &["rev-parse", "HEAD"]))
            .flatten();
        Checkout {
            source: source.clone(),
            folder,
            revision: Revision {
                commit,
                trees: BTreeMap::new(),
            },
        }
    }

    pub fn fetch(env: &Env, source: &Source, watch: &FetchControl<'_>) -> Result<Checkout> {
        if source.host != Host::Local {
            if env.demo {
                return Err(refuse(
                    "the demo does not use the network",
                    "Start skillshelf without --demo to fetch a source.",
                ));
            }
            download(env, source, watch)
                .with_context(|| format!("cannot fetch {}", source.label()))?;
        }
        Checkout::cached(env, source).ok_or_else(|| {
            refuse(
                format!("{} is not a folder", env.show(source.url.as_ref())),
                "Nothing was changed.",
            )
        })
    }
}

fn download(env: &Env, source: &Source, watch: &FetchControl<'_>) -> Result<()> {
    let cache = cache(env, source);
    platform::private_folder(&env.data_dir)?;
    let _lock = FileLock::wait(&cache, "fetch.lock")?;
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
    let ask = |arguments: &[&str]| {
        git::ask(env, folder, arguments).context("git cannot read what it fetched")
    };
    let (commit, listed) = (
        ask(&["rev-parse", "HEAD"])?,
        ask(&["ls-tree", "-r", "-d", "-z", "HEAD"])?,
    );
    let tree = |line: &str| {
        line.split_once('\t')
            .and_then(|(about, path)| Some((path.to_owned(), about.rsplit(' ').next()?.to_owned())))
    };
    let trees = listed
        .split('\0')
        .filter_map(tree)
        .chain([(String::new(), ask(&["rev-parse", "HEAD^{tree}"])?)])
        .collect();
    // Git's own files record the URL.
    fs::remove_dir_all(folder.join(".git"))?;
    for old in disk::children(&cache)
        .iter()
        .filter(|old| old.is_dir() && *old != folder && !old.ends_with(&commit))
    {
        fs::remove_dir_all(old)?;
    }
    if !cache.join(&commit).exists() {
        fs::rename(folder, cache.join(&commit))?;
    }
    Ok(fs::write(
        cache.join("revision.json"),
        serde_json::to_vec(&Revision {
            commit: Some(commit),
            trees,
        })?,
    )?)
}

fn run(
    env: &Env,
    folder: &Path,
    arguments: &[&str],
    source: &Source,
    watch: &FetchControl<'_>,
    started: Instant,
) -> Result<()> {
    let mut child = platform::spawn_apart(
        git::command(env, folder)
            .args(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::piped()),
    )
    .context("cannot run git")?;
    let (sender, receiver) = mpsc::channel();
    let mut said = BufReader::new(child.stderr.take().context("cannot hear git")?)
        .bytes()
        .map_while(Result::ok)
        .peekable();
    std::thread::spawn(move || {
        while said.peek().is_some() {
            let line: Vec<u8> = said
                .by_ref()
                .take_while(|byte| !b"\r\n".contains(byte))
                .collect();
            if sender.send(line).is_err() {
                break;
            }
        }
    });
    let mut last = String::new();
    loop {
        // Git's end is not the end of what it says: an ssh that keeps its connection holds the pipe open.
        let ended = child.try_wait()?;
        match (
            receiver.recv_timeout(if ended.is_some() { LAST_WORDS } else { TICK }),
            ended,
        ) {
            (_, Some(status)) if status.success() => return Ok(()),
            (Ok(line), _) => {
                let line = source.scrub(String::from_utf8_lossy(&line).trim());
                if !line.is_empty() && !last.starts_with("fatal: ") {
                    (watch.progress)(line.clone());
                    last = line;
                }
            }
            (Err(_), Some(status)) if last.is_empty() => bail!("git ended with {status}"),
            (Err(_), Some(_)) => bail!("{}", last.trim_start_matches("fatal: ")),
            (Err(RecvTimeoutError::Disconnected), None) => std::thread::sleep(TICK / 25),
            (Err(RecvTimeoutError::Timeout), None) => {}
        }
        let cancelled = watch.cancelled.load(Ordering::Relaxed);
        if cancelled || started.elapsed() > watch.limit {
            // It may have ended by itself just now.
            platform::end_group(&mut child).or_else(|_| child.kill())?;
            child.wait()?;
            let late = || {
                refuse(
                    format!(
                        "git took longer than the limit of {}",
                        count(watch.limit.as_secs() as usize, "second")
                    ),
                    "catalog.timeout_seconds in the config sets it.",
                )
            };
            return Err(if cancelled {
                anyhow::anyhow!("it was cancelled")
            } else {
                late()
            });
        }
    }
}
