//! `listing`: what the model is sent at the start of a session.

use crate::cli::output::{Output, to_stderr};
use crate::cli::session::Session;
use crate::plan::effect::Totals;
use crate::present::json::listing::ListingJson;
use crate::shelf::compare::Comparison;
use anyhow::Result;

pub fn run(session: &Session) -> Result<Output> {
    if let Some(agent) = session.agent() {
        return super::agent::listing::run(session, agent);
    }
    let shelf = session.scan()?.shelf();
    let comparison = Comparison::of(&shelf);
    let mut out = Output::default();
    if session.json {
        return out.with_json(ListingJson::new(&shelf, comparison.as_ref()));
    }

    for entry in &shelf.listing.entries {
        let row = &shelf.rows[entry.candidate];
        let text = match shelf.listing.text(shelf.setup(), entry) {
            Some(text) => text,
            None => format!(
                "- {}: [Claude Code's own text, {} chars in all]",
                row.name(),
                row.cost.width
            ),
        };
        out.block(&text, "");
    }
    // On stderr, so that stdout is the listing and nothing else.
    to_stderr("listing", &Totals::of(&shelf.listing).sentence());
    to_stderr("listing", &shelf.assumption());
    if let Some(comparison) = comparison {
        to_stderr("listing", &comparison.sentence(shelf.now()));
    }
    Ok(out)
}
