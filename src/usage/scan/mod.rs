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
    pub flawed: Vec<(PathBuf, Flaw)>,
    pub unreadable: Vec<Unreadable>,
}

pub struct Unreadable {
    pub path: PathBuf,
    pub error: io::Error,
}

/// With `paths`, it reads only the transcripts at or below them. That proves no absence, so it adds no coverage.
pub fn scan(
    db: &mut Db,
    env: &Env,
    folders: &[Folder],
    paths: Option<&BTreeSet<PathBuf>>,
    progress: &ScanProgress,
) -> Result<Vec<FolderReport>> {
    let mut reports = Vec::new();
    for folder in folders {
        let mut scan = FolderScan {
            db,
            env,
            folder,
            progress,
            stale: Vec::new(),
            report: FolderReport::default(),
        };
        match paths {
            Some(paths) => scan.read_paths(paths)?,
            None => scan.read_whole_folder()?,
        }
        reports.push(scan.report);
    }
    Ok(reports)
}

struct FolderScan<'a> {
    db: &'a mut Db,
    env: &'a Env,
    folder: &'a Folder,
    progress: &'a ScanProgress,
    stale: Vec<StaleFile>,
    report: FolderReport,
}

impl FolderScan<'_> {
    fn read_paths(&mut self, paths: &BTreeSet<PathBuf>) -> Result<()> {
        for path in paths {
            let is_in_another = path.ancestors().skip(1).any(|outer| paths.contains(outer));
            if path.starts_with(&self.folder.path) && !is_in_another {
                self.find_stale(path)?;
            }
        }
        self.read_stale()?;
        self.keep_unread(None)
    }

    fn read_whole_folder(&mut self) -> Result<()> {
        let began = self.env.now();
        let folder = self.folder;
        let mut deleted = self.find_stale(&folder.path)?;
        self.read_stale()?;
        if self.report.unreadable.is_empty() && !self.progress.is_cancelled() {
            self.db.run(|db| files::forget(db, folder, &deleted))?;
            self.report.changed |= self.db.run(|db| coverage::extend(db, folder, began))?;
        } else {
            // A folder that could not be read in full proves no absence.
            deleted.clear();
        }
        self.keep_unread(Some(&deleted))
    }

    /// Notes the transcripts at or below `top` that have to be read. Returns the known ones that were not found.
    fn find_stale(&mut self, top: &Path) -> Result<Vec<String>> {
        let folder = self.folder;
        let (last_reads, on_disk) = rayon::join(
            || self.db.run(|db| files::last_reads(db, folder, top)),
            || walk::transcripts_at(folder, top),
        );
        let mut last_reads = last_reads?;
        let current = folder.format.reader_version();
        self.report.unreadable.extend(on_disk.unreadable);
        for file in on_disk.files {
            let stored = match last_reads.remove(&*file.path.to_string_lossy()) {
                Some(last) if last.stamp == file.stamp && last.reader_version >= current => {
                    continue;
                }
                Some(_) => self.db.run(|db| files::load(db, folder, &file.path))?,
                None => None,
            };
            self.stale.push(StaleFile { file, stored });
        }
        Ok(last_reads.into_keys().collect())
    }

    /// What could not be read of another agent's logs goes from the report to the ledger. The history then warns of
    /// it once, for as long as it lasts. `deleted` is `None` unless the scan was whole.
    fn keep_unread(&mut self, deleted: Option<&[String]>) -> Result<()> {
        let folder = self.folder;
        if folder.other_agent().is_none() {
            return Ok(());
        }
        let report = &mut self.report;
        report
            .flawed
            .retain(|(_, flaw)| *flaw != Flaw::NotUnderstood);
        let unreadable = std::mem::take(&mut report.unreadable);
        if !self.progress.is_cancelled() {
            report.changed |= self
                .db
                .run(|db| ledger::set_errors(db, folder, &unreadable, deleted))?;
        }
        Ok(())
    }
}
