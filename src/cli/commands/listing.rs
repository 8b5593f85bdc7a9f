//! `listing`: what the model is sent at the start of a session.

use crate::agent::claude::subagents;
use crate::agent::codex::skills::root_lines;
use crate::agent::inventory::{AgentStatus, Inventory};
use crate::cli::output::warn_all;
use crate::cli::output::{Output, to_stderr};
use crate::cli::session::Session;
use crate::disk::View;
use crate::plan::effect::Totals;
use crate::present::json::agent_listing::AgentListingJson;
use crate::present::json::listing::ListingJson;
use crate::present::json::listing::SubagentListingJson;
use crate::shelf::compare::Comparison;
use crate::shelf::{Row, Shelf};
use crate::words::some_of;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The listing of subagents, in place of that of skills
    #[arg(long)]
    subagents: bool,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    if let Some(agent) = session.agent()
        && let Some(inventory) = Inventory::load(agent, &session.env, &View::default())
    {
        if args.subagents {
            return Err(super::agent::claude_only("--subagents", agent));
        }
        return agent_listing(session, &inventory);
    }
    let shelf = session.scan()?.shelf();
    if args.subagents {
        return subagent_listing(&shelf);
    }
    let comparison = Comparison::of(&shelf);
    let mut out = Output::default();
    if session.json {
        return out.with_json(ListingJson::new(&shelf, comparison.as_ref()));
    }

    for entry in &shelf.listing.entries {
        let row = &shelf.rows[entry.candidate];
        let text = shelf.listing.text(shelf.setup(), entry);
        out.block(&text.unwrap_or_else(|| stand_in(row)), "");
    }
    // On stderr, so that stdout is the listing and nothing else.
    to_stderr("listing", &Totals::of(&shelf.listing).sentence());
    to_stderr("listing", &shelf.assumption());
    if let Some(comparison) = comparison {
        to_stderr("listing", &comparison.sentence(shelf.now()));
    }
    Ok(out)
}

fn subagent_listing(shelf: &Shelf) -> Result<Output> {
    let mut out = Output::default();
    for index in shelf.listing.subagents.order() {
        let row = &shelf.subagents()[index];
        let text = subagents::text(&row.candidate, &row.outcome);
        out.block(&text.unwrap_or_else(|| stand_in(row)), "");
    }
    out.with_json(SubagentListingJson::new(shelf))
}

/// For an entry that ships inside Claude Code.
fn stand_in(row: &Row) -> String {
    format!(
        "- {}: [Claude Code's own text, {} chars in all]",
        row.called_name(),
        row.cost.width
    )
}

/// No use decides what these agents list, so no log is scanned.
fn agent_listing(session: &Session, inventory: &Inventory) -> Result<Output> {
    let env = &session.env;
    let agent = inventory.agent;
    warn_all(inventory.warnings(env));
    let assumed = inventory.assumption(env);
    let mut out = Output::default();
    if session.json {
        return out.with_json(AgentListingJson::new(inventory, assumed));
    }

    out.lines(root_lines(&inventory.listing.roots));
    for skill in inventory.entries() {
        match &skill.text {
            Some(text) => out.block(text, ""),
            None => out.line(format!("[{}: {}'s own text]", skill.name, agent.title())),
        }
    }
    // On stderr, so that stdout is the listing and nothing else.
    to_stderr("listing", &inventory.size_sentence());
    let left_out: Vec<&str> = inventory.left_out().collect();
    if !left_out.is_empty() {
        to_stderr("listing", &format!("left out: {}", some_of(left_out)));
    }
    for skill in inventory.entries() {
        if let AgentStatus::Race(_) = skill.status {
            let status = skill.status_and_reason(env);
            to_stderr("listing", &format!("{}: {status}", skill.name));
        }
    }
    to_stderr("listing", &assumed);
    Ok(out)
}
