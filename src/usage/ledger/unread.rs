//! The `unread_logs` table: other agents' logs that may hold uses which the ledger lacks.
//!
//! It is stored because a log is read only when it changes, and some commands read none.

use crate::usage::scan::{Folder, Unreadable};
use anyhow::Result;
use rusqlite::{Connection, TransactionBehavior, params};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnreadLog {
    pub path: PathBuf,
    /// Why it could not be read. `None` if it could, and its format is not understood.
    pub error: Option<String>,
}

pub fn load(db: &Connection, folder: &Folder) -> Result<BTreeSet<UnreadLog>> {
    let mut query =
        db.prepare_cached("SELECT path, error FROM unread_logs WHERE agent = ? AND folder = ?")?;
    let logs = query.query_map([folder.agent(), &folder.key()], |row| {
        Ok(UnreadLog {
            path: row.get::<_, String>(0)?.into(),
            error: row.get(1)?,
        })
    })?;
    Ok(logs.collect::<Result<_, _>>()?)
}

/// Notes what came of reading a file, and says whether that is news.
pub fn set_understood(
    db: &Connection,
    folder: &Folder,
    path: &Path,
    is_understood: bool,
) -> Result<bool> {
    if is_understood {
        return remove(db, folder, path);
    }
    insert(db, folder, path, None)?;
    Ok(true)
}

/// Notes the files and folders that could not be read, and says whether that is news. After a whole scan they are
/// the only ones, and `deleted` are those that are gone.
pub fn set_errors(
    db: &mut Connection,
    folder: &Folder,
    unreadable: &[Unreadable],
    deleted: Option<&[String]>,
) -> Result<bool> {
    let stored = load(db, folder)?;
    let mut wanted = stored.clone();
    if let Some(deleted) = deleted {
        let deleted: BTreeSet<&Path> = deleted.iter().map(Path::new).collect();
        wanted.retain(|log| log.error.is_none() && !deleted.contains(log.path.as_path()));
    }
    wanted.extend(unreadable.iter().map(|file| UnreadLog {
        path: file.path.clone(),
        error: Some(file.error.to_string()),
    }));
    if wanted == stored {
        return Ok(false);
    }
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for log in stored.difference(&wanted) {
        remove(&db, folder, &log.path)?;
    }
    for log in wanted.difference(&stored) {
        insert(&db, folder, &log.path, log.error.as_deref())?;
    }
    db.commit()?;
    Ok(true)
}

fn insert(db: &Connection, folder: &Folder, path: &Path, error: Option<&str>) -> Result<()> {
    let path = path.to_string_lossy();
    db.prepare_cached("REPLACE INTO unread_logs (agent, folder, path, error) VALUES (?, ?, ?, ?)")?
        .execute(params![folder.agent(), folder.key(), path, error])?;
    Ok(())
}

fn remove(db: &Connection, folder: &Folder, path: &Path) -> Result<bool> {
    let removed = db
        .prepare_cached("DELETE FROM unread_logs WHERE agent = ? AND folder = ? AND path = ?")?
        .execute([folder.agent(), &folder.key(), &path.to_string_lossy()])?;
    Ok(removed > 0)
}
