//! Reads stale transcripts on every core, while the calling thread stores what they yield.

use super::walk::TranscriptFile;
use super::{FlawedFile, Folder, FolderReport, ScanProgress, Unreadable};
use crate::agent::transcript::{ReadRequest, Reader};
use crate::disk;
use crate::env::Env;
use crate::store::Db;
use crate::usage::ledger::files::StoredFile;
use crate::usage::ledger::{self, EarlierRecords, ReadFile};
use anyhow::Result;
use std::cmp::Reverse;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Sender};
use std::{io, mem, thread};

/// Files are committed in batches, each file whole, so a scan that is killed loses only work.
const BATCH_SIZE: usize = 256;
const LARGE_FILE: i64 = 8 << 20;

/// A file that is new, has changed, or was last read by an older reader.
pub struct StaleFile {
    pub file: TranscriptFile,
    pub stored: Option<StoredFile>,
}

type Batch<'a> = Vec<Result<ReadFile<'a>, Unreadable>>;

pub fn read_and_record(
    db: &mut Db,
    env: &Env,
    folder: &Folder,
    mut files: Vec<StaleFile>,
    progress: &ScanProgress,
    report: &mut FolderReport,
) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    // Large files first, so that no core is left with one at the end. The rest go by path, as the ledger's rows do, so
    // that a batch rewrites few of its pages.
    files.sort_by_cached_key(|StaleFile { file, .. }| {
        (
            Reverse(file.stamp.size / LARGE_FILE),
            file.path.as_os_str().to_owned(),
        )
    });
    let bytes = files.iter().map(|stale| stale.file.stamp.size as u64).sum();
    progress.total.fetch_add(bytes, Relaxed);

    let queue = Queue {
        env,
        folder,
        files: &files,
        next: AtomicUsize::new(0),
        progress,
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.saturating_sub(progress.spare_cores).max(1);
    // Not rayon's threads: there, a reload of the shelf would wait for the scan.
    thread::scope(|scope| {
        let (sender, batches) = mpsc::channel();
        for _ in 0..threads.min(files.len()) {
            let sender = sender.clone();
            scope.spawn(|| queue.read_all(sender));
        }
        drop(sender);
        for batch in batches {
            record_batch(db, folder, batch, report)?;
        }
        Ok(())
    })
}

fn record_batch(
    db: &mut Db,
    folder: &Folder,
    batch: Batch<'_>,
    report: &mut FolderReport,
) -> Result<()> {
    let mut files = Vec::new();
    for result in batch {
        match result {
            Ok(file) => files.push(file),
            // It was deleted after the walk.
            Err(unreadable) if disk::is_absent(&unreadable.error) => {}
            Err(unreadable) => report.unreadable.push(unreadable),
        }
    }
    for file in &files {
        report.held.add(&file.reading, folder);
        if let Some(flaw) = file.reading.flaw {
            let path = file.path.to_owned();
            report.flawed.push(FlawedFile { path, flaw });
        }
    }
    report.changed |= db.run(|db| ledger::record(db, folder, &files))?;
    Ok(())
}

/// The files to read, which the threads take one at a time.
struct Queue<'a> {
    env: &'a Env,
    folder: &'a Folder,
    files: &'a [StaleFile],
    next: AtomicUsize,
    progress: &'a ScanProgress,
}

impl<'a> Queue<'a> {
    /// One thread's work. It ends early if nobody receives, which means that the ledger has failed.
    fn read_all(&self, sender: Sender<Batch<'a>>) {
        let mut reader = self.folder.format.reader();
        let mut batch = Vec::new();
        while let Some(stale) = self.take() {
            let result = self
                .read(reader.as_mut(), stale)
                .map_err(|error| Unreadable {
                    path: stale.file.path.clone(),
                    error,
                });
            batch.push(result);
            if batch.len() == BATCH_SIZE && sender.send(mem::take(&mut batch)).is_err() {
                return;
            }
        }
        let _ = sender.send(batch);
    }

    fn take(&self) -> Option<&'a StaleFile> {
        if self.progress.is_cancelled() {
            return None;
        }
        self.files.get(self.next.fetch_add(1, Relaxed))
    }

    /// Goes on from the stored cursor if this version of the reader left it, and otherwise starts again.
    fn read(&self, reader: &mut dyn Reader, stale: &'a StaleFile) -> io::Result<ReadFile<'a>> {
        let format = self.folder.format;
        let path = &stale.file.path;
        let mut request = ReadRequest {
            folder: &self.folder.path,
            path,
            home: &self.env.home,
            resume_from: None,
            progress: self.progress,
        };
        if let Some(stored) = &stale.stored
            && stored.reader_version == format.reader_version()
        {
            request.resume_from = Some(&stored.bookmark);
        }
        let reading = reader.read(&request)?;

        let mut earlier = EarlierRecords::Unrelated;
        if let Some(stored) = &stale.stored {
            if reading.resumed {
                earlier = EarlierRecords::Continued(&stored.records);
            } else if stored.reader_version != format.reader_version() {
                let is_untouched = stored.bookmark.stamp == reading.bookmark.stamp;
                if is_untouched || format.still_holds(path, &stored.bookmark.cursor) {
                    earlier = EarlierRecords::Superseded(&stored.records);
                }
            }
        }
        Ok(ReadFile {
            path,
            reading,
            earlier,
        })
    }
}
