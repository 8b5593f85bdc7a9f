//! `log` and `undo`.

use super::{take_back, weekly_chart};
use crate::app::App;
use crate::change::journal::{self, JournalEntry};
use crate::env::Env;
use crate::error::refuse;
use crate::features::command::Session;
use crate::features::command::apply::{LogJson, UndoJson, show_preview};
use crate::features::command::args::WriteOptions;
use crate::features::command::output::Output;
use crate::features::plan::Request;
use crate::features::plan::steps::abridged;
use crate::shelf::Shelf;
use crate::words::capital;
use anyhow::Result;

const CHART_WIDTH: usize = 80;

pub fn run_log(session: &Session) -> Result<Output> {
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
    out.with_json(LogJson::new(&entries, &weeks, &session.env))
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

#[derive(clap::Args)]
pub struct UndoArgs {
    /// An id from log. By default the latest change to this profile or project
    id: Option<i64>,
    /// Take back only what it did to these: names, globs, @pack or @group
    #[arg(long, value_name = "SKILL", num_args = 1.., requires = "id")]
    only: Vec<String>,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run_undo(session: &Session, args: UndoArgs) -> Result<Output> {
    if let Some(id) = args.id
        && !args.only.is_empty()
    {
        return session.change_with_notes(args.write, |app, shelf| {
            Ok((take_back(app, shelf, id, &args.only)?, Vec::new()))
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
    let text = session.text_of(&undo.preview);
    let summary = undo.target.summary.to_string();
    let effect = &undo.preview.effect;

    let mut out = Output::default();
    let mut id = None;
    if let Some(mut writer) = writer {
        id = Some(app.undo(&mut writer, &undo)?);
        out.line(format!("Undone: {summary} ({}).", effect.sentence()));
    } else {
        let action = format!("undo \"{summary}\"");
        show_preview(&action, &undo.visible_steps, &[], effect, &mut out);
    }
    out.lines(&text.advice);
    out.with_json(UndoJson {
        id,
        undid: undo.target.id,
        summary,
        dry_run: args.write.dry_run,
        changed: id.is_some(),
        steps: undo.steps,
        before: effect.before.into(),
        after: effect.after.into(),
        notes: text.advice,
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
    take_back::request(shelf, change, selectors)
}
