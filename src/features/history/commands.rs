//! `log` and `undo`.

use super::partial_undo;
use super::weeks::{Week, weekly_chart};
use crate::app::App;
use crate::change::journal::{self, JournalEntry, ListingSize};
use crate::env::Env;
use crate::error::refuse;
use crate::features::command::Session;
use crate::features::command::apply::show_preview;
use crate::features::command::args::{WriteOptions, example};
use crate::features::command::json::{PathJson, TimeJson};
use crate::features::command::output::Output;
use crate::features::plan::Request;
use crate::features::plan::effect::Totals;
use crate::features::plan::steps::abridged;
use crate::shelf::Shelf;
use crate::words::capital;
use anyhow::Result;
use serde::Serialize;

const CHART_WIDTH: usize = 80;

/// List the changes, the newest first
#[derive(clap::Args)]
#[command(after_help = example!("log"))]
pub struct LogArgs;

pub fn log(session: &Session, _: LogArgs) -> Result<Output> {
    let app = session.scan()?;
    let weeks = app.shelf().weekly_listings();
    let entries = journal::entries(&mut app.decisions()?)?;

    let mut out = Output::default();
    if !weeks.is_empty() {
        out.lines(weekly_chart(&weeks, CHART_WIDTH));
        out.line("");
    }
    if entries.is_empty() {
        out.line("No change has been made yet.");
    }
    for entry in &entries {
        show_entry(entry, &session.env, &mut out);
    }
    let as_json = |entry| LogEntryJson::new(entry, &session.env);
    let changes = entries.iter().map(as_json).collect();
    out.with_json(LogJson { changes, weeks })
}

fn show_entry(entry: &JournalEntry, env: &Env, out: &mut Output) {
    let mut heading = format!("{:>4}  {}  {}", entry.id, entry.at.minute(), entry.summary);
    if !entry.stands() {
        heading += &format!(" ({})", entry.state());
    }
    out.line(heading);

    if let Some(saving) = entry.saving.and_then(|saving| saving.sentence()) {
        out.line(format!("        {}", capital(&saving)));
    }
    for step in abridged(&entry.visible_steps(env)) {
        out.line(format!("        {step}"));
    }
}

/// Take back the last change, or one from the log
#[derive(clap::Args)]
#[command(after_help = example!("undo", "undo 12"))]
pub struct UndoArgs {
    /// An id from log. By default the latest change to this profile or project
    id: Option<i64>,
    /// Take back only what it did to these: names, globs, @pack or @group
    #[arg(long, value_name = "SKILL", num_args = 1.., requires = "id")]
    only: Vec<String>,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn undo(session: &Session, args: UndoArgs) -> Result<Output> {
    if let Some(id) = args.id
        && !args.only.is_empty()
    {
        return session.change(args.write, |app, shelf| {
            take_back(app, shelf, id, &args.only)
        });
    }
    // The lock comes first, so that the shelf is read after recovery and the change that is shown
    // is the one undone.
    let writer = if args.write.dry_run {
        None
    } else {
        Some(session.writer()?)
    };
    let mut app = session.scan_for(args.write)?;
    let shelf = app.surveyed_shelf()?;
    let undo = app.preview_undo(&shelf, args.id)?;
    let advice = undo.preview.plan.advice.iter();
    let advice: Vec<String> = advice.map(ToString::to_string).collect();
    let summary = undo.target.summary.to_string();
    let effect = &undo.preview.effect;

    let mut out = Output::default();
    let mut id = None;
    if let Some(mut writer) = writer {
        id = Some(app.undo(&mut writer, &undo)?);
        out.line(format!("Undone: {summary} ({}).", effect.sentence()));
    } else {
        let action = format!("undo \"{summary}\"");
        let steps = undo.entry.visible_steps(&session.env);
        show_preview(&action, &steps, &[], effect, &mut out);
    }
    out.lines(&advice);
    out.with_json(UndoJson {
        id,
        undid: undo.target.id,
        summary,
        dry_run: args.write.dry_run,
        changed: id.is_some(),
        steps: undo.entry.steps(&session.env),
        before: effect.before,
        after: effect.after,
        notes: advice,
    })
}

fn take_back(app: &App, shelf: &Shelf, id: i64, selectors: &[String]) -> Result<Request> {
    let entries = journal::entries(&mut app.decisions()?)?;
    let Some(change) = entries.iter().find(|entry| entry.id == id) else {
        return Err(refuse(
            format!("there is no change {id}"),
            "`skillshelf log` lists the changes.",
        ));
    };
    partial_undo::request(shelf, change, selectors)
}

#[derive(Serialize)]
struct UndoJson {
    /// Of the undo itself. `None` if nothing was written.
    id: Option<i64>,
    undid: i64,
    summary: String,
    dry_run: bool,
    changed: bool,
    steps: Vec<String>,
    before: Totals,
    after: Totals,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct LogJson<'a> {
    changes: Vec<LogEntryJson<'a>>,
    weeks: Vec<Week>,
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

impl<'a> LogEntryJson<'a> {
    fn new(entry: &'a JournalEntry, env: &Env) -> LogEntryJson<'a> {
        LogEntryJson {
            id: entry.id,
            time: TimeJson(entry.at),
            summary: entry.summary.to_string(),
            state: entry.state(),
            undoes: entry.undoes,
            project: entry.project.as_deref().map(PathJson),
            steps: entry.steps(env),
            saved: entry.saving.map(|saving| saving.saved()),
            before: entry.saving.map(|saving| saving.before),
            after: entry.saving.map(|saving| saving.after),
        }
    }
}
