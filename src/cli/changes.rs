//! The commands around files and the journal: new, edit, purge, log and undo.

use super::args::WriteOptions;
use super::json;
use super::output::Output;
use super::session::{Session, ask, preview, warn};
use crate::app::changes::UndoPreview;
use crate::app::lookup::lookup;
use crate::app::{App, editor};
use crate::change::journal::{self, JournalEntry};
use crate::change::trash;
use crate::plan::{self, Request};
use crate::present::history::purge_question;
use crate::shelf::lookup::Copies;
use crate::skill::candidate::Scope;
use crate::words::count;
use anyhow::Result;
use serde_json::json;

const STEPS_SHOWN: usize = 8;

pub fn new(
    session: &Session,
    name: String,
    scope: Scope,
    write_options: WriteOptions,
    has_terminal: bool,
) -> Result<Output> {
    let (app, shelf) = session.for_change(write_options, &[])?;
    let plan = app.preview(&shelf, &Request::New { name, scope })?;
    let mut out = session.carry_out(&app, &plan, write_options, Output::default())?;
    if let Some(file) = plan
        .plan
        .draft
        .as_ref()
        .filter(|_| has_terminal && !write_options.dry_run)
    {
        out.flush();
        editor::open(&session.env, file, None)?;
    }
    Ok(out.with(json!({ "path": json::path(plan.plan.draft.as_deref()) })))
}

pub fn edit(session: &Session, query: &str, write_options: WriteOptions) -> Result<Output> {
    let (mut app, ()) = App::open_fully(session.env.clone(), |_| ())?;
    let before = app.shelf();
    let row = lookup(&before).find(query, Copies::Distinguish)?;
    let (file, line) = plan::editable(row)?;
    let mut out = Output::default();
    if write_options.dry_run {
        out.line(format!("Would open {}", session.env.show(file)));
        return Ok(out.with(json::skill(&before, row)));
    }
    editor::open(&session.env, file, line)?;
    app.reload();
    warn(&app);
    let after = app.shelf();
    out.line(after.since_edit(row));
    Ok(out.with(json::skill(&after, after.row(&row.key).unwrap_or(row))))
}

pub fn purge(session: &Session, write_options: WriteOptions) -> Result<Output> {
    // Recovery comes first, because an unfinished change may need what is in the trash.
    let items = (!write_options.dry_run)
        .then(|| session.writer())
        .transpose()
        .map(|_| trash::items(&session.env))?;
    let origins: Vec<&std::path::Path> = items
        .iter()
        .map(|item| item.origin.as_deref().unwrap_or(&item.path))
        .collect();
    let mut out = Output::json(
        json!({ "dry_run": write_options.dry_run, "items": origins.iter().map(|path| json::path(Some(path))).collect::<Vec<_>>() }),
    );
    if items.is_empty() {
        out.line("The trash is empty.");
        return Ok(out);
    }
    origins
        .iter()
        .for_each(|origin| out.line(format!("  {}", session.env.show(origin))));
    if write_options.dry_run {
        out.line(format!(
            "Would delete {} for good.",
            count(items.len(), "item")
        ));
        return Ok(out);
    }
    if !write_options.yes {
        ask(&purge_question(items.len()), &mut out)?;
    }
    session.writer()?.purge(&items)?;
    out.line(format!(
        "Deleted {} for good. This cannot be undone.",
        count(items.len(), "item")
    ));
    Ok(out)
}

pub fn log(session: &Session) -> Result<Output> {
    let (app, env) = (App::open(session.env.clone())?, &session.env);
    warn(&app);
    let entries = journal::entries(&mut app.decisions()?)?;
    let one = |entry: &JournalEntry| {
        json!({
            "id": entry.id, "time": entry.at.rfc3339(), "summary": entry.summary, "state": entry.state(), "undoes": entry.undoes,
            "project": json::path(entry.project.as_deref()), "steps": entry.steps(env),
        })
    };
    let mut out = Output::json(json!({ "changes": entries.iter().map(one).collect::<Vec<_>>() }));
    for entry in &entries {
        let state = if entry.stands() {
            String::new()
        } else {
            format!(" ({})", entry.state())
        };
        out.line(format!(
            "{:>4}  {}  {}{state}",
            entry.id,
            entry.at.minute(),
            entry.summary
        ));
        let mut steps = entry.steps(env);
        let more = steps.split_off(steps.len().min(STEPS_SHOWN)).len();
        steps.extend((more > 0).then(|| format!("and {more} more, which --json has")));
        steps
            .iter()
            .for_each(|step| out.line(format!("        {step}")));
    }
    if entries.is_empty() {
        out.line("No change has been made yet.");
    }
    Ok(out)
}

pub fn undo(session: &Session, id: Option<i64>, write_options: WriteOptions) -> Result<Output> {
    // The lock comes first, so that the shelf is read after recovery and the change shown is the one undone.
    let writer = (!write_options.dry_run)
        .then(|| session.writer())
        .transpose()?;
    let (mut app, _env) = (App::open(session.env.clone())?, &session.env);
    warn(&app);

    let shelf = app.surveyed_shelf()?;
    let previewed = app.preview_undo(&shelf, id)?;
    let UndoPreview { target, steps, .. } = &previewed;
    let effect = &previewed.preview.effect;
    let advice = &previewed.preview.plan.advice;
    let (mut out, mut undo) = (Output::default(), None);
    match writer {
        Some(mut writer) => {
            undo = Some(app.undo(&mut writer, &previewed)?);
            out.line(format!(
                "Undone: {} ({}).",
                target.summary,
                effect.sentence()
            ));
        }
        None => preview(
            &mut out,
            &format!("undo \"{}\"", target.summary),
            steps,
            effect,
        ),
    }
    advice.iter().for_each(|advice| out.line(advice));
    Ok(out.with(json!({
        "id": undo, "undid": target.id, "summary": target.summary, "dry_run": write_options.dry_run, "changed": undo.is_some(),
        "steps": steps, "before": effect.before, "after": effect.after, "notes": advice,
    })))
}
