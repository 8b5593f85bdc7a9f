//! The user's own `git`: how to run it safely, and what it tracks and ignores.

mod ignored;
mod paths;
mod status;

pub use ignored::{Ignored, ignored_within};
pub use status::{GitStatus, statuses};

use crate::env::{Env, parent};
use crate::platform;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// For a question about a repository on this machine. A fetch has its own limit.
pub const TIME_LIMIT: Duration = Duration::from_secs(5);
/// How often to look whether a git that has closed its output has ended.
const EXIT_POLL: Duration = Duration::from_micros(200);

/// With these, git runs no program that a repository names, converts no line ends and starts no
/// work in the background.
const SETTINGS: [&str; 6] = [
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.autocrlf=false",
    "protocol.ext.allow=never",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// These would point git at another repository. They are set when skillshelf runs in a git hook.
const REPOSITORY_VARIABLES: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
];

/// Why git gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitError {
    CannotRun,
    TimedOut,
    /// It ended with an error, as it does in a repository that is damaged or someone else's.
    Failed,
}

/// A git that runs nothing from the repository at `folder`, and never prompts.
pub fn command(env: &Env, folder: &Path) -> Command {
    let mut git = env.command("git");
    for setting in SETTINGS {
        git.args(["-c", setting]);
    }
    for variable in REPOSITORY_VARIABLES {
        git.env_remove(variable);
    }
    git.env("GIT_TERMINAL_PROMPT", "0");
    git.env("GCM_INTERACTIVE", "never");
    git.env("GIT_LFS_SKIP_SMUDGE", "1");
    git.env("GIT_OPTIONAL_LOCKS", "0");
    // ssh opens the terminal by itself, unless it is made to ask a program.
    git.env("SSH_ASKPASS_REQUIRE", "force");
    git.env("SSH_ASKPASS", env.var("SSH_ASKPASS").unwrap_or("false"));
    git.env("GIT_CEILING_DIRECTORIES", parent(folder));
    git.current_dir(folder);
    git.stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    git
}

/// What git printed.
pub fn output(env: &Env, folder: &Path, arguments: &[&str]) -> Result<String, GitError> {
    let (status, text) = run(command(env, folder).args(arguments), String::new())?;
    if !status.success() {
        return Err(GitError::Failed);
    }
    Ok(text.trim_end().to_owned())
}

/// Runs git with this input, and ends it if it is not done within the time limit.
fn run(command: &mut Command, input: String) -> Result<(ExitStatus, String), GitError> {
    let deadline = Instant::now() + TIME_LIMIT;
    command.stdin(Stdio::piped());
    let mut child = platform::spawn_apart(command).map_err(|_| GitError::CannotRun)?;
    let result = converse(&mut child, input, deadline);
    if result.is_err() {
        kill(&mut child).map_err(|_| GitError::Failed)?;
    }
    result
}

fn converse(
    child: &mut Child,
    input: String,
    deadline: Instant,
) -> Result<(ExitStatus, String), GitError> {
    let mut stdin = child.stdin.take().ok_or(GitError::CannotRun)?;
    let mut stdout = child.stdout.take().ok_or(GitError::CannotRun)?;
    // Git answers while it reads, so writing and reading on one thread could block both.
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(stdout.read_to_end(&mut bytes).map(|_| bytes))
    });

    let bytes = match receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        Ok(Ok(bytes)) => bytes,
        Ok(Err(_)) => return Err(GitError::Failed),
        Err(_) => return Err(GitError::TimedOut),
    };
    loop {
        if let Some(status) = child.try_wait().map_err(|_| GitError::Failed)? {
            return Ok((status, String::from_utf8_lossy(&bytes).into_owned()));
        }
        if Instant::now() > deadline {
            return Err(GitError::TimedOut);
        }
        thread::sleep(EXIT_POLL);
    }
}

/// Ends a git, and whatever it started.
pub fn kill(child: &mut Child) -> io::Result<()> {
    // Its group is gone if it ended by itself just now.
    if platform::end_group(child).is_err() {
        child.kill()?;
    }
    child.wait()?;
    Ok(())
}
