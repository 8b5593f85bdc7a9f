//! The user's own `git`, asked what it tracks and ignores.

use crate::env::{Env, parent, real};
use crate::repo::Repo;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitStatus {
    Tracked,
    Ignored,
    /// `git add` would take it.
    Visible,
}

/// A git that runs nothing from the repository and never prompts.
pub fn command(env: &Env, folder: &Path) -> Command {
    let mut git = env.command("git");
    for setting in [
        "core.fsmonitor=false",
        "core.hooksPath=/dev/null",
        "core.autocrlf=false",
        "protocol.ext.allow=never",
        "gc.auto=0",
        "maintenance.auto=false",
    ] {
        git.args(["-c", setting]);
    }
    for inherited in [
        "GIT_DIR",
        "GIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_COMMON_DIR",
        "GIT_OBJECT_DIRECTORY",
    ] {
        git.env_remove(inherited);
    }
    git.envs([
        ("GIT_TERMINAL_PROMPT", "0"),
        ("GCM_INTERACTIVE", "never"),
        ("GIT_LFS_SKIP_SMUDGE", "1"),
        ("GIT_OPTIONAL_LOCKS", "0"),
    ]);
    // ssh opens the terminal by itself, unless it is made to ask a program.
    git.envs([
        ("SSH_ASKPASS_REQUIRE", "force"),
        ("SSH_ASKPASS", env.var("SSH_ASKPASS").unwrap_or("false")),
    ]);
    git.env("GIT_CEILING_DIRECTORIES", parent(folder))
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    git
}

/// What git printed, if it succeeded.
pub fn ask(env: &Env, folder: &Path, arguments: &[&str]) -> Option<String> {
    let output = command(env, folder)
        .args(arguments)
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(
        String::from_utf8_lossy(&output.stdout)
            .trim_end()
            .to_owned(),
    )
}

/// How git sees each of `paths` that lies in a repository. They need not exist.
pub fn statuses(env: &Env, paths: &[PathBuf]) -> HashMap<PathBuf, GitStatus> {
    let mut places: HashMap<&Path, Option<(PathBuf, PathBuf)>> = HashMap::new();
    let mut by_repo: BTreeMap<PathBuf, Vec<(&PathBuf, PathBuf)>> = BTreeMap::new();
    for path in paths {
        let place = places.entry(parent(path)).or_insert_with_key(|folder| {
            let folder = real(folder);
            let root = Repo::around(&folder)?.root;
            Some((folder.strip_prefix(&root).ok()?.to_owned(), root))
        });
        if let (Some((within, root)), Some(name)) = (place, path.file_name()) {
            by_repo
                .entry(root.clone())
                .or_default()
                .push((path, within.join(name)));
        }
    }
    by_repo
        .iter()
        .filter_map(|(root, paths)| in_repo(env, root, paths))
        .flatten()
        .collect()
}

fn in_repo(
    env: &Env,
    root: &Path,
    paths: &[(&PathBuf, PathBuf)],
) -> Option<Vec<(PathBuf, GitStatus)>> {
    let folders: HashSet<&str> = paths
        .iter()
        .filter_map(|(_, relative)| parent(relative).to_str())
        .map(|folder| if folder.is_empty() { "." } else { folder })
        .collect();
    let listed = ask(
        env,
        root,
        &["--literal-pathspecs", "ls-files", "-z", "--"]
            .into_iter()
            .chain(folders)
            .collect::<Vec<_>>(),
    )?;
    let tracked: HashSet<&Path> = listed
        .split('\0')
        .flat_map(|file| Path::new(file).ancestors())
        .collect();
    let mut child = command(env, root)
        .args(["check-ignore", "--no-index", "-z", "--stdin"])
        .stdin(Stdio::piped())
        .spawn()
        .ok()?;
    let (mut input, asked) = (
        child.stdin.take()?,
        paths
            .iter()
            .map(|(_, relative)| format!("./{}\0", relative.display()))
            .collect::<String>(),
    );
    std::thread::spawn(move || input.write_all(asked.as_bytes()));
    let answer = String::from_utf8_lossy(&child.wait_with_output().ok()?.stdout).into_owned();
    let ignored: HashSet<&Path> = answer
        .split('\0')
        .map(|path| Path::new(path.trim_start_matches("./")))
        .collect();
    let standing = |relative: &Path| match (tracked.contains(relative), ignored.contains(relative))
    {
        (true, _) => GitStatus::Tracked,
        (false, true) => GitStatus::Ignored,
        (false, false) => GitStatus::Visible,
    };
    Some(
        paths
            .iter()
            .map(|(path, relative)| ((*path).clone(), standing(relative)))
            .collect(),
    )
}
