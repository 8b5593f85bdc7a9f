//! `index`: the skills as Markdown, for an agent with no skill support.

use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::present::json::skill::{IndexEntryJson, SkillsJson};
use anyhow::Result;

pub fn run(session: &Session) -> Result<Output> {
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
