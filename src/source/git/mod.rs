//! The user's own `git`: how to run it safely, and what it tracks and ignores.

mod ignored;

use crate::env::{Env, parent, real};
use crate::platform;
use crate::repo::Repo;
pub use ignored::{Ignored, ignored_within};
use ignored::{TrackedFiles, ignore_files};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fmt, thread};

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

/// A path as the caller gave it, and from the root of its repository.
pub struct RepoPath<'a> {
    pub given: &'a Path,
    pub relative: PathBuf,
}

/// The answer for each of `paths` that lies in a repository. `ask` is given a repository's root and
/// its paths, and answers in their order.
pub fn ask_each_repository<T>(
    paths: &[PathBuf],
    ask: impl Fn(&Path, &[RepoPath<'_>]) -> Result<Vec<T>, GitError>,
) -> Vec<(&Path, Result<T, GitError>)> {
    let mut all = Vec::new();
    // A git that hangs is waited for once, and not once for each repository.
    let mut has_hung = false;
    for (root, paths) in group_by_repository(paths) {
        let result = if has_hung {
            Err(GitError::TimedOut)
        } else {
            ask(&root, &paths)
        };
        let given = paths.iter().map(|path| path.given);
        match result {
            Ok(answers) => all.extend(given.zip(answers.into_iter().map(Ok))),
            Err(error) => {
                has_hung = error == GitError::TimedOut;
                all.extend(given.map(|path| (path, Err(error))));
            }
        }
    }
    all
}

/// What `git ls-files` lists with these options, in the folders that hold `paths`.
pub fn list_beside<'a>(
    env: &Env,
    root: &Path,
    options: &[&str],
    paths: impl Iterator<Item = &'a Path>,
) -> Result<String, GitError> {
    let folders: HashSet<&str> = paths
        .filter_map(|path| path.parent().unwrap_or(path).to_str())
        .map(|folder| if folder.is_empty() { "." } else { folder })
        .collect();
    if folders.is_empty() {
        return Ok(String::new());
    }
    let mut arguments = vec!["--literal-pathspecs", "ls-files", "-z"];
    arguments.extend(options);
    arguments.push("--");
    arguments.extend(folders);
    output(env, root, &arguments)
}

/// The root of the repository that a folder lies in, and the way from there, with links resolved.
fn place_in_repository(folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let folder = real(folder);
    let root = Repo::around(&folder)?.root;
    // A `.git` folder with neither an index nor objects is no repository, and tracks nothing.
    let git_folder = root.join(".git");
    let lacks = |name: &str| matches!(git_folder.join(name).try_exists(), Ok(false));
    if git_folder.is_dir() && lacks("index") && lacks("objects") {
        return None;
    }
    let relative = folder.strip_prefix(&root).ok()?.to_owned();
    Some((root, relative))
}

fn group_by_repository(paths: &[PathBuf]) -> BTreeMap<PathBuf, Vec<RepoPath<'_>>> {
    // Most of the paths share a few folders, so each is looked up once.
    let mut places = HashMap::new();
    let mut groups: BTreeMap<PathBuf, Vec<RepoPath<'_>>> = BTreeMap::new();
    for path in paths {
        let place = places.entry(parent(path));
        if let Some((root, folder)) = place.or_insert_with(|| place_in_repository(parent(path)))
            && let Some(name) = path.file_name()
        {
            let group = groups.entry(root.clone()).or_default();
            group.push(RepoPath {
                given: path,
                relative: folder.join(name),
            });
        }
    }
    groups
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitStatus {
    Tracked,
    Ignored,
    /// `git add` would take it.
    Visible,
    /// It lies in a repository, and may be any of the above.
    Unknown(GitError),
}

/// How git sees each of `paths` that lies in a repository. They need not exist.
pub fn statuses(env: &Env, paths: &[PathBuf]) -> HashMap<PathBuf, GitStatus> {
    let answers = ask_each_repository(paths, |root, paths| statuses_in(env, root, paths));
    let mut statuses = HashMap::new();
    for (path, answer) in answers {
        statuses.insert(path.to_owned(), answer.unwrap_or_else(GitStatus::Unknown));
    }
    statuses
}

fn statuses_in(env: &Env, root: &Path, paths: &[RepoPath<'_>]) -> Result<Vec<GitStatus>, GitError> {
    let relative = paths.iter().map(|path| path.relative.as_path());
    let listed = list_beside(env, root, &[], relative.clone())?;
    // A folder is tracked if a file in it is.
    let files = listed.split_terminator('\0').map(Path::new);
    let tracked: HashSet<&Path> = files.flat_map(Path::ancestors).collect();
    let ignored = ignore_files(env, root, TrackedFiles::Count, relative.clone())?;

    let mut statuses = Vec::new();
    for path in relative {
        statuses.push(if tracked.contains(path) {
            GitStatus::Tracked
        } else if ignored.contains_key(path) {
            GitStatus::Ignored
        } else {
            GitStatus::Visible
        });
    }
    Ok(statuses)
}

impl fmt::Display for GitError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = TIME_LIMIT.as_secs();
        match self {
            GitError::CannotRun => write!(out, "git cannot be run"),
            GitError::TimedOut => write!(out, "git gave no answer within {limit} seconds"),
            GitError::Failed => write!(out, "git cannot read the repository"),
        }
    }
}

impl std::error::Error for GitError {}
