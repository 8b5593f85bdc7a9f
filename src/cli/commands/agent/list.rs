//! `list --agent`: every skill that the agent finds, with its cost and use there.

use crate::cli::output::Column::{Left, Right};
use crate::cli::output::Output;
use crate::present::json::agent_skill::AgentSkillJson;
use crate::present::json::skill::SkillsJson;
use crate::present::row::uses;
use crate::shelf::agent::{AgentAlert, AgentRow, AgentShelf};
use crate::shelf::selection::Selection;
use crate::shelf::sort::Sort;
use anyhow::Result;

pub fn run(
    shelf: &AgentShelf,
    selectors: &[String],
    selection: &Selection,
    sort: Sort,
) -> Result<Output> {
    let mut rows = match selectors {
        [] => shelf.rows.iter().collect(),
        _ => shelf.pick(selectors)?,
    };
    rows.retain(|row| selection.includes_agent_row(row));
    rows.sort_by_cached_key(|row| sort.agent_key(row));

    let columns = [
        Left("Name"),
        Left("From"),
        Left("State"),
        Right("Tokens"),
        Right("Here"),
        Right("Uses"),
        Left("Last used"),
        Left(""),
    ];
    let mut out = Output::default();
    out.table(columns, rows.iter().map(|row| cells(shelf, row, sort)));
    out.line("");
    let inventory = &shelf.inventory;
    out.line(format!("{}; {}.", inventory.cost(), inventory.fit()));
    out.line(AgentAlert::of(shelf).sentence(shelf));

    let skills = rows.iter().map(|row| AgentSkillJson::new(shelf, row));
    let skills = skills.collect();
    out.with_json(SkillsJson { skills })
}

fn cells(shelf: &AgentShelf, row: &AgentRow, sort: Sort) -> [String; 8] {
    [
        row.name().to_owned(),
        row.skill.scope.as_str().to_owned(),
        row.standing().to_owned(),
        row.tokens(sort),
        uses(row.uses.here),
        uses(row.uses.total()),
        shelf.ago(row),
        shelf.remark(row),
    ]
}
