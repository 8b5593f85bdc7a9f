//! The requests that depend on how a skill stands now: to flip it, or to answer a call that it
//! refused.

use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::settings::OVERRIDES;
use crate::agent::outcome::State;
use crate::features::plan::draft::Draft;
use crate::features::plan::settings::{Assignment, level_for_key};
use crate::features::plan::{Request, Summary};
use crate::shelf::regrets::{Obstacle, Regret};
use crate::shelf::{Row, Shelf};
use crate::store::decisions::Topic;
use crate::store::step::Key;
use crate::words::some_of;
use anyhow::Result;
use std::slice;

/// The two ways to step from one state to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateStep {
    /// Through all four states in turn.
    Cycle,
    /// To off, or from off to on.
    OnOff,
}

impl StateStep {
    pub fn after(self, current: State) -> State {
        match self {
            StateStep::Cycle => current.next(),
            StateStep::OnOff if current == State::Off => State::On,
            StateStep::OnOff => State::Off,
        }
    }
}

/// The plugin that all of `rows` are of, if there is one.
pub fn common_plugin<'a>(shelf: &'a Shelf, rows: &[&Row]) -> Option<&'a Plugin> {
    let id = rows.first()?.candidate.plugin.as_ref()?;
    let belongs = |row: &&Row| row.is_from_plugin() && row.candidate.plugin.as_ref() == Some(id);
    if !rows.iter().all(belongs) {
        return None;
    }
    shelf.setup().plugin(id)
}

/// Keeps all of `rows`, or stops keeping them if all are kept already.
pub fn keep(rows: &[&Row]) -> Request {
    let keys = rows.iter().map(|row| row.key.clone()).collect();
    super::keep_request(keys, rows.iter().all(|row| row.kept))
}

/// Undoes whatever keeps the skills from running, or with `dismiss` only ends the alert about them.
pub fn answer(regrets: Vec<Regret>, dismiss: bool) -> Request {
    if dismiss {
        return Request::new(move |draft| Ok(draft.leave_down(&regrets)));
    }
    Request::new(move |draft| draft.bring_back(&regrets))
}

impl Draft<'_> {
    pub fn bring_back(&mut self, regrets: &[Regret]) -> Result<Summary> {
        for regret in regrets {
            let key = slice::from_ref(&regret.key);
            match &regret.obstacle {
                Obstacle::Off | Obstacle::UserOnly => {
                    self.set_state(key, State::On, None)?;
                }
                Obstacle::Archived => {
                    self.lift_state(&regret.name)?;
                    self.restore(key, &[])?;
                }
                Obstacle::PluginOff(id) => {
                    self.switch_plugin(id, true, None)?;
                }
            }
        }
        Ok(Summary::new(
            "bring back",
            "brought back",
            names_of(regrets),
        ))
    }

    /// A skill that was turned down and then archived needs both taken back.
    fn lift_state(&mut self, name: &str) -> Result<()> {
        let Some((State::Off | State::UserInvocableOnly, _)) = self.settings.state(name) else {
            return Ok(());
        };
        self.assign(&Assignment {
            key: Key::within(OVERRIDES, name),
            value: State::On.as_str().into(),
            is_default: true,
            level: level_for_key(&self.settings, &[OVERRIDES, name]),
            level_was_named: false,
        })
    }

    pub fn leave_down(&mut self, regrets: &[Regret]) -> Summary {
        for regret in regrets {
            self.settle_regret(regret);
        }
        let object = format!("{} turned down", names_of(regrets));
        Summary::new("leave", "left", object)
    }

    /// Only a later call raises the alert again.
    pub fn settle_regret(&mut self, regret: &Regret) {
        self.record(Topic::LeftDown, regret.identity.to_string(), regret.last.0);
    }
}

fn names_of(regrets: &[Regret]) -> String {
    some_of(regrets.iter().map(|regret| &regret.name))
}
