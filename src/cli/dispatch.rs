//! Chooses the agent, and runs the command of the feature that was asked for.

use super::commands::{self, Entry};
use crate::agent::{AGENTS, AgentId};
use crate::app::App;
use crate::app::inventories::default_agent;
use crate::config::Config;
use crate::env::Env;
use crate::error::refuse;
use crate::features::command::Session;
use crate::features::command::output::Output;
use crate::features::overview::list;
use crate::source::agents;
use anyhow::Result;
use clap::ArgMatches;

pub fn run(matches: &ArgMatches, session: &mut Session) -> Result<Output> {
    let Some((name, arguments)) = matches.subcommand() else {
        choose_agent(&mut session.env, None)?;
        if session.is_interactive() {
            return open_screen(session, false);
        }
        return list::run(session, list::Args::default());
    };
    let mut entries = commands::all().into_iter();
    let entry = entries.find(|entry| entry.name == name);
    let entry = entry.expect("the parser is made from the same table");
    choose_agent(&mut session.env, Some(&entry))?;
    (entry.run)(session, arguments)
}

/// Sets the agent if none was named. Refuses one whose rules are not known, and a command that is
/// only for Claude Code.
fn choose_agent(env: &mut Env, command: Option<&Entry>) -> Result<()> {
    let takes_any_agent = command.is_none_or(|command| command.takes_any_agent);
    let Some(name) = &env.agent else {
        if takes_any_agent {
            env.agent = default_agent(env).map(|agent| agent.name().to_owned());
        }
        return Ok(());
    };
    if named(name, env)?.is_main() || takes_any_agent {
        return Ok(());
    }
    let hint = match command.map(|command| command.name) {
        Some("sync") => format!("Name it without the flag: `skillshelf sync {name}`."),
        _ => "--agent goes with the screen, and with the commands that show, review, switch or archive skills.".to_owned(),
    };
    Err(refuse(
        format!("this command does not take --agent {name}"),
        hint,
    ))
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

pub(super) fn open_screen(session: &Session, with_review: bool) -> Result<Output> {
    crate::tui::run(App::unloaded(session.env.clone())?, with_review)?;
    Ok(Output::default())
}
