//! A bundle's bytes, and the hashes by which a lock knows them.

use super::git_tree::{self, Blob};
use super::{BundleFile, MAX_BYTES, is_cache};
use crate::disk;
use crate::skill::candidate::SKILL_FILE;
use crate::skill::name_field::NameEdit;
use crate::skill::text::collate;
use anyhow::Result;
use sha2::{Digest, Sha256};
use std::path::Path;
use std::sync::Arc;

/// The length of a git tree id in hexadecimal. The installer's own hash is longer.
const TREE_ID_LENGTH: usize = 40;

/// A bundle's files with their bytes, in collation order.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub(super) files: Vec<(BundleFile, Bytes)>,
}

/// Shared, since a bundle is compared in several forms and may be 200 MB.
pub(super) type Bytes = Arc<Vec<u8>>;

#[derive(Clone, Copy)]
pub(super) enum LineEnd {
    Lf,
    CrLf,
}

impl Contents {
    /// Those of a command, which is one file. Its name does not count, since a copy may have another.
    pub fn of_command(path: &Path) -> Result<Contents> {
        let file = BundleFile {
            path: "command.md".to_owned(),
            ..BundleFile::default()
        };
        let files = vec![(file, disk::read(path, MAX_BYTES)?.into())];
        Ok(Contents { files })
    }

    /// Whether `path` is one of its files, or a folder that holds some.
    pub(super) fn has_files_in(&self, path: &str) -> bool {
        let mut files = self.files.iter();
        files.any(|(file, _)| Path::new(&file.path).starts_with(path))
    }

    /// Without these files and folders.
    pub fn without(&self, paths: &[String]) -> Contents {
        let mut rest = self.clone();
        for path in paths {
            rest.files
                .retain(|(file, _)| !Path::new(&file.path).starts_with(path));
        }
        rest
    }

    fn skill_file(&self) -> Option<usize> {
        self.files.iter().position(|(it, _)| it.path == SKILL_FILE)
    }

    /// What gives its `SKILL.md` this name, if that states another.
    pub fn name_edit(&self, name: &str) -> Option<NameEdit> {
        let (_, bytes) = &self.files[self.skill_file()?];
        NameEdit::find(bytes, name)
    }

    /// As they would be after a rename. `None` if that changes nothing.
    pub fn with_name(&self, name: &str) -> Option<Contents> {
        let edit = self.name_edit(name)?;
        let mut renamed = self.clone();
        let (_, bytes) = &mut renamed.files[self.skill_file()?];
        *bytes = edit.apply(bytes).into();
        Some(renamed)
    }

    /// The installer's `computedHash`, which passes over links.
    pub fn hash(&self) -> String {
        hash_files(self.files.iter().filter(|(file, _)| !file.linked))
    }

    /// The hash that a copy has, in which links have become files.
    pub fn copy_hash(&self) -> String {
        hash_files(self.files.iter())
    }

    /// The hash that a copy by the `skills` installer has, which lacks some files.
    pub fn installers_copy_hash(&self) -> String {
        let files = self.files.iter();
        hash_files(files.filter(|(file, _)| !file.is_left_out_by_installer()))
    }

    /// Whether `hash` was taken from these files, or from a copy of them.
    pub fn is_source_of(&self, hash: &str) -> bool {
        self.matches(hash, None) || self.copy_hash() == hash || self.installers_copy_hash() == hash
    }

    /// Whether this is, line ends apart, what `recorded` was taken from: a hash, or a git tree id.
    ///
    /// A lock records the source and not the copy, so `source` supplies what a copy loses. If the
    /// source has a `metadata.json`, for example, the hash covers it and no copy holds it.
    pub fn matches(&self, recorded: &str, source: Option<&Contents>) -> bool {
        self.matches_with_any_line_end(recorded)
            || self
                .as_before_copying(source)
                .matches_with_any_line_end(recorded)
    }

    fn matches_with_any_line_end(&self, recorded: &str) -> bool {
        self.matches_exactly(recorded)
            || self.with_line_ends(LineEnd::Lf).matches_exactly(recorded)
            || self.with_line_ends(LineEnd::CrLf).matches_exactly(recorded)
    }

    fn matches_exactly(&self, recorded: &str) -> bool {
        if recorded.len() == TREE_ID_LENGTH {
            recorded == self.tree_id()
        } else {
            recorded == self.hash()
        }
    }

    /// This copy without the caches that it has gained, and with what it lost of `source`: the
    /// files that the installer leaves out, modes, and which files were links.
    fn as_before_copying(&self, source: Option<&Contents>) -> Contents {
        let mut restored = Contents::default();
        for (file, bytes) in &self.files {
            if is_cache(&file.path) {
                continue;
            }
            let in_source = source.and_then(|source| source.file(&file.path));
            let mut original = in_source.unwrap_or(file).clone();
            // A link's bytes are not hashed, so calling an edited file a link would hide the edit.
            original.linked = original.linked && self.has_duplicate(file, bytes);
            restored.files.push((original, bytes.clone()));
        }
        if let Some(source) = source {
            for (file, bytes) in &source.files {
                if is_cache(&file.path) || self.never_received(file) {
                    restored.files.push((file.clone(), bytes.clone()));
                }
            }
        }
        restored
            .files
            .sort_by(|(a, _), (b, _)| collate(&a.path, &b.path));
        restored
    }

    /// Whether this copy lacks a file of its source because the installer leaves it out.
    pub(super) fn never_received(&self, file: &BundleFile) -> bool {
        file.is_left_out_by_installer() && self.file(&file.path).is_none()
    }

    fn has_duplicate(&self, file: &BundleFile, bytes: &Bytes) -> bool {
        self.files
            .iter()
            .any(|(other, other_bytes)| other.path != file.path && other_bytes == bytes)
    }

    pub(super) fn file(&self, path: &str) -> Option<&BundleFile> {
        let found = self
            .files
            .binary_search_by(|(file, _)| collate(&file.path, path));
        let (file, _) = &self.files[found.ok()?];
        Some(file)
    }

    fn with_line_ends(&self, line_end: LineEnd) -> Contents {
        let mut converted = self.clone();
        for (_, bytes) in &mut converted.files {
            *bytes = line_end.convert(bytes);
        }
        converted
    }

    /// Git's id for a folder of these files.
    pub fn tree_id(&self) -> String {
        let mut blobs = Vec::new();
        for (file, bytes) in &self.files {
            let (mode, bytes) = if file.linked {
                (git_tree::LINK, file.link_target.as_bytes())
            } else if file.executable {
                (git_tree::EXECUTABLE, bytes.as_slice())
            } else {
                (git_tree::REGULAR, bytes.as_slice())
            };
            let path = &file.path;
            blobs.push(Blob { path, mode, bytes });
        }
        hex::encode(git_tree::id(blobs))
    }
}

impl LineEnd {
    /// The text with every line ended this way. What is not text stays as it is.
    pub(super) fn convert(self, bytes: &Bytes) -> Bytes {
        let Ok(text) = str::from_utf8(bytes) else {
            return bytes.clone();
        };
        let converted = match self {
            LineEnd::Lf if text.contains("\r\n") => text.replace("\r\n", "\n"),
            LineEnd::CrLf if text.contains('\n') => {
                text.replace("\r\n", "\n").replace('\n', "\r\n")
            }
            _ => return bytes.clone(),
        };
        Arc::new(converted.into_bytes())
    }
}

fn hash_files<'a>(files: impl Iterator<Item = &'a (BundleFile, Bytes)>) -> String {
    let mut hasher = Sha256::new();
    for (file, bytes) in files {
        hasher.update(&file.path);
        hasher.update(bytes.as_slice());
    }
    hex::encode(hasher.finalize())
}
