//! `completions`: a shell's completion script.

use crate::cli::args::Cli;
use crate::cli::output::Output;
use anyhow::Result;
use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Output> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "skillshelf", &mut script);
    Output::verbatim(&String::from_utf8(script)?)
}
