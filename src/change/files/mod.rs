//! The few ways in which the disk is written. None overwrites what it has not read, and a move
//! never follows a link.

pub mod relocate;
mod replace;

use crate::env::{leaf, parent};
use crate::store::step::Content;
use crate::{disk, platform};
use anyhow::Result;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub use relocate::{complete_from, relocate, remove_duplicate};
pub use replace::{compare_and_swap, read_for_edit};

/// How the name of every temporary file and folder starts.
pub const TEMPORARY_PREFIX: &str = ".skillshelf-";

/// Marks a moment at which a write can fail or the process can die. Tests stop at each in turn.
pub fn checkpoint() -> io::Result<()> {
    #[cfg(test)]
    super::tests::faults::strike()?;
    Ok(())
}

/// Where work on `path` is done out of sight, in the same folder. The name is fixed, so that
/// recovery can clear it.
pub fn temporary_for(path: &Path) -> PathBuf {
    let digest = disk::digest(leaf(path).as_bytes());
    path.with_file_name(format!("{TEMPORARY_PREFIX}{}.tmp", &digest[..12]))
}

/// Deletes something of skillshelf's own, if it is there: a temporary copy, or the trash.
pub fn discard(path: &Path) -> io::Result<()> {
    let Ok(meta) = path.symlink_metadata() else {
        return Ok(());
    };
    // On Windows a link to a folder is removed as a folder is. Its target stays everywhere.
    if !meta.is_dir() && !meta.is_symlink() {
        return fs::remove_file(path);
    }
    if fs::remove_dir_all(path).is_ok() {
        return Ok(());
    }
    // A read-only folder, as a package manager leaves them, will not give up its files.
    let writable = fs::metadata(parent(path))?.permissions();
    for entry in walk(path).into_iter().flatten() {
        if entry.file_type().is_dir() {
            // This fails for someone else's folder, and then so does the removal.
            let _ = fs::set_permissions(entry.path(), writable.clone());
        }
    }
    fs::remove_dir_all(path)
}

/// `root` and all below it, in a fixed order. No link is followed, even if `root` is one.
fn walk(root: &Path) -> WalkDir {
    WalkDir::new(root)
        .follow_root_links(false)
        .sort_by_file_name()
}

/// Writes new content at `path`, which is in skillshelf's own folder.
pub fn stage(content: &Content, path: &Path) -> Result<()> {
    match content {
        Content::Link { target } => platform::link(target, path, true)?,
        Content::Folder { file, text } => write_new(&path.join(file), text)?,
        Content::Text { text } => write_new(path, text)?,
        Content::File { from } => copy_new(from, path)?,
        Content::Copy { from, files } => {
            make_folders(from, path, Path::new(""))?;
            for file in files {
                make_folders(from, path, parent(file))?;
                copy_new(&from.join(file), &path.join(file))?;
            }
        }
    }
    Ok(())
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    checkpoint()?;
    fs::create_dir_all(parent(path))?;
    let mut file = File::create_new(path)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()
}

/// The mode is set before the bytes are written, since they may be secret.
fn copy_new(from: &Path, to: &Path) -> io::Result<()> {
    checkpoint()?;
    let mut original = File::open(from)?;
    let mut copy = File::create_new(to)?;
    copy.set_permissions(platform::permissions_of_copy(&original.metadata()?))?;
    io::copy(&mut original, &mut copy)?;
    copy.sync_all()
}

/// Makes `folder` in the `copy`, and those above it, each with its mode in the `original`.
fn make_folders(original: &Path, copy: &Path, folder: &Path) -> io::Result<()> {
    let path = copy.join(folder);
    if path.is_dir() {
        return Ok(());
    }
    if let Some(outer) = folder.parent() {
        make_folders(original, copy, outer)?;
    }
    fs::create_dir(&path)?;
    let meta = original.join(folder).metadata()?;
    fs::set_permissions(path, platform::permissions_of_copy(&meta))
}
