//! `set`, `plugin`, `keep` and `back`.

use super::toggles;
use crate::agent::outcome::State;
use crate::error::refuse;
use crate::features::command::Session;
use crate::features::command::args::{SettingsFile, Skills, WriteOptions, example};
use crate::features::command::lookup::{lookup, targets};
use crate::features::command::output::Output;
use crate::features::plan::targets::Operation;
use crate::shelf::Shelf;
use crate::shelf::lookup::{Copies, empty_pattern, is_pattern};
use crate::shelf::regrets::Regret;
use anyhow::Result;
use clap::ValueEnum;
use clap::builder::PossibleValue;
use std::collections::HashSet;

/// Turn skills down to name-only, user-only or off, or back on
#[derive(clap::Args)]
#[command(after_help = example!("set name-only brand-voice seo-audit", "set off deploy --to local"))]
pub struct SetArgs {
    /// What the model, and you, get of them
    state: State,
    #[command(flatten)]
    skills: Skills,
    /// The settings file. By default local for a project's skill or where the project decides now,
    /// else user
    #[arg(long)]
    to: Option<SettingsFile>,
}

pub fn set(session: &Session, args: SetArgs) -> Result<Output> {
    let state = args.state;
    let to = args.to.map(Into::into);

    let Skills { names, write } = args.skills;
    session.change(write, |_, shelf| {
        let targets = targets(shelf, &names, Operation::SetState)?;
        targets.request(move |draft, keys| draft.set_state(keys, state, to))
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

/// Turn a whole plugin on or off
#[derive(clap::Args)]
#[command(after_help = example!("plugin off papers"))]
pub struct PluginArgs {
    /// Its new state
    switch: Switch,
    /// Its name, or name@marketplace
    plugin: String,
    /// The settings file. By default local where the project decides now, else user
    #[arg(long)]
    to: Option<SettingsFile>,

    #[command(flatten)]
    write: WriteOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Switch {
    On,
    Off,
}

pub fn plugin(session: &Session, args: PluginArgs) -> Result<Output> {
    let on = args.switch == Switch::On;
    session.change(args.write, |_, shelf| {
        let id = shelf.find_plugin(&args.plugin)?;

        let to = args.to.map(Into::into);
        Ok(super::plugin_request(id, on, to))
    })
}

/// Keep skills out of the review and the alert
#[derive(clap::Args)]
#[command(after_help = example!("keep incident-notes", "keep --lift incident-notes"))]
pub struct KeepArgs {
    /// Stop keeping them
    #[arg(long)]
    lift: bool,
    #[command(flatten)]
    skills: Skills,
}

pub fn keep(session: &Session, args: KeepArgs) -> Result<Output> {
    session.change(args.skills.write, |_, shelf| {
        let keys = lookup(shelf).keys(&args.skills.names, Copies::Winner)?;
        Ok(super::keep_request(keys, args.lift))
    })
}

/// Bring back the skills that were asked for after you turned them down or archived them
#[derive(clap::Args)]
#[command(after_help = example!("back", "back deploy --dismiss"))]
pub struct BackArgs {
    /// Names as usage gives them, globs, @pack or @group. By default all that were asked for
    #[arg(value_name = "SKILL")]
    names: Vec<String>,
    /// Leave them down, and end the alert until they are asked for again
    #[arg(long)]
    dismiss: bool,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn back(session: &Session, args: BackArgs) -> Result<Output> {
    session.change(args.write, |_, shelf| {
        let regrets = named_regrets(shelf, &args.names)?;
        Ok(toggles::answer(regrets, args.dismiss))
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
            return Err(empty_pattern(shelf, query));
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
