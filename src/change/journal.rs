//! The journal: every change, written down before it starts.

use super::files;
use super::moved_home::{ChangeOrigin, ChangeOwner};
use super::op::Op;
use crate::env::Env;
use crate::store::Db;
use crate::store::step::Key;
use crate::time::Time;
use anyhow::Result;
use rusqlite::{Connection, Row, TransactionBehavior, params};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The id of an entry that has not been saved yet. Real ids start at 1.
const UNSAVED: i64 = 0;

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
    pub kind: EntryKind,
    pub undoes: Option<i64>,
    pub undone_by: Option<i64>,
    pub ops: Vec<Op>,
    /// `None` for a change from before savings were stored.
    pub saving: Option<Saving>,
    /// `None` for a change that an earlier release made in this home.
    pub(super) origin: Option<ChangeOrigin>,
    /// How many of the ops may have run.
    pub(super) begun: usize,
}

/// The listing before and after a change. The journal stores this as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saving {
    pub before: ListingSize,
    pub after: ListingSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListingSize {
    /// Of the skills.
    pub tokens: usize,
    #[serde(default)]
    pub subagent_tokens: usize,
    /// How many descriptions did not fit.
    pub dropped: usize,
}

impl ListingSize {
    pub fn session_tokens(&self) -> usize {
        self.tokens + self.subagent_tokens
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::AsRefStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Progress {
    /// It is running, or was cut short and has not been rolled back yet.
    Pending,
    Done,
    /// It failed or was cut short, and was rolled back.
    Failed,
}

/// What an entry is to the user. This is not stored: it follows from the chain of `undoes`.
///
/// If 2 undoes the change 1, 3 undoes 2 and 4 undoes 3, then 2 and 4 are undos, and 3 is a redo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Change,
    Undo,
    /// The undo of an undo, which makes the change again.
    Redo,
}

impl EntryKind {
    /// The kind of the entry that undoes one of the kind `target`.
    pub(super) fn of_undoing(target: EntryKind) -> EntryKind {
        match target {
            EntryKind::Change | EntryKind::Redo => EntryKind::Undo,
            EntryKind::Undo => EntryKind::Redo,
        }
    }
}

impl JournalEntry {
    /// A change that has not begun.
    pub(super) fn new(env: &Env, summary: String, ops: Vec<Op>) -> JournalEntry {
        JournalEntry {
            id: UNSAVED,
            at: env.now(),
            profile: None,
            project: None,
            summary,
            progress: Progress::Pending,
            kind: EntryKind::Change,
            undoes: None,
            undone_by: None,
            ops,
            saving: None,
            origin: Some(ChangeOrigin::here(env)),
            begun: 0,
        }
    }

    /// Whether it touched the profile in use, or this project.
    fn concerns(&self, env: &Env, project: &Path) -> bool {
        let is_of_profile = self.profile.as_ref() == Some(&env.claude_dir);
        let is_of_project = self.project.as_deref() == Some(project);
        (is_of_profile || is_of_project) && self.owner(env) == ChangeOwner::ThisHome
    }

    pub(super) fn owner(&self, env: &Env) -> ChangeOwner {
        let origin = self.origin.as_ref();
        origin.map_or(ChangeOwner::ThisHome, |origin| origin.owner(env))
    }

    /// Whether it was carried out, and has not been undone.
    pub fn stands(&self) -> bool {
        self.progress == Progress::Done && self.undone_by.is_none()
    }

    pub fn is_undo(&self) -> bool {
        self.kind == EntryKind::Undo
    }
}

/// What `undo` takes back when it is given no id. An undo is passed over, so that repeating it
/// walks further back.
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

/// Those of this home's changes that are running or were cut short.
pub(super) fn pending_here(env: &Env, db: &mut Db) -> Result<Vec<JournalEntry>> {
    let mut entries = pending(db)?;
    entries.retain(|entry| entry.owner(env) == ChangeOwner::ThisHome);
    Ok(entries)
}

/// Newest first.
pub fn since(db: &mut Db, time: Time) -> Result<Vec<JournalEntry>> {
    select(db, &format!("WHERE at >= {}", time.0))
}

pub fn pending(db: &mut Db) -> Result<Vec<JournalEntry>> {
    select(db, "WHERE state = 'pending'")
}

fn select(db: &mut Db, filter: &str) -> Result<Vec<JournalEntry>> {
    db.run(|db| read(db, filter))
}

/// `filter` is a `WHERE` clause, or empty.
pub(super) fn read(db: &Connection, filter: &str) -> Result<Vec<JournalEntry>> {
    let sql = format!(
        "SELECT journal.*, coalesce(progress.begun, journal.begun) AS latest_begun
         FROM journal LEFT JOIN progress ON progress.entry = journal.id
         {filter} ORDER BY id DESC"
    );
    let mut entries: Vec<JournalEntry> = db
        .prepare(&sql)?
        .query_and_then([], read_entry)?
        .collect::<Result<_>>()?;
    if entries.iter().any(|entry| entry.undoes.is_some()) {
        let kinds = undos_and_redos(db)?;
        for entry in &mut entries {
            entry.kind = kinds.get(&entry.id).copied().unwrap_or(EntryKind::Change);
        }
    }
    Ok(entries)
}

/// A row alone does not show its kind, so that is left for the caller.
fn read_entry(row: &Row<'_>) -> Result<JournalEntry> {
    let profile: Option<String> = row.get("profile")?;
    let project: Option<String> = row.get("project")?;
    let state = row.get_ref("state")?.as_str()?;
    let begun: u32 = row.get("latest_begun")?;
    let saving: Option<String> = row.get("saving")?;
    let origin: Option<String> = row.get("origin")?;
    Ok(JournalEntry {
        id: row.get("id")?,
        at: Time(row.get("at")?),
        profile: profile.map(PathBuf::from),
        project: project.map(PathBuf::from),
        summary: row.get("summary")?,
        progress: state.parse().unwrap_or(Progress::Failed),
        kind: EntryKind::Change,
        undoes: row.get("undoes")?,
        undone_by: row.get("undone_by")?,
        ops: serde_json::from_str(row.get_ref("ops")?.as_str()?)?,
        saving: saving.as_deref().map(serde_json::from_str).transpose()?,
        origin: origin.as_deref().map(serde_json::from_str).transpose()?,
        begun: begun as usize,
    })
}

/// The kind of each entry that undoes another, by its id.
fn undos_and_redos(db: &Connection) -> Result<HashMap<i64, EntryKind>> {
    // Oldest first, so that the kind of an entry's target is known by the time it is needed.
    let mut query =
        db.prepare("SELECT id, undoes FROM journal WHERE undoes IS NOT NULL ORDER BY id")?;
    let mut rows = query.query([])?;
    let mut kinds = HashMap::new();
    while let Some(row) = rows.next()? {
        let target: i64 = row.get("undoes")?;
        let target_kind = kinds.get(&target).copied().unwrap_or(EntryKind::Change);
        kinds.insert(row.get("id")?, EntryKind::of_undoing(target_kind));
    }
    Ok(kinds)
}

/// Notes how many of the entry's ops may have run.
pub(super) fn set_begun(db: &mut Db, id: i64, begun: usize) -> Result<()> {
    files::checkpoint()?;
    db.run(|db| {
        db.execute(
            "REPLACE INTO progress (begun, entry) VALUES (?, ?)",
            params![begun as u32, id],
        )?;
        Ok(())
    })
}

/// Writes the entry, and gives a new one its id.
pub(super) fn save(db: &mut Db, entry: &mut JournalEntry) -> Result<()> {
    save_replacing(db, entry, None)
}

/// As `save`. If the entry is done, the same transaction marks the entry that it undoes, and drops
/// the one that it has `replaced`.
pub(super) fn save_replacing(
    db: &mut Db,
    entry: &mut JournalEntry,
    replaced: Option<i64>,
) -> Result<()> {
    files::checkpoint()?;
    entry.id = db.run(|db| {
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let id = write_entry(&transaction, entry)?;
        transaction.execute("DELETE FROM progress WHERE entry = ?", [id])?;
        if entry.progress == Progress::Done {
            transaction.execute(
                "UPDATE journal SET undone_by = ? WHERE id = ?",
                params![id, entry.undoes],
            )?;
            transaction.execute("DELETE FROM journal WHERE id = ?", [replaced])?;
        }
        transaction.commit()?;
        Ok(id)
    })?;
    Ok(())
}

/// Returns the entry's id.
fn write_entry(db: &Connection, entry: &JournalEntry) -> Result<i64> {
    // SQLite picks the next id in place of a null.
    let id = (entry.id != UNSAVED).then_some(entry.id);
    let saving = entry.saving.as_ref().map(serde_json::to_string);
    let origin = entry.origin.as_ref().map(serde_json::to_string);
    db.execute(
        "REPLACE INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            id,
            entry.at.0,
            entry.profile.as_deref().map(Path::to_string_lossy),
            entry.project.as_deref().map(Path::to_string_lossy),
            entry.summary,
            serde_json::to_string(&entry.ops)?,
            entry.begun as u32,
            entry.progress.as_ref(),
            entry.undoes,
            entry.undone_by,
            saving.transpose()?,
            origin.transpose()?,
        ],
    )?;
    Ok(db.last_insert_rowid())
}

#[derive(Debug, Default)]
pub struct RecentChanges {
    keys_by_file: FxHashMap<PathBuf, FxHashMap<Key, Time>>,
    arrivals: FxHashMap<PathBuf, Time>,
}

impl RecentChanges {
    /// `entries` has the newest first. An undo only puts back what was there, so it has no say.
    pub fn of(entries: Vec<JournalEntry>) -> RecentChanges {
        let mut recent = RecentChanges::default();
        for entry in entries {
            if entry.stands() && !entry.is_undo() {
                for op in entry.ops {
                    recent.add(op, entry.at);
                }
            }
        }
        recent
    }

    fn add(&mut self, op: Op, time: Time) {
        match op {
            Op::Edit(edit) => {
                let keys = self.keys_by_file.entry(edit.file).or_default();
                for changed in edit.keys {
                    keys.entry(changed.key).or_insert(time);
                }
            }
            Op::Move { to, .. } => {
                self.arrivals.entry(to).or_insert(time);
            }
            _ => {}
        }
    }

    pub fn key_written(&self, file: &Path, key: &Key) -> Option<Time> {
        self.keys_by_file.get(file)?.get(key).copied()
    }

    pub fn has_edited(&self, file: &Path) -> bool {
        self.keys_by_file.contains_key(file)
    }

    pub fn moved_to(&self, path: &Path) -> Option<Time> {
        self.arrivals.get(path).copied()
    }
}
