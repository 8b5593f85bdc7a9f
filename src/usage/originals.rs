//! Finds the folder that another agent's use counts for: the original behind a link or a synced copy.

use crate::env::{parent, real, tidy};
use crate::skill::candidate::{SKILL_FILE, folder_or_file};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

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
