//! The differences between two versions of a skill, and how to update a folder so that what the
//! user added stays.

use super::contents::{Bytes, Contents, LineEnd};
use super::{Bundle, BundleFile, MAX_BYTES, is_cache, path_from};
use crate::{disk, platform, words};
use anyhow::Result;
use indexmap::IndexMap;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use walkdir::DirEntry;

/// The paths are from the skill's folder.
#[derive(Clone, Debug)]
pub struct Swap {
    /// The files and folders of the copy that have to go.
    pub outgoing: Vec<String>,
    /// The files of the source that the copy then lacks.
    pub incoming: Vec<String>,
}

impl Swap {
    /// What makes `folder` hold the `latest` files and the `added` entries.
    pub fn plan(folder: &Path, added: &[String], latest: &Bundle) -> Result<Swap> {
        let mut incoming: IndexMap<&str, &BundleFile> = IndexMap::new();
        for file in &latest.files {
            incoming.insert(&file.path, file);
        }
        let added: HashSet<&str> = added.iter().map(String::as_str).collect();
        let staying = incoming.keys().chain(&added).map(|path| Path::new(*path));
        let folders: HashSet<&Path> = staying.flat_map(|path| path.ancestors().skip(1)).collect();

        let mut outgoing = Vec::new();
        let mut walk = super::walk_below(folder);
        while let Some(entry) = walk.next() {
            let entry = entry?;
            let path = path_from(folder, entry.path());
            if entry.file_type().is_dir() {
                if folders.contains(Path::new(&path)) {
                    continue;
                }
                walk.skip_current_dir();
            }
            match incoming.get(path.as_str()) {
                Some(file) if is_same(&entry, file, latest)? => {
                    incoming.swap_remove(path.as_str());
                }
                None if added.contains(path.as_str()) || is_cache(&path) => {}
                _ => outgoing.push(path),
            }
        }
        incoming.sort_keys();
        Ok(Swap {
            outgoing,
            incoming: incoming.into_keys().map(str::to_owned).collect(),
        })
    }
}

fn is_same(entry: &DirEntry, file: &BundleFile, latest: &Bundle) -> Result<bool> {
    let meta = entry.metadata()?;
    if !meta.is_file()
        || meta.len() != file.size
        || platform::is_executable(&meta) != file.executable
    {
        return Ok(false);
    }
    let new = disk::read(&latest.folder.join(&file.path), MAX_BYTES)?;
    Ok(disk::read(entry.path(), MAX_BYTES)? == new)
}

const MAX_LINES_PER_FILE: usize = 60;
const MAX_LINES: usize = 200;
const MAX_COLUMNS: usize = 1000;

impl Contents {
    /// A unified diff from this to `new`, empty if they are the same. Line ends, caches and the
    /// absence of what the installer leaves out do not count.
    ///
    /// A file that only this side has, or that looks like a secret, is named and not shown.
    pub fn diff(&self, new: &Contents) -> String {
        let old_files = self.files_to_compare(self);
        let new_files = self.files_to_compare(new);
        let paths: BTreeSet<&str> = old_files.keys().chain(new_files.keys()).copied().collect();

        let mut diff = String::new();
        for path in paths {
            let before = old_files.get(path);
            let after = new_files.get(path);
            if before == after {
                continue;
            }
            let mut sides = self.file(path).into_iter().chain(new.file(path));
            if after.is_none() {
                diff.push_str(&format!("{path} is not in the source\n"));
            } else if sides.any(BundleFile::may_be_secret) {
                diff.push_str(&format!("{path} differs\n"));
            } else {
                diff.push_str(&cut(&file_diff(path, before, after), MAX_LINES_PER_FILE));
            }
        }
        for (file, _) in &new.files {
            if file.executable && self.file(&file.path).is_some_and(|old| !old.executable) {
                diff.push_str(&format!("{} becomes executable\n", file.path));
            }
        }
        cut(&diff, MAX_LINES)
    }

    /// The files of `version` that count in a comparison with this copy, by path.
    fn files_to_compare<'a>(&self, version: &'a Contents) -> BTreeMap<&'a str, Bytes> {
        let mut files = BTreeMap::new();
        for (file, bytes) in &version.files {
            if !is_cache(&file.path) && !self.never_received(file) {
                files.insert(file.path.as_str(), LineEnd::Lf.convert(bytes));
            }
        }
        files
    }
}

/// The first lines of `text`, and how many more there are.
fn cut(text: &str, max_lines: usize) -> String {
    let mut kept = String::new();
    let mut lines = text.lines();
    for line in lines.by_ref().take(max_lines) {
        kept.push_str(&words::clip(line, MAX_COLUMNS));
        kept.push('\n');
    }
    let rest = lines.count();
    if rest > 0 {
        kept.push_str(&format!("… and {}\n", words::count(rest, "more line")));
    }
    kept
}

fn file_diff(path: &str, old: Option<&Bytes>, new: Option<&Bytes>) -> String {
    match (text_of(old), text_of(new)) {
        (Some(old), Some(new)) if old != new => {
            words::diff((&format!("a/{path}"), old), (&format!("b/{path}"), new))
        }
        // It is binary, or a new file that is empty.
        _ => format!("{path} differs\n"),
    }
}

/// A missing file reads as empty, and a binary one has no text.
fn text_of(bytes: Option<&Bytes>) -> Option<&str> {
    match bytes {
        Some(bytes) => str::from_utf8(bytes).ok(),
        None => Some(""),
    }
}
