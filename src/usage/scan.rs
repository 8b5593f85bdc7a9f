//! Brings the ledger up to date: finds the transcripts that changed, and reads them on every core.

use super::coverage;
use super::ledger::{self, Transcript};
use super::transcript::{self, Scratch};
use crate::disk::{self, Stamp};
use crate::env::Env;
use crate::store::Db;
use crate::time::Time;
use anyhow::Result;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use walkdir::WalkDir;

/// Files are committed in batches, each file whole, so a scan that is killed loses only work.
const BATCH: usize = 256;

/// How many damaged transcripts are named.
const TOLD: usize = 3;

/// A folder of transcripts.
#[derive(Clone, Debug)]
pub struct Folder {
    pub path: PathBuf,
    /// How long Claude Code leaves transcripts there.
    pub keeps_days: i64,
    /// When Claude Code first started, if that is known.
    pub first_start: Option<Time>,
    /// False for a folder from the config, which may only be unmounted.
    pub may_be_absent: bool,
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

#[derive(Default)]
pub struct Scanned {
    pub changed: bool,
    pub warnings: Vec<String>,
}

pub fn scan(db: &mut Db, env: &Env, folders: &[Folder], meter: &ScanProgress) -> Result<Scanned> {
    let mut scanned = Scanned::default();
    for folder in folders {
        let began = env.now();
        let mut failures = Vec::new();
        let (known, files) = rayon::join(
            || db.run(|db| ledger::stamps(db, &folder.path)),
            || walk(folder),
        );
        let mut known = known?;
        let mut stale = Vec::new();
        for file in files {
            match file {
                Ok((path, stamp)) => match known.remove(&*path.to_string_lossy()) {
                    Some(was) if was == stamp => {}
                    was => stale.push((path, stamp, was)),
                },
                Err(error) => failures.push(error),
            }
        }
        scanned.changed |= !stale.is_empty();
        let mut flaws = Vec::new();
        read_all(
            db,
            env,
            &folder.path,
            stale,
            meter,
            &mut failures,
            &mut flaws,
        )?;
        let more = flaws.split_off(flaws.len().min(TOLD)).len();
        scanned.warnings.extend(
            flaws
                .into_iter()
                .chain((more > 0).then(|| format!("{more} more transcripts have such lines"))),
        );
        // A folder that could not be read in full proves no absence.
        if failures.is_empty() && !meter.cancelled.load(Relaxed) {
            db.run(|db| ledger::forget(db, known.keys()))?;
            scanned.changed |= db.run(|db| coverage::extend(db, folder, began))?;
        }
        scanned.warnings.extend(
            failures
                .into_iter()
                .map(|(path, error)| format!("cannot read {}: {error}", env.show(&path))),
        );
    }
    Ok(scanned)
}

type Failure = (PathBuf, std::io::Error);

fn walk(folder: &Folder) -> Vec<Result<(PathBuf, Stamp), Failure>> {
    match std::fs::read_dir(&folder.path) {
        Err(error) if folder.may_be_absent && disk::is_absent(&error) => return Vec::new(),
        Err(error) => return vec![Err((folder.path.clone(), error))],
        Ok(mut entries) => {
            // A drive that is not mounted leaves an empty folder behind.
            if !folder.may_be_absent && entries.next().is_none() {
                return vec![Err((
                    folder.path.clone(),
                    std::io::Error::other("it is empty, and may not be mounted"),
                ))];
            }
        }
    }
    let stamp = |entry: walkdir::Result<walkdir::DirEntry>| {
        let stamped = entry.and_then(|entry| {
            let wanted = entry.file_type().is_file()
                && entry
                    .path()
                    .extension()
                    .is_some_and(|ending| ending == "jsonl");
            Ok(if wanted {
                Some((Stamp::from(&entry.metadata()?), entry.into_path()))
            } else {
                None
            })
        });
        match stamped {
            Ok(file) => file.map(|(stamp, path)| Ok((path, stamp))),
            Err(error) => Some(Err((
                error.path()?.to_owned(),
                error
                    .into_io_error()
                    .filter(|error| !disk::is_absent(error))?,
            ))),
        }
    };
    let projects = disk::children(&folder.path);
    projects
        .par_iter()
        .flat_map_iter(|project| {
            WalkDir::new(project)
                .follow_links(true)
                .into_iter()
                .filter_map(stamp)
        })
        .collect()
}

fn read_all(
    db: &mut Db,
    env: &Env,
    folder: &Path,
    mut stale: Vec<(PathBuf, Stamp, Option<Stamp>)>,
    meter: &ScanProgress,
    failures: &mut Vec<Failure>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    // Largest first, so that no core is left with a large file at the end.
    stale.sort_unstable_by_key(|(_, stamp, _)| std::cmp::Reverse(stamp.size));
    meter.total.fetch_add(
        stale.iter().map(|(_, stamp, _)| stamp.size as u64).sum(),
        Relaxed,
    );
    let resume = |db: &mut rusqlite::Connection| {
        stale
            .iter()
            .map(|(path, _, was)| was.map_or(Ok(None), |_| ledger::progress(db, path)))
            .collect::<Result<Vec<_>>>()
    };
    let earlier = db.run(resume)?;
    let next = AtomicUsize::new(0);
    let advance = |bytes: u64| {
        meter.done.fetch_add(bytes, Relaxed);
        !meter.cancelled.load(Relaxed)
    };
    // Threads of its own: on rayon's, a reload of the shelf would wait for the scan.
    std::thread::scope(|threads| {
        let (sender, receiver) = mpsc::channel();
        let cores = std::thread::available_parallelism()
            .map_or(1, usize::from)
            .saturating_sub(meter.spare_cores);
        for _ in 0..stale.len().min(cores.max(1)) {
            let (sender, stale, earlier, next, advance) =
                (sender.clone(), &stale, &earlier, &next, &advance);
            threads.spawn(move || {
                let (mut scratch, mut batch) = (Scratch::default(), Vec::new());
                while let Some(at) =
                    Some(next.fetch_add(1, Relaxed)).filter(|at| *at < stale.len() && advance(0))
                {
                    let path = stale[at].0.as_path();
                    batch.push((
                        path,
                        transcript::read(path, earlier[at].clone(), &mut scratch, advance),
                    ));
                    if batch.len() == BATCH && sender.send(std::mem::take(&mut batch)).is_err() {
                        return;
                    }
                }
                drop(sender.send(batch));
            });
        }
        drop(sender);
        for batch in receiver {
            let mut read = Vec::new();
            for (path, reading) in batch {
                match reading {
                    Ok(reading) => read.push(Transcript {
                        folder,
                        path,
                        reading,
                    }),
                    Err(error) if disk::is_absent(&error) => {}
                    Err(error) => failures.push((path.to_owned(), error)),
                }
            }
            let told = |file: &Transcript<'_>| {
                Some(format!("{}: {}", env.show(file.path), file.reading.flaw?))
            };
            warnings.extend(read.iter().filter_map(told));
            db.run(|db| ledger::record(db, &read))?;
        }
        Ok(())
    })
}
