//! The files in a skill's folder, and whether they can be copied.

mod contents;
mod git_tree;
mod installed;
mod omissions;
mod swap;

use crate::env::{leaf, real};
use crate::skill::candidate::SKILL_FILE;
use crate::skill::text::collate;
use crate::source::git::GitError;
use crate::{disk, platform};
use anyhow::Result;
pub use contents::Contents;
pub use installed::Installation;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
pub use swap::Swap;
use walkdir::{DirEntry, WalkDir};

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 200 << 20;
/// A larger file is not searched for text.
const TEXT_LIMIT: u64 = 256 << 10;

const SCRIPT_EXTENSIONS: [&str; 9] = ["sh", "bash", "py", "js", "mjs", "cjs", "rb", "pl", "ps1"];
const CACHE_NAMES: [&str; 4] = ["__pycache__", "__pypackages__", ".DS_Store", "Thumbs.db"];
/// Where package managers put what a skill's scripts need.
const DEPENDENCY_FOLDERS: [&str; 3] = ["node_modules", ".venv", "venv"];

/// A list of a folder's files, without their bytes and without `.git`.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub folder: PathBuf,
    /// In collation order.
    pub files: Vec<BundleFile>,
    /// With a flaw, `files` is incomplete.
    pub flaw: Option<BundleFlaw>,
    pub has_git: bool,
    /// Every link in it, wherever it leads.
    pub links: Vec<PathBuf>,
    /// The links that lead nowhere, from the folder. They are not among `files`.
    pub dead_links: Vec<String>,
    /// What is kept out of `files` because it may be secret.
    pub withheld: Vec<String>,
    /// Git could not say what it ignores, so what is withheld is what only its owner can read.
    git_error: Option<GitError>,
}

/// Why a folder cannot be copied. The paths are from the folder.
#[derive(Clone, Debug, PartialEq, Eq, strum::Display)]
pub enum BundleFlaw {
    #[strum(to_string = "it is over the limit of 200 MB or 10,000 files")]
    TooLarge,
    #[strum(to_string = "a file's name is not UTF-8")]
    NameNotUtf8,
    #[strum(to_string = "{0} is a link that leads out of the skill's folder")]
    LinkLeadsOut(String),
    #[strum(to_string = "{0} is not a regular file")]
    NotAFile(String),
    /// With the system's message.
    #[strum(to_string = "{0}")]
    Unreadable(String),
}

#[derive(Clone, Debug, Default)]
pub struct BundleFile {
    /// From the folder, with `/` between the parts.
    pub path: String,
    pub size: u64,
    pub executable: bool,
    /// Only its owner may read it, although others may read the `SKILL.md`.
    private: bool,
    /// A link to another file of the bundle. It is copied as a file.
    pub linked: bool,
    /// What that link holds, which is what git stores for it.
    link_target: String,
}

impl Bundle {
    /// Lists a folder without following a link out of it.
    pub fn read(folder: &Path) -> Bundle {
        Bundle::read_skipping(folder, |_| false)
    }

    /// Lists a folder without these files and subfolders, however much they hold.
    fn read_without(folder: &Path, paths: &[String]) -> Bundle {
        let paths: HashSet<PathBuf> = paths.iter().map(|path| folder.join(path)).collect();
        Bundle::read_skipping(folder, |path| paths.contains(path))
    }

    fn read_skipping(folder: &Path, is_skipped: impl Fn(&Path) -> bool) -> Bundle {
        let mut bundle = Bundle {
            folder: folder.to_owned(),
            has_git: disk::taken(&folder.join(".git")),
            ..Bundle::default()
        };
        let mut bytes = 0;
        let walk = WalkDir::new(folder).min_depth(1).into_iter();
        let is_listed = |entry: &DirEntry| entry.file_name() != ".git" && !is_skipped(entry.path());
        for entry in walk.filter_entry(is_listed) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => bytes += bundle.add(&entry),
                Err(error) => bundle.flaw = Some(BundleFlaw::Unreadable(error.to_string())),
            }
            if bundle.files.len() > MAX_FILES || bytes > MAX_BYTES {
                bundle.flaw = Some(BundleFlaw::TooLarge);
                break;
            }
        }
        bundle.files.sort_by(|a, b| collate(&a.path, &b.path));
        bundle.dead_links.sort();
        // With a strict umask every file is private, and that says nothing.
        let mut files = bundle.files.iter();
        if files.any(|file| file.private && file.path == SKILL_FILE) {
            for file in &mut bundle.files {
                file.private = false;
            }
        }
        bundle
    }

    /// Returns the number of bytes that it adds.
    fn add(&mut self, entry: &DirEntry) -> u64 {
        if entry.path_is_symlink() {
            self.links.push(entry.path().to_owned());
            if !entry.path().exists() {
                self.dead_links.push(path_from(&self.folder, entry.path()));
                return 0;
            }
        }
        match BundleFile::read(&self.folder, entry) {
            Ok(file) => {
                let size = file.size;
                self.files.push(file);
                size
            }
            Err(flaw) => {
                self.flaw = Some(flaw);
                0
            }
        }
    }

    /// The contents without what a package manager has put there. `None` unless all the rest can
    /// be read.
    pub fn contents_without_dependencies(&self) -> Option<Contents> {
        let has_dependencies = self.files.iter().any(|file| is_dependency(&file.path));
        if self.flaw.is_none() && !has_dependencies {
            return self.contents().ok();
        }
        let own = Bundle::read_skipping(&self.folder, |path| is_dependency(&leaf(path)));
        if own.flaw.is_some() {
            return None;
        }
        Some(own.contents().ok()?.without(&self.withheld))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.names().into_iter().map(PathBuf::from).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    /// The first text file that holds `needle`.
    pub fn file_holding(&self, needle: &str) -> Option<&str> {
        let holds = |bytes: &[u8]| memchr::memmem::find(bytes, needle.as_bytes()).is_some();
        self.files_where(TEXT_LIMIT, holds).next()
    }

    /// Those of at most `limit` bytes that can be read, and pass the test.
    fn files_where(&self, limit: u64, test: impl Fn(&[u8]) -> bool) -> impl Iterator<Item = &str> {
        let paths = self.files.iter().map(|file| file.path.as_str());
        paths.filter(move |path| {
            disk::read(&self.folder.join(path), limit).is_ok_and(|it| test(&it))
        })
    }

    /// Reads every file but those in `node_modules`, which the installer does not hash.
    pub fn contents(&self) -> Result<Contents> {
        let mut contents = Contents::default();
        for file in &self.files {
            if !file.path.split('/').any(|part| part == "node_modules") {
                let bytes = disk::read(&self.folder.join(&file.path), MAX_BYTES)?;
                contents.files.push((file.clone(), bytes.into()));
            }
        }
        Ok(contents)
    }
}

impl BundleFile {
    fn read(folder: &Path, entry: &DirEntry) -> Result<BundleFile, BundleFlaw> {
        let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let parts: Option<Vec<&str>> = relative.iter().map(|part| part.to_str()).collect();
        let path = parts.ok_or(BundleFlaw::NameNotUtf8)?.join("/");

        let linked = entry.path_is_symlink();
        if linked && !stays_inside(entry.path(), folder) {
            return Err(BundleFlaw::LinkLeadsOut(path));
        }
        let meta = match fs::metadata(entry.path()) {
            Ok(meta) if meta.is_file() => meta,
            _ => return Err(BundleFlaw::NotAFile(path)),
        };
        let mut link_target = String::new();
        if linked && let Ok(target) = fs::read_link(entry.path()) {
            link_target = target.to_string_lossy().into_owned();
        }
        Ok(BundleFile {
            path,
            size: meta.len(),
            executable: platform::is_executable(&meta),
            private: platform::is_private(&meta),
            linked,
            link_target,
        })
    }

    pub fn is_script(&self) -> bool {
        match self.path.rsplit_once('.') {
            None | Some((_, "" | "ts")) => self.executable,
            Some((_, extension)) => SCRIPT_EXTENSIONS.contains(&extension),
        }
    }

    pub fn may_be_secret(&self) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        self.private || name.ends_with(".env") || name.starts_with(".env.")
    }

    /// The installer hashes these, but leaves them out of its copy.
    fn is_left_out_by_installer(&self) -> bool {
        is_cache(&self.path) || self.path.rsplit('/').next() == Some("metadata.json")
    }
}

/// Running a skill's scripts or browsing its folder makes these, so they are nobody's edit.
fn is_cache(path: &str) -> bool {
    path.split('/').any(|part| CACHE_NAMES.contains(&part))
}

fn is_dependency(path: &str) -> bool {
    path.split('/')
        .any(|part| DEPENDENCY_FOLDERS.contains(&part))
}

/// `path` from `folder`, with `/` between the parts.
pub fn path_from(folder: &Path, path: &Path) -> String {
    let relative = path.strip_prefix(folder).unwrap_or(path);
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// All that is below `folder`, in a fixed order.
fn walk_below(folder: &Path) -> walkdir::IntoIter {
    let walk = WalkDir::new(folder).min_depth(1);
    walk.sort_by_file_name().into_iter()
}

/// Whether a link resolves to something in `folder`. A `.git` there counts as outside.
fn stays_inside(link: &Path, folder: &Path) -> bool {
    match real(link).strip_prefix(real(folder)) {
        Ok(inner) => inner.iter().all(|part| part != ".git"),
        Err(_) => false,
    }
}
