//! The commands: they read arguments and show results, and hold no rules.

pub mod args;
mod changes;
mod decide;
mod json;
mod look;
pub mod manual;
mod output;
mod problems;
mod session;
mod sources;
mod usage;

use crate::app::lookup::lookup;
use crate::app::{App, demo};
use crate::env::{Env, Vars, real_folder};
use crate::plan::Request;
use crate::shelf::lookup::Copies;
use crate::tui;
use anyhow::{Context, Result};
use args::{Cli, Command, Global, List, Switch};
use clap::{CommandFactory, Parser};
use output::Output;
use session::Session;
use std::io::IsTerminal;
use std::process::ExitCode;

pub fn run(vars: Vars) -> ExitCode {
    let Cli { command, global } = Cli::parse();
    let output = with_env(vars, &global, |env| {
        dispatch(
            command,
            Session {
                env,
                json: global.json,
            },
        )
    });
    output
        .unwrap_or_else(|error| Output::failure(&error))
        .print(global.json)
}

fn with_env(
    vars: Vars,
    global: &Global,
    work: impl FnOnce(Env) -> Result<Output>,
) -> Result<Output> {
    let scratch = global
        .demo
        .then(|| {
            tempfile::Builder::new()
                .prefix("skillshelf-demo-")
                .tempdir()
        })
        .transpose()
        .context("cannot create the demo's folder")?;
    let mut env = match &scratch {
        Some(scratch) => demo::build(scratch.path(), &vars, None)?,
        None => Env::new(vars, global.directory.as_deref().unwrap_or(".".as_ref()))?,
    };
    // The demo reads nothing real.
    let added = global.add_dir.iter().filter(|_| !global.demo);
    env.add_dirs = added
        .map(|folder| real_folder(&env.locate(folder)).map(|_| env.locate(folder)))
        .collect::<Result<_>>()?;
    env.model.clone_from(&global.model);
    work(env)
}

fn dispatch(command: Option<Command>, session: Session) -> Result<Output> {
    let has_screen =
        !session.json && std::io::stdout().is_terminal() && session.env.var("TERM") != Some("dumb");
    let screen =
        |env: Env, review: bool| tui::run(App::unloaded(env)?, review).map(|()| Output::default());
    let Some(command) = command else {
        return if has_screen {
            screen(session.env, false)
        } else {
            look::list(&session, &List::default())
        };
    };
    match command {
        Command::List(list) => look::list(&session, &list),
        Command::Show { skill } => look::show(&session, &skill),
        Command::Listing => look::listing(&session),
        Command::Usage => usage::usage(&session),
        Command::Status => look::status(&session),
        Command::Index => look::index(&session),
        Command::Set { state, skills, to } => session.change(skills.write_options, |shelf| {
            Ok(Request::State {
                keys: lookup(shelf).keys(&skills.skills, Copies::Winner)?,
                state,
                to: to.map(Into::into),
            })
        }),
        Command::Plugin {
            switch: Switch::On,
            keep,
            ..
        } if !keep.is_empty() => Cli::command()
            .error(
                clap::error::ErrorKind::ArgumentConflict,
                "--keep goes with `plugin off`",
            )
            .exit(),
        Command::Plugin {
            switch,
            plugin,
            to,
            keep,
            write_options,
        } => session.change(write_options, |shelf| {
            let id = shelf.find_plugin(&plugin)?;
            Ok(Request::Plugin {
                keep: lookup(shelf).plugin_keys(&id, &keep)?,
                id,
                on: switch == Switch::On,
                to: to.map(Into::into),
            })
        }),
        Command::Archive(skills) => session.change(skills.write_options, |shelf| {
            Ok(Request::Archive(
                lookup(shelf).keys(&skills.skills, Copies::Distinguish)?,
            ))
        }),
        Command::Restore(skills) => session.change(
            args::WriteOptions {
                yes: true,
                ..skills.write_options
            },
            |shelf| {
                Ok(Request::Restore(
                    lookup(shelf).archived_keys(&skills.skills)?,
                ))
            },
        ),
        Command::Remove(skills) => session.change(skills.write_options, |shelf| {
            Ok(Request::Remove(
                lookup(shelf).removable_keys(&skills.skills)?,
            ))
        }),
        Command::Keep { lift, skills } => session.change(skills.write_options, |shelf| {
            Ok(Request::Keep {
                keys: lookup(shelf).keys(&skills.skills, Copies::Winner)?,
                lift,
            })
        }),
        Command::Purge(write_options) => changes::purge(&session, write_options),
        Command::Edit {
            skill,
            write_options,
        } => changes::edit(&session, &skill, write_options),
        Command::New {
            name,
            to,
            write_options,
        } => changes::new(&session, name, to.into(), write_options, has_screen),
        Command::Log => changes::log(&session),
        Command::Undo { id, write_options } => changes::undo(&session, id, write_options),
        Command::Review(write_options)
            if has_screen && !write_options.yes && !write_options.dry_run =>
        {
            screen(session.env, true)
        }
        Command::Review(write_options) => decide::review(&session, write_options),
        Command::Fit {
            budget,
            except,
            raise,
            write_options,
        } => decide::fit(&session, budget, &except, raise, write_options),
        Command::Check(check) => problems::check(&session, &check),
        Command::Catalog { query, fetch } => sources::catalog(&session, &query.join(" "), fetch),
        Command::Install {
            source,
            skill,
            to,
            write_options,
        } => sources::install(
            &session,
            source.as_deref(),
            &skill,
            to.map(Into::into),
            write_options,
        ),
        Command::Update {
            skills,
            force,
            write_options,
        } => sources::update(&session, &skills, force, write_options),
        Command::Sync {
            agents,
            to,
            hold,
            release,
            write_options,
        } => sources::sync(&session, agents, to.into(), &hold, &release, write_options),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man => manual::man(),
    }
}
