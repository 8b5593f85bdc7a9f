//! The few ways in which the disk is written. None overwrites what it has not read, and a move
//! never follows a link.

pub mod relocate;

use crate::env::{Env, leaf, parent, real};
use crate::error::refuse;
use crate::store::step::Content;
use crate::{disk, platform};
use anyhow::Result;
pub use relocate::{complete_from, relocate, remove_duplicate};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// How the name of every temporary file and folder starts.
pub const TEMPORARY_PREFIX: &str = ".skillshelf-";

/// Marks a moment at which a write can fail or the process can die. Tests stop at each in turn.
pub fn checkpoint() -> io::Result<()> {
    #[cfg(test)]
    super::tests::strike()?;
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

/// What a JSON file holds, or `None` if it is not there. Refuses one that may not be written.
pub fn read_for_edit(env: &Env, file: &Path) -> Result<Option<Vec<u8>>> {
    let target = real(file);
    if target.starts_with(real(&env.managed_dir)) {
        return Err(unwritable(
            "it is a managed file",
            "Only an administrator changes those.",
        ));
    }
    let meta = match fs::metadata(&target) {
        Ok(meta) => meta,
        Err(_) if target.is_symlink() => {
            return Err(unwritable(
                "it is a link to a file that is not there",
                "Fix or remove the link.",
            ));
        }
        Err(error) if disk::is_absent(&error) => return Ok(None),
        Err(error) => return Err(error.into()),
    };
    if meta.permissions().readonly() {
        let cause = if file.is_symlink() {
            format!("its target {} is read-only", env.show(&target))
        } else {
            "it is read-only".to_owned()
        };
        return Err(unwritable(
            &cause,
            "Make it writable, or pick another file with --to.",
        ));
    }
    if platform::is_mount_point(&target) {
        return Err(mounted(file));
    }
    if meta.is_file() && platform::has_hard_links(&meta) {
        return Err(unwritable(
            "it has a second hard link, which a safe write would cut",
            "Use a symbolic link in its place.",
        ));
    }
    Ok(Some(disk::read(&target, disk::JSON_LIMIT)?))
}

fn unwritable(cause: &str, hint: &str) -> anyhow::Error {
    refuse(cause, format!("{hint} Nothing was written."))
}

fn mounted(file: &Path) -> anyhow::Error {
    unwritable(
        "it is mounted on its own, so it cannot be replaced safely",
        &other_way(file, "mount its whole folder"),
    )
}

/// A hint that offers another settings file, if `file` is one, and the `remedy` for this one.
fn other_way(file: &Path, remedy: &str) -> String {
    match leaf(file).as_str() {
        "settings.json" => format!("Add `--to local` to change this project only, or {remedy}."),
        "settings.local.json" => format!("Add `--to user` to change every project, or {remedy}."),
        _ => format!("To change it, {remedy}."),
    }
}

/// Creates, replaces or deletes a file in one step, where `None` is no file. Returns false, with
/// nothing done, if it no longer holds `expected`.
pub fn compare_and_swap(file: &Path, expected: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool> {
    let target = real(file);
    let temporary = temporary_for(&target);
    let outcome = swap_through(&temporary, &target, expected, new);
    discard(&temporary)?;
    match outcome {
        Ok(swapped) => Ok(swapped),
        // Another program created the file after the last look.
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        // Not every system tells a mount point beforehand.
        Err(error) if error.kind() == io::ErrorKind::ResourceBusy => Err(mounted(file)),
        Err(error) if is_denied(&error) => Err(unwritable(
            &format!("it cannot be replaced: {error}"),
            &other_way(file, "make it and its folder yours to write"),
        )),
        Err(error) => Err(error.into()),
    }
}

fn is_denied(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem
    )
}

fn swap_through(
    temporary: &Path,
    target: &Path,
    expected: Option<&[u8]>,
    new: Option<&[u8]>,
) -> io::Result<bool> {
    if let Some(bytes) = new {
        write_replacement(temporary, target, bytes)?;
    }
    checkpoint()?;
    // Claude Code and editors take no lock, so the last look comes as late as it can.
    if disk::read(target, disk::JSON_LIMIT).ok().as_deref() != expected {
        return Ok(false);
    }
    match (expected, new) {
        (None, Some(_)) => platform::rename_new(temporary, target)?,
        (Some(_), Some(_)) => fs::rename(temporary, target)?,
        (_, None) => fs::remove_file(target)?,
    }
    checkpoint()?;
    platform::sync_folder(parent(target))?;
    Ok(true)
}

/// The mode is set before the bytes are written, since they may hold secrets.
fn write_replacement(temporary: &Path, target: &Path, bytes: &[u8]) -> io::Result<()> {
    discard(temporary)?;
    let mut file = File::create_new(temporary)?;
    if let Ok(meta) = fs::metadata(target) {
        file.set_permissions(meta.permissions())?;
        platform::copy_owner(&meta, &file)?;
    }
    checkpoint()?;
    file.write_all(bytes)?;
    file.sync_all()
}
