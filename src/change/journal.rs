//! The journal: every change, written down before it starts.

use super::op::Op;
use crate::env::Env;
use crate::store::Db;
use crate::time::Time;
use anyhow::Result;
use rusqlite::params;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Pending,
    Done,
    /// It failed or was cut short, and was rolled back.
    Failed,
}

pub(super) const UNDO: &str = "undo: ";
const STATES: [(Progress, &str); 3] = [
    (Progress::Pending, "pending"),
    (Progress::Done, "done"),
    (Progress::Failed, "failed"),
];

#[derive(Clone, Debug)]
pub struct JournalEntry {
    pub id: i64,
    pub at: Time,
    /// The `.claude` folder of the profile, if the change touched it.
    pub profile: Option<PathBuf>,
    /// The project, if the change touched it.
    pub project: Option<PathBuf>,
    pub summary: String,
    pub progress: Progress,
    pub undoes: Option<i64>,
    pub undone_by: Option<i64>,
    pub(super) ops: Vec<Op>,
    pub(super) begun: usize,
}

impl JournalEntry {
    pub fn concerns(&self, env: &Env, project: &Path) -> bool {
        self.profile.as_ref() == Some(&env.claude_dir) || self.project.as_deref() == Some(project)
    }

    pub fn stands(&self) -> bool {
        self.progress == Progress::Done && self.undone_by.is_none()
    }

    /// The undo of an undo is not one: it makes the change again.
    pub fn is_undo(&self) -> bool {
        self.undoes.is_some() && self.summary.starts_with(UNDO)
    }

    pub fn steps(&self, env: &Env) -> Vec<String> {
        self.ops.iter().flat_map(|op| op.tell(env)).collect()
    }

    pub fn state(&self) -> &'static str {
        match self.progress {
            Progress::Pending => "unfinished",
            Progress::Failed => "rolled back",
            Progress::Done if self.undone_by.is_some() => "undone",
            Progress::Done => "done",
        }
    }
}

/// What `undo` takes back when it is given no id. An undo is passed over, so that repeating it walks further back.
pub fn latest<'a>(
    entries: &'a [JournalEntry],
    env: &Env,
    project: &Path,
) -> Option<&'a JournalEntry> {
    entries
        .iter()
        .find(|entry| entry.stands() && !entry.is_undo() && entry.concerns(env, project))
}

/// Newest first.
pub fn entries(db: &mut Db) -> Result<Vec<JournalEntry>> {
    select(db, "")
}

pub fn pending(db: &mut Db) -> Result<Vec<JournalEntry>> {
    select(db, "WHERE state = 'pending'")
}

fn select(db: &mut Db, filter: &str) -> Result<Vec<JournalEntry>> {
    let sql = format!(
        "SELECT id, at, profile, project, summary, ops, begun, state, undoes, undone_by FROM journal {filter} ORDER BY id DESC"
    );
    let entry = |row: &rusqlite::Row<'_>| {
        let state = row.get_ref(7)?.as_str()?;
        Ok(JournalEntry {
            id: row.get(0)?,
            at: Time(row.get(1)?),
            profile: row.get::<_, Option<String>>(2)?.map(Into::into),
            project: row.get::<_, Option<String>>(3)?.map(Into::into),
            summary: row.get(4)?,
            ops: serde_json::from_str(row.get_ref(5)?.as_str()?)?,
            begun: row.get::<_, u32>(6)? as usize,
            progress: STATES
                .iter()
                .find(|(_, stored)| *stored == state)
                .map_or(Progress::Failed, |(progress, _)| *progress),
            undoes: row.get(8)?,
            undone_by: row.get(9)?,
        })
    };
    db.run(|db| db.prepare(&sql)?.query_and_then([], entry)?.collect())
}

/// Notes how many of the entry's ops may have run.
pub(super) fn advance(db: &mut Db, entry: &mut JournalEntry, begun: usize) -> Result<()> {
    entry.begun = begun;
    super::files::checkpoint()?;
    db.run(|db| {
        Ok(db.execute(
            "UPDATE journal SET begun = ? WHERE id = ?",
            params![begun as u32, entry.id],
        )?)
    })
    .map(drop)
}

/// Writes the entry, and gives a new one its id. Marking what it undoes, and dropping the entry that it
/// `replaces`, happen in the same transaction.
pub(super) fn save(db: &mut Db, entry: &mut JournalEntry, replaces: Option<i64>) -> Result<()> {
    super::files::checkpoint()?;
    let [profile, project] = [&entry.profile, &entry.project].map(|path| {
        path.as_ref()
            .map(|path| path.to_string_lossy().into_owned())
    });
    let (ops, state) = (
        serde_json::to_string(&entry.ops)?,
        STATES[entry.progress as usize].1,
    );
    entry.id = db.run(|db| {
        let db = db.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        let id = Some(entry.id).filter(|id| *id > 0);
        let row = params![
            id,
            entry.at.0,
            profile,
            project,
            entry.summary,
            ops,
            entry.begun as u32,
            state,
            entry.undoes,
            entry.undone_by
        ];
        db.execute(
            "REPLACE INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            row,
        )?;
        let id = db.last_insert_rowid();
        if entry.progress == Progress::Done {
            db.execute(
                "UPDATE journal SET undone_by = ? WHERE id = ?",
                params![id, entry.undoes],
            )?;
            db.execute("DELETE FROM journal WHERE id = ?", [replaces])?;
        }
        db.commit()?;
        Ok(id)
    })?;
    Ok(())
}
