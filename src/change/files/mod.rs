//! The few ways in which the disk is written. None overwrites what it has not read, and a move
//! never follows a link.

mod relocate;
mod replace;

pub use relocate::{relocate, remove_duplicate, same_tree};
pub use replace::{compare_and_swap, read_for_edit};

use super::Content;
use crate::disk;
use crate::env::{leaf, parent};
use crate::platform;
use anyhow::Result;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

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
    if !meta.is_dir() {
        return fs::remove_file(path);
    }
    if fs::remove_dir_all(path).is_ok() {
        return Ok(());
    }
    // A read-only folder, as a package manager leaves them, will not give up its files.
    let writable = fs::metadata(parent(path))?.permissions();
    for entry in walk(path).into_iter().flatten() {
        if entry.file_type().is_dir() {
            fs::set_permissions(entry.path(), writable.clone())?;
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
        Content::Folder { file, text } => write_new(&path.join(file), text.as_bytes())?,
        Content::File { from } => write_new(path, File::open(from)?)?,
        Content::Copy { from, files } => {
            for file in files {
                let original = File::open(from.join(file))?;
                let copy = path.join(file);
                write_new(&copy, &original)?;
                if platform::is_executable(&original.metadata()?) {
                    platform::make_executable(&copy)?;
                }
            }
        }
    }
    Ok(())
}

fn write_new(path: &Path, mut content: impl Read) -> io::Result<()> {
    checkpoint()?;
    fs::create_dir_all(parent(path))?;
    let mut file = File::create_new(path)?;
    io::copy(&mut content, &mut file)?;
    file.sync_all()
}
