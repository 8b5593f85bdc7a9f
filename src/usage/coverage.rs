//! The spans of time in which no session can have been missed.

use super::scan::Folder;
use crate::store::collect;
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

/// For each transcript folder, the profile's first, its spans in order.
#[derive(Clone, Debug, Default)]
pub struct Coverage(pub Vec<Vec<Span>>);

impl Coverage {
    pub fn load(db: &Connection, folders: &[Folder], now: Time) -> Result<Coverage> {
        let mut spans = Vec::new();
        for folder in folders {
            spans.push(begun_by(now, load_spans(db, folder)?));
        }
        Ok(Coverage(spans))
    }

    /// The moment since which nothing was missed, in any folder. `None` if there is no recent scan of each.
    pub fn since(&self, now: Time) -> Option<Time> {
        let (profile, others) = self.0.split_first()?;
        let latest = profile.last()?;
        if latest.end.plus_days(FRESH_DAYS) < now {
            return None;
        }
        let mut since = latest.start;
        for spans in others {
            let last = spans.last()?;
            let missed_latest_scan = last.end.0 + 2 * TOO_SOON < latest.end.0;
            if missed_latest_scan {
                return None;
            }
            // The time before a second machine's first session is no gap.
            if spans.len() > 1 {
                since = since.max(last.start);
            }
        }
        Some(since)
    }

    /// The spans whose transcripts were deleted unread.
    pub fn gaps(&self) -> Vec<Span> {
        let mut gaps = Vec::new();
        for spans in &self.0 {
            for pair in spans.windows(2) {
                gaps.push(Span {
                    start: pair[0].end,
                    end: pair[1].start,
                });
            }
        }
        gaps
    }
}

/// Notes a whole scan that began at `now`, and says whether that changed anything.
///
/// It covers the days for which the agent keeps transcripts, but nothing before the first session. An older
/// transcript that happens to survive proves nothing about its neighbours.
pub fn extend(db: &mut Connection, folder: &Folder, now: Time) -> Result<bool> {
    let mut spans = load_spans(db, folder)?;
    // An earlier scan ran with a clock that was ahead.
    let reaches_future = spans
        .last()
        .is_some_and(|last| last.end.0 > now.0 + TOO_SOON);
    if reaches_future && check_clock(db, folder, now)?.in_future == 0 {
        cut_off_at(db, folder, now)?;
        spans = load_spans(db, folder)?;
    }
    let spans = begun_by(now, spans);
    let first_activity = match first_activity(db, folder, &spans)? {
        Some(time) => time,
        // The agent has never run.
        None if folder.may_be_absent => return Ok(false),
        None => now,
    };
    let oldest_kept = now.plus_days(-folder.keeps_days);
    let start = first_activity.max(oldest_kept).min(now);
    if let Some(last) = spans.last()
        && last.start <= start
        && now.0 - last.end.0 < TOO_SOON
    {
        return Ok(false);
    }
    if check_clock(db, folder, now)?.is_behind() {
        return Ok(false);
    }

    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have added to them.
    let spans = begun_by(now, load_spans(&db, folder)?);
    if spans.is_empty() && first_activity < start {
        // An empty span makes what was deleted before the first scan a gap like any other.
        let first_moment = Span {
            start: first_activity,
            end: first_activity,
        };
        insert_span(&db, folder, first_moment)?;
    }
    merge_span(&db, folder, Span { start, end: now }, &spans)?;
    db.commit()?;
    Ok(true)
}

/// Without the spans that a wrong clock has put in the future.
fn begun_by(now: Time, mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| span.start.0 <= now.0 + TOO_SOON);
    spans
}

fn check_clock(db: &Connection, folder: &Folder, now: Time) -> Result<ClockCheck> {
    let sql = "SELECT last FROM sessions WHERE agent = ? AND folder = ?";
    let ends: Vec<Time> = collect(db, sql, [folder.agent(), &folder.key()], |row| {
        Ok(row.get(0)?)
    })?;
    Ok(ClockCheck::new(now, ends.into_iter()))
}

/// Withdraws what was vouched for after `now`.
fn cut_off_at(db: &Connection, folder: &Folder, now: Time) -> Result<()> {
    let values = params![folder.agent(), folder.key(), now];
    db.execute(
        "DELETE FROM coverage WHERE agent = ?1 AND folder = ?2 AND start > ?3",
        values,
    )?;
    db.execute(
        "UPDATE coverage SET end = ?3 WHERE agent = ?1 AND folder = ?2 AND end > ?3",
        values,
    )?;
    Ok(())
}

/// The earliest moment at which the agent is known to have written to `folder`.
fn first_activity(db: &Connection, folder: &Folder, spans: &[Span]) -> Result<Option<Time>> {
    let oldest_session: Option<Time> = db.query_row(
        "SELECT min(started) FROM sessions WHERE agent = ? AND folder = ?",
        params![folder.agent(), folder.key()],
        |row| row.get(0),
    )?;
    let first_covered = spans.first().map(|span| span.start);
    let candidates = [oldest_session, folder.first_start, first_covered];
    Ok(candidates.into_iter().flatten().min())
}

/// Stores `new`, joined with those of the `stored` spans that it touches.
fn merge_span(db: &Connection, folder: &Folder, new: Span, stored: &[Span]) -> Result<()> {
    let mut joined = new;
    for span in stored {
        if span.end >= new.start && span.start <= new.end {
            joined.start = joined.start.min(span.start);
            joined.end = joined.end.max(span.end);
        }
    }
    db.execute(
        "DELETE FROM coverage WHERE agent = ? AND folder = ? AND end >= ? AND start <= ?",
        params![folder.agent(), folder.key(), new.start, new.end],
    )?;
    insert_span(db, folder, joined)
}

fn insert_span(db: &Connection, folder: &Folder, span: Span) -> Result<()> {
    db.execute(
        "INSERT INTO coverage (agent, folder, start, end) VALUES (?, ?, ?, ?)",
        params![folder.agent(), folder.key(), span.start, span.end],
    )?;
    Ok(())
}

fn load_spans(db: &Connection, folder: &Folder) -> Result<Vec<Span>> {
    let sql = "SELECT start, end FROM coverage WHERE agent = ? AND folder = ? ORDER BY start";
    collect(db, sql, [folder.agent(), &folder.key()], |row| {
        Ok(Span {
            start: row.get(0)?,
            end: row.get(1)?,
        })
    })
}

/// How far back the sessions reach that vouch for the clock.
const RECENT_DAYS: i64 = 30;

/// How the ends of the recorded sessions lie around what the clock says.
#[derive(Clone, Copy, Default)]
pub struct ClockCheck {
    recent: usize,
    in_future: usize,
}

impl ClockCheck {
    pub fn new(now: Time, session_ends: impl Iterator<Item = Time>) -> ClockCheck {
        let mut check = ClockCheck::default();
        for end in session_ends {
            // Machines that share transcripts may disagree by some hours.
            if end > now.plus_days(1) {
                check.in_future += 1;
            } else if end > now.plus_days(-RECENT_DAYS) {
                check.recent += 1;
            }
        }
        check
    }

    /// A few sessions in the future were themselves recorded with a wrong clock, so the majority decides.
    pub fn is_behind(self) -> bool {
        self.in_future > self.recent
    }
}
