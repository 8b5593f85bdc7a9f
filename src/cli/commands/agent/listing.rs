//! `listing --agent`: what the agent's model is sent at the start of a session.

use crate::agent::AgentId;
use crate::agent::codex::skills::root_lines;
use crate::agent::inventory::{AgentStatus, Inventory};
use crate::cli::output::{Output, to_stderr, warn_all};
use crate::cli::session::Session;
use crate::disk::View;
use crate::present::json::agent_listing::AgentListingJson;
use crate::words::some_of;
use anyhow::Context;
use anyhow::Result;

/// No use decides what these agents list, so no log is scanned.
pub fn run(session: &Session, agent: AgentId) -> Result<Output> {
    let env = &session.env;
    let inventory = Inventory::load(agent, env, &View::default()).context("it has no inventory")?;
    warn_all(inventory.warnings(env));
    let assumed = inventory.assumption(env);
    let mut out = Output::default();
    if session.json {
        return out.with_json(AgentListingJson::new(&inventory, assumed));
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
