//! The JSON that every change prints, and that of `new`, `undo`, `log` and `purge`.

use super::listing::TotalsJson;
use super::{PathJson, TimeJson};
use crate::change::journal::JournalEntry;
use crate::env::Env;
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
}

impl<'a> LogJson<'a> {
    pub fn new(entries: &'a [JournalEntry], env: &Env) -> LogJson<'a> {
        let changes = entries.iter().map(|entry| LogEntryJson {
            id: entry.id,
            time: TimeJson(entry.at),
            summary: entry.summary.to_string(),
            state: entry.state(),
            undoes: entry.undoes,
            project: entry.project.as_deref().map(PathJson),
            steps: entry.steps(env),
        });
        LogJson {
            changes: changes.collect(),
        }
    }
}
