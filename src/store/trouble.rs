//! Names the two troubles that SQLite words obscurely: a full disk, and a file that another program has locked.

use anyhow::anyhow;
use rusqlite::ErrorCode;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// More than SQLite needs to open a store.
const PROBE_BYTES: usize = 64 << 10;

/// `error` in plain words, if it is one of the two. The store's `file` is in `folder`.
pub fn explain(error: anyhow::Error, folder: &Path, file: &str) -> anyhow::Error {
    let sqlite_error = error.downcast_ref::<rusqlite::Error>();
    let is_full = match sqlite_error.and_then(rusqlite::Error::sqlite_error_code) {
        Some(ErrorCode::DatabaseBusy) => return anyhow!("another program has locked {file}"),
        Some(ErrorCode::DiskFull) => true,
        // With no room for the files beside the store, SQLite says only that it cannot write or open.
        Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen) => has_no_room(folder),
        _ => is_disk_full(&error),
    };
    if is_full {
        return io::Error::new(ErrorKind::StorageFull, "the disk is full").into();
    }
    error
}

pub fn is_locked(error: &anyhow::Error) -> bool {
    let sqlite_error = error.downcast_ref::<rusqlite::Error>();
    sqlite_error.and_then(rusqlite::Error::sqlite_error_code) == Some(ErrorCode::DatabaseBusy)
}

pub fn is_disk_full(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(is_out_of_room)
}

fn is_out_of_room(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded
    )
}

fn has_no_room(folder: &Path) -> bool {
    let written =
        tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; PROBE_BYTES]));
    written.is_err_and(|error| is_out_of_room(&error))
}
