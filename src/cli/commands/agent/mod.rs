//! `--agent`: which commands take it, and their forms for an agent other than Claude Code.

pub mod list;
pub mod listing;
pub mod set;
pub mod show;
pub mod status;

use crate::agent::AgentId;
use crate::cli::args::Command;
use crate::cli::session::Session;
use crate::config::Config;
use crate::env::Env;
use crate::error::refuse;
use crate::source::agents;
use anyhow::Result;

/// Refuses an agent whose rules are not known, and a command that has no form for another agent.
pub fn check_flag(session: &Session, command: Option<&Command>) -> Result<()> {
    let Some(name) = &session.env.agent else {
        return Ok(());
    };
    if name == "claude" {
        return Ok(());
    }
    let agent = named(name, &session.env)?;
    match command {
        Some(command) => require_support(command, agent),
        None => Ok(()),
    }
}

fn named(name: &str, env: &Env) -> Result<AgentId> {
    if let Some(agent) = AgentId::other_named(name) {
        return Ok(agent);
    }
    let names = Vec::from_iter(AgentId::others().map(|agent| agent.name())).join(", ");
    let takes = format!("--agent takes claude, {names}.");
    if agents::known_agents(&Config::load(env)?).contains_key(name) {
        return Err(refuse(
            format!("skillshelf knows where {name} keeps skills, but not what it makes of them"),
            format!("`skillshelf sync {name}` shares your skills with it. {takes}"),
        ));
    }
    Err(refuse(format!("no agent is named {name}"), takes))
}

fn require_support(command: &Command, agent: AgentId) -> Result<()> {
    let hint = match command {
        Command::List(_)
        | Command::Set(_)
        | Command::Show(_)
        | Command::Listing(_)
        | Command::Usage
        | Command::Status(_) => {
            return Ok(());
        }
        Command::Sync(_) => format!(
            "Name it without the flag: `skillshelf sync {}`.",
            agent.name()
        ),
        _ => "--agent goes with list, show, listing, usage, status, set and the screen.".to_owned(),
    };
    let message = format!("this command does not take --agent {}", agent.name());
    Err(refuse(message, hint))
}

/// The error for a flag that has a meaning only in Claude Code.
pub fn claude_only(flag: &str, agent: AgentId) -> anyhow::Error {
    refuse(
        format!("{flag} is only for Claude Code's skills"),
        format!("Leave out either {flag} or --agent {}.", agent.name()),
    )
}
