//! The JSON of `listing` with `--agent`. It has every field that it has without.

use super::PathJson;
use crate::agent::AgentId;
use crate::agent::inventory::{AgentSkill, AgentStatus, Inventory, Mode, Unit};

use crate::skill::candidate::Scope;
use serde::Serialize;

/// Sizes are in `unit`, so that they can be held against the budget.
#[derive(Serialize)]
struct SizeJson {
    agent: AgentId,
    unit: Unit,
    width: usize,
    wanted: usize,
    budget: Option<usize>,
    tokens: usize,
    dropped: usize,
}

impl SizeJson {
    fn new(inventory: &Inventory) -> SizeJson {
        let listing = &inventory.listing;
        SizeJson {
            agent: inventory.agent,
            unit: listing.unit,
            width: listing.cost.size,
            wanted: listing.wanted.size,
            budget: listing.budget,
            tokens: listing.cost.tokens,
            dropped: inventory.over_budget().count(),
        }
    }
}

#[derive(Serialize)]
pub struct AgentListingJson<'a> {
    #[serde(flatten)]
    size: SizeJson,
    model: Option<&'a str>,
    mode: Option<Mode>,
    roots: Vec<PathJson<'a>>,
    entries: Vec<EntryJson<'a>>,
    left_out: Vec<&'a str>,
    assumed: String,
    recorded: (),
}

#[derive(Serialize)]
struct EntryJson<'a> {
    name: &'a str,
    scope: Scope,
    described: bool,
    text: Option<&'a str>,
    width: usize,
    tokens: usize,
    status: &'static str,
    path: Option<PathJson<'a>>,
}

impl<'a> AgentListingJson<'a> {
    pub fn new(inventory: &'a Inventory, assumed: String) -> AgentListingJson<'a> {
        let listing = &inventory.listing;
        let describes = listing.mode != Some(Mode::NamesOnly);
        let entry = |skill: &'a AgentSkill| EntryJson {
            name: &skill.name,
            scope: skill.scope,
            described: describes && skill.status != AgentStatus::NameOnly,
            text: skill.text.as_deref(),
            width: skill.cost.size,
            tokens: skill.cost.tokens,
            status: skill.status.as_str(),
            path: skill.path.as_deref().map(PathJson),
        };

        AgentListingJson {
            size: SizeJson::new(inventory),
            model: listing.model.as_deref(),
            mode: listing.mode,
            roots: listing.roots.iter().map(|root| PathJson(root)).collect(),
            entries: inventory.entries().map(entry).collect(),
            left_out: inventory.left_out().collect(),
            assumed,
            recorded: (),
        }
    }
}
