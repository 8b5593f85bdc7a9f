//! `show` and `index`: all that is known of one skill, and a line for each.

use super::json::{IndexEntryJson, ShowJson, SkillsJson};
use crate::features::check::{self, Severity, named};
use crate::features::command::Session;
use crate::features::command::args::example;
use crate::features::command::output::Output;
use crate::words::some_of;
use anyhow::Result;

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
        // The checks are of Claude Code's rules.
        return out.with_json(ShowJson::new(&shelf, row, &files));
    }
    for finding in check::row(&shelf, row, false) {
        if finding.level == Severity::Error {
            out.facts([
                ("Problem", finding.message.clone()),
                ("Fix", finding.hint()),
            ]);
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
    let entries = shelf.index();

    let mut out = Output::default();
    out.line("# Skills");
    out.line("");
    out.line("When a task fits one of these, read its file first and follow it.");
    out.line("");
    for entry in &entries {
        let summary = entry.doc.summary().text.trim();
        let path = entry.path.display();
        out.line(format!("- **{}**: {summary} (`{path}`)", entry.name));
    }
    let skills = entries.iter().map(IndexEntryJson::new).collect();
    out.with_json(SkillsJson { skills })
}
