//! `set`: changes the state of skills.

use crate::agent::claude::settings::State;
use crate::app::lookup::targets;
use crate::cli::args::{SettingsFile, Skills};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use crate::plan::targets::Operation;
use anyhow::Result;
use clap::ValueEnum;
use clap::builder::PossibleValue;

#[derive(clap::Args)]
pub struct Args {
    /// What the model, and you, get of them
    state: State,
    #[command(flatten)]
    skills: Skills,
    /// The settings file. By default local for a project's skill or where the project decides now,
    /// else user
    #[arg(long)]
    to: Option<SettingsFile>,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let state = args.state;
    let to = args.to.map(Into::into);

    let Skills { names, write } = args.skills;
    session.change_with_notes(write, |_, shelf| {
        let targets = targets(shelf, &names, Operation::SetState)?;
        let notes = targets.left_out_notes()?;
        let keys = targets.keys;
        Ok((Request::State { keys, state, to }, notes))
    })
}

/// A state is taken by its name in the settings, and by the shorter one that the screen shows.
impl ValueEnum for State {
    fn value_variants<'a>() -> &'a [State] {
        &State::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.as_str()).alias(self.label()))
    }
}
