//! Opens opencode's database so that nothing in its folder changes, whether or not opencode is running.
//!
//! Even a read-only connection would create the write-ahead log and its index, and write to the index.

use crate::disk::Stamp;
use crate::env::real;
use crate::store::file_uri;
use rusqlite::{Connection, OpenFlags};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

const PATIENCE: Duration = Duration::from_secs(2);
const ATTEMPTS: usize = 3;

/// The write-ahead log, which holds the latest changes while opencode runs.
pub fn log_of(database: &Path) -> PathBuf {
    // SQLite follows a link, and keeps the log beside the real file.
    beside(&real(database), "-wal")
}

/// Runs `work` on one consistent state of the database.
pub fn read<T>(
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
