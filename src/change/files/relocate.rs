//! Moves a file, folder or link, between file systems too, and never onto something else.

use super::{checkpoint, discard, temporary_for, walk};
use crate::env::parent;
use crate::{disk, platform};
use anyhow::{Result, bail, ensure};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// What a copy is called inside a temporary folder. There it lies one level too deep to load as a
/// skill.
const ITEM: &str = "item";

/// The caller flushes the two folders.
pub fn relocate(from: &Path, to: &Path) -> Result<()> {
    checkpoint()?;
    match rename(from, to) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => relocate_by_copy(from, to)?,
        Err(error) => return Err(error.into()),
    }
    checkpoint()?;
    Ok(())
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(test)]
    crate::change::tests::other_device()?;
    platform::rename_new(from, to)
}

/// At every moment one whole copy has its proper name.
fn relocate_by_copy(from: &Path, to: &Path) -> Result<()> {
    let temporary = empty_temporary_folder(to)?;
    let copy = temporary.join(ITEM);
    copy_tree(from, &copy)?;
    // A tree that cannot be read equals nothing.
    let original = inventory(from);
    ensure!(
        original.is_some() && inventory(&copy) == original,
        "it changed while it was being copied"
    );
    checkpoint()?;
    platform::rename_new(&copy, to)?;
    platform::sync_folder(parent(to))?;
    checkpoint()?;
    remove_duplicate(from)?;
    discard(&temporary)?;
    Ok(())
}

/// Deletes one of two equal copies. It is moved aside first, so that no half of it is ever left
/// under its name. On overlayfs a folder of the image cannot be moved at all, and goes in place.
pub fn remove_duplicate(path: &Path) -> Result<()> {
    let temporary = empty_temporary_folder(path)?;
    match move_aside(path, &temporary.join(ITEM)) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => discard(path)?,
        moved => moved?,
    }
    checkpoint()?;
    discard(&temporary)?;
    Ok(())
}

fn move_aside(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(test)]
    crate::change::tests::lower_layer()?;
    fs::rename(from, to)
}

/// If `part` is what is left of a copy of `whole`, gives it back what it lacks, and returns true.
pub fn complete_from(whole: &Path, part: &Path) -> Result<bool> {
    let (Some(in_whole), Some(in_part)) = (inventory(whole), inventory(part)) else {
        return Ok(false);
    };
    if !in_part.is_subset(&in_whole) {
        return Ok(false);
    }
    copy_tree(whole, part)?;
    Ok(true)
}

fn empty_temporary_folder(path: &Path) -> io::Result<PathBuf> {
    let temporary = temporary_for(path);
    discard(&temporary)?;
    fs::create_dir(&temporary)?;
    Ok(temporary)
}

/// Keeps links as links, and keeps modes and the times of files. What is there already stays.
fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    let mut folders = Vec::new();
    for entry in walk(from) {
        let entry = entry?;
        let original = entry.path();
        // For `from` itself, `join` would add a slash, and it may be a file.
        let copy = match entry.depth() {
            0 => to.to_owned(),
            _ => to.join(original.strip_prefix(from)?),
        };
        if disk::taken(&copy) {
            continue;
        }
        checkpoint()?;
        let kind = entry.file_type();
        if kind.is_symlink() {
            platform::link(&fs::read_link(original)?, &copy, original.is_dir())?;
        } else if kind.is_dir() {
            fs::create_dir(&copy)?;
            folders.push((copy, entry.metadata()?.permissions()));
        } else if kind.is_file() {
            copy_file(original, &copy, &entry.metadata()?)?;
        } else {
            bail!(
                "{} is neither a file, a folder nor a link",
                original.display()
            );
        }
    }
    // Folders get their modes last, since a read-only one could not have been filled.
    for (folder, permissions) in folders.into_iter().rev() {
        platform::sync_folder(&folder)?;
        fs::set_permissions(folder, permissions)?;
    }
    Ok(())
}

fn copy_file(from: &Path, to: &Path, meta: &fs::Metadata) -> io::Result<()> {
    let mut copy = File::create_new(to)?;
    copy.set_permissions(meta.permissions())?;
    io::copy(&mut File::open(from)?, &mut copy)?;
    copy.set_modified(meta.modified()?)?;
    copy.sync_all()
}

#[derive(PartialEq, Eq, Hash)]
struct TreeEntry {
    relative_path: PathBuf,
    link_target: Option<PathBuf>,
    file_digest: Option<String>,
}

fn inventory(root: &Path) -> Option<HashSet<TreeEntry>> {
    let mut entries = HashSet::new();
    for entry in walk(root) {
        let entry = entry.ok()?;
        let path = entry.path();
        let mut file_digest = None;
        if entry.file_type().is_file() {
            file_digest = Some(disk::digest_of_file(path).ok()?);
        }
        entries.insert(TreeEntry {
            relative_path: path.strip_prefix(root).ok()?.to_owned(),
            link_target: fs::read_link(path).ok(),
            file_digest,
        });
    }
    Some(entries)
}
