//! `sync`: shares the user's or the project's skills with other agents.

use crate::app::requests::keys_to_sync;
use crate::cli::args::{OwnScope, WriteOptions};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use crate::present::json::sources::{AgentJson, SyncJson};
use crate::words::count;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// By default all that are found on this machine
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Whose skills to share
    #[arg(long, default_value = "user")]
    to: OwnScope,
    /// Hold this skill back from these agents
    #[arg(long, value_name = "SKILL")]
    hold: Vec<String>,
    /// Stop holding this skill back
    #[arg(long, value_name = "SKILL")]
    release: Vec<String>,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let scope = args.to.into();
    let mut app = session.recover_and_scan(args.write)?;
    app.agents.clone_from(&args.agents);
    let shelf = app.surveyed_shelf()?;
    let request = Request::Sync {
        agents: args.agents.clone(),
        scope,
        hold: keys_to_sync(&shelf, scope, &args.hold)?,
        release: keys_to_sync(&shelf, scope, &args.release)?,
        only: None,
    };
    let preview = app.preview(&shelf, &request)?;
    let mut out = Output::default();
    let change = session.carry_out(&app, &preview, args.write, &mut out)?;

    let after = app.survey()?;
    let mut agents = Vec::new();
    for agent in &after.agents {
        if agent.scope == scope && agent.is_selected(&args.agents) {
            let skills = count(agent.sees.len(), "skill");
            out.line(format!("{} sees {skills}.", agent.name));
            agents.push(AgentJson::new(agent));
        }
    }
    out.with_json(SyncJson { change, agents })
}
