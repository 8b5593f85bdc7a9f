//! The commands: they read arguments and show results, and hold no rules.

pub mod commands;
mod completion;
pub mod dispatch;
pub mod manual;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use crate::app::demo;
use crate::env::{Env, Vars, real_folder};
use crate::features::command::args::Global;
use crate::features::command::output::{self, Output};
use crate::features::command::{Session, apply};
use anyhow::{Context, Result};
use clap::{ArgMatches, FromArgMatches};
use std::path::Path;
use std::process::ExitCode;

pub fn run(vars: Vars) -> ExitCode {
    completion::answer_shell(&vars);
    let matches = commands::parser_with_overview().get_matches();
    let global = Global::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    loop {
        match execute(&matches, &global, vars.clone()) {
            Err(error) if error.is::<apply::Overtaken>() => output::warn(error.to_string()),
            result => {
                return result
                    .unwrap_or_else(|error| Output::failure(&error))
                    .print(global.json);
            }
        }
    }
}

fn execute(matches: &ArgMatches, global: &Global, vars: Vars) -> Result<Output> {
    if !global.demo {
        let env = real_env(vars, global)?;
        let mut session = Session::new(env, global);
        return dispatch::run(matches, &mut session)
            .map_err(|error| session.unless_overtaken(error));
    }
    // The folder is deleted when this is dropped, so it has to outlive the command.
    let scratch = tempfile::Builder::new()
        .prefix("skillshelf-demo-")
        .tempdir()
        .context("cannot create the demo's folder")?;
    // The demo reads nothing real, so -C and --add-dir do not apply.
    let env = demo::build(scratch.path(), &vars, None)?;
    dispatch::run(matches, &mut Session::new(env, global))
}

fn real_env(vars: Vars, global: &Global) -> Result<Env> {
    let directory = global.directory.as_deref().unwrap_or(Path::new("."));
    let mut env = Env::new(vars, directory)?;
    for folder in &global.add_dir {
        let folder = env.locate(folder);
        // It must exist, but it keeps the spelling that it was given.
        real_folder(&folder)?;
        env.add_dirs.push(folder);
    }
    Ok(env)
}
