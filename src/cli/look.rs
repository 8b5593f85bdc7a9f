//! The commands that only look: list, show, listing, status and index.

use super::args::List;
use super::json;
use super::output::{Output, tell};
use super::session::{Session, warn};
use crate::agent::claude::precedence::Status;
use crate::app::App;
use crate::app::ledger::Ledger;
use crate::app::lookup::lookup;
use crate::plan::effect::Totals;
use crate::shelf::alert::Alert;
use crate::shelf::compare::Comparison;
use crate::shelf::lookup::Copies;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

pub fn list(session: &Session, options: &List) -> Result<Output> {
    let app = session.scanned(false)?;
    let shelf = app.shelf();
    if options.archived {
        return Ok(archive(&shelf, options.scope));
    }
    let projects: BTreeSet<&Path> = shelf
        .inputs
        .elsewhere
        .iter()
        .filter(|_| options.all)
        .filter_map(|other| other.project())
        .collect();
    let others = projects
        .into_iter()
        .map(|project| Ok(app.elsewhere(project.to_owned())?.shelf()))
        .collect::<Result<Vec<Shelf>>>()?;
    let mut unlisted: HashSet<_> = shelf
        .inputs
        .elsewhere
        .iter()
        .map(|other| &other.path)
        .collect();
    let mut rows: Vec<(&Shelf, &Row)> = shelf.rows.iter().map(|row| (&shelf, row)).collect();
    rows.extend(
        others
            .iter()
            .flat_map(|other| other.rows.iter().map(move |row| (other, row)))
            .filter(|(_, row)| unlisted.remove(&row.candidate.path)),
    );
    rows.retain(|(_, row)| {
        options
            .scope
            .is_none_or(|scope| scope == row.candidate.scope)
            && (row.is_unused() || !options.unused)
            && (row.kept || !options.kept)
    });
    rows.sort_by_cached_key(|(_, row)| options.sort.key(row));
    if session.json {
        return Ok(Output::json(
            json!({ "skills": rows.par_iter().map(|(shelf, row)| json::skill(shelf, row)).collect::<Vec<_>>() }),
        ));
    }
    let line = |(own, row): &(&Shelf, &Row)| {
        let from = row
            .candidate
            .project()
            .filter(|_| !std::ptr::eq(*own, &shelf))
            .map_or_else(
                || row.candidate.scope.as_str().to_owned(),
                |project| shelf.env().show(project),
            );
        [
            row.name().to_owned(),
            from,
            row.standing(),
            row.tokens(),
            row.uses.total().to_string(),
            row.ago(shelf.now()),
            row.remark().to_owned(),
        ]
    };
    let mut out = Output::default();
    out.table(
        ["Name", "From", "State", ">Tokens", ">Uses", "Last used", ""],
        rows.iter().map(line),
    );
    out.line("");
    out.line(format!(
        "Listing: {}",
        Totals::of(&shelf.listing).sentence()
    ));
    out.line(Alert::of(&shelf).sentence(&shelf));
    shelf
        .covered
        .into_iter()
        .for_each(|since| out.line(format!("\"never\" means since {}.", since.day(shelf.now()))));
    Ok(out)
}

fn archive(shelf: &Shelf, scope: Option<Scope>) -> Output {
    let items: Vec<_> = shelf
        .inputs
        .archive
        .iter()
        .filter(|item| scope.is_none_or(|scope| scope == item.candidate.scope))
        .collect();
    let mut out = Output::json(
        json!({ "skills": items.iter().map(|item| json::archived(shelf, item)).collect::<Vec<_>>() }),
    );
    let line = |item: &&crate::change::archive::Archived| {
        [
            item.candidate.name.to_string(),
            item.candidate.scope.as_str().to_owned(),
            shelf.env().show(&item.entry),
            item.reason(),
        ]
    };
    match items.is_empty() {
        true => out.line("The archive is empty."),
        false => out.table(["Name", "From", "Folder", ""], items.iter().map(line)),
    }
    out
}

pub fn show(session: &Session, query: &str) -> Result<Output> {
    let (_, shelf) = session.surveyed(false)?;
    let row = lookup(&shelf).find(query, Copies::Winner)?;
    let doc = row.candidate.doc.as_ref();
    let callers = shelf.callers(row);
    let files: Vec<&str> = shelf
        .analysis(&row.key)
        .iter()
        .flat_map(|analysis| &analysis.bundle.files)
        .map(|file| file.path.as_str())
        .collect();
    let facts = shelf.all_facts(row);
    let mut out = Output::json(json::skill(&shelf, row)).with(json!({
        "user_can_call": callers.user.is_ok(), "model_can_call": callers.model.is_ok(), "frontmatter": doc.map(|doc| doc.front_text()), "files": files,
        "weeks": row.uses.weeks, "projects": row.uses.projects.iter().map(|(project, uses)| json!({ "project": json::path(Some(project)), "uses": uses })).collect::<Vec<_>>(),
        "facts": facts.iter().map(|(label, text)| json!({ "label": label, "text": text })).collect::<Vec<_>>(),
    }));
    out.line(row.id());
    doc.into_iter()
        .for_each(|doc| out.block(&doc.description, "  "));
    out.line("");
    out.facts(
        facts
            .into_iter()
            .chain((files.len() > 1).then(|| ("Files", crate::words::some_of(files)))),
    );
    Ok(out)
}

pub fn listing(session: &Session) -> Result<Output> {
    let shelf = session.scanned(false)?.shelf();
    let (listing, comparison) = (&shelf.listing, Comparison::of(&shelf));
    let mut out = Output::default();
    let mut entries = Vec::new();
    for entry in &listing.entries {
        let (row, text) = (
            &shelf.rows[entry.candidate],
            listing.text(shelf.setup(), entry),
        );
        out.block(
            &text.clone().unwrap_or_else(|| {
                format!(
                    "- {}: [Claude Code's own text, {} chars in all]",
                    row.name(),
                    row.cost.width
                )
            }),
            "",
        );
        entries.push(json!({ "name": row.name(), "scope": row.candidate.scope, "described": entry.described, "text": text, "width": row.cost.width, "tokens": row.cost.tokens }));
    }
    let verdict = comparison
        .as_ref()
        .map(|comparison| comparison.sentence(shelf.now()));
    // On stderr, so that stdout is the listing and nothing else.
    if !session.json {
        let lines = [
            Some(Totals::of(listing).sentence()),
            Some(shelf.assumption()),
            verdict.clone(),
        ];
        lines
            .iter()
            .flatten()
            .for_each(|line| tell("listing", line));
    }
    let recorded = comparison.map(|found| json!({ "session": found.session.rfc3339(), "matches": found.differences.is_empty(), "differences": found.differences.iter().map(ToString::to_string).collect::<Vec<_>>(), "summary": verdict }));
    Ok(out.with(json!({
        "model": listing.budget.model, "budget": listing.budget.columns, "width": listing.width(), "entries": entries,
        "wanted": listing.wanted(), "tokens": listing.tokens(), "dropped": listing.dropped().count(), "assumed": shelf.assumption(), "recorded": recorded,
    })))
}

pub fn status(session: &Session) -> Result<Output> {
    let mut app = App::open(session.env.clone())?;
    let mut ledger = Ledger::open(app.env.clone(), true)?;
    app.set_history(ledger.history(&app.transcript_folders())?);
    ledger
        .warnings()
        .iter()
        .for_each(|warning| tell("warning", warning));
    warn(&app);
    let shelf = app.shelf();
    let (alert, totals) = (Alert::of(&shelf), Totals::of(&shelf.listing));
    let mut out = Output::json(json!(totals)).with(json!({
        "alert": alert.is_raised(), "unused": alert.unused, "unused_tokens": alert.unused_tokens, "quiet_until": json::time(alert.quiet_until),
        "line": alert.status(&shelf), "message": alert.sentence(&shelf),
    }));
    out.line(alert.status(&shelf));
    Ok(out)
}

pub fn index(session: &Session) -> Result<Output> {
    let app = App::open(session.env.clone())?;
    warn(&app);
    let shelf = app.shelf();
    // What the user keeps from Claude Code's model is kept from other models too.
    let is_offered = |row: &&Row| {
        row.outcome.status.in_listing()
            || (row.outcome.status == Status::Dormant && !row.candidate.hidden_from_model())
    };
    let mut out = Output::default();
    [
        "# Skills",
        "",
        "When a task fits one of these, read its file first and follow it.",
        "",
    ]
    .into_iter()
    .for_each(|line| out.line(line));
    let mut skills = Vec::new();
    for (row, path, doc) in shelf.rows.iter().filter(is_offered).filter_map(|row| {
        Some((
            row,
            row.candidate.path.as_ref()?,
            row.candidate.doc.as_ref()?,
        ))
    }) {
        out.line(format!(
            "- **{}**: {} (`{}`)",
            row.name(),
            doc.summary.text.trim(),
            path.display()
        ));
        skills.push(json!({ "name": row.name(), "description": doc.description, "path": json::path(Some(path)) }));
    }
    Ok(out.with(json!({ "skills": skills })))
}
