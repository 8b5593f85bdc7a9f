//! Brings the ledger up to date: finds the transcripts that changed, and has them read.

mod read;

use super::coverage;
use super::ledger::held::Held;
use super::ledger::{self, files};
use super::places::Originals;
use crate::agent::AgentId;
use crate::agent::transcript::{Flaw, Format, ReadProgress};
use crate::disk::{self, Stamp};
use crate::env::Env;
use crate::store::Db;
use crate::time::Time;
use anyhow::Result;
use rayon::prelude::*;
use read::StaleFile;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::{fs, io};
use walkdir::{DirEntry, WalkDir};

/// A folder of one agent's transcripts, or one file that holds them all.
#[derive(Clone, Debug)]
pub struct Folder {
    pub format: &'static dyn Format,
    pub path: PathBuf,
    /// How long the agent leaves transcripts there.
    pub keeps_days: i64,
    /// When the agent first started, if that is known.
    pub first_start: Option<Time>,
    /// False for a folder from the config, which may only be unmounted.
    pub may_be_absent: bool,
    /// What the skills' folders in it count for. Claude Code's are stored as they are.
    pub originals: Option<Arc<Originals>>,
}

impl Folder {
    fn may_have_deleted_logs(&self) -> bool {
        self.keeps_days < crate::agent::CENTURY_IN_DAYS
    }

    pub(super) fn agent(&self) -> &'static str {
        self.format.agent()
    }

    /// `None` for Claude Code.
    pub fn other_agent(&self) -> Option<AgentId> {
        AgentId::other_named(self.agent())
    }

    /// Its name in the ledger.
    pub(super) fn key(&self) -> Cow<'_, str> {
        self.path.to_string_lossy()
    }
}

/// How far a scan is, in bytes.
#[derive(Debug, Default)]
pub struct ScanProgress {
    pub done: AtomicU64,
    pub total: AtomicU64,
    pub cancelled: AtomicBool,
    /// How many cores the scan leaves to others.
    pub spare_cores: usize,
}

impl ReadProgress for ScanProgress {
    fn advance(&self, bytes: u64) {
        self.done.fetch_add(bytes, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

/// How the scan of one folder went.
#[derive(Default)]
pub struct FolderReport {
    /// Whether the ledger has news for the shelf.
    pub changed: bool,
    pub held: Held,
    pub flawed: Vec<FlawedFile>,
    pub unreadable: Vec<Unreadable>,
}

pub struct FlawedFile {
    pub path: PathBuf,
    pub flaw: Flaw,
}

pub struct Unreadable {
    pub path: PathBuf,
    pub error: io::Error,
}

pub fn scan(
    db: &mut Db,
    env: &Env,
    folders: &[Folder],
    progress: &ScanProgress,
) -> Result<Vec<FolderReport>> {
    let mut reports = Vec::new();
    for folder in folders {
        reports.push(scan_folder(db, env, folder, progress)?);
    }
    Ok(reports)
}

/// Reads only the transcripts at or below `paths`. It proves no absence, so it adds no coverage.
pub fn scan_paths(
    db: &mut Db,
    env: &Env,
    folders: &[Folder],
    paths: &BTreeSet<PathBuf>,
    progress: &ScanProgress,
) -> Result<Vec<FolderReport>> {
    let mut reports = Vec::new();
    for folder in folders {
        let mut report = FolderReport::default();
        let mut stale = Vec::new();
        for path in outermost_in(folder, paths) {
            for file in transcripts_at(folder, path) {
                match file {
                    Ok(file) => {
                        let stored = db.run(|db| files::load(db, folder, &file.path))?;
                        stale.push(StaleFile { file, stored });
                    }
                    Err(unreadable) => report.unreadable.push(unreadable),
                }
            }
        }
        stale.retain(|file| !file.is_up_to_date(folder));
        read::read_and_record(db, env, folder, stale, progress, &mut report)?;
        keep_unread(db, folder, None, progress, &mut report)?;
        reports.push(report);
    }
    Ok(reports)
}

/// Those of `paths` that are in `folder`, and not in another of them.
fn outermost_in<'a>(
    folder: &'a Folder,
    paths: &'a BTreeSet<PathBuf>,
) -> impl Iterator<Item = &'a PathBuf> {
    paths.iter().filter(|path| {
        let mut above = path.ancestors().skip(1);
        path.starts_with(&folder.path) && !above.any(|outer| paths.contains(outer))
    })
}

fn scan_folder(
    db: &mut Db,
    env: &Env,
    folder: &Folder,
    progress: &ScanProgress,
) -> Result<FolderReport> {
    let began = env.now();
    let (last_reads, on_disk) = rayon::join(
        || db.run(|db| files::last_reads(db, folder)),
        || transcripts(folder),
    );
    let mut last_reads = last_reads?;
    let reader_version = folder.format.reader_version();

    let mut report = FolderReport::default();
    let mut stale = Vec::new();
    for file in on_disk {
        let file = match file {
            Ok(file) => file,
            Err(unreadable) => {
                report.unreadable.push(unreadable);
                continue;
            }
        };
        let stored = match last_reads.remove(&*file.path.to_string_lossy()) {
            Some(last) if last.stamp == file.stamp && last.reader_version >= reader_version => {
                continue;
            }
            Some(_) => db.run(|db| files::load(db, folder, &file.path))?,
            None => None,
        };
        stale.push(StaleFile { file, stored });
    }
    read::read_and_record(db, env, folder, stale, progress, &mut report)?;

    // A folder that could not be read in full proves no absence.
    let mut deleted = Vec::new();
    if report.unreadable.is_empty() && !progress.is_cancelled() {
        deleted = last_reads.into_keys().collect();
        db.run(|db| files::forget(db, folder, &deleted))?;
        report.changed |= db.run(|db| coverage::extend(db, folder, began))?;
    }
    keep_unread(db, folder, Some(&deleted), progress, &mut report)?;
    Ok(report)
}

/// What could not be read of another agent's logs goes from the report to the ledger. The history then warns of it
/// once, for as long as it lasts. `deleted` is `None` unless the scan was whole.
fn keep_unread(
    db: &mut Db,
    folder: &Folder,
    deleted: Option<&[String]>,
    progress: &ScanProgress,
    report: &mut FolderReport,
) -> Result<()> {
    if folder.other_agent().is_none() {
        return Ok(());
    }
    report
        .flawed
        .retain(|file| file.flaw != Flaw::NotUnderstood);
    let unreadable = std::mem::take(&mut report.unreadable);
    if !progress.is_cancelled() {
        report.changed |= db.run(|db| ledger::set_errors(db, folder, &unreadable, deleted))?;
    }
    Ok(())
}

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
fn transcripts_at(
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
