//! `listing`: what the model is sent at the start of a session.

use super::facts::status_and_reason;
use super::listing_json::{ListingJson, SubagentListingJson};
use crate::agent::claude::subagents;
use crate::agent::listing::Listing;
use crate::agent::outcome::Status;
use crate::features::command::Session;
use crate::features::command::args::example;
use crate::features::command::output::{Output, to_stderr};
use crate::features::plan::effect::Totals;
use crate::shelf::compare::Comparison;
use crate::shelf::{Row, Shelf};
use crate::time::Time;
use crate::words::{count, some_of};
use anyhow::Result;

/// Print the listing that the model gets at the start of a session
#[derive(clap::Args)]
#[command(after_help = example!("listing --model haiku"))]
pub struct Args {
    /// The listing of subagents, in place of that of skills
    #[arg(long)]
    subagents: bool,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    session.require_claude_for("--subagents", args.subagents)?;
    let shelf = match session.agent() {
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

    out.lines(&shelf.listing.preface);
    for entry in &shelf.listing.entries {
        let row = &shelf.rows[entry.candidate];
        let text = shelf.entry_text(entry);
        out.block(&text.unwrap_or_else(|| stand_in(row)), "");
    }
    // On stderr, so that stdout is the listing and nothing else.
    report_size(&shelf);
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
    if !row.agent.is_main() {
        return format!("[{}: {}'s own text]", row.name(), row.agent.title());
    }
    format!(
        "- {}: [Claude Code's own text, {} chars in all]",
        row.called_name(),
        row.cost.width
    )
}

/// With what the budget, or chance, does to the entries.
fn report_size(shelf: &Shelf) {
    to_stderr("listing", &shelf.listing.size_sentence());
    let left_out = shelf.listing.names_with(Status::LeftOut);
    if !left_out.is_empty() {
        to_stderr("listing", &format!("left out: {}", some_of(left_out)));
    }
    for entry in &shelf.listing.entries {
        let outcome = &shelf.listing.outcomes[entry.candidate];
        if outcome.status == Status::Race {
            let status = status_and_reason(outcome, shelf.env());
            to_stderr("listing", &format!("{}: {status}", outcome.name));
        }
    }
}

impl Listing {
    /// `16,200 of 15,000 chars · ~3.1k tokens · 4 descriptions dropped`.
    pub fn size_sentence(&self) -> String {
        let mut totals = Totals::of(self);
        let Some(losses) = self.unusual_losses() else {
            return totals.sentence();
        };
        totals.dropped = 0;
        format!("{} · {}", totals.sentence(), losses.join(" · "))
    }
}

impl Comparison {
    pub fn sentence(&self, now: Time) -> String {
        let day = self.session.day(now);
        if !self.differences.is_empty() {
            let differences = some_of(&self.differences);
            format!("differs from the session of {day}: {differences}")
        } else if self.explained > 0 {
            let changes = count(self.explained, "change");
            format!("matches the session of {day}, apart from {changes} since")
        } else {
            format!("matches the session of {day}")
        }
    }
}
