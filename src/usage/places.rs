//! Where the folders of past sessions are today: in which checkout, and under which home.

use crate::agent::claude::transcript::outside_worktree;
use crate::disk;
use crate::env::{Env, parent, real, tidy};
use crate::repo::Repo;
use crate::skill::candidate::{SKILL_FILE, folder_or_file};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

/// A folder that a session started in.
#[derive(Clone, Debug)]
pub struct Place {
    /// As the session recorded it.
    pub cwd: PathBuf,
    /// Today's folder, in the main checkout. It is `cwd` if nothing is known.
    pub folder: PathBuf,
    /// The root of that checkout, or else `folder`.
    pub project: PathBuf,
    pub exists: bool,
}

impl Place {
    /// `recorded_repo` is the repository that was around `cwd` when the ledger first saw it.
    pub fn find(env: &Env, cwd: PathBuf, recorded_repo: Option<Repo>) -> Place {
        let in_main_checkout = match recorded_repo {
            Some(repo) => repo.in_main(&cwd),
            None => cwd.clone(),
        };
        let Some(today) = locate(env, &cwd, &in_main_checkout) else {
            return Place {
                cwd,
                folder: in_main_checkout.clone(),
                project: in_main_checkout,
                exists: false,
            };
        };
        let (folder, project) = match Repo::around(&today) {
            // A home that is kept in git does not make one project of all that is in it.
            Some(repo) if repo.root != env.real_home => (repo.in_main(&today), repo.main),
            _ => (today.clone(), today),
        };
        Place {
            cwd,
            folder,
            project,
            exists: true,
        }
    }

    /// Today's counterpart of a folder above or below the one that the session started in.
    pub fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        if !path.starts_with(&self.cwd) && !self.cwd.starts_with(path) {
            return None;
        }
        let relative = pathdiff::diff_paths(path, &self.cwd)?;
        Some(tidy(&self.folder.join(relative)))
    }
}

/// What tells the repository at `main` from all others, and stays when its folder is renamed: a digest of the
/// first line of its reflog, which has the first commit and the second at which it was made or cloned.
pub fn repo_mark(main: &Path) -> Option<String> {
    const MAX_BYTES: u64 = 4096;
    let reflog = main.join(".git/logs/HEAD");
    if !reflog.is_file() {
        return None;
    }
    let file = File::open(reflog).ok()?;
    let first_line = BufReader::new(file.take(MAX_BYTES))
        .split(b'\n')
        .next()?
        .ok()?;
    Some(disk::digest(&first_line))
}

/// The folder that stands for `cwd` today, if there is one.
fn locate(env: &Env, cwd: &Path, in_main_checkout: &Path) -> Option<PathBuf> {
    for folder in [cwd, in_main_checkout] {
        if is_present(folder) {
            return Some(folder.to_owned());
        }
    }
    if let Some(folder) = outside_worktree(cwd)
        && is_present(&folder)
    {
        return Some(folder);
    }
    find_moved(env, in_main_checkout)
}

fn is_present(folder: &Path) -> bool {
    folder.is_absolute() && folder.is_dir()
}

/// Finds a folder from an old home or another machine: the longest end of its path that names a folder in this
/// home, or beside the current project. `/Users/ann/code/web` may be `/home/ann/code/web` here.
fn find_moved(env: &Env, gone: &Path) -> Option<PathBuf> {
    // A folder that is gone from this home was deleted, not moved.
    if gone.starts_with(&env.real_home) {
        return None;
    }
    // The path may be another system's, so it is split as text.
    let text = gone.to_string_lossy();
    let parts: Vec<&str> = text
        .split(['/', '\\'])
        .filter(|part| !part.is_empty() && *part != "..")
        .collect();
    let project = match Repo::around(&env.cwd) {
        Some(repo) => repo.main,
        None => env.cwd.clone(),
    };
    for skipped in 1..parts.len() {
        let end: PathBuf = parts[skipped..].iter().collect();
        for base in [&env.real_home, parent(&project)] {
            let folder = base.join(&end);
            if folder.is_dir() {
                return Some(folder);
            }
        }
    }
    None
}

/// A log can hold anything, and no real path is longer.
const MAX_PATH: usize = 4096;
/// As many as the system follows.
const MAX_LINKS: usize = 40;

#[derive(Debug, Default)]
pub struct Originals {
    /// The source of each copy that `sync` has made. Both are real paths.
    sources: BTreeMap<PathBuf, PathBuf>,
    /// Claude Code's folder of personal skills, with links resolved.
    pub personal_skills: PathBuf,
}

impl Originals {
    /// `copies` are pairs of a copy's folder and its source's.
    pub fn new(claude_dir: &Path, copies: impl Iterator<Item = (PathBuf, PathBuf)>) -> Originals {
        let sources = copies.map(|(copy, source)| (real(&copy), resolve_skill(&source)));
        Originals {
            sources: sources.collect(),
            personal_skills: real(&claude_dir.join("skills")),
        }
    }

    /// For a folder as a log names it. It is looked up when the log is read, because the link or the copy may be
    /// gone later.
    pub fn of_logged(&self, folder: &str) -> String {
        let path = Path::new(folder);
        if !path.is_absolute() || folder.len() > MAX_PATH {
            return folder.to_owned();
        }
        self.of_real(&resolve_skill(path)).display().to_string()
    }

    /// For a skill's folder or file whose links are resolved. It does not look at the disk.
    pub fn of_real(&self, skill: &Path) -> PathBuf {
        let folder = folder_or_file(skill);
        for above in folder.ancestors() {
            if let Some(source) = self.sources.get(above) {
                return without_plugin_version(&replace_start(folder, above, source));
            }
        }
        without_plugin_version(folder)
    }
}

/// The `SKILL.md` may itself be a link.
fn resolve_skill(folder: &Path) -> PathBuf {
    folder_or_file(&resolve(&folder.join(SKILL_FILE))).to_owned()
}

/// Like `real`, but it also follows a link whose target is gone, as that of an archived skill is.
fn resolve(path: &Path) -> PathBuf {
    if let Ok(resolved) = dunce::canonicalize(path) {
        return resolved;
    }
    let mut path = real(path);
    for _ in 0..MAX_LINKS {
        let target_of = |link: &Path| Some((link.to_owned(), fs::read_link(link).ok()?));
        let Some((link, target)) = path.ancestors().find_map(target_of) else {
            break;
        };
        let target = tidy(&parent(&link).join(target));
        path = real(&replace_start(&path, &link, &target));
    }
    path
}

/// The version in `plugins/cache/MARKET/PLUGIN/VERSION/…` changes with each update.
fn without_plugin_version(folder: &Path) -> PathBuf {
    let is_version = |above: &&Path| parent(parent(parent(above))).ends_with("plugins/cache");
    match folder.ancestors().find(is_version) {
        Some(version) => replace_start(folder, version, &version.with_file_name("*")),
        None => folder.to_owned(),
    }
}

/// `path`, which starts with `old`, as the same place below `new`.
pub fn replace_start(path: &Path, old: &Path, new: &Path) -> PathBuf {
    let rest = path.components().skip(old.components().count());
    new.components().chain(rest).collect()
}
