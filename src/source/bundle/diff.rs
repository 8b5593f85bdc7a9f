//! The differences between two versions of a skill.

use super::File;
use super::contents::{Bytes, Contents, LineEnd};
use crate::words;
use std::collections::{BTreeMap, BTreeSet};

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
            } else if sides.any(File::may_be_secret) {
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
            if !file.is_cache() && !self.never_received(file) {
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
