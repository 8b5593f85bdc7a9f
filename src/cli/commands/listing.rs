//! `listing`: what the model is sent at the start of a session.

use crate::agent::claude::subagents;
use crate::env::Env;

use crate::agent::inventory::{AgentStatus, Inventory};

use crate::cli::output::{Output, to_stderr};
use crate::cli::session::Session;

use crate::plan::effect::Totals;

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
    let shelf = match session.agent() {
        Some(agent) if args.subagents => {
            return Err(super::agent::claude_only("--subagents", agent));
        }
        // No use decides what these agents list, so no log is scanned.
        Some(_) => session.open()?.shelf(),
        None => session.scan()?.shelf(),
    };
    if args.subagents {
        return subagent_listing(&shelf);
    }
    let comparison = Comparison::of(&shelf);
    let mut out = Output::default();
    if session.json {
        return out.with_json(ListingJson::new(&shelf, comparison.as_ref()));
    }

    if let Some(inventory) = shelf.inventory() {
        out.lines(inventory.rules().preface(&inventory.listing));
    }
    for entry in &shelf.listing.entries {
        let row = &shelf.rows[entry.candidate];
        let text = shelf.entry_text(entry);
        out.block(&text.unwrap_or_else(|| stand_in(row)), "");
    }
    // On stderr, so that stdout is the listing and nothing else.
    match shelf.inventory() {
        Some(inventory) => report_losses(inventory, shelf.env()),
        None => to_stderr("listing", &Totals::of(&shelf.listing).sentence()),
    }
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

/// For an entry that ships inside the agent.
fn stand_in(row: &Row) -> String {
    if row.agent.inventory_rules().is_some() {
        return format!("[{}: {}'s own text]", row.name(), row.agent.title());
    }
    format!(
        "- {}: [Claude Code's own text, {} chars in all]",
        row.called_name(),
        row.cost.width
    )
}

/// What the budget, or chance, does to the entries of an inventory.
fn report_losses(inventory: &Inventory, env: &Env) {
    to_stderr("listing", &inventory.size_sentence());
    let left_out: Vec<&str> = inventory.left_out().collect();
    if !left_out.is_empty() {
        to_stderr("listing", &format!("left out: {}", some_of(left_out)));
    }
    for skill in inventory.entries() {
        if let AgentStatus::Race(_) = skill.status {
            to_stderr(
                "listing",
                &format!("{}: {}", skill.name, skill.status_and_reason(env)),
            );
        }
    }
}
