//! Replaces a file that other programs write too. A link to it stays a link, and it keeps its mode
//! and its owner.

use super::{checkpoint, discard, temporary_for};
use crate::disk;
use crate::env::{Env, leaf, parent, real};
use crate::error::refuse;
use crate::platform;
use anyhow::Result;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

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
