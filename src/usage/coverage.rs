//! The spans of time in which no session can have been missed.

use super::scan::Folder;
use crate::time::{MINUTE, Time};
use anyhow::Result;
use rusqlite::{Connection, TransactionBehavior, params};

/// A scan so soon after the last is not noted, which spares most runs a write.
const TOO_SOON: i64 = 10 * MINUTE;
/// Stored counts can judge for this long after a scan. `skillUsage` shows the uses since.
const FRESH_DAYS: i64 = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub start: Time,
    pub end: Time,
}

/// For each transcript folder, the profile's own first, its spans in order.
#[derive(Clone, Debug, Default)]
pub struct Coverage(pub Vec<Vec<Span>>);

impl Coverage {
    pub fn load(db: &Connection, folders: &[Folder]) -> Result<Coverage> {
        folders
            .iter()
            .map(|folder| spans(db, folder))
            .collect::<Result<_>>()
            .map(Coverage)
    }

    /// The moment since which nothing was missed, in any folder. `None` if there is no recent scan of each.
    pub fn since(&self, now: Time) -> Option<Time> {
        let (own, others) = self.0.split_first()?;
        let latest = own
            .last()
            .filter(|span| span.end.plus_days(FRESH_DAYS) >= now)?;
        others
            .iter()
            .try_fold(latest.start, |since, spans| match spans.as_slice() {
                [.., last] if last.end.0 + 2 * TOO_SOON < latest.end.0 => None,
                // What a second machine did before its first session is no gap.
                [_] => Some(since),
                [.., last] => Some(since.max(last.start)),
                [] => None,
            })
    }

    /// The spans that were deleted unread.
    pub fn gaps(&self) -> Vec<Span> {
        self.0
            .iter()
            .flat_map(|spans| spans.windows(2))
            .map(|pair| Span {
                start: pair[0].end,
                end: pair[1].start,
            })
            .collect()
    }
}

fn spans(db: &Connection, folder: &Folder) -> Result<Vec<Span>> {
    let mut query =
        db.prepare_cached("SELECT start, end FROM coverage WHERE folder = ? ORDER BY start")?;
    query
        .query_and_then([folder.path.to_string_lossy()], |row| {
            Ok(Span {
                start: Time(row.get(0)?),
                end: Time(row.get(1)?),
            })
        })?
        .collect()
}

/// Notes a whole scan that began at `now`, and says whether that changed anything.
///
/// It covers the days for which Claude Code keeps transcripts, but nothing before the first session. An older
/// transcript that happens to survive proves nothing about its neighbours.
pub fn extend(db: &mut Connection, folder: &Folder, now: Time) -> Result<bool> {
    let path = folder.path.to_string_lossy();
    let oldest: Option<i64> = db.query_row(
        "SELECT min(started) FROM sessions WHERE folder = ?",
        [&path],
        |row| row.get(0),
    )?;
    let kept = now.plus_days(-folder.keeps_days);
    let earlier = spans(db, folder)?;
    let first = [
        oldest.map(Time),
        folder.first_start,
        earlier.first().map(|span| span.start),
    ]
    .into_iter()
    .flatten()
    .min();
    let Some(first) = first.or((!folder.may_be_absent).then_some(now)) else {
        return Ok(false);
    };
    let start = first.max(kept).min(now);
    if earlier
        .last()
        .is_some_and(|last| last.start <= start && now.0 - last.end.0 < TOO_SOON)
    {
        return Ok(false);
    }
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let known = spans(&db, folder)?;
    // An empty span at the first session makes what was deleted before the first scan a gap like any other.
    if known.is_empty() && first < start {
        db.execute(
            "INSERT INTO coverage VALUES (?1, ?2, ?2)",
            params![path, first.0],
        )?;
    }
    let touching = known
        .into_iter()
        .filter(|span| span.end >= start && span.start <= now);
    let joined = touching.fold(Span { start, end: now }, |a, b| Span {
        start: a.start.min(b.start),
        end: a.end.max(b.end),
    });
    db.execute(
        "DELETE FROM coverage WHERE folder = ? AND end >= ? AND start <= ?",
        params![path, start.0, now.0],
    )?;
    db.execute(
        "INSERT INTO coverage VALUES (?, ?, ?)",
        params![path, joined.start.0, joined.end.0],
    )?;
    db.commit()?;
    Ok(true)
}
