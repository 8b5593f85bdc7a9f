//! `show --agent`: one skill as the agent has it.

use crate::app::inventories::files_of;
use crate::cli::output::Output;
use crate::present::json::agent_skill::AgentShowJson;
use crate::shelf::agent::AgentShelf;
use crate::words::some_of;
use anyhow::Result;

pub fn run(shelf: &AgentShelf, query: &str) -> Result<Output> {
    let row = shelf.find(query)?;
    let files = files_of(&row.skill);

    let mut out = Output::default();
    out.line(format!("{}, in {}", row.id(), shelf.agent().title()));
    if let Some(description) = row.skill.description() {
        out.block(description, "  ");
    }
    out.line("");
    out.facts(shelf.facts(row));
    if files.len() > 1 {
        out.facts([("Files", some_of(&files))]);
    }
    if let Some(text) = &row.skill.text {
        out.line("");
        out.line("Its entry:");
        out.block(text, "  ");
    }
    out.with_json(AgentShowJson::new(shelf, row, &files))
}
