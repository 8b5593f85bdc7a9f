//! The JSON of `listing` and `status` with `--agent`. It has every field that it has without.

use super::{PathJson, TimeJson};
use crate::agent::AgentId;
use crate::agent::inventory::{AgentSkill, AgentStatus, Inventory, Mode, Unit};
use crate::shelf::agent::{AgentAlert, AgentShelf};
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

#[derive(Serialize)]
pub struct AgentStatusJson {
    #[serde(flatten)]
    size: SizeJson,
    entries: usize,
    alert: bool,
    asked_for: [(); 0],
    refused: usize,
    unused: usize,
    unused_tokens: usize,
    quiet_until: Option<TimeJson>,
    line: String,
    message: String,
}

impl AgentStatusJson {
    pub fn new(shelf: &AgentShelf, alert: &AgentAlert) -> AgentStatusJson {
        AgentStatusJson {
            size: SizeJson::new(&shelf.inventory),
            entries: shelf.inventory.listing.entries.len(),
            alert: alert.is_raised(),
            asked_for: [],
            refused: alert.refused,
            unused: alert.unused,
            unused_tokens: alert.unused_tokens,
            quiet_until: alert.quiet_until.map(TimeJson),
            line: alert.status(shelf),
            message: alert.message(shelf),
        }
    }
}
