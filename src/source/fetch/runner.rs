//! Runs the git commands of one fetch: passes on their progress, and ends them when the fetch is
//! cancelled or out of time.

use super::FetchControl;
use crate::env::Env;
use crate::error::refuse;
use crate::platform;
use crate::source::git;
use crate::source::spec::Source;
use crate::words::count;
use anyhow::{Context, Result, anyhow, bail};
use std::io::{BufReader, Read};
use std::path::Path;
use std::process::{ChildStderr, Command, Stdio};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How often a running git is looked at.
const POLL: Duration = Duration::from_millis(50);
/// The same, once it has closed its stderr and so is about to end.
const EXIT_POLL: Duration = Duration::from_millis(2);
/// How long to wait for the reason of a git that has failed.
const REASON_WAIT: Duration = Duration::from_millis(500);
/// How git starts the line that says why it failed.
const FATAL: &str = "fatal: ";

pub struct GitRunner<'a> {
    env: &'a Env,
    folder: &'a Path,
    source: &'a Source,
    control: &'a FetchControl<'a>,
    started: Instant,
}

impl<'a> GitRunner<'a> {
    /// The time limit counts from now.
    pub fn new(
        env: &'a Env,
        folder: &'a Path,
        source: &'a Source,
        control: &'a FetchControl<'a>,
    ) -> GitRunner<'a> {
        GitRunner {
            env,
            folder,
            source,
            control,
            started: Instant::now(),
        }
    }

    /// Makes the folder an empty repository with this hash, whichever the user's git prefers.
    pub fn init(&self, hash: &str) -> Result<()> {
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
