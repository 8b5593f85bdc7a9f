//! `show` and `index`: all that is known of one skill, and a line for each.

use super::json::{ListJson, ShowJson};
use crate::agent::outcome::Status;
use crate::features::check::{self, Severity, named};
use crate::features::command::Session;
use crate::features::command::args::example;
use crate::features::command::json::PathJson;
use crate::features::command::output::Output;
use crate::words::some_of;
use anyhow::Result;
use serde::Serialize;

/// Show one skill: its status and why, its costs and its use
#[derive(clap::Args)]
#[command(after_help = example!("show project/deploy"))]
pub struct ShowArgs {
    /// A name, scope/name or path
    skill: String,
}

pub fn show(session: &Session, args: ShowArgs) -> Result<Output> {
    let shelf = session.scan()?.shelf_with_mentions()?;
    let row = named::find_or_explain(&shelf, &args.skill)?;
    let mut files = Vec::new();
    if let Some(analysis) = shelf.analysis(&row.key) {
        files.extend(analysis.bundle.files.iter().map(|file| file.path.as_str()));
    }

    let mut out = Output::default();
    match session.agent() {
        Some(agent) => out.line(format!("{}, in {}", row.id(), agent.title())),
        None => out.line(row.id()),
    }
    if let Some(doc) = &row.candidate.doc {
        out.block(&doc.description, "  ");
    }
    out.line("");
    out.facts(shelf.all_facts(row));
    if files.len() > 1 {
        out.facts([("Files", some_of(&files))]);
    }
    if let Some(skill) = shelf.agent_skill(row) {
        if let Some(text) = &skill.text {
            out.line("");
            out.line("Its entry:");
            out.block(text, "  ");
        }
    } else {
        // The checks are of Claude Code's rules.
        for finding in check::row(&shelf, row, false) {
            if finding.level == Severity::Error {
                let hint = finding.hint();
                out.facts([("Problem", finding.message), ("Fix", hint)]);
            }
        }
    }
    out.with_json(ShowJson::new(&shelf, row, &files))
}

/// Print names, descriptions and paths as Markdown, for an agent with no skill support
#[derive(clap::Args)]
#[command(after_help = example!("index > SKILLS.md"))]
pub struct IndexArgs;

pub fn index(session: &Session, _: IndexArgs) -> Result<Output> {
    let shelf = session.open()?.shelf();

    let mut out = Output::default();
    out.line("# Skills");
    out.line("");
    out.line("When a task fits one of these, read its file first and follow it.");
    out.line("");
    let mut skills = Vec::new();
    for row in shelf.skills() {
        let (Some(path), Some(doc)) = (&row.candidate.path, &row.candidate.doc) else {
            continue;
        };
        // What the user keeps from Claude Code's model is kept from other models too.
        let is_offered = match row.outcome.status {
            Status::Dormant => !row.candidate.hidden_from_model(),
            status => status.in_listing(),
        };
        if is_offered {
            let name = row.name();
            let summary = doc.summary().text.trim();
            out.line(format!("- **{name}**: {summary} (`{}`)", path.display()));
            skills.push(IndexEntryJson {
                name,
                description: &doc.description,
                path: PathJson(path),
            });
        }
    }
    out.with_json(ListJson::Skills { skills })
}

#[derive(Serialize)]
struct IndexEntryJson<'a> {
    name: &'a str,
    description: &'a str,
    path: PathJson<'a>,
}
