//! Goes through the rows of opencode's `part` table that are new, or were unfinished last time.

use super::parts::{self, Part};
use crate::agent::transcript::{
    Cursor, Finding, Flaw, Reading, ScanProgress, SessionInfo, SessionStart,
};
use crate::disk::Stamp;
use crate::time::Time;
use rusqlite::{Connection, OptionalExtension, Result, Row};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const COLUMNS: &str = "SELECT rowid, id, session_id, message_id, time_created, data FROM part";

/// What the cursor holds, as JSON.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The number and id of the last row that was read. An undo deletes rows, and their numbers are used again.
    last: Option<(i64, String)>,
    /// The ids of the skill calls that had not ended.
    running: Vec<String>,
    has_known_part: bool,
}

/// What the rows that were read say about one session.
struct Activity {
    first: Time,
    last: Time,
    findings: Vec<Finding>,
}

struct Pass<'a> {
    db: &'a Connection,
    progress: Progress,
    by_session: BTreeMap<String, Activity>,
}

pub fn advance(
    db: &Connection,
    stamp: Stamp,
    earlier: Option<&Progress>,
    watcher: &ScanProgress,
) -> Result<Reading> {
    let mut pass = Pass {
        db,
        progress: Progress::default(),
        by_session: BTreeMap::new(),
    };
    let mut reading = Reading::empty(stamp);
    if let Some(earlier) = earlier
        && earlier.still_holds(db)?
    {
        pass.progress = earlier.clone();
        reading.resumed = true;
    }
    // opencode has made the file, and nothing in it yet.
    let is_blank = !db.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?;
    if !is_blank {
        pass.read_running()?;
        pass.read_new(watcher)?;
    }

    for (id, activity) in pass.by_session {
        let session = session(db, id, &activity)?;
        reading.findings.push(Finding::Session(session));
        reading.findings.extend(activity.findings);
    }
    let progress = pass.progress;
    let is_foreign = progress.last.is_some() && !progress.has_known_part;
    if is_foreign || has_sessions_of_second_engine(db)? {
        reading.flaw = Some(Flaw::NotUnderstood);
    }
    let cursor = serde_json::to_string(&progress).expect("JSON can hold numbers and strings");
    reading.bookmark.cursor = Cursor(cursor);
    Ok(reading)
}

impl Progress {
    fn still_holds(&self, db: &Connection) -> Result<bool> {
        let Some((number, id)) = &self.last else {
            return Ok(true);
        };
        db.prepare("SELECT 1 FROM part WHERE rowid = ? AND id = ?")?
            .exists((number, id))
    }
}

impl Pass<'_> {
    fn read_running(&mut self) -> Result<()> {
        let mut query = self.db.prepare(&format!("{COLUMNS} WHERE id = ?"))?;
        for id in std::mem::take(&mut self.progress.running) {
            query.query_row([id], |row| self.read_row(row)).optional()?;
        }
        Ok(())
    }

    fn read_new(&mut self, watcher: &ScanProgress) -> Result<()> {
        let after = self.progress.last.as_ref().map_or(0, |(number, _)| *number);
        let sql = format!("{COLUMNS} WHERE rowid > ? ORDER BY rowid");
        let mut query = self.db.prepare(&sql)?;
        let mut rows = query.query([after])?;
        while let Some(row) = rows.next()?
            && !watcher.is_cancelled()
        {
            self.read_row(row)?;
            self.progress.last = Some((row.get(0)?, row.get(1)?));
        }
        Ok(())
    }

    fn read_row(&mut self, row: &Row<'_>) -> Result<()> {
        let data = row.get_ref(5)?.as_bytes()?;
        self.progress.has_known_part = self.progress.has_known_part || parts::is_known(data);
        let at = Time(row.get(4)?);
        let found = match parts::parse(data) {
            Ok(Part::Called(call)) => Some(Finding::Use(call)),
            Ok(Part::Failed(call)) => Some(Finding::Failure(call)),
            Ok(Part::Running) => {
                self.progress.running.push(row.get(1)?);
                None
            }
            Ok(Part::Inserted { folder }) => {
                let sent = self.sent_by_user(row.get_ref(3)?.as_str()?)?;
                sent.map(|sent| Finding::Use(parts::typed_use(folder, sent)))
            }
            Ok(Part::Other) => None,
            Err(_) => Some(Finding::Unreadable {
                key: row.get(1)?,
                at,
            }),
        };

        let activity = self.by_session.entry(row.get(2)?).or_insert(Activity {
            first: at,
            last: at,
            findings: Vec::new(),
        });
        activity.first = activity.first.min(at);
        activity.last = activity.last.max(at);
        activity.findings.extend(found);
        Ok(())
    }

    /// When the message was made, if it is the user's.
    fn sent_by_user(&self, message: &str) -> Result<Option<Time>> {
        let mut query = self.db.prepare_cached(
            "SELECT time_created FROM message WHERE id = ? AND json_valid(data) AND data ->> 'role' = 'user'",
        )?;
        let sent = query.query_row([message], |row| row.get(0)).optional()?;
        Ok(sent.map(Time))
    }
}

fn session(db: &Connection, id: String, activity: &Activity) -> Result<SessionInfo> {
    let mut query =
        db.prepare_cached("SELECT parent_id, directory, version FROM session WHERE id = ?")?;
    let mut rows = query.query([&id])?;
    let mut session = SessionInfo {
        id,
        last_active: Some(activity.last),
        ..SessionInfo::default()
    };
    if let Some(row) = rows.next()? {
        if let Some(parent) = row.get(0)? {
            session.id = parent;
            session.is_subagent = true;
        }
        session.start = Some(SessionStart {
            cwd: row.get(1)?,
            at: activity.first,
        });
        session.version = row.get(2)?;
    }
    Ok(session)
}

/// The program has a second engine, with a table of its own whose rows have never been seen.
fn has_sessions_of_second_engine(db: &Connection) -> Result<bool> {
    if !db.table_exists(None, "session_message")? {
        return Ok(false);
    }
    db.prepare(
        "SELECT 1 FROM (SELECT DISTINCT session_id FROM session_message)
         WHERE session_id NOT IN (SELECT session_id FROM message)",
    )?
    .exists([])
}
