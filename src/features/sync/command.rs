//! `sync`: shares the user's or the project's skills with other agents.

use super::{Selection, SyncRequest};
use crate::agent::claude::CLAUDE;
use crate::error::refuse;
use crate::features::command::Session;
use crate::features::command::apply::ChangeJson;
use crate::features::command::args::{OwnScope, WriteOptions};
use crate::features::command::json::PathJson;
use crate::features::command::output::Output;
use crate::features::plan::Request;
use crate::features::plan::forecast::{AgentContents, AgentForecast};
use crate::features::plan::requests::{keys_to_sync, selectors_to_sync};
use anyhow::Result;
use serde::Serialize;

#[derive(clap::Args)]
pub struct Args {
    /// By default all others that are found. claude gets the skills in .agents/skills
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Whose skills to share
    #[arg(long, default_value = "user")]
    to: OwnScope,
    /// Give these agents only these skills, from now on
    #[arg(long, value_name = "SKILL", num_args = 1..)]
    only: Vec<String>,
    /// Give them every skill again, after --only
    #[arg(long, conflicts_with = "only")]
    all: bool,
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
    if args.agents == [CLAUDE.name()] && !(args.hold.is_empty() && args.release.is_empty()) {
        return Err(refuse(
            "--hold and --release are for the agents that get Claude Code's skills",
            "`skillshelf set off SKILL` turns one off in Claude Code.",
        ));
    }
    let scope = args.to.into();
    let mut app = session.recover_and_scan(args.write)?;
    app.agents.clone_from(&args.agents);
    let shelf = app.surveyed_shelf()?;
    let selection = if args.all {
        Selection::All
    } else if args.only.is_empty() {
        Selection::Remembered
    } else if args.agents == [CLAUDE.name()] {
        // These skills are not on the shelf yet.
        Selection::Only(args.only)
    } else {
        Selection::Only(selectors_to_sync(&shelf, scope, &args.only)?)
    };
    let request = Request::Sync(SyncRequest {
        agents: args.agents,
        scope,
        selection,
        hold: keys_to_sync(&shelf, scope, &args.hold)?,
        release: keys_to_sync(&shelf, scope, &args.release)?,
        single: None,
    });
    let preview = app.preview(&shelf, &request)?;
    let mut out = Output::default();
    let change = session.carry_out(&app, &preview, args.write, &mut out)?;
    let agents = preview.agents.iter().map(AgentJson::new).collect();
    out.with_json(SyncJson { change, agents })
}

#[derive(Serialize)]
pub struct SyncJson<'a> {
    #[serde(flatten)]
    pub change: ChangeJson,
    pub agents: Vec<AgentJson<'a>>,
}

#[derive(Serialize)]
pub struct AgentJson<'a> {
    name: &'a str,
    folder: PathJson<'a>,
    skills: usize,
    /// The config's.
    budget: Option<usize>,
    /// `None` for an agent whose rules are not known.
    tokens: Option<usize>,
    over_budget: Option<usize>,
}

impl<'a> AgentJson<'a> {
    pub fn new(agent: &'a AgentForecast) -> AgentJson<'a> {
        let inventory = match &agent.contents {
            AgentContents::Known { after, .. } => Some(after),
            AgentContents::Counted(_) => None,
        };
        AgentJson {
            name: &agent.name,
            folder: PathJson(&agent.folder),
            skills: agent.skills(),
            budget: agent.budget,
            tokens: inventory.map(|inventory| inventory.listing.cost.tokens),
            over_budget: inventory.map(|inventory| inventory.over_budget().count()),
        }
    }
}
