//! `undo`: takes back a change.

use crate::app::App;
use crate::change::journal;
use crate::cli::apply::show_preview;
use crate::cli::args::WriteOptions;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::error::refuse;
use crate::plan::{Request, take_back};
use crate::present::json::change::UndoJson;
use crate::shelf::Shelf;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// An id from log. By default the latest change to this profile or project
    id: Option<i64>,
    /// Take back only what it did to these: names, globs, @pack or @group
    #[arg(long, value_name = "SKILL", num_args = 1.., requires = "id")]
    only: Vec<String>,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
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
