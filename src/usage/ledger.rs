//! Writes to the ledger. Every write can be repeated without effect, so racing or interrupted scans double nothing.

use super::transcript::{Progress, Reading};
use crate::agent::claude::recorded_listing::RecordedListing;
use crate::agent::claude::uses::{Call, Found, Who};
use crate::disk::{self, Stamp};
use crate::env::leaf;
use crate::repo::Repo;
use crate::time::Time;
use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use rustc_hash::FxHashMap;
use std::path::Path;

pub struct Transcript<'a> {
    pub folder: &'a Path,
    pub path: &'a Path,
    pub reading: Reading,
}

impl Transcript<'_> {
    /// `slug/session`, for the session's own file and for its subagents' too.
    fn session(&self) -> String {
        let parts: Vec<_> = self
            .path
            .strip_prefix(self.folder)
            .unwrap_or(self.path)
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        let end = parts
            .iter()
            .position(|part| part == "subagents")
            .unwrap_or(parts.len());
        parts[end.saturating_sub(2)..end]
            .join("/")
            .trim_end_matches(".jsonl")
            .to_owned()
    }

    fn is_session(&self) -> bool {
        !self.reading.seen.sidechain && !leaf(self.path).starts_with("agent-")
    }
}

pub const WHO: [(Who, &str); 3] = [
    (Who::User, "user"),
    (Who::Model, "model"),
    (Who::Preloaded, "preloaded"),
];

/// Each known file in `folder`, as it was when it was last read.
pub fn stamps(db: &Connection, folder: &Path) -> Result<FxHashMap<String, Stamp>> {
    let mut query =
        db.prepare("SELECT path, identity, size, revision FROM files WHERE path > ?1 AND path < ?1 || char(1114111)")?;
    let stamp = |row: &rusqlite::Row<'_>| {
        Ok((
            row.get(0)?,
            Stamp {
                identity: row.get(1)?,
                size: row.get(2)?,
                revision: row.get(3)?,
            },
        ))
    };
    query
        .query_and_then([folder.join("").to_string_lossy()], stamp)?
        .collect()
}

pub fn progress(db: &Connection, path: &Path) -> Result<Option<(Stamp, Progress)>> {
    let mut query =
        db.prepare_cached("SELECT identity, size, revision, progress FROM files WHERE path = ?")?;
    let stored = |row: &rusqlite::Row<'_>| {
        Ok((
            Stamp {
                identity: row.get(0)?,
                size: row.get(1)?,
                revision: row.get(2)?,
            },
            row.get::<_, String>(3)?,
        ))
    };
    let stored = query
        .query_row([path.to_string_lossy()], stored)
        .optional()?;
    Ok(stored.and_then(|(stamp, json)| Some((stamp, serde_json::from_str(&json).ok()?))))
}

/// Forgets how far deleted files were read. What was found in them stays.
pub fn forget<'a>(
    db: &mut Connection,
    paths: impl ExactSizeIterator<Item = &'a String>,
) -> Result<()> {
    if paths.len() > 0 {
        let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for path in paths {
            db.prepare_cached("DELETE FROM files WHERE path = ?")?
                .execute([path])?;
        }
        db.commit()?;
    }
    Ok(())
}

/// Stores what was found in some files together with how far they were read.
pub fn record(db: &mut Connection, files: &[Transcript<'_>]) -> Result<()> {
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut listings: FxHashMap<&RecordedListing, i64> = FxHashMap::default();
    for file in files {
        let Reading {
            stamp,
            progress,
            found,
            seen,
            last,
            ..
        } = &file.reading;
        let session = file.session();
        let place = seen
            .start
            .as_ref()
            .map(|(cwd, _)| place(&db, cwd))
            .transpose()?;
        if let Some((_, started)) = seen.start.as_ref().filter(|_| file.is_session()) {
            db.prepare_cached(
                "INSERT INTO sessions (id, folder, place, started, last, version, model) VALUES (?, ?, ?, ?, ?, ?, ?)
                 ON CONFLICT DO UPDATE SET last = max(last, excluded.last), version = coalesce(excluded.version, version),
                     model = coalesce(model, excluded.model)",
            )?
            .execute(params![session, file.folder.to_string_lossy(), place, started.0, last.unwrap_or_default().max(*started).0, seen.version, seen.model])?;
        }
        for found in found {
            match found {
                Found::Use(call) => add_call(&db, call, true, &session, place)?,
                Found::Failure(call) => add_call(&db, call, false, &session, place)?,
                Found::Base { key, base } => db
                    .prepare_cached(
                        "UPDATE calls SET base = ?2 WHERE key = ?1 AND (?2 != '' OR base IS NULL)",
                    )?
                    .execute([key, base])?,
                Found::Fork(base) => db
                    .prepare_cached("INSERT OR IGNORE INTO forks VALUES (?, ?)")?
                    .execute([&session, base])?,
                Found::Damage => continue,
                Found::Listing { sent, at, version } => {
                    let id = listings
                        .get(&**sent)
                        .map_or_else(|| listing(&db, sent), |id| Ok(*id))?;
                    listings.insert(sent, id);
                    let sql = "UPDATE sessions SET listing = ?, listed = ?, listed_version = ? WHERE id = ?";
                    db.prepare_cached(sql)?
                        .execute(params![id, at.0, version, session])?
                }
            };
        }
        let row = params![
            file.path.to_string_lossy(),
            stamp.identity,
            stamp.size,
            stamp.revision,
            serde_json::to_string(progress)?
        ];
        db.prepare_cached("REPLACE INTO files VALUES (?, ?, ?, ?, ?)")?
            .execute(row)?;
    }
    Ok(db.commit()?)
}

fn add_call(
    db: &Connection,
    call: &Call,
    ok: bool,
    session: &str,
    place: Option<i64>,
) -> Result<usize> {
    let sql = "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET base = coalesce(base, excluded.base), ok = max(ok, excluded.ok)";
    Ok(db.prepare_cached(sql)?.execute(params![
        call.key,
        call.name,
        WHO[call.who as usize].1,
        ok,
        call.at.0,
        call.base,
        session,
        place
    ])?)
}

/// The repository is looked up now, because a worktree is often gone by the time that it matters.
fn place(db: &Connection, cwd: &str) -> Result<i64> {
    if let Some(id) = db
        .prepare_cached("SELECT id FROM places WHERE cwd = ?")?
        .query_row([cwd], |row| row.get(0))
        .optional()?
    {
        return Ok(id);
    }
    let repo = Some(Path::new(cwd))
        .filter(|cwd| cwd.is_absolute() && cwd.is_dir())
        .and_then(Repo::around);
    let (root, main) = repo
        .as_ref()
        .map(|repo| (repo.root.to_string_lossy(), repo.main.to_string_lossy()))
        .unzip();
    db.execute(
        "INSERT INTO places (cwd, root, main) VALUES (?, ?, ?)",
        params![cwd, root, main],
    )?;
    Ok(db.last_insert_rowid())
}

fn listing(db: &Connection, sent: &RecordedListing) -> Result<i64> {
    let digest = disk::digest(sent.0.as_bytes());
    db.prepare_cached("INSERT OR IGNORE INTO listings (digest, entries) VALUES (?, ?)")?
        .execute([&digest, &sent.0])?;
    Ok(db
        .prepare_cached("SELECT id FROM listings WHERE digest = ?")?
        .query_row([digest], |row| row.get(0))?)
}

/// Notes that skills were there at these moments, unless they are known from earlier.
pub fn sight(db: &mut Connection, skills: &[(String, Time)]) -> Result<()> {
    if !skills.is_empty() {
        let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for (skill, at) in skills {
            let sql = "INSERT INTO sightings VALUES (?, ?) ON CONFLICT DO UPDATE SET at = min(at, excluded.at)";
            db.prepare_cached(sql)?.execute(params![skill, at.0])?;
        }
        db.commit()?;
    }
    Ok(())
}
