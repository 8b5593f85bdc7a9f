//! The differences between two versions of a skill.

use super::contents::{Bytes, Contents, LineEnd};
use crate::words;
use std::collections::{BTreeMap, BTreeSet};

impl Contents {
    /// A unified diff from this to `new`, empty if they are the same. Line ends, caches and the
    /// absence of what the installer leaves out do not count.
    pub fn diff(&self, new: &Contents) -> String {
        let old_files = self.files_to_compare(self);
        let new_files = self.files_to_compare(new);
        let paths: BTreeSet<&str> = old_files.keys().chain(new_files.keys()).copied().collect();

        let mut diff = String::new();
        for path in paths {
            let before = old_files.get(path);
            let after = new_files.get(path);
            if before != after {
                diff.push_str(&file_diff(path, before, after));
            }
        }
        for (file, _) in &new.files {
            if file.executable && self.file(&file.path).is_some_and(|old| !old.executable) {
                diff.push_str(&format!("{} becomes executable\n", file.path));
            }
        }
        diff
    }

    /// The files of `version` that count in a comparison with this copy, by path.
    fn files_to_compare<'a>(&self, version: &'a Contents) -> BTreeMap<&'a str, Bytes> {
        let mut files = BTreeMap::new();
        for (file, bytes) in &version.files {
            if !file.is_cache() && !self.never_received(file) {
                files.insert(file.path.as_str(), LineEnd::Lf.convert(bytes));
            }
        }
        files
    }
}

fn file_diff(path: &str, old: Option<&Bytes>, new: Option<&Bytes>) -> String {
    match (text_of(old), text_of(new)) {
        (Some(old), Some(new)) if old != new => {
            words::diff((&format!("a/{path}"), old), (&format!("b/{path}"), new))
        }
        // It is binary, or an empty file that came or went.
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
