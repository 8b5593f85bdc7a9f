//! Chooses the agent, and runs the command of the feature that was asked for.

use super::args::Command;
use super::{completion, manual};
use crate::agent::{AGENTS, AgentId};
use crate::app::App;
use crate::app::inventories::default_agent;
use crate::config::Config;
use crate::env::Env;
use crate::error::refuse;
use crate::features::command::Session;
use crate::features::command::output::Output;
use crate::features::command::output::warn;
use crate::features::overview::{list, listing, show, status, usage};
use crate::features::{
    archive, arrange, check, editing, history, machines, moving, review, sources, states, sync, why,
};
use crate::source::agents;
use anyhow::Result;

pub fn run(command: Option<Command>, session: &mut Session) -> Result<Output> {
    choose(&mut session.env, command.as_ref())?;
    let Some(command) = command else {
        if session.is_interactive() {
            return open_screen(session, false);
        }
        return list::run(session, list::Args::default());
    };
    match command {
        Command::List(args) => list::run(session, args),
        Command::Show(args) => show::show(session, args),
        Command::Listing(args) => listing::run(session, args),
        Command::Usage => usage::usage(session),
        Command::Status(args) => status::run(session, args),
        Command::Set(args) => states::commands::set(session, args),
        Command::Plugin(args) => states::commands::plugin(session, args),
        Command::Archive(skills) => archive::commands::archive(session, skills),
        Command::Restore(skills) => archive::commands::restore(session, skills),
        Command::Back(args) => states::commands::back(session, args),
        Command::Remove(skills) => archive::commands::remove(session, skills),
        Command::Purge(write) => archive::commands::purge(session, write),
        Command::Edit(args) => editing::commands::edit(session, args),
        Command::Why(args) => why::command::run(session, args),
        Command::Move(args) => moving::commands::move_skill(session, args),
        Command::Rename(args) => moving::commands::rename(session, args),
        Command::New(args) => editing::commands::new(session, args),
        Command::Review(args) if args.is_plain() && session.is_interactive() => {
            open_screen(session, true)
        }
        Command::Review(write) => review::commands::review(session, write),
        Command::Keep(args) => states::commands::keep(session, args),
        Command::Fit(args) => review::commands::fit(session, args),
        Command::Group(args) => arrange::commands::group(session, args),
        Command::Focus(args) => arrange::commands::focus(session, args),
        Command::Log => history::commands::log(session),
        Command::Undo(args) => history::commands::undo(session, args),
        Command::Check(args) => check::command::run(session, args),
        Command::Catalog(args) => sources::commands::catalog(session, args),
        Command::Install(args) => sources::commands::install(session, args),
        Command::Update(args) => sources::commands::update(session, args),
        Command::Sync(args) => sync::command::run(session, args),
        Command::Export => machines::commands::export(session),
        Command::Import(args) => machines::commands::import(session, args),
        Command::Setup(args) => machines::commands::setup(session, args),
        Command::Scan(args) => machines::commands::scan(session, args),
        Command::Index => show::index(session),
        Command::Completions(args) => completion::run(args),
        Command::Man => manual::run(),
    }
}

/// Sets the agent if none was named. Refuses one whose rules are not known, and a command that is
/// only for Claude Code.
pub fn choose(env: &mut Env, command: Option<&Command>) -> Result<()> {
    let is_for_any_agent = command.is_none_or(takes_any_agent);
    let Some(name) = &env.agent else {
        if is_for_any_agent {
            env.agent = default_agent(env).map(|agent| agent.name().to_owned());
        } else if matches!(command, Some(Command::Fit(_)))
            && let Some(agent) = default_agent(env)
        {
            warn(format!(
                "fit is about Claude Code, which is not here. `skillshelf review` cleans up {}.",
                agent.title()
            ));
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

fn open_screen(session: &Session, with_review: bool) -> Result<Output> {
    crate::tui::run(App::unloaded(session.env.clone())?, with_review)?;
    Ok(Output::default())
}
