//! Reads opencode's sessions, which are all in one SQLite file.
//!
//! Even a read-only connection would create the write-ahead log and its index, and write to the index.

mod parts;
mod progress;

use super::OPENCODE;
use crate::agent::transcript::{Flaw, Format, ReadRequest, Reader, Reading};
use crate::disk::{self, Stamp};
use crate::env::{Env, leaf, real};
use crate::store::file_uri;
use progress::Progress;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

const DEFAULT_DATABASE: &str = "opencode.db";

/// Each database, whether or not it is there yet. Other release channels have one of their own.
pub fn paths(env: &Env) -> Vec<PathBuf> {
    let data = match env.var("XDG_DATA_HOME") {
        Some(folder) => env.cwd.join(folder).join("opencode"),
        None => env.home.join(".local/share/opencode"),
    };
    let mut paths = vec![data.join(DEFAULT_DATABASE)];
    for file in disk::children(&data) {
        let name = leaf(&file);
        if name.starts_with("opencode-") && name.ends_with(".db") {
            paths.push(file);
        }
    }
    if let Some(named) = env.var("OPENCODE_DB")
        && !paths.contains(&data.join(named))
    {
        paths.push(data.join(named));
    }
    // Older releases kept JSON files. They are not understood, and must not pass for no use.
    if !paths.iter().any(|database| database.exists()) {
        paths.push(data.join("storage"));
    }
    paths
}

#[derive(Debug)]
pub struct OpencodeDatabase;

impl Format for OpencodeDatabase {
    fn agent(&self) -> &'static str {
        OPENCODE.name()
    }

    fn reader_version(&self) -> u32 {
        3
    }

    fn is_transcript(&self, _path: &Path) -> bool {
        true
    }

    fn companion(&self, path: &Path) -> Option<PathBuf> {
        Some(log_of(path))
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::new(OpencodeDatabase)
    }
}

impl Reader for OpencodeDatabase {
    fn read(&mut self, request: &ReadRequest<'_>) -> io::Result<Reading> {
        // SQLite would not say why it cannot open the file.
        disk::open(request.path)?;
        let stamp = self.stamp(request.path, &fs::metadata(request.path)?);
        let earlier: Option<Progress> = request
            .resume_from
            .and_then(|bookmark| serde_json::from_str(&bookmark.cursor.0).ok());
        let result = in_snapshot(request.path, |db| {
            progress::advance(db, stamp, earlier.as_ref(), request.progress)
        })?;
        request.progress.advance(stamp.size as u64);
        if request.progress.is_cancelled() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        match result {
            Ok(reading) => Ok(reading),
            Err(error) if is_other_format(&error) => Ok(Reading {
                flaw: Some(Flaw::NotUnderstood),
                ..Reading::empty(stamp)
            }),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

/// It is no database, lacks a table or a column, or has other types in them.
fn is_other_format(error: &rusqlite::Error) -> bool {
    let code = error.sqlite_error_code();
    matches!(
        code,
        None | Some(ErrorCode::NotADatabase | ErrorCode::Unknown)
    )
}

const PATIENCE: Duration = Duration::from_secs(2);
const ATTEMPTS: usize = 3;

/// The write-ahead log, which holds the latest changes while opencode runs.
fn log_of(database: &Path) -> PathBuf {
    // SQLite follows a link, and keeps the log beside the real file.
    beside(&real(database), "-wal")
}

/// Runs `work` on one consistent state of the database.
fn in_snapshot<T>(
    database: &Path,
    work: impl Fn(&Connection) -> rusqlite::Result<T>,
) -> io::Result<rusqlite::Result<T>> {
    let database = &real(database);
    let log = log_of(database);
    for _ in 0..ATTEMPTS {
        let before = Stamp::of(database);
        let result = if !log.exists() {
            query(database, "immutable=1", &work)
        } else if beside(database, "-shm").exists() {
            // It is open, or opencode was killed. SQLite's locks keep the state consistent.
            return Ok(query(database, "readonly_shm=1", &work));
        } else {
            // The log cannot be read without an index, so one is made elsewhere.
            let folder = tempfile::tempdir()?;
            let copy = folder.path().join("copy.db");
            fs::copy(database, &copy)?;
            fs::copy(&log, log_of(&copy))?;
            query(&copy, "mode=ro", &work)
        };
        // No lock was held, so opencode may have started and written meanwhile.
        if Stamp::of(database) == before {
            return Ok(result);
        }
    }
    Err(io::Error::other("it kept changing while it was read"))
}

fn query<T>(
    database: &Path,
    parameter: &str,
    work: impl Fn(&Connection) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let mut connection = Connection::open_with_flags(file_uri(database, parameter), flags)?;
    connection.busy_timeout(PATIENCE)?;
    let transaction = connection.transaction()?;
    work(&transaction)
}

fn beside(database: &Path, ending: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(ending);
    name.into()
}
