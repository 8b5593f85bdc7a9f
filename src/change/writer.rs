//! The right to write: one process at a time holds it, and first cleans up after the last one.

use super::apply::way_on;
use super::journal::{self, JournalEntry};
use super::moved_home;
use crate::disk::Stamp;
use crate::env::Env;
use crate::error::refuse;
use crate::store::schema::DECISIONS;
use crate::store::{Db, FileLock};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::path::PathBuf;

const LOCK: &str = "change.lock";
const NO_JOURNAL_HINT: &str =
    "Nothing is changed unless it can be undone. SKILLSHELF_HOME names another folder.";

/// Holds the one lock that covers applying, undoing and recovering.
pub struct Writer<'a> {
    pub(super) env: &'a Env,
    pub(super) db: Db,
    /// What had to be put right before anything could be written.
    pub notices: Vec<String>,
    /// The folders in which something has moved since the last flush.
    pub(super) unflushed: BTreeSet<PathBuf>,
    _lock: FileLock,
}

impl<'a> Writer<'a> {
    /// Waits for the lock, and rolls back whatever an earlier process left unfinished.
    pub fn open(env: &'a Env) -> Result<Writer<'a>> {
        let mut writer = Writer::lock(env).map_err(|error| {
            let folder = env.show(&env.data_dir);
            refuse(
                format!("cannot keep a journal in {folder}: {error:#}"),
                way_on(&error).unwrap_or(NO_JOURNAL_HINT),
            )
        })?;
        let pending = journal::pending_here(env, &mut writer.db)?;
        writer.notices = std::mem::take(&mut writer.db.notices);
        for mut entry in pending {
            let summary = entry.summary.clone();
            let exception = writer
                .roll_back(&mut entry)
                .with_context(|| format!("cannot roll back the unfinished change \"{summary}\""))?;
            writer.notices.push(format!(
                "the change \"{summary}\" was cut short, and has been rolled back{exception}"
            ));
        }
        Ok(writer)
    }

    fn lock(env: &'a Env) -> Result<Writer<'a>> {
        let lock = take_lock(env)?;
        let mut db = Db::open(env, &DECISIONS)?;
        moved_home::follow_for_writing(env, &mut db)?;
        Ok(Writer {
            env,
            db,
            notices: Vec::new(),
            unflushed: BTreeSet::new(),
            _lock: lock,
        })
    }

    /// The id of the last change that anyone made, or 0.
    pub fn newest_id(&mut self) -> Result<i64> {
        let sql = "SELECT coalesce(max(id), 0) FROM journal";
        self.db
            .run(|db| Ok(db.query_row(sql, [], |row| row.get(0))?))
    }

    /// The changes that were cut short, unless one is being made right now.
    pub fn unfinished(env: &Env, db: &mut Db) -> Result<Vec<JournalEntry>> {
        if journal::pending_here(env, db)?.is_empty() || FileLock::is_held(&env.data_dir, LOCK) {
            return Ok(Vec::new());
        }
        // Read again: a change may have finished just before the lock was looked at.
        journal::pending_here(env, db)
    }
}

/// Waits for as long as other processes keep writing the journal, and briefly if they do not.
pub(super) fn take_lock(env: &Env) -> Result<FileLock> {
    let log = env.data_dir.join(format!("{}-wal", DECISIONS.file));
    let store = env.data_dir.join(DECISIONS.file);
    let stamps = || [Stamp::of(&store), Stamp::of(&log)];
    loop {
        let before = stamps();
        match FileLock::wait_briefly(&env.data_dir, LOCK) {
            Ok(lock) => return Ok(lock),
            Err(error) if error.is::<std::io::Error>() => return Err(error),
            Err(error) if stamps() == before => {
                let hint = "Nothing was changed. Let that one finish, or end it, and try again.";
                return Err(refuse(error.to_string(), hint));
            }
            Err(_) => {}
        }
    }
}

/// The user's decisions, as they apply to this home. It creates nothing. A store that cannot be
/// opened in place, as on a full disk, is read into memory.
pub fn read_decisions(env: &Env) -> Result<Db> {
    let exists = env.data_dir.join(DECISIONS.file).exists();
    let mut db = match exists.then(|| Db::open(env, &DECISIONS)) {
        Some(Ok(db)) => db,
        Some(Err(error)) => {
            let mut db = Db::in_memory(env, &DECISIONS)?;
            db.notices.push(format!("{error:#}"));
            db
        }
        None => Db::in_memory(env, &DECISIONS)?,
    };
    moved_home::follow_for_reading(env, &mut db)?;
    Ok(db)
}
