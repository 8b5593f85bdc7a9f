//! The few ways in which the disk is written. None overwrites what it has not read, and a move never follows a link.

use super::Content;
use crate::disk;
use crate::env::{Env, leaf, parent, real};
use crate::error::refuse;
use crate::platform;
use anyhow::{Result, bail, ensure};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Marks a moment at which a write can fail or the process can die. Tests stop at each in turn.
pub fn checkpoint() -> io::Result<()> {
    #[cfg(test)]
    super::tests::faults::strike()?;
    Ok(())
}

/// What a JSON file holds, if it may be written.
pub fn read_for_edit(env: &Env, file: &Path) -> Result<Option<Vec<u8>>> {
    let target = real(file);
    let refusal =
        |cause: String, hint: &str| Err(refuse(cause, format!("{hint} Nothing was written.")));
    if target.starts_with(real(&env.managed_dir)) {
        return refusal(
            "it is a managed file".into(),
            "Only an administrator changes those.",
        );
    }
    let meta = match fs::metadata(&target) {
        Err(_) if target.is_symlink() => {
            return refusal(
                "it is a link to a file that is not there".into(),
                "Mend or remove the link.",
            );
        }
        Err(error) if disk::is_absent(&error) => return Ok(None),
        meta => meta?,
    };
    if meta.permissions().readonly() {
        let cause = if file.is_symlink() {
            format!("its target {} is read-only", env.show(&target))
        } else {
            "it is read-only".into()
        };
        return refusal(cause, "Make it writable, or pick another file with --to.");
    }
    if meta.is_file() && platform::has_hard_links(&meta) {
        return refusal(
            "it has a second hard link, which a safe write would cut".into(),
            "Use a symbolic link in its place.",
        );
    }
    Ok(Some(disk::read(&target, disk::JSON_LIMIT)?))
}

/// Replaces or deletes a file in one step. Returns false, with nothing done, if it no longer holds `expected`.
pub fn swap(file: &Path, expected: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool> {
    let target = real(file);
    let temporary = beside(&target);
    let swapped = (|| {
        if let Some(new) = new {
            discard(&temporary)?;
            let mut out = File::create_new(&temporary)?;
            if let Ok(meta) = fs::metadata(&target) {
                out.set_permissions(meta.permissions())?;
                platform::copy_owner(&meta, &out)?;
            }
            checkpoint()?;
            out.write_all(new)?;
            out.sync_all()?;
        }
        checkpoint()?;
        // Claude Code and editors take no lock, so the last look comes as late as it can.
        if fs::read(&target).ok().as_deref() != expected {
            return Ok(false);
        }
        match (expected, new) {
            (None, Some(_)) => platform::rename_new(&temporary, &target)?,
            (Some(_), Some(_)) => fs::rename(&temporary, &target)?,
            (_, None) => fs::remove_file(&target)?,
        }
        checkpoint()?;
        platform::sync_folder(parent(&target)).map(|()| true)
    })();
    discard(&temporary)?;
    match swapped {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        swapped => Ok(swapped?),
    }
}

/// Where work on `path` is done out of sight. The name is fixed, so that recovery can clear it.
pub fn beside(path: &Path) -> PathBuf {
    path.with_file_name(format!(
        ".skillshelf-{}.tmp",
        &disk::digest(leaf(path).as_bytes())[..12]
    ))
}

/// Deletes something of skillshelf's own: a temporary copy, or the trash.
pub fn discard(path: &Path) -> io::Result<()> {
    let Ok(meta) = path.symlink_metadata() else {
        return Ok(());
    };
    if !meta.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path).or_else(|_| {
        // A read-only folder, as a package manager leaves them, will not give up its files.
        let writable = fs::metadata(parent(path))?.permissions();
        for folder in tree(path)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_dir())
        {
            fs::set_permissions(folder.path(), writable.clone())?;
        }
        fs::remove_dir_all(path)
    })
}

pub fn relocate(from: &Path, to: &Path) -> Result<()> {
    checkpoint()?;
    match rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => relocate_by_copy(from, to)?,
        moved => moved?,
    }
    checkpoint()?;
    platform::sync_folder(parent(to))?;
    Ok(platform::sync_folder(parent(from))?)
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(test)]
    super::tests::faults::other_device()?;
    platform::rename_new(from, to)
}

/// At every moment one whole copy has its proper name. A half copy lies one level too deep to load as a skill.
fn relocate_by_copy(from: &Path, to: &Path) -> Result<()> {
    let (arriving, leaving) = (beside(to), beside(from));
    discard(&arriving)?;
    fs::create_dir(&arriving)?;
    copy_tree(from, &arriving.join("item"))?;
    ensure!(
        same_tree(from, &arriving.join("item")),
        "it changed while it was being copied"
    );
    checkpoint()?;
    platform::rename_new(&arriving.join("item"), to)?;
    platform::sync_folder(parent(to))?;
    checkpoint()?;
    drop_copy(from, &leaving)?;
    Ok(discard(&arriving)?)
}

/// Deletes one of two equal copies, by way of `aside`, so that no half of it is ever left under its name.
pub fn drop_copy(path: &Path, aside: &Path) -> Result<()> {
    discard(aside)?;
    fs::create_dir(aside)?;
    fs::rename(path, aside.join("item"))?;
    checkpoint()?;
    Ok(discard(aside)?)
}

fn tree(root: &Path) -> WalkDir {
    WalkDir::new(root)
        .follow_root_links(false)
        .sort_by_file_name()
}

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    let mut folders = Vec::new();
    for entry in tree(from) {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type());
        let copy: PathBuf = to
            .components()
            .chain(path.strip_prefix(from)?.components())
            .collect();
        checkpoint()?;
        if kind.is_symlink() {
            platform::link(&fs::read_link(path)?, &copy, path.is_dir())?;
        } else if kind.is_dir() {
            fs::create_dir(&copy)?;
            folders.push((copy, entry.metadata()?.permissions()));
        } else if kind.is_file() {
            let (meta, mut out) = (entry.metadata()?, File::create_new(&copy)?);
            out.set_permissions(meta.permissions())?;
            io::copy(&mut File::open(path)?, &mut out)?;
            out.set_modified(meta.modified()?)?;
            out.sync_all()?;
        } else {
            bail!("{} is neither a file, a folder nor a link", path.display());
        }
    }
    for (folder, permissions) in folders.into_iter().rev() {
        platform::sync_folder(&folder)?;
        fs::set_permissions(folder, permissions)?;
    }
    Ok(())
}

pub fn same_tree(a: &Path, b: &Path) -> bool {
    let contents = |root: &Path| -> Option<Vec<_>> {
        let describe = |entry: walkdir::Result<walkdir::DirEntry>| {
            let entry = entry.ok()?;
            let digest = if entry.file_type().is_file() {
                Some(disk::digest(&fs::read(entry.path()).ok()?))
            } else {
                None
            };
            Some((
                entry.path().strip_prefix(root).ok()?.to_owned(),
                fs::read_link(entry.path()).ok(),
                digest,
            ))
        };
        tree(root).into_iter().map(describe).collect()
    };
    contents(a).is_some_and(|a| Some(a) == contents(b))
}

/// Writes new content at `path`, which is in skillshelf's own folder.
pub fn stage(content: &Content, path: &Path) -> Result<()> {
    let write = |path: &Path, from: &mut dyn io::Read| -> io::Result<()> {
        checkpoint()?;
        fs::create_dir_all(parent(path))?;
        let mut out = File::create_new(path)?;
        io::copy(from, &mut out)?;
        out.sync_all()
    };
    match content {
        Content::Link { target } => platform::link(target, path, true)?,
        Content::Folder { file, text } => write(&path.join(file), &mut text.as_bytes())?,
        Content::File { from } => write(path, &mut File::open(from)?)?,
        Content::Copy { from, files } => {
            for file in files {
                let mut source = File::open(from.join(file))?;
                write(&path.join(file), &mut source)?;
                if platform::is_executable(&source.metadata()?) {
                    platform::make_executable(&path.join(file))?;
                }
            }
        }
    }
    Ok(())
}
