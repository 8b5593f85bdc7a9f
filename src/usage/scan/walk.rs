//! Lists the transcripts in a folder, without opening any.

use super::{Folder, Unreadable};
use crate::disk::{self, Stamp};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::{DirEntry, WalkDir};

pub struct TranscriptFile {
    pub path: PathBuf,
    pub stamp: Stamp,
}

pub fn transcripts(folder: &Folder) -> Vec<Result<TranscriptFile, Unreadable>> {
    if folder.path.is_file() && folder.format.is_transcript(&folder.path) {
        return transcripts_at(folder, &folder.path).collect();
    }
    if let Err(error) = check_available(folder) {
        let path = folder.path.clone();
        return vec![Err(Unreadable { path, error })];
    }
    let projects = disk::children(&folder.path);
    projects
        .par_iter()
        .flat_map_iter(|project| transcripts_at(folder, project))
        .collect()
}

/// The transcript that `path` is, or those below it.
pub fn transcripts_at(
    folder: &Folder,
    path: &Path,
) -> impl Iterator<Item = Result<TranscriptFile, Unreadable>> {
    let entries = WalkDir::new(path).follow_links(true).into_iter();
    let entries = entries.filter_entry(|entry| is_worth_a_look(folder, entry));
    entries.filter_map(|entry| match as_transcript(folder, entry) {
        Ok(file) => file.map(Ok),
        Err(error) => as_unreadable(folder, error).map(Err),
    })
}

fn is_worth_a_look(folder: &Folder, entry: &DirEntry) -> bool {
    if !entry.file_type().is_dir() {
        return true;
    }
    let subfolder = entry.path().strip_prefix(&folder.path);
    subfolder.is_ok_and(|subfolder| folder.format.may_hold_transcripts(subfolder))
}

fn check_available(folder: &Folder) -> io::Result<()> {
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

fn as_transcript(
    folder: &Folder,
    entry: walkdir::Result<DirEntry>,
) -> walkdir::Result<Option<TranscriptFile>> {
    let entry = entry?;
    if !entry.file_type().is_file() || !folder.format.is_transcript(entry.path()) {
        return Ok(None);
    }
    Ok(Some(TranscriptFile {
        stamp: folder.format.stamp(entry.path(), &entry.metadata()?),
        path: entry.into_path(),
    }))
}

/// `None` for what hides no transcript: a loop of links, or a file that has just been deleted.
fn as_unreadable(folder: &Folder, error: walkdir::Error) -> Option<Unreadable> {
    let path = error.path()?.to_owned();
    let error = error.into_io_error()?;
    if !disk::is_absent(&error) {
        return Some(Unreadable { path, error });
    }
    // Where the agent deletes old logs, a link to one is left behind and hides nothing.
    if folder.may_have_deleted_logs() || !path.is_symlink() {
        return None;
    }
    let error = dead_link();
    Some(Unreadable { path, error })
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
