//! Brings the ledger up to date: finds the transcripts that changed, and has them read.

mod read;
mod walk;

use super::coverage;
use super::ledger::held::Held;
use super::ledger::{self, files};
use super::places::Originals;
use crate::agent::AgentId;
pub use crate::agent::transcript::ScanProgress;
use crate::agent::transcript::{Flaw, Format};
use crate::env::Env;
use crate::store::Db;
use crate::time::Time;
use anyhow::Result;
use read::StaleFile;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
            find_stale(db, folder, path, &mut stale, &mut report)?;
        }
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
    let mut report = FolderReport::default();
    let mut stale = Vec::new();
    let not_found = find_stale(db, folder, &folder.path, &mut stale, &mut report)?;
    read::read_and_record(db, env, folder, stale, progress, &mut report)?;

    // A folder that could not be read in full proves no absence.
    let mut deleted = Vec::new();
    if report.unreadable.is_empty() && !progress.is_cancelled() {
        deleted = not_found;
        db.run(|db| files::forget(db, folder, &deleted))?;
        report.changed |= db.run(|db| coverage::extend(db, folder, began))?;
    }
    keep_unread(db, folder, Some(&deleted), progress, &mut report)?;
    Ok(report)
}

/// Adds the transcripts at or below `top` that have to be read to `stale`. Returns the known ones that were not found.
fn find_stale(
    db: &mut Db,
    folder: &Folder,
    top: &Path,
    stale: &mut Vec<StaleFile>,
    report: &mut FolderReport,
) -> Result<Vec<String>> {
    let (last_reads, on_disk) = rayon::join(
        || db.run(|db| files::last_reads(db, folder, top)),
        || walk::transcripts_at(folder, top),
    );
    let mut last_reads = last_reads?;
    report.unreadable.extend(on_disk.unreadable);
    for file in on_disk.files {
        let stored = match last_reads.remove(&*file.path.to_string_lossy()) {
            Some(last) if last.is_up_to_date(file.stamp, folder) => continue,
            Some(_) => db.run(|db| files::load(db, folder, &file.path))?,
            None => None,
        };
        stale.push(StaleFile { file, stored });
    }
    Ok(last_reads.into_keys().collect())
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
