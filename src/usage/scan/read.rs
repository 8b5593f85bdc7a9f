//! Reads stale transcripts on every core, while the calling thread stores what they yield.

use super::walk::TranscriptFile;
use super::{Folder, FolderScan, ScanProgress, Unreadable};
use crate::agent::transcript::{ReadRequest, Reader};
use crate::disk;
use crate::env::Env;
use crate::usage::ledger::files::StoredFile;
use crate::usage::ledger::{self, EarlierRecords, KnownOriginals, ReadFile};
use anyhow::Result;
use std::cmp::Reverse;
use std::path::Path;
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

type Batch<'a> = Vec<(&'a Path, io::Result<ReadFile<'a>>)>;

impl FolderScan<'_> {
    pub(super) fn read_stale(&mut self) -> Result<()> {
        let mut files = mem::take(&mut self.stale);
        if files.is_empty() {
            return Ok(());
        }
        // Large files first, so that no core is left with one at the end. The rest go by path, as the ledger's rows
        // do, so that a batch rewrites few of its pages.
        files.sort_by_cached_key(|StaleFile { file, .. }| {
            let path = file.path.as_os_str().to_owned();
            (Reverse(file.stamp.size / LARGE_FILE), path)
        });
        let bytes = files.iter().map(|stale| stale.file.stamp.size as u64).sum();
        self.progress.total.fetch_add(bytes, Relaxed);

        let queue = Queue {
            env: self.env,
            folder: self.folder,
            files: &files,
            next: AtomicUsize::new(0),
            progress: self.progress,
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.saturating_sub(self.progress.spare_cores).max(1);
        // Not rayon's threads: there, a reload of the shelf would wait for the scan.
        thread::scope(|scope| {
            let (sender, batches) = mpsc::channel();
            for _ in 0..threads.min(files.len()) {
                let sender = sender.clone();
                scope.spawn(|| queue.read_all(sender));
            }
            drop(sender);
            let mut originals = KnownOriginals::default();
            for batch in batches {
                self.record(batch, &mut originals)?;
            }
            Ok(())
        })
    }

    fn record(&mut self, batch: Batch<'_>, originals: &mut KnownOriginals) -> Result<()> {
        let report = &mut self.report;
        let mut files = Vec::new();
        for (path, result) in batch {
            let path = path.to_owned();
            match result {
                Ok(file) => {
                    report.held.add(&file.reading, self.folder);
                    report
                        .flawed
                        .extend(file.reading.flaw.map(|flaw| (path, flaw)));
                    files.push(file);
                }
                // It was deleted after the walk.
                Err(error) if disk::is_absent(&error) => {}
                Err(error) => report.unreadable.push(Unreadable { path, error }),
            }
        }
        let record = |db: &mut _| ledger::record(db, self.folder, &files, originals);
        report.changed |= self.db.run(record)?;
        Ok(())
    }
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
        while !self.progress.is_cancelled()
            && let Some(stale) = self.files.get(self.next.fetch_add(1, Relaxed))
        {
            batch.push((stale.file.path.as_path(), self.read(reader.as_mut(), stale)));
            if batch.len() == BATCH_SIZE && sender.send(mem::take(&mut batch)).is_err() {
                return;
            }
        }
        let _ = sender.send(batch);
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
