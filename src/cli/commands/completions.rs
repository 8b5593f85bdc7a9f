//! `completions`: a shell's completion script. The script asks `cli/completion.rs` on each Tab.

use crate::cli::completion::VARIABLE;
use crate::cli::output::Output;
use anyhow::{Context, Result};
use clap_complete::Shell;
use clap_complete::env::Shells;

const PROGRAM: &str = "skillshelf";

#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> Result<Output> {
    let shells = Shells::builtins();
    let name = args.shell.to_string();
    let completer = shells
        .completer(&name)
        .with_context(|| format!("there is no completion for {name}"))?;
    let mut script = Vec::new();
    completer.write_registration(VARIABLE, PROGRAM, PROGRAM, PROGRAM, &mut script)?;
    let ending = match args.shell {
        Shell::Bash => include_str!("../../../assets/completion.bash"),
        Shell::Zsh => include_str!("../../../assets/completion.zsh"),
        _ => "",
    };
    Output::verbatim(&(String::from_utf8(script)? + ending))
}
