//! `listing`: what the model is sent at the start of a session.

use crate::agent::claude::subagents;
use crate::cli::output::{Output, to_stderr};
use crate::cli::session::Session;
use crate::plan::effect::Totals;
use crate::present::json::listing::ListingJson;
use crate::present::json::listing::SubagentListingJson;
use crate::shelf::compare::Comparison;
use crate::shelf::{Row, Shelf};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The listing of subagents, in place of that of skills
    #[arg(long)]
    subagents: bool,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    if let Some(agent) = session.agent() {
        if args.subagents {
            return Err(super::agent::claude_only("--subagents", agent));
        }
        return super::agent::listing::run(session, agent);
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
