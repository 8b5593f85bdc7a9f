//! `set`: changes the state of skills.

use crate::agent::claude::settings::State;
use crate::app::lookup::targets;
use crate::app::requests::plugin_switch;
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
    if let Some(agent) = session.agent() {
        return super::agent::set::run(session, agent, state, &args.skills, to);
    }
    let Skills { names, write } = args.skills;
    let (app, shelf) = session.load_for_change(write)?;
    let mut preview;
    if let Some(switch) = plugin_switch(&shelf, &names, state, to)? {
        preview = app.preview(&shelf, &switch)?;
        let question = "Claude Code can only switch a plugin as a whole. Switch it?";
        preview.plan.question = Some(question.to_owned());
    } else {
        let targets = targets(&shelf, &names, Operation::SetState)?;
        let notes = targets.left_out_notes()?;
        let keys = targets.keys;
        preview = app.preview(&shelf, &Request::State { keys, state, to })?;
        preview.plan.notes.splice(0..0, notes);
    }
    let mut out = Output::default();
    let change = session.carry_out(&app, &preview, write, &mut out)?;
    out.with_json(change)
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
