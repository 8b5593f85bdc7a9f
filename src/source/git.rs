//! The user's own `git`: how to run it safely, and what it tracks and ignores.

use crate::env::{Env, parent, real};
use crate::repo::Repo;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitStatus {
    Tracked,
    Ignored,
    /// `git add` would take it.
    Visible,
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

/// What git printed, if it succeeded.
pub fn output(env: &Env, folder: &Path, arguments: &[&str]) -> Option<String> {
    let output = command(env, folder).args(arguments).output().ok()?;
    if !output.status.success() {
        return None;
    }
    let text = String::from_utf8_lossy(&output.stdout);
    Some(text.trim_end().to_owned())
}

/// How git sees each of `paths` that lies in a repository. They need not exist.
pub fn statuses(env: &Env, paths: &[PathBuf]) -> HashMap<PathBuf, GitStatus> {
    let mut statuses = HashMap::new();
    for (root, paths) in group_by_repository(paths) {
        let Some(tracked) = tracked_files(env, &root, &paths) else {
            continue;
        };
        let Some(ignored) = ignored_paths(env, &root, &paths) else {
            continue;
        };
        // A folder is tracked if a file in it is.
        let tracked: HashSet<&Path> = split_paths(&tracked).flat_map(Path::ancestors).collect();
        let ignored: HashSet<&Path> = split_paths(&ignored).collect();
        for path in paths {
            let status = if tracked.contains(path.relative.as_path()) {
                GitStatus::Tracked
            } else if ignored.contains(path.relative.as_path()) {
                GitStatus::Ignored
            } else {
                GitStatus::Visible
            };
            statuses.insert(path.given.to_owned(), status);
        }
    }
    statuses
}

/// A path as the caller gave it, and from the root of its repository.
struct RepoPath<'a> {
    given: &'a Path,
    relative: PathBuf,
}

/// Where a folder lies in a repository, with links resolved.
struct RepoFolder {
    root: PathBuf,
    relative: PathBuf,
}

impl RepoFolder {
    fn locate(folder: &Path) -> Option<RepoFolder> {
        let folder = real(folder);
        let root = Repo::around(&folder)?.root;
        let relative = folder.strip_prefix(&root).ok()?.to_owned();
        Some(RepoFolder { root, relative })
    }
}

fn group_by_repository(paths: &[PathBuf]) -> BTreeMap<PathBuf, Vec<RepoPath<'_>>> {
    // Most of the paths share a few folders, so each is looked up once.
    let mut folders: HashMap<&Path, Option<RepoFolder>> = HashMap::new();
    let mut groups: BTreeMap<PathBuf, Vec<RepoPath<'_>>> = BTreeMap::new();
    for path in paths {
        let folder = folders
            .entry(parent(path))
            .or_insert_with_key(|folder| RepoFolder::locate(folder));
        if let Some(folder) = folder
            && let Some(name) = path.file_name()
        {
            let group = groups.entry(folder.root.clone()).or_default();
            group.push(RepoPath {
                given: path,
                relative: folder.relative.join(name),
            });
        }
    }
    groups
}

/// Git's list of the tracked files in the folders that hold `paths`.
fn tracked_files(env: &Env, root: &Path, paths: &[RepoPath<'_>]) -> Option<String> {
    let folders: HashSet<&str> = paths
        .iter()
        .filter_map(|path| parent(&path.relative).to_str())
        .map(|folder| if folder.is_empty() { "." } else { folder })
        .collect();
    let mut arguments = vec!["--literal-pathspecs", "ls-files", "-z", "--"];
    arguments.extend(folders);
    output(env, root, &arguments)
}

/// Git's list of those of `paths` that an ignore rule matches.
fn ignored_paths(env: &Env, root: &Path, paths: &[RepoPath<'_>]) -> Option<String> {
    let input: String = paths
        .iter()
        .map(|path| format!("./{}\0", path.relative.display()))
        .collect();
    let mut child = command(env, root)
        .args(["check-ignore", "--no-index", "-z", "--stdin"])
        .stdin(Stdio::piped())
        .spawn()
        .ok()?;
    // Git answers while it reads, so writing from this thread could block both.
    let mut stdin = child.stdin.take()?;
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().ok()?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The paths in a list that git printed with `-z`.
fn split_paths(list: &str) -> impl Iterator<Item = &Path> {
    list.split('\0')
        .map(|path| Path::new(path.trim_start_matches("./")))
}
