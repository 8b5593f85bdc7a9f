//! `list`: every skill with its cost and use, or the archive.

use super::alert::Alert;
use super::json::{ArchivedJson, ListJson, SkillJson};
use super::order::{ListedRow, Sort};
use super::{COLUMNS, ColumnKind};
use crate::app::{App, origins};
use crate::features::command::args::example;
use crate::features::command::lookup::keys_on_any;
use crate::features::command::output::Column::{Left, Right};
use crate::features::command::output::Output;
use crate::features::command::{Session, warn_of_damage};
use crate::features::plan::effect::Totals;
use crate::shelf::{Inputs, Row, Shelf};
use crate::skill::candidate::{Candidate, Scope};
use anyhow::Result;
use rayon::prelude::*;
use std::sync::Arc;

/// List the skills of this folder, each with its cost and use
#[derive(clap::Args, Default)]
#[command(after_help = example!("list --scope user --sort cost"))]
pub struct Args {
    /// Only these: names, globs, @pack or @group
    #[arg(value_name = "SKILL")]
    selectors: Vec<String>,
    /// Add the project skills of every other project in the history
    #[arg(long)]
    all: bool,
    /// Only the unused
    #[arg(long)]
    unused: bool,
    /// Only those that you said to keep
    #[arg(long)]
    kept: bool,
    /// Only those that have arrived since the last review
    #[arg(long)]
    new: bool,
    /// The subagents, in place of the skills
    #[arg(long, conflicts_with = "all")]
    subagents: bool,
    /// The archive, in place of the shelf
    #[arg(long)]
    archived: bool,
    /// Only this scope
    #[arg(long, value_name = "S")]
    scope: Option<Scope>,
    /// The order
    #[arg(long, value_name = "KEY", default_value = "waste")]
    sort: Sort,
}

impl Args {
    fn includes(&self, row: &Row) -> bool {
        self.includes_candidate(&row.candidate)
            && (row.is_waste() || !self.unused)
            && (row.is_new || !self.new)
            && (row.kept || !self.kept)
    }

    /// All that counts for an archived skill, which is neither unused nor kept.
    fn includes_candidate(&self, candidate: &Candidate) -> bool {
        self.scope.is_none_or(|scope| scope == candidate.scope)
            && candidate.is_subagent() == self.subagents
    }
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    session.require_claude_for("--all", args.all)?;
    session.require_claude_for("--subagents", args.subagents)?;
    let app = session.scan()?;
    let shelf = app.shelf();
    if args.archived {
        return list_archive(&shelf, &args);
    }

    let other_shelves = if args.all {
        app.other_shelves(&shelf)?
    } else {
        Vec::new()
    };
    let mut rows = shelf.rows_with(&other_shelves);
    if !args.selectors.is_empty() {
        let keys = keys_on_any(&shelf, &other_shelves, &args.selectors)?;
        rows.retain(|listed| keys.contains(&listed.row.key));
    }
    rows.retain(|listed| args.includes(listed.row));
    rows.sort_by_cached_key(|listed| args.sort.key(listed.row));

    // Another agent's reading of a file is in its status.
    if shelf.agent().is_main() {
        for listed in &rows {
            warn_of_damage(&session.env, &listed.row.candidate);
        }
    }

    // Only the form that is printed is made: the JSON counts the tokens of every skill's body.
    if !session.json {
        let mut out = table(&shelf, &rows);
        if let Some(agent) = app.agent_with_the_skills() {
            out.line(format!(
                "These are Claude Code's own skills. For yours in {}, add{}.",
                agent.title(),
                agent.flag()
            ));
        }
        return Ok(out);
    }
    let skills = rows
        .par_iter()
        .map(|listed| SkillJson::new(listed.shelf, listed.row))
        .collect();
    Output::default().with_json(ListJson::new(skills, args.subagents))
}

fn table(shelf: &Shelf, rows: &[ListedRow<'_>]) -> Output {
    let mut headers = Vec::new();
    let mut cells = vec![Vec::new(); rows.len()];
    for column in COLUMNS {
        let Some(title) = column.in_list else {
            continue;
        };
        headers.push(match column.kind {
            ColumnKind::Figure => Right(title),
            _ => Left(title),
        });
        for (line, listed) in cells.iter_mut().zip(rows) {
            line.push((column.of_row)(shelf, listed));
        }
    }
    let mut out = Output::default();
    out.table_of(&headers, cells);
    out.line("");
    let totals = Totals::of(&shelf.listing);
    out.line(format!("{}; {}.", totals.cost(), shelf.listing.fit()));
    out.line(Alert::of(shelf).sentence(shelf));
    if let Some(focus) = shelf.focus_report() {
        out.lines(focus.lines());
    }
    for regret in &shelf.regrets {
        out.line(regret.sentence(shelf.now()));
    }
    if let Some(since) = shelf.covered {
        out.line(format!("\"never\" means since {}.", since.day(shelf.now())));
    }

    out
}

fn list_archive(shelf: &Shelf, args: &Args) -> Result<Output> {
    let mut lines = Vec::new();
    let mut skills = Vec::new();
    for item in shelf.lookup().archived(&args.selectors)? {
        if !args.includes_candidate(&item.candidate) {
            continue;
        }
        lines.push([
            item.candidate.name.to_string(),
            item.candidate.scope.as_str().to_owned(),
            shelf.env().show(&item.entry),
            item.reason(),
        ]);
        skills.push(ArchivedJson::new(shelf, item));
    }
    let mut out = Output::default();
    if lines.is_empty() && !shelf.inputs.is_archive_known {
        out.line(ARCHIVE_UNKNOWN);
    } else if lines.is_empty() {
        out.line("The archive is empty.");
    } else {
        out.table(
            [Left("Name"), Left("From"), Left("Folder"), Left("")],
            lines,
        );
    }
    out.with_json(ListJson::new(skills, args.subagents))
}

impl App {
    /// Only what Claude Code would load is read for each project. All else is taken from `shelf`:
    /// to go through the history and the other projects again for each would be quadratic.
    fn other_shelves(&self, shelf: &Shelf) -> Result<Vec<Shelf>> {
        let records = self.records()?;
        let mut others = Vec::new();
        for project in shelf.other_projects() {
            let env = self.env.in_folder(project);
            let setup = self.inputs.setup.elsewhere(env).find_again(&self.reader);
            others.push(Inputs {
                origins: Arc::new(origins::find(&setup, &[], &records.installs)),
                setup,
                ..shelf.inputs.clone()
            });
        }
        Ok(shelf.build_others(others))
    }
}

/// Said in place of "the archive is empty" when that is not known.
pub const ARCHIVE_UNKNOWN: &str = "The archive could not be read in full, so it may hold skills.";
