//! `back`: brings back the skills that were asked for after they were turned down or archived.

use crate::cli::args::WriteOptions;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::error::refuse;
use crate::plan::Request;
use crate::shelf::Shelf;
use crate::shelf::lookup::is_pattern;
use crate::shelf::regrets::Regret;
use anyhow::Result;
use std::collections::HashSet;

#[derive(clap::Args)]
pub struct Args {
    /// Names as usage gives them, globs, @pack or @group. By default all that were asked for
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

fn named_regrets(shelf: &Shelf, queries: &[String]) -> Result<Vec<Regret>> {
    let mut regrets = shelf.regrets.clone();
    if queries.is_empty() {
        return Ok(regrets);
    }
    let mut keys = HashSet::new();
    for query in queries {
        let selected = shelf.select_keys(&shelf.selector(query));
        let is_meant = |regret: &&Regret| regret.name == *query || selected.contains(&regret.key);
        let found: Vec<&Regret> = shelf.regrets.iter().filter(is_meant).collect();
        if found.is_empty() && selected.is_empty() && is_pattern(query) {
            return Err(shelf.refuse_pattern(query));
        }
        if found.is_empty() {
            return Err(refuse(
                format!("{query} has not been asked for since it was turned down or archived"),
                "`skillshelf usage` names those that have. `set on` and `restore` bring back any skill.",
            ));
        }
        keys.extend(found.iter().map(|regret| &regret.key));
    }
    regrets.retain(|regret| keys.contains(&regret.key));
    Ok(regrets)
}
