//! Recognises a damaged SQLite file, and moves it out of the way.

use crate::env::leaf;
use rusqlite::{Connection, ErrorCode};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub fn is_damage(error: &anyhow::Error) -> bool {
    let Some(error) = error.downcast_ref::<rusqlite::Error>() else {
        return false;
    };
    matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
}

pub fn is_sound(path: &Path) -> bool {
    let Ok(db) = Connection::open(path) else {
        return false;
    };
    let verdict = db.query_row("PRAGMA integrity_check(1)", [], |row| {
        row.get::<_, String>(0)
    });
    verdict.is_ok_and(|verdict| verdict == "ok")
}

/// Renames `ledger.db` to `ledger.damaged-1` or the like, with its log, and returns the new path.
pub fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let aside = free_name(path);
    for suffix in ["-wal", "-shm", ""] {
        let from = path.with_file_name(leaf(path) + suffix);
        let to = path.with_file_name(leaf(&aside) + suffix);
        if from.exists() {
            fs::rename(from, to)?;
        }
    }
    Ok(aside)
}

fn free_name(path: &Path) -> PathBuf {
    let mut number = 1;
    loop {
        let candidate = path.with_extension(format!("damaged-{number}"));
        if !candidate.exists() {
            return candidate;
        }
        number += 1;
    }
}
