//! `set --agent`: turns skills off or on through the agent's own switch.

use crate::agent::AgentId;
use crate::agent::claude::settings::{SettingsLevel, State};
use crate::cli::args::Skills;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::{Reach, Request, SwitchRequest};
use anyhow::Result;

pub fn run(
    session: &Session,
    agent: AgentId,
    state: State,
    skills: &Skills,
    to: Option<SettingsLevel>,
) -> Result<Output> {
    let (app, shelf) = session.load_for_change(skills.write)?;
    let agent_shelf = app.agent_shelf(agent)?;
    let rows = agent_shelf.pick(&skills.names)?;
    let request = Request::Switch(SwitchRequest {
        agent,
        skills: rows.iter().map(|row| row.key.clone()).collect(),
        state,
        reach: to.map_or(Reach::Everywhere, Reach::of),
    });
    let preview = app.preview(&shelf, &request)?;
    let mut out = Output::default();
    let change = session.carry_out(&app, &preview, skills.write, &mut out)?;
    out.with_json(change)
}
