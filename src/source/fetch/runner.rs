//! Runs the git commands of one fetch: passes on their progress, and ends them when the fetch is
//! cancelled or out of time.

use super::{FetchControl, Revision};
use crate::env::Env;
use crate::error::refuse;
use crate::platform;
use crate::source::git;
use crate::source::spec::Source;
use crate::words::count;
use anyhow::{Context, Result, anyhow, bail};
use std::collections::BTreeMap;
use std::io::{BufReader, Read};
use std::path::Path;
use std::process::{ChildStderr, Command, Stdio};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

/// How often a running git is looked at.
const POLL: Duration = Duration::from_millis(50);
/// The same, once it has closed its stderr and so is about to end.
const EXIT_POLL: Duration = Duration::from_millis(2);
/// How long to wait for the reason of a git that has failed.
const REASON_WAIT: Duration = Duration::from_millis(500);
/// How git starts the line that says why it failed.
const FATAL: &str = "fatal: ";

/// What git says, in its two protocols, when the other side uses another hash.
const OTHER_HASH: [&str; 2] = ["sha256", "object format"];

pub struct GitRunner<'a> {
    pub env: &'a Env,
    pub folder: &'a Path,
    pub source: &'a Source,
    pub control: &'a FetchControl<'a>,
    /// The time limit counts from here.
    pub started: Instant,
}

impl GitRunner<'_> {
    /// Makes the folder a repository, and runs `git fetch` in it with these arguments.
    pub fn fetch(&self, arguments: &[&str]) -> Result<()> {
        let fetch = |hash| {
            self.init(hash)?;
            self.run(&[&["fetch", "--no-tags", "--progress"], arguments].concat())
        };
        // A repository can fetch only from one with the same hash, and only the refusal tells which.
        if let Err(error) = fetch("sha1") {
            let reason = error.to_string();
            if !OTHER_HASH.iter().any(|words| reason.contains(words)) {
                return Err(error);
            }
            fs::remove_dir_all(self.folder.join(".git"))?;
            fetch("sha256")?;
        }
        // The repository may name a filter of the user's, such as that of LFS, which is a program.
        let info = self.folder.join(".git").join("info");
        fs::create_dir_all(&info)?;
        fs::write(info.join("attributes"), "* -filter\n")?;
        Ok(())
    }

    /// What git says of the repository that was fetched.
    pub fn read(&self, arguments: &[&str]) -> Result<String> {
        git::output(self.env, self.folder, arguments).context("cannot read what was fetched")
    }

    /// Of the commit that is checked out. The top folder has the empty path.
    pub fn revision(&self) -> Result<Revision> {
        let commit = Some(self.read(&["rev-parse", "HEAD"])?);
        let mut trees = BTreeMap::new();
        // Each line is `<mode> tree <id>\t<path>`.
        let listed = self.read(&["ls-tree", "-r", "-d", "-z", "HEAD"])?;
        for line in listed.split('\0') {
            if let Some((object, path)) = line.split_once('\t')
                && let Some(id) = object.rsplit(' ').next()
            {
                trees.insert(path.to_owned(), id.to_owned());
            }
        }
        trees.insert(String::new(), self.read(&["rev-parse", "HEAD^{tree}"])?);
        Ok(Revision { commit, trees })
    }

    /// Makes the folder an empty repository with this hash, whichever the user's git prefers.
    fn init(&self, hash: &str) -> Result<()> {
        let mut command = git::command(self.env, self.folder);
        // A git that is too old to know the variable passes over it, but would refuse an option.
        command.env("GIT_DEFAULT_HASH", hash);
        self.finish(command.args(["init", "--quiet", "--template="]))
    }

    pub fn run(&self, arguments: &[&str]) -> Result<()> {
        self.finish(git::command(self.env, self.folder).args(arguments))
    }

    /// Runs git to its end. If it fails, the error is its first fatal line, or else its last line.
    fn finish(&self, command: &mut Command) -> Result<()> {
        command.stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = platform::spawn_apart(command).context("cannot run git")?;
        let stderr = child.stderr.take().context("cannot hear git")?;
        let lines = read_lines_in_background(stderr);

        let mut reason = String::new();
        loop {
            match child.try_wait()? {
                Some(status) if status.success() => return Ok(()),
                // The pipe may never close: an ssh that keeps its connection holds it open.
                Some(status) => match lines.recv_timeout(REASON_WAIT) {
                    Ok(line) => self.report(&line, &mut reason),
                    Err(_) if reason.is_empty() => bail!("git ended with {status}"),
                    Err(_) => bail!("{}", reason.trim_start_matches(FATAL)),
                },
                None => match lines.recv_timeout(POLL) {
                    Ok(line) => self.report(&line, &mut reason),
                    Err(RecvTimeoutError::Disconnected) => thread::sleep(EXIT_POLL),
                    Err(RecvTimeoutError::Timeout) => {}
                },
            }
            if let Some(error) = self.interruption() {
                git::kill(&mut child)?;
                return Err(error);
            }
        }
    }

    /// Passes a line on as progress, and keeps it as the `reason` for a failure. What follows a
    /// fatal line is only advice, and is dropped.
    fn report(&self, line: &[u8], reason: &mut String) {
        let line = self.source.scrub(String::from_utf8_lossy(line).trim());
        if line.is_empty() || reason.starts_with(FATAL) {
            return;
        }
        (self.control.progress)(line.clone());
        *reason = line;
    }

    /// Why the fetch must stop now, if it must.
    fn interruption(&self) -> Option<anyhow::Error> {
        if self.control.cancelled.load(Ordering::Relaxed) {
            return Some(anyhow!("it was cancelled"));
        }
        if self.started.elapsed() > self.control.limit {
            let limit = count(self.control.limit.as_secs() as usize, "second");
            return Some(refuse(
                format!("git took longer than the limit of {limit}"),
                "catalog.timeout_seconds in the config sets it.",
            ));
        }
        None
    }
}

/// Git redraws its progress with a carriage return, so that ends a line too.
fn read_lines_in_background(stderr: ChildStderr) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = BufReader::new(stderr)
            .bytes()
            .map_while(Result::ok)
            .peekable();
        while bytes.peek().is_some() {
            let line = bytes.by_ref().take_while(|byte| !b"\r\n".contains(byte));
            if sender.send(line.collect()).is_err() {
                break;
            }
        }
    });
    receiver
}
