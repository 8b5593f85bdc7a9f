//! The `agents` field of a skill.

use super::usage::UsesJson;
use crate::shelf::{Row, Shelf};
use serde::Serialize;
use std::collections::BTreeMap;

/// By each agent's name.
pub(super) type AgentsJson = BTreeMap<&'static str, InAgentJson>;

#[derive(Serialize)]
pub(super) struct InAgentJson {
    status: &'static str,
    reason: Option<String>,
    listing_tokens: usize,
    uses: UsesJson,
    name: String,
    uses_complete: bool,
}

pub(super) fn agents(shelf: &Shelf, row: &Row) -> AgentsJson {
    let mut agents = AgentsJson::new();
    if let Some(row) = shelf.inputs.claude_row(&row.candidate) {
        agents.insert(shelf.claude().agent().name(), in_claude(shelf, row));
    }
    for (agent, skill) in shelf.finders(row) {
        let uses = shelf.uses_in(agent, skill.real.as_deref(), &skill.name);
        let json = InAgentJson {
            status: skill.status.as_str(),
            reason: skill.reason(shelf.env()),
            listing_tokens: skill.cost.tokens,
            uses: UsesJson::new(&uses, uses.last),
            name: skill.name.clone(),
            uses_complete: shelf.log_state(agent).is_complete(),
        };
        agents.insert(agent.name(), json);
    }
    agents
}

fn in_claude(shelf: &Shelf, row: &Row) -> InAgentJson {
    let reason = row.outcome.reason.as_ref();
    InAgentJson {
        status: row.outcome.status.as_str(),
        reason: reason.map(|reason| reason.text(shelf.env())),
        listing_tokens: row.cost.tokens,
        uses: UsesJson::new(&row.uses, row.last),
        name: row.name().to_owned(),
        uses_complete: true,
    }
}
