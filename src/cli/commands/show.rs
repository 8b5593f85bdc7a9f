//! `show`: all that is known of one skill.

use crate::app::named_check;
use crate::check::{self, Severity};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::present::json::skill::ShowJson;
use crate::words::some_of;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// A name, scope/name or path
    skill: String,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let shelf = session.scan()?.surveyed_shelf()?;
    let row = named_check::find_or_explain(&shelf, &args.skill)?;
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
            let env = shelf.env();
            out.facts([
                ("Problem", finding.message(env)),
                ("Fix", finding.hint(env)),
            ]);
        }
    }
    out.with_json(ShowJson::new(&shelf, row, &files))
}
