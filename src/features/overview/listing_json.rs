//! The JSON of `listing`.

use crate::agent::AgentId;
use crate::agent::claude::subagents;
use crate::agent::listing::{Mode, Unit};
use crate::agent::outcome::Status;
use crate::features::command::json::{PathJson, TimeJson};
use crate::features::plan::effect::Totals;
use crate::shelf::Shelf;
use crate::shelf::compare::Comparison;
use crate::skill::candidate::Scope;
use serde::Serialize;

#[derive(Serialize)]
pub struct ListingJson<'a> {
    model: Option<&'a str>,
    budget: Option<usize>,
    width: usize,
    entries: Vec<EntryJson<'a>>,
    wanted: usize,
    tokens: usize,
    dropped: usize,
    assumed: String,
    recorded: Option<ComparisonJson>,
    #[serde(flatten)]
    in_agent: Option<AgentListingJson<'a>>,
}

/// What `--agent` adds. Sizes are in `unit`, so that they can be held against the budget.
#[derive(Serialize)]
struct AgentListingJson<'a> {
    agent: AgentId,
    unit: Unit,
    mode: Option<Mode>,
    roots: Vec<PathJson<'a>>,
    left_out: Vec<&'a str>,
}

#[derive(Serialize)]
struct EntryJson<'a> {
    name: &'a str,
    scope: Scope,
    described: bool,
    text: Option<String>,
    width: usize,
    tokens: usize,
    #[serde(flatten)]
    in_agent: Option<AgentEntryJson<'a>>,
}

#[derive(Serialize)]
struct AgentEntryJson<'a> {
    status: Status,
    path: Option<PathJson<'a>>,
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
        let inventory = shelf.inventory();
        let is_names_only = listing.mode == Some(Mode::NamesOnly);
        let mut entries = Vec::new();
        for entry in &listing.entries {
            let row = &shelf.rows[entry.candidate];
            entries.push(EntryJson {
                name: row.name(),
                scope: row.candidate.scope,
                described: !is_names_only && (entry.described || row.outcome.status == Status::Cut),
                text: shelf.entry_text(entry),
                in_agent: inventory.map(|_| AgentEntryJson {
                    status: row.outcome.status,
                    path: row.candidate.path.as_deref().map(PathJson),
                }),
                width: row.cost.width,
                tokens: row.cost.tokens,
            });
        }
        let recorded = comparison.map(|comparison| ComparisonJson {
            session: TimeJson(comparison.session),
            matches: comparison.differences.is_empty(),
            differences: comparison.differences.clone(),
            summary: comparison.sentence(shelf.now()),
        });
        ListingJson {
            model: Some(listing.budget.model.as_str()).filter(|model| !model.is_empty()),
            budget: totals.budget,
            width: totals.width,
            entries,
            wanted: totals.wanted,
            tokens: totals.tokens,
            dropped: totals.dropped,
            assumed: shelf.assumption(),
            recorded,
            in_agent: inventory.map(|inventory| AgentListingJson {
                agent: inventory.agent,
                unit: inventory.listing.unit,
                mode: inventory.listing.mode,
                roots: PathJson::all(&inventory.listing.roots),
                left_out: listing.names_with(Status::LeftOut),
            }),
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
                in_agent: None,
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
