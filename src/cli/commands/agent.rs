//! `--agent`: which commands take it, and which agent they are about without it.

use crate::agent::{AGENTS, AgentId};
use crate::app::inventories::default_agent;
use crate::cli::args::Command;
use crate::config::Config;
use crate::env::Env;
use crate::error::refuse;
use crate::source::agents;
use anyhow::Result;

/// Sets the agent if none was named. Refuses one whose rules are not known, and a command that is
/// only for Claude Code.
pub fn choose(env: &mut Env, command: Option<&Command>) -> Result<()> {
    let is_for_any_agent = command.is_none_or(takes_any_agent);
    let Some(name) = &env.agent else {
        if is_for_any_agent {
            env.agent = default_agent(env).map(|agent| agent.name().to_owned());
        }
        return Ok(());
    };
    if named(name, env)?.inventory_rules().is_none() || is_for_any_agent {
        return Ok(());
    }
    let hint = match command {
        Some(Command::Sync(_)) => format!("Name it without the flag: `skillshelf sync {name}`."),
        _ => "--agent goes with the screen, and with the commands that show, review, switch or archive skills.".to_owned(),
    };
    Err(refuse(
        format!("this command does not take --agent {name}"),
        hint,
    ))
}

fn takes_any_agent(command: &Command) -> bool {
    use Command::*;
    matches!(
        command,
        List(_)
            | Show(_)
            | Why(_)
            | Listing(_)
            | Usage
            | Status(_)
            | Set(_)
            | Archive(_)
            | Restore(_)
            | Back(_)
            | Remove(_)
            | Edit(_)
            | New(_)
            | Review(_)
            | Keep(_)
            | Focus(_)
            | Undo(_)
    )
}

fn named(name: &str, env: &Env) -> Result<AgentId> {
    if let Some(agent) = AgentId::named(name) {
        return Ok(agent);
    }
    let names: Vec<&str> = AGENTS.iter().map(|agent| agent.name()).collect();
    let takes = format!("--agent takes {}.", names.join(", "));
    if agents::known_agents(&Config::load(env)?).contains_key(name) {
        return Err(refuse(
            format!("skillshelf knows where {name} keeps skills, but not what it makes of them"),
            format!("`skillshelf sync {name}` shares your skills with it. {takes}"),
        ));
    }
    Err(refuse(format!("no agent is named {name}"), takes))
}

/// The error for a flag that has a meaning only in Claude Code.
pub fn claude_only(flag: &str, agent: AgentId) -> anyhow::Error {
    refuse(
        format!("{flag} is only for Claude Code's skills"),
        format!(
            "This is {}'s shelf. Leave out {flag}, or use --agent claude.",
            agent.title()
        ),
    )
}
