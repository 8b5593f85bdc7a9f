//! `setup`: has Claude Code keep the ledger current, and show the status line.

use crate::app::hook;
use crate::cli::args::WriteOptions;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::{MachineRequest, Request};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Take out what setup added, and nothing else
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    session.change(args.write, |_| {
        if args.remove {
            return Ok(Request::Machine(MachineRequest::RemoveSetup));
        }
        hook::setup_request(&session.env)
    })
}
