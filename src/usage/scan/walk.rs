//! Finds the transcripts in a folder, with their stamps. The folders of one depth are listed on every core.

use super::{Folder, Unreadable};
use crate::disk::{self, Stamp};
use crate::env::real;
use rayon::prelude::*;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

pub struct TranscriptFile {
    pub path: PathBuf,
    pub stamp: Stamp,
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<TranscriptFile>,
    pub unreadable: Vec<Unreadable>,
    /// Those that have yet to be listed.
    subfolders: Vec<PathBuf>,
}

/// The transcript that `top` is, or those below it.
pub fn transcripts_at(folder: &Folder, top: &Path) -> Found {
    let mut all = Found::default();
    if top == folder.path
        && let Err(error) = check_available(folder)
    {
        let path = top.to_owned();
        all.unreadable.push(Unreadable { path, error });
        return all;
    }
    all.add(folder, top.to_owned(), fs::metadata(top));
    while !all.subfolders.is_empty() {
        let level = std::mem::take(&mut all.subfolders).into_par_iter();
        let parts: Vec<Found> = level.map(|path| list(folder, path)).collect();
        for part in parts {
            all.files.extend(part.files);
            all.unreadable.extend(part.unreadable);
            all.subfolders.extend(part.subfolders);
        }
    }
    all
}

fn list(folder: &Folder, path: PathBuf) -> Found {
    let mut found = Found::default();
    let subfolder = path.strip_prefix(&folder.path);
    if subfolder.is_ok_and(|subfolder| folder.format.may_hold_transcripts(subfolder))
        && let Err(error) = found.add_entries(folder, &path)
    {
        found.add(folder, path, Err(error));
    }
    found
}

impl Found {
    fn add_entries(&mut self, folder: &Folder, subfolder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(subfolder)? {
            let entry = entry?;
            let path = entry.path();
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => self.subfolders.push(path),
                Ok(kind) if kind.is_file() && !folder.format.is_transcript(&path) => {}
                // Asked of the open folder, which spares the system the whole path.
                Ok(kind) if kind.is_file() => self.add(folder, path, entry.metadata()),
                _ if is_loop(folder, &path) => {}
                _ => self.add(folder, path.clone(), fs::metadata(path)),
            }
        }
        Ok(())
    }

    fn add(&mut self, folder: &Folder, path: PathBuf, metadata: io::Result<Metadata>) {
        match metadata {
            Ok(metadata) if metadata.is_dir() => self.subfolders.push(path),
            Ok(metadata) if metadata.is_file() && folder.format.is_transcript(&path) => {
                let stamp = folder.format.stamp(&path, &metadata);
                self.files.push(TranscriptFile { path, stamp });
            }
            Err(error) if !disk::is_absent(&error) => {
                self.unreadable.push(Unreadable { path, error })
            }
            // Where the agent deletes old logs, a link to one is left behind and hides nothing.
            Err(_) if !folder.may_have_deleted_logs() && path.is_symlink() => {
                let error = dead_link();
                self.unreadable.push(Unreadable { path, error });
            }
            // It is no transcript, or has just been deleted.
            _ => {}
        }
    }
}

/// Whether the link leads to a folder that the walk is in.
fn is_loop(folder: &Folder, link: &Path) -> bool {
    let target = real(link);
    let above = link.ancestors().skip(1);
    let mut walked = above.take_while(|above| above.starts_with(&folder.path));
    target.is_dir() && walked.any(|above| real(above) == target)
}

fn check_available(folder: &Folder) -> io::Result<()> {
    if folder.path.is_file() && folder.format.is_transcript(&folder.path) {
        return Ok(());
    }
    let mut entries = match fs::read_dir(&folder.path) {
        Ok(entries) => entries,
        Err(error) if disk::is_absent(&error) && is_behind_dead_link(&folder.path) => {
            return Err(dead_link());
        }
        Err(error) if folder.may_be_absent && disk::is_absent(&error) => return Ok(()),
        Err(error) => return Err(error),
    };
    // A drive that is not mounted leaves an empty folder behind.
    if !folder.may_be_absent && entries.next().is_none() {
        return Err(io::Error::other("it is empty, and may not be mounted"));
    }
    Ok(())
}

fn is_behind_dead_link(path: &Path) -> bool {
    let innermost = path.ancestors().find(|path| disk::taken(path));
    innermost.is_some_and(|path| !path.exists())
}

fn dead_link() -> io::Error {
    io::Error::other(
        "it is behind a link that leads nowhere, perhaps to a drive that is not mounted",
    )
}
