//! `sync`: shares the user's or the project's skills with other agents.

use super::{SkillsToSync, SyncRequest};
use crate::agent::claude::CLAUDE;
use crate::error::refuse;
use crate::features::command::Session;
use crate::features::command::apply::ChangeJson;
use crate::features::command::args::{OwnScope, WriteOptions, example};
use crate::features::command::lookup::lookup;
use crate::features::command::output::Output;
use crate::features::plan::Request;
use crate::features::plan::forecast::AgentForecast;
use crate::shelf::Shelf;
use crate::shelf::lookup::{Copies, literal};
use crate::skill::candidate::{Kind, Scope};
use crate::skill::identity::SkillKey;
use anyhow::Result;
use serde::Serialize;

/// Share your skills with other agents
#[derive(clap::Args)]
#[command(after_help = example!("sync", "sync codex --hold deploy"))]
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
        SkillsToSync::All
    } else if args.only.is_empty() {
        SkillsToSync::Remembered
    } else if args.agents == [CLAUDE.name()] {
        // These skills are not on the shelf yet.
        SkillsToSync::Only(args.only)
    } else {
        SkillsToSync::Only(selectors_to_sync(&shelf, scope, &args.only)?)
    };
    let request = Request::from(SyncRequest {
        agents: args.agents,
        scope,
        selection,
        hold: keys_to_sync(&shelf, scope, &args.hold)?,
        release: keys_to_sync(&shelf, scope, &args.release)?,
        single: None,
    });
    let preview = app.preview(&shelf, &request)?;
    let mut out = Output::default();
    let change = session.carry_out(&preview, args.write, &mut out)?;
    let agents = preview.agents;
    out.with_json(SyncJson { change, agents })
}

#[derive(Serialize)]
struct SyncJson {
    #[serde(flatten)]
    change: ChangeJson,
    agents: Vec<AgentForecast>,
}

/// The skills that `queries` stand for among those that are synced from `scope`.
///
/// A name means the copy in `scope` if there is one, even a shadowed one. A pattern leaves out what
/// is never synced from there.
fn keys_to_sync(shelf: &Shelf, scope: Scope, queries: &[String]) -> Result<Vec<SkillKey>> {
    let lookup = lookup(shelf);
    let mut keys = Vec::new();
    for query in queries {
        if lookup.is_pattern(query) {
            let matches = shelf.rows_of_pattern(query)?;
            let mut rows = matches.clone();
            rows.retain(|row| row.candidate.scope == scope && row.candidate.kind == Kind::Skill);
            // If none is left, planning says why the first is not synced.
            if rows.is_empty() {
                rows = matches;
            }
            keys.extend(rows.iter().map(|row| row.key.clone()));
            continue;
        }
        let row = match lookup.find(&format!("{}/{query}", scope.as_str()), Copies::Winner) {
            Ok(row) => row,
            Err(_) => lookup.find(query, Copies::Winner)?,
        };
        keys.push(row.key.clone());
    }
    Ok(keys)
}

/// `queries` in a form that can be stored. Each must stand for a skill that is synced from `scope`.
fn selectors_to_sync(shelf: &Shelf, scope: Scope, queries: &[String]) -> Result<Vec<String>> {
    let mut selectors = Vec::new();
    for query in queries {
        let keys = keys_to_sync(shelf, scope, std::slice::from_ref(query))?;
        let Some(row) = keys.first().and_then(|key| shelf.row(key)) else {
            continue;
        };
        super::require_synced(row, scope)?;
        if lookup(shelf).is_pattern(query) {
            selectors.push(query.clone());
        } else {
            selectors.push(literal(&row.candidate.name));
        }
    }
    Ok(selectors)
}
