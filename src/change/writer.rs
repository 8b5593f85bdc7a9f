//! The right to write: one process at a time holds it, and first cleans up after the last one.
//!
//! For a rollback, the journal says which ops may have run, and the disk shows which of them did. Any time may have
//! passed since, so whatever someone else has changed is left alone.

use super::apply::way_on;
use super::journal::{self, JournalEntry, Progress};
use super::op::Op;
use super::{Extent, files, moved_home, trash};
use crate::disk::{self, Stamp};
use crate::env::{Env, real};
use crate::error::{hint, refuse};
use crate::store::schema::DECISIONS;
use crate::store::{Db, FileLock};
use crate::words::some_of;
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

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

    /// Reverses the ops that may have run, the last first. Returns a clause about the paths that it
    /// left alone, which is empty if there are none.
    pub(super) fn roll_back(&mut self, entry: &mut JournalEntry) -> Result<String> {
        let mut left_alone = Vec::new();
        for index in (0..entry.ops.len()).rev() {
            let op = entry.ops[index].clone();
            if index < entry.begun {
                let extent = self.reverse(&op)?;
                self.flush_folders()?;
                if extent == Extent::Partial
                    && let Some(path) = op.paths().last()
                {
                    left_alone.push(self.env.show(path));
                }
                // Journalled, so that a rollback that is itself cut short reverses nothing twice.
                // If the disk is full, the rollback still goes on.
                entry.begun = index;
                let _ = journal::set_begun(&mut self.db, entry.id, index);
            }
            self.clear_trash_slots(&op)?;
        }
        entry.progress = Progress::Failed;
        journal::save(&mut self.db, entry)?;
        if left_alone.is_empty() {
            return Ok(String::new());
        }
        Ok(format!(
            ", except for {}, changed since",
            some_of(left_alone)
        ))
    }

    fn reverse(&mut self, op: &Op) -> Result<Extent> {
        match op {
            Op::Edit(edit) => self.reverse_edit(op, &edit.file),
            Op::Move { from, to, .. } => self.reverse_move(op, from, to),
            Op::MakeFolder(_) | Op::DropFolder(_) | Op::Record { .. } => {
                self.execute(&op.inverse())
            }
        }
    }

    fn reverse_edit(&mut self, op: &Op, file: &Path) -> Result<Extent> {
        files::discard(&files::temporary_for(&real(file)))?;
        match self.execute(&op.inverse()) {
            Ok(extent) => Ok(extent),
            // A refusal means that the file has since been broken or made read-only.
            Err(error) if hint(&error).is_some() => Ok(Extent::Partial),
            Err(error) => {
                Err(error).with_context(|| format!("cannot change {}", self.env.show(file)))
            }
        }
    }

    fn reverse_move(&mut self, op: &Op, from: &Path, to: &Path) -> Result<Extent> {
        let is_at_start = disk::taken(from);
        let is_at_end = disk::taken(to);
        if !is_at_start && !is_at_end {
            // A temporary copy may be the only one left, so that stays too.
            return Ok(Extent::Partial);
        }
        let temporaries = [files::temporary_for(from), files::temporary_for(to)];
        let mut extent = Extent::Whole;
        if is_at_start && is_at_end {
            let was_copying = temporaries.iter().any(|path| disk::taken(path));
            if was_copying && files::complete_from(to, from)? {
                // A move between file systems was cut short after its copy, or while the original
                // was being deleted.
                files::remove_duplicate(to)?;
            } else {
                // Something else has taken one of the two places.
                extent = Extent::Partial;
            }
        }
        for temporary in &temporaries {
            files::discard(temporary)?;
        }
        if !is_at_start {
            return self.execute(&op.inverse());
        }
        Ok(extent)
    }

    /// Content is staged before any op runs, so this is for the ops that never began too.
    fn clear_trash_slots(&self, op: &Op) -> Result<()> {
        let Op::Move {
            from, to, staged, ..
        } = op
        else {
            return Ok(());
        };
        // Content that reached its place may have been edited there, so it stays in the trash.
        // Moving it back is what opened its slot.
        if *staged && !trash::is_slot_open(from) {
            files::discard(from)?;
        }
        trash::close_if_empty_slot(self.env, from);
        trash::close_if_empty_slot(self.env, to);
        Ok(())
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
