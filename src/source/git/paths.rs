//! Asks git about many paths, with one question for each repository that they lie in.

use super::{GitError, output};
use crate::env::{Env, parent, real};
use crate::repo::Repo;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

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

/// Where a folder lies in a repository, with links resolved.
struct RepoFolder {
    root: PathBuf,
    relative: PathBuf,
}

impl RepoFolder {
    fn locate(folder: &Path) -> Option<RepoFolder> {
        let folder = real(folder);
        let root = Repo::around(&folder)?.root;
        // A `.git` folder with neither an index nor objects is no repository, and tracks nothing.
        let git_folder = root.join(".git");
        let lacks = |name: &str| matches!(git_folder.join(name).try_exists(), Ok(false));
        if git_folder.is_dir() && lacks("index") && lacks("objects") {
            return None;
        }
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
