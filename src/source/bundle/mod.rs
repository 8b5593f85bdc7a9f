//! The files in a skill's folder, and whether they can be copied.

mod contents;
mod diff;
mod git_tree;

pub use contents::Contents;

use crate::disk;
use crate::env::real;
use crate::platform;
use crate::skill::text::collate;
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 200 << 20;
/// A larger file is not searched for text.
const TEXT_LIMIT: u64 = 256 << 10;

const SCRIPT_EXTENSIONS: [&str; 9] = ["sh", "bash", "py", "js", "mjs", "cjs", "rb", "pl", "ps1"];
const CACHE_NAMES: [&str; 4] = ["__pycache__", "__pypackages__", ".DS_Store", "Thumbs.db"];

/// A list of a folder's files, without their bytes and without `.git`.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub folder: PathBuf,
    /// In collation order.
    pub files: Vec<File>,
    /// With a flaw, `files` is incomplete.
    pub flaw: Option<BundleFlaw>,
    pub has_git: bool,
    /// Every link in it, wherever it leads.
    pub links: Vec<PathBuf>,
}

/// Why a folder cannot be copied. The paths are from the folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BundleFlaw {
    TooLarge,
    NameNotUtf8,
    LinkLeadsOut(String),
    NotAFile(String),
    /// With the system's message.
    Unreadable(String),
}

#[derive(Clone, Debug)]
pub struct File {
    /// From the folder, with `/` between the parts.
    pub path: String,
    pub size: u64,
    pub executable: bool,
    /// A link to another file of the bundle. It is copied as a file.
    pub linked: bool,
    /// What that link holds, which is what git stores for it.
    link_target: String,
}

impl Bundle {
    /// Lists a folder without following a link out of it.
    pub fn read(folder: &Path) -> Bundle {
        let mut bundle = Bundle {
            folder: folder.to_owned(),
            has_git: disk::taken(&folder.join(".git")),
            ..Bundle::default()
        };
        let mut bytes = 0;
        let walk = WalkDir::new(folder).min_depth(1).into_iter();
        for entry in walk.filter_entry(|entry| entry.file_name() != ".git") {
            let entry = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry,
                Err(error) => {
                    bundle.flaw = Some(BundleFlaw::Unreadable(error.to_string()));
                    continue;
                }
            };
            if entry.path_is_symlink() {
                bundle.links.push(entry.path().to_owned());
            }
            match File::read(folder, &entry) {
                Ok(file) => {
                    bytes += file.size;
                    bundle.files.push(file);
                }
                Err(flaw) => bundle.flaw = Some(flaw),
            }
            if bundle.files.len() > MAX_FILES || bytes > MAX_BYTES {
                bundle.flaw = Some(BundleFlaw::TooLarge);
                break;
            }
        }
        bundle.files.sort_by(|a, b| collate(&a.path, &b.path));
        bundle
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files
            .iter()
            .map(|file| PathBuf::from(&file.path))
            .collect()
    }

    /// The first text file that holds `needle`.
    pub fn file_holding(&self, needle: &str) -> Option<&str> {
        for file in &self.files {
            let Ok(bytes) = disk::read(&self.folder.join(&file.path), TEXT_LIMIT) else {
                continue;
            };
            if memchr::memmem::find(&bytes, needle.as_bytes()).is_some() {
                return Some(&file.path);
            }
        }
        None
    }

    /// Reads every file but those in `node_modules`, which the installer does not hash.
    pub fn contents(&self) -> Result<Contents> {
        let mut contents = Contents::default();
        for file in &self.files {
            if !file.is_in_node_modules() {
                let bytes = disk::read(&self.folder.join(&file.path), MAX_BYTES)?;
                contents.push(file.clone(), bytes.into());
            }
        }
        Ok(contents)
    }
}

impl File {
    fn read(folder: &Path, entry: &DirEntry) -> Result<File, BundleFlaw> {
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
        Ok(File {
            path,
            size: meta.len(),
            executable: platform::is_executable(&meta),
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

    /// The installer hashes these, but leaves them out of its copy.
    fn is_left_out_by_installer(&self) -> bool {
        self.is_cache() || self.path.rsplit('/').next() == Some("metadata.json")
    }

    /// Running a skill's scripts or browsing its folder makes these, so they are nobody's edit.
    fn is_cache(&self) -> bool {
        self.path.split('/').any(|part| CACHE_NAMES.contains(&part))
    }

    fn is_in_node_modules(&self) -> bool {
        self.path.split('/').any(|part| part == "node_modules")
    }
}

/// Whether a link resolves to something in `folder`. A `.git` there counts as outside.
fn stays_inside(link: &Path, folder: &Path) -> bool {
    match real(link).strip_prefix(real(folder)) {
        Ok(inner) => inner.iter().all(|part| part != ".git"),
        Err(_) => false,
    }
}
