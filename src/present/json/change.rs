//! The JSON that every change prints, and that of `new`, `undo`, `log` and `purge`.

use super::listing::TotalsJson;
use super::{PathJson, TimeJson};
use crate::change::journal::{JournalEntry, ListingSize};
use crate::env::Env;
use crate::shelf::trend::Week;
use serde::Serialize;

#[derive(Serialize)]
pub struct ChangeJson {
    /// `None` if nothing was written.
    pub id: Option<i64>,
    pub summary: String,
    pub dry_run: bool,
    pub changed: bool,
    pub steps: Vec<String>,
    pub before: TotalsJson,
    pub after: TotalsJson,
    pub won_back: Vec<String>,
    pub pushed_out: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct NewJson<'a> {
    #[serde(flatten)]
    pub change: ChangeJson,
    pub path: Option<PathJson<'a>>,
}

#[derive(Serialize)]
pub struct UndoJson {
    /// Of the undo itself. `None` if nothing was written.
    pub id: Option<i64>,
    pub undid: i64,
    pub summary: String,
    pub dry_run: bool,
    pub changed: bool,
    pub steps: Vec<String>,
    pub before: TotalsJson,
    pub after: TotalsJson,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct PurgeJson<'a> {
    pub dry_run: bool,
    pub items: Vec<PathJson<'a>>,
}

#[derive(Serialize)]
pub struct LogJson<'a> {
    changes: Vec<LogEntryJson<'a>>,
    weeks: Vec<WeekJson>,
}

#[derive(Serialize)]
struct WeekJson {
    sent: TimeJson,
    entries: usize,
    width: usize,
    tokens: usize,
}

#[derive(Serialize)]
struct LogEntryJson<'a> {
    id: i64,
    time: TimeJson,
    summary: String,
    state: &'static str,
    undoes: Option<i64>,
    project: Option<PathJson<'a>>,
    steps: Vec<String>,
    /// In tokens, and negative if the listing grew. `None` for a change from before this was stored.
    saved: Option<i64>,
    before: Option<ListingSize>,
    after: Option<ListingSize>,
}

impl<'a> LogJson<'a> {
    pub fn new(entries: &'a [JournalEntry], weeks: &[Week], env: &Env) -> LogJson<'a> {
        let changes = entries.iter().map(|entry| LogEntryJson {
            id: entry.id,
            time: TimeJson(entry.at),
            summary: entry.summary.to_string(),
            state: entry.state(),
            undoes: entry.undoes,
            project: entry.project.as_deref().map(PathJson),
            steps: entry.steps(env),
            saved: entry.saving.map(|saving| {
                saving.before.session_tokens() as i64 - saving.after.session_tokens() as i64
            }),
            before: entry.saving.map(|saving| saving.before),
            after: entry.saving.map(|saving| saving.after),
        });
        let weeks = weeks.iter().map(|week| WeekJson {
            sent: TimeJson(week.sent),
            entries: week.entries,
            width: week.width,
            tokens: week.tokens,
        });
        LogJson {
            changes: changes.collect(),
            weeks: weeks.collect(),
        }
    }
}
