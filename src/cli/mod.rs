//! The commands: they read arguments and show results, and hold no rules.

pub mod args;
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
use args::Cli;
use clap::builder::Styles;
use clap::{Command, CommandFactory, FromArgMatches};
use std::path::Path;
use std::process::ExitCode;

pub fn run(vars: Vars) -> ExitCode {
    completion::answer_shell(&vars);
    let matches = command().get_matches();
    loop {
        let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let as_json = cli.global.json;
        match execute(cli, vars.clone()) {
            Err(error) if error.is::<apply::Overtaken>() => output::warn(error.to_string()),
            result => {
                return result
                    .unwrap_or_else(|error| Output::failure(&error))
                    .print(as_json);
            }
        }
    }
}

fn execute(Cli { command, global }: Cli, vars: Vars) -> Result<Output> {
    if !global.demo {
        let env = real_env(vars, &global)?;
        let mut session = Session::new(env, &global);
        return dispatch::run(command, &mut session)
            .map_err(|error| session.unless_overtaken(error));
    }
    // The folder is deleted when this is dropped, so it has to outlive the command.
    let scratch = tempfile::Builder::new()
        .prefix("skillshelf-demo-")
        .tempdir()
        .context("cannot create the demo's folder")?;
    // The demo reads nothing real, so -C and --add-dir do not apply.
    let env = demo::build(scratch.path(), &vars, None)?;
    dispatch::run(command, &mut Session::new(env, &global))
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

/// The main job. Each gets a line of its own.
const MAIN_COMMANDS: [&str; 5] = ["list", "set", "archive", "edit", "undo"];

/// The other commands, which are only named.
const JOBS: [(&str, &str); 5] = [
    (
        "Clean up",
        "review fit keep back plugin restore remove purge log",
    ),
    ("Inspect", "show why check usage listing status"),
    ("Arrange", "group focus move rename new"),
    ("Share", "catalog install update sync export import index"),
    ("Set up", "setup scan completions man help"),
];

/// The command line, with the overview in place of clap's list of commands.
pub fn command() -> Command {
    let command = Cli::command();
    let overview = overview(&command);
    command.help_template(format!(
        "{{about}}\n{{usage-heading}} {{usage}}   With no command, the screen opens\n\n\
         {overview}\n{{options}}"
    ))
}

fn overview(command: &Command) -> String {
    let styles = Styles::default();
    let literal = styles.get_literal();
    let mut text = String::new();
    for name in MAIN_COMMANDS {
        let about = command.find_subcommand(name).and_then(Command::get_about);
        let about = about.map(ToString::to_string).unwrap_or_default();
        text += &format!("  {literal}{name:<10}{literal:#}{about}\n");
    }
    text += "\n";
    for (job, names) in JOBS {
        let job = format!("{job}:");
        let names = names.replace(' ', ", ");
        text += &format!("  {job:<10}{literal}{names}{literal:#}\n");
    }
    text
}

#[cfg(test)]
mod help_tests {
    use super::*;

    #[test]
    fn each_command_is_in_the_overview_once() {
        let mut named = MAIN_COMMANDS.to_vec();
        named.extend(JOBS.iter().flat_map(|(_, names)| names.split(' ')));
        named.sort_unstable();
        let mut cli = Cli::command();
        cli.build();
        let mut commands: Vec<&str> = cli.get_subcommands().map(Command::get_name).collect();
        commands.sort_unstable();
        assert_eq!(named, commands);
    }

    #[test]
    fn the_help_and_the_next_prompt_fit_on_one_screen() {
        let asked = command()
            .term_width(80)
            .try_get_matches_from(["skillshelf", "--help"]);
        let help = asked.unwrap_err().to_string();
        assert!(help.lines().count() < 24, "{help}");
        assert!(help.lines().all(|line| line.len() <= 80), "{help}");
    }
}
