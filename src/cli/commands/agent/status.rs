//! `status --agent`: the agent's summary and alert in one line.

use crate::cli::output::Output;
use crate::present::json::agent_listing::AgentStatusJson;
use crate::shelf::agent::{AgentAlert, AgentShelf};
use anyhow::Result;

pub fn run(shelf: &AgentShelf, fails_on_alert: bool) -> Result<Output> {
    let alert = AgentAlert::of(shelf);
    let mut out = Output::default();
    out.line(alert.status(shelf));
    out.failed = fails_on_alert && alert.is_raised();
    out.with_json(AgentStatusJson::new(shelf, &alert))
}
