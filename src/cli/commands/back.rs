//! `back`: brings back the skills that were asked for after they were turned down or archived.

use crate::cli::args::WriteOptions;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::error::refuse;
use crate::plan::Request;
use crate::shelf::Shelf;
use crate::shelf::regrets::Regret;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Names, as usage gives them. By default all that were asked for
    #[arg(value_name = "SKILL")]
    names: Vec<String>,
    /// Leave them down, and end the alert until they are asked for again
    #[arg(long)]
    dismiss: bool,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    session.change(args.write, |shelf| {
        let regrets = named_regrets(shelf, &args.names)?;
        if args.dismiss {
            return Ok(Request::LeaveDown(regrets));
        }
        Ok(Request::BringBack(regrets))
    })
}

fn named_regrets(shelf: &Shelf, names: &[String]) -> Result<Vec<Regret>> {
    let mut regrets = shelf.regrets.clone();
    for name in names {
        if !regrets.iter().any(|regret| regret.name == *name) {
            return Err(refuse(
                format!("{name} has not been asked for since it was turned down or archived"),
                "`skillshelf usage` names those that have. `set on` and `restore` bring back any skill.",
            ));
        }
    }
    if !names.is_empty() {
        regrets.retain(|regret| names.contains(&regret.name));
    }
    Ok(regrets)
}
