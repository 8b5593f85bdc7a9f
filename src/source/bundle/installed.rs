//! Tells the files that were installed in a skill's folder from those that the user added.

use super::{Bundle, Contents, is_cache, is_dependency, path_from};
use crate::skill::candidate::Kind;
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;

/// With more files and folders in doubt, or more bytes, not every mixture of them is tried.
const MAX_IN_DOUBT: usize = 6;
const MAX_BYTES_TO_TRY: u64 = 1 << 20;

/// What is known of an installed skill, to judge its copies by.
pub struct Installation<'a> {
    /// The hashes that it had when it was installed.
    pub hashes: Vec<&'a str>,
    /// The files that it had then. A lock does not record them.
    pub files: Option<&'a [String]>,
    /// What its source has now.
    pub latest: &'a Bundle,
    pub latest_contents: &'a Contents,
    /// The name that it is installed under, and what the `name` field says in its source.
    pub name: &'a str,
    pub name_in_source: Option<&'a str>,
}

/// An installed skill's folder as it is now.
pub struct CopyOnDisk {
    /// Without what was added.
    pub contents: Contents,
    /// The files and folders that the user added, from the skill's folder.
    pub added: Vec<String>,
    /// Whether the rest is as it was installed.
    pub is_unedited: bool,
    /// Its `name` field was changed by a rename. That is no edit, and `contents` is without it.
    pub is_renamed: bool,
}

impl Installation<'_> {
    /// `path` is a skill's folder, or the file of any other kind.
    pub fn examine(&self, kind: Kind, path: &Path) -> Result<CopyOnDisk> {
        if kind == Kind::Skill {
            return self.examine_folder(path);
        }
        let contents = Contents::of_command(path)?;
        Ok(CopyOnDisk {
            is_unedited: self.has_recorded_hash(&contents),
            is_renamed: false,
            contents,
            added: Vec::new(),
        })
    }

    fn examine_folder(&self, folder: &Path) -> Result<CopyOnDisk> {
        let latest = self.latest.files.iter().map(|file| file.path.as_str());
        let recorded = self.files.unwrap_or_default().iter().map(String::as_str);
        let unknown = entries_beside(folder, latest.chain(recorded))?;
        let mut copy = self.read(folder, unknown)?;
        if !copy.is_unedited
            && let Some(added) = self.added_by_hash(folder, &copy.added)
        {
            copy = self.read(folder, added)?;
        }
        // An earlier release copied what git ignores. The skill may need it, so it stays.
        let mut withheld = self.latest.withheld.clone();
        withheld.retain(|path| copy.contents.has_files_in(path));
        copy.contents = copy.contents.without(&withheld);
        copy.added.extend(withheld);
        Ok(copy)
    }

    fn read(&self, folder: &Path, added: Vec<String>) -> Result<CopyOnDisk> {
        let bundle = Bundle::read_without(folder, &added);
        let on_disk = bundle.contents()?;
        let original = self.before_rename(&on_disk);
        let is_renamed = original.is_some();
        let contents = original.unwrap_or(on_disk);
        Ok(CopyOnDisk {
            is_renamed,
            is_unedited: bundle.flaw.is_none() && self.has_recorded_hash(&contents),
            contents,
            added,
        })
    }

    /// `None` unless its `name` field has been made to match its folder, where the source's does not.
    fn before_rename(&self, contents: &Contents) -> Option<Contents> {
        let original = contents.with_name(self.name_in_source?)?;
        let states_another_name = contents.name_edit(self.name).is_some();
        if states_another_name || self.has_recorded_hash(contents) {
            return None;
        }
        Some(original)
    }

    fn has_recorded_hash(&self, contents: &Contents) -> bool {
        let mut hashes = self.hashes.iter();
        hashes.any(|hash| contents.matches(hash, Some(self.latest_contents)))
    }

    /// Which of the `unknown` entries the user added, if the hash can tell. The others were
    /// installed, and the source has dropped them since.
    fn added_by_hash(&self, folder: &Path, unknown: &[String]) -> Option<Vec<String>> {
        let mut added = unknown.to_vec();
        let in_doubt: Vec<String> = added.extract_if(.., |path| !is_dependency(path)).collect();
        let bundle = Bundle::read_without(folder, &added);
        if in_doubt.is_empty() || bundle.flaw.is_some() {
            return None;
        }
        let contents = bundle.contents().ok()?;
        let bytes: u64 = bundle.files.iter().map(|file| file.size).sum();
        let mut guesses = vec![Vec::new()];
        if in_doubt.len() <= MAX_IN_DOUBT && bytes <= MAX_BYTES_TO_TRY {
            guesses = subsets(&in_doubt);
        }
        let mut guesses = guesses.into_iter();
        added.extend(guesses.find(|guess| self.has_recorded_hash(&contents.without(guess)))?);
        Some(added)
    }
}

fn subsets(items: &[String]) -> Vec<Vec<String>> {
    let mut subsets = vec![Vec::new()];
    for item in items {
        for mut subset in subsets.clone() {
            subset.push(item.clone());
            subsets.push(subset);
        }
    }
    subsets
}

/// The entries of `folder` that are none of the `known` files and hold none. Such a subfolder is
/// one entry, and is not entered.
fn entries_beside<'a>(folder: &Path, known: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
    let files: HashSet<&Path> = known.map(Path::new).collect();
    let folders: HashSet<&Path> = files
        .iter()
        .flat_map(|file| file.ancestors().skip(1))
        .collect();
    let mut entries = Vec::new();
    let mut walk = super::walk_below(folder);
    while let Some(entry) = walk.next() {
        let entry = entry?;
        let path = path_from(folder, entry.path());
        if folders.contains(Path::new(&path)) {
            continue;
        }
        if entry.file_type().is_dir() {
            walk.skip_current_dir();
        }
        if !files.contains(Path::new(&path)) && path != ".git" && !is_cache(&path) {
            entries.push(path);
        }
    }
    Ok(entries)
}
