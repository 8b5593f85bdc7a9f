//! `keep`: takes skills out of the review and the alert.

use crate::app::lookup::lookup;
use crate::cli::args::Skills;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use crate::shelf::lookup::Copies;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Stop keeping them
    #[arg(long)]
    lift: bool,
    #[command(flatten)]
    skills: Skills,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    session.change(args.skills.write, |shelf| {
        Ok(Request::Keep {
            keys: lookup(shelf).keys(&args.skills.names, Copies::Winner)?,
            lift: args.lift,
        })
    })
}
