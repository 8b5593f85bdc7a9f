//! The `files` table: how far each transcript was read, by which reader, and what it yielded.
//! Also how times and enums are stored in any table.

use crate::agent::transcript::{ActKind, Bookmark, Cursor, PluginPart, SessionMode, Touch, Who};
use crate::disk::Stamp;
use crate::store::collect;
use crate::time::Time;
use crate::usage::scan::Folder;
use anyhow::Result;
use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use rusqlite::{Connection, Row, TransactionBehavior, params};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;

/// Enough to tell whether a file has to be read.
pub struct LastRead {
    pub stamp: Stamp,
    pub reader_version: u32,
}

/// All that the ledger knows of a file.
pub struct StoredFile {
    pub bookmark: Bookmark,
    pub reader_version: u32,
    pub records: RecordKeys,
}

/// The records that a file has yielded, so that a mended reader can withdraw those that were wrong.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RecordKeys {
    /// `None` for a subagent's file.
    pub session: Option<String>,
    pub calls: BTreeSet<String>,
    pub forks: BTreeSet<ForkKey>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub turns: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ForkKey {
    pub session: String,
    pub base: String,
}

/// Each known file at or below `top`, by its path.
pub fn last_reads(
    db: &Connection,
    folder: &Folder,
    top: &Path,
) -> Result<FxHashMap<String, LastRead>> {
    // A range, unlike LIKE, can use the index. No character sorts after number 1114111.
    let sql = "
        SELECT identity, size, revision, reader_version, path FROM files
        WHERE agent = ?1 AND path > ?2 AND path < ?2 || char(1114111)
        UNION ALL
        SELECT identity, size, revision, reader_version, path FROM files WHERE agent = ?1 AND path = ?3";
    let prefix = top.join("");
    let values = [
        folder.agent(),
        &prefix.to_string_lossy(),
        &top.to_string_lossy(),
    ];
    collect(db, sql, values, |row| {
        let last_read = LastRead {
            stamp: stamp(row)?,
            reader_version: row.get(3)?,
        };
        Ok((row.get(4)?, last_read))
    })
}

pub fn load(db: &Connection, folder: &Folder, path: &Path) -> Result<Option<StoredFile>> {
    let mut query = db.prepare_cached(
        "SELECT identity, size, revision, reader_version, cursor, records FROM files
         WHERE agent = ? AND path = ?",
    )?;
    let mut rows = query.query([folder.agent(), &path.to_string_lossy()])?;
    let Some(row) = rows.next()? else {
        return Ok(None);
    };
    let Ok(records) = serde_json::from_str(row.get_ref(5)?.as_str()?) else {
        // The file is read as if it were new, which mends the row.
        return Ok(None);
    };
    Ok(Some(StoredFile {
        bookmark: Bookmark {
            stamp: stamp(row)?,
            cursor: Cursor(row.get(4)?),
        },
        reader_version: row.get(3)?,
        records,
    }))
}

pub fn save(
    db: &Connection,
    folder: &Folder,
    path: &Path,
    bookmark: &Bookmark,
    records: &RecordKeys,
) -> Result<()> {
    let mut insert = db.prepare_cached(
        "REPLACE INTO files (agent, path, identity, size, revision, reader_version, cursor, records)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    insert.execute(params![
        folder.agent(),
        path.to_string_lossy(),
        bookmark.stamp.identity,
        bookmark.stamp.size,
        bookmark.stamp.revision,
        folder.format.reader_version(),
        bookmark.cursor.0,
        serde_json::to_string(records)?,
    ])?;
    Ok(())
}

/// Forgets how far deleted files were read. What was found in them stays.
pub fn forget(db: &mut Connection, folder: &Folder, paths: &[String]) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for path in paths {
        db.prepare_cached("DELETE FROM files WHERE agent = ? AND path = ?")?
            .execute([folder.agent(), path])?;
    }
    db.commit()?;
    Ok(())
}

/// The stamp in a row's first three columns.
fn stamp(row: &Row<'_>) -> Result<Stamp> {
    Ok(Stamp {
        identity: row.get(0)?,
        size: row.get(1)?,
        revision: row.get(2)?,
    })
}

impl ToSql for Time {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(column)
    }
}

impl FromSql for Time {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Time> {
        value.as_i64().map(Time)
    }
}

/// Stores an enum by the name of its variant. A name that is not known is read as `$fallback`.
macro_rules! stored_by_name {
    ($kind:ident, $fallback:ident) => {
        impl ToSql for $kind {
            fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
                <&str>::from(self).to_sql(column)
            }
        }

        impl FromSql for $kind {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<$kind> {
                Ok(value.as_str()?.parse().unwrap_or($kind::$fallback))
            }
        }
    };
}

stored_by_name!(Who, Model);
stored_by_name!(SessionMode, Interactive);
stored_by_name!(PluginPart, Subagent);
stored_by_name!(ActKind, Read);
stored_by_name!(Touch, Opened);
