//! Writes to the ledger. Every write can be repeated without effect, so racing or interrupted scans double nothing.
//!
//! Which logs could not be read is stored too, because a log is read only when it changes, and some
//! commands read none.

pub mod files;
pub mod held;
mod records;

use super::places::repo_mark;
use super::scan::{Folder, Unreadable};
use crate::agent::transcript::{Finding, Flaw, Reading, SessionInfo};
use crate::repo::Repo;
use crate::store::collect;
use crate::time::{HOUR, Time};
use anyhow::Result;
use files::RecordKeys;
use records::RecordWriter;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What each folder in a log counts for. The same few come up again and again, and each is a look at the disk.
pub(super) type KnownOriginals = FxHashMap<String, String>;

/// A file that has just been read.
pub(super) struct ReadFile<'a> {
    pub path: &'a Path,
    pub reading: Reading,
    pub earlier: EarlierRecords<'a>,
}

/// What becomes of the records that a file yielded before this reading.
pub(super) enum EarlierRecords<'a> {
    /// The reading adds to them.
    Continued(&'a RecordKeys),
    /// Another version of the reader found them in the same text, so the reading takes their place.
    Superseded(&'a RecordKeys),
    /// There are none, or the file was rewritten. Then they stay, like those of a file that is gone.
    Unrelated,
}

/// Stores what was found in some files together with how far they were read, in one transaction.
/// Says whether there was news: most lines only show that a session goes on.
pub(super) fn record(
    db: &mut Connection,
    folder: &Folder,
    batch: &[ReadFile<'_>],
    originals: &mut KnownOriginals,
) -> Result<bool> {
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut writer = RecordWriter::new(&db, folder, originals);
    let mut has_news = false;
    for file in batch {
        has_news = has_news || is_news(&db, folder.agent(), &file.reading)?;
        let mut keys = RecordKeys::default();
        match file.earlier {
            EarlierRecords::Continued(earlier) => keys = earlier.clone(),
            EarlierRecords::Superseded(earlier) => writer.withdraw(earlier)?,
            EarlierRecords::Unrelated => {}
        }
        writer.add(&file.reading, &mut keys)?;
        files::save(&db, folder, file.path, &file.reading.bookmark, &keys)?;
        if folder.other_agent().is_none() {
            continue;
        }
        if file.reading.flaw == Some(Flaw::NotUnderstood) {
            insert_unread(&db, folder, file.path, None)?;
            has_news = true;
        } else {
            has_news |= remove_unread(&db, folder, file.path)?;
        }
    }
    db.commit()?;
    Ok(has_news)
}

/// Notes that skills were there at these moments, unless they are known from earlier.
pub fn record_sightings(db: &mut Connection, skills: &[(String, Time)]) -> Result<()> {
    if skills.is_empty() {
        return Ok(());
    }
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (skill, at) in skills {
        db.prepare_cached(
            "INSERT INTO sightings VALUES (?, ?) ON CONFLICT DO UPDATE SET at = min(at, excluded.at)",
        )?
        .execute(params![skill, at])?;
    }
    db.commit()?;
    Ok(())
}

/// The reading must not be stored yet.
fn is_news(db: &Connection, agent: &str, reading: &Reading) -> Result<bool> {
    if !reading.resumed {
        return Ok(true);
    }
    for finding in &reading.findings {
        let is_news = match finding {
            Finding::PluginCall(call) => {
                let sql = "SELECT at FROM plugin_calls WHERE agent = ? AND name = ?";
                is_in_later_hour(db, call.at, sql, [agent, &call.name])?
            }
            Finding::Session(session) => has_gone_on(db, agent, session)?,
            // It is news only if it turns out to name a skill.
            Finding::Touch { .. } => false,
            _ => true,
        };
        if is_news {
            return Ok(true);
        }
    }
    has_gone_on(db, agent, &reading.session)
}

fn has_gone_on(db: &Connection, agent: &str, session: &SessionInfo) -> Result<bool> {
    match session.last_active {
        Some(at) if !session.is_subagent => {
            let sql = "SELECT last FROM sessions WHERE agent = ? AND id = ?";
            is_in_later_hour(db, at, sql, [agent, &session.id])
        }
        _ => Ok(false),
    }
}

/// Compares `at` with the time that `sql` finds for `key`. No verdict turns on less than an hour.
fn is_in_later_hour(db: &Connection, at: Time, sql: &str, key: [&str; 2]) -> Result<bool> {
    let mut query = db.prepare_cached(sql)?;
    let stored: Option<Time> = query.query_row(key, |row| row.get(0)).optional()?;
    Ok(stored.is_none_or(|stored| at.0 / HOUR > stored.0 / HOUR))
}

/// A new place's repository is looked up now, because a worktree is often gone by the time that it matters.
pub fn place_id(db: &Connection, cwd: &str) -> Result<i64> {
    let mut query = db.prepare_cached("SELECT id FROM places WHERE cwd = ?")?;
    if let Some(id) = query.query_row([cwd], |row| row.get(0)).optional()? {
        return Ok(id);
    }
    let folder = Path::new(cwd);
    let mut repo = None;
    if folder.is_absolute() && folder.is_dir() {
        repo = Repo::around(folder);
    }
    let root = repo.as_ref().map(|repo| repo.root.to_string_lossy());
    let main = repo.as_ref().map(|repo| repo.main.to_string_lossy());
    let mark = repo.as_ref().and_then(|repo| repo_mark(&repo.main));
    db.prepare_cached("INSERT INTO places (cwd, root, main, mark) VALUES (?, ?, ?, ?)")?
        .execute(params![cwd, root, main, mark])?;
    Ok(db.last_insert_rowid())
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnreadLog {
    pub path: PathBuf,
    /// Why it could not be read. `None` if it could, and its format is not understood.
    pub error: Option<String>,
}

pub fn unread_logs(db: &Connection, folder: &Folder) -> Result<BTreeSet<UnreadLog>> {
    let sql = "SELECT path, error FROM unread_logs WHERE agent = ? AND folder = ?";
    collect(db, sql, [folder.agent(), &folder.key()], |row| {
        Ok(UnreadLog {
            path: row.get::<_, String>(0)?.into(),
            error: row.get(1)?,
        })
    })
}

/// Notes the files and folders that could not be read, and says whether that is news. After a whole scan they are
/// the only ones, and `deleted` are those that are gone.
pub fn set_errors(
    db: &mut Connection,
    folder: &Folder,
    unreadable: &[Unreadable],
    deleted: Option<&[String]>,
) -> Result<bool> {
    let stored = unread_logs(db, folder)?;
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
        remove_unread(&db, folder, &log.path)?;
    }
    for log in wanted.difference(&stored) {
        insert_unread(&db, folder, &log.path, log.error.as_deref())?;
    }
    db.commit()?;
    Ok(true)
}

fn insert_unread(db: &Connection, folder: &Folder, path: &Path, error: Option<&str>) -> Result<()> {
    let path = path.to_string_lossy();
    db.prepare_cached("REPLACE INTO unread_logs (agent, folder, path, error) VALUES (?, ?, ?, ?)")?
        .execute(params![folder.agent(), folder.key(), path, error])?;
    Ok(())
}

fn remove_unread(db: &Connection, folder: &Folder, path: &Path) -> Result<bool> {
    let removed = db
        .prepare_cached("DELETE FROM unread_logs WHERE agent = ? AND folder = ? AND path = ?")?
        .execute([folder.agent(), &folder.key(), &path.to_string_lossy()])?;
    Ok(removed > 0)
}
