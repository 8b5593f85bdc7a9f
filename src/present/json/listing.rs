//! The JSON of `listing` and `status`.

use super::TimeJson;
use super::usage::AskedForJson;
use crate::agent::AgentId;
use crate::agent::claude::precedence::Status;
use crate::agent::claude::subagents;
use crate::agent::inventory::Unit;
use crate::plan::effect::Totals;
use crate::shelf::Shelf;
use crate::shelf::alert::Alert;
use crate::shelf::arrivals::Arrivals;
use crate::shelf::compare::Comparison;
use crate::shelf::session_start::SessionStart;
use crate::skill::candidate::Scope;
use serde::Serialize;

#[derive(Serialize)]
pub struct TotalsJson {
    entries: usize,
    width: usize,
    wanted: usize,
    budget: Option<usize>,
    tokens: usize,
    dropped: usize,
    subagent_tokens: usize,
}

impl From<Totals> for TotalsJson {
    fn from(totals: Totals) -> TotalsJson {
        TotalsJson {
            entries: totals.entries,
            width: totals.width,
            wanted: totals.wanted,
            budget: totals.budget,
            tokens: totals.tokens,
            dropped: totals.dropped,
            subagent_tokens: totals.subagent_tokens,
        }
    }
}

#[derive(Serialize)]
pub struct ListingJson<'a> {
    model: &'a str,
    budget: usize,
    width: usize,
    entries: Vec<EntryJson<'a>>,
    wanted: usize,
    tokens: usize,
    dropped: usize,
    assumed: String,
    recorded: Option<ComparisonJson>,
}

#[derive(Serialize)]
struct EntryJson<'a> {
    name: &'a str,
    scope: Scope,
    described: bool,
    text: Option<String>,
    width: usize,
    tokens: usize,
}

#[derive(Serialize)]
struct ComparisonJson {
    session: TimeJson,
    matches: bool,
    differences: Vec<String>,
    summary: String,
}

impl<'a> ListingJson<'a> {
    pub fn new(shelf: &'a Shelf, comparison: Option<&Comparison>) -> ListingJson<'a> {
        let listing = &shelf.listing;
        let totals = Totals::of(listing);
        let mut entries = Vec::new();
        for entry in &listing.entries {
            let row = &shelf.rows[entry.candidate];
            entries.push(EntryJson {
                name: row.name(),
                scope: row.candidate.scope,
                described: entry.described,
                text: listing.text(shelf.setup(), entry),
                width: row.cost.width,
                tokens: row.cost.tokens,
            });
        }
        let recorded = comparison.map(|comparison| ComparisonJson {
            session: TimeJson(comparison.session),
            matches: comparison.differences.is_empty(),
            differences: comparison
                .differences
                .iter()
                .map(ToString::to_string)
                .collect(),
            summary: comparison.sentence(shelf.now()),
        });
        ListingJson {
            model: &listing.budget.model,
            budget: shelf.listing.budget.columns,
            width: totals.width,
            entries,
            wanted: totals.wanted,
            tokens: totals.tokens,
            dropped: totals.dropped,
            assumed: shelf.assumption(),
            recorded,
        }
    }
}

#[derive(Serialize)]
pub struct SubagentListingJson<'a> {
    width: usize,
    tokens: usize,
    entries: Vec<EntryJson<'a>>,
}

impl<'a> SubagentListingJson<'a> {
    pub fn new(shelf: &'a Shelf) -> SubagentListingJson<'a> {
        let listing = &shelf.listing.subagents;
        let mut entries = Vec::new();
        for index in listing.order() {
            let row = &shelf.subagents()[index];
            entries.push(EntryJson {
                name: row.called_name(),
                scope: row.candidate.scope,
                described: row.outcome.status == Status::Listed,
                text: subagents::text(&row.candidate, &row.outcome),
                width: row.cost.width,
                tokens: row.cost.tokens,
            });
        }
        let with_line_ends: usize = entries.iter().map(|entry| entry.width + 1).sum();
        SubagentListingJson {
            width: with_line_ends.saturating_sub(1),
            tokens: listing.tokens(),
            entries,
        }
    }
}

#[derive(Serialize)]
pub struct StatusJson {
    #[serde(flatten)]
    totals: TotalsJson,
    alert: bool,
    asked_for: Vec<AskedForJson>,
    unused: usize,
    unused_subagents: usize,
    unused_tokens: usize,
    session_start: SessionStart,
    new: Option<Arrivals>,
    quiet_until: Option<TimeJson>,
    line: String,
    message: String,
    #[serde(flatten)]
    in_agent: Option<AgentStatusJson>,
}

/// What `--agent` adds.
#[derive(Serialize)]
struct AgentStatusJson {
    agent: AgentId,
    unit: Unit,
    refused: usize,
}

impl StatusJson {
    pub fn new(shelf: &Shelf, alert: &Alert, session_start: SessionStart) -> StatusJson {
        StatusJson {
            totals: Totals::of(&shelf.listing).into(),
            alert: alert.is_raised(),
            asked_for: AskedForJson::all(shelf),
            unused: alert.unused,
            unused_subagents: alert.unused_subagents,
            unused_tokens: alert.unused_tokens,
            session_start,
            new: Arrivals::of(shelf),
            quiet_until: alert.quiet_until.map(TimeJson),
            line: alert.status(shelf),
            message: alert.message(shelf),
            in_agent: shelf.inventory().map(|inventory| AgentStatusJson {
                agent: inventory.agent,
                unit: inventory.listing.unit,
                refused: alert.refused,
            }),
        }
    }
}
