//! Answers a request for a skill that is down: brings the skill back, or leaves it down on purpose.

use super::draft::Draft;
use super::settings::{Assignment, level_for_key};
use super::{Rejection, Summary};
use crate::agent::claude::settings::{OVERRIDES, State};
use crate::change::{Key, Step};
use crate::shelf::regrets::{Obstacle, Regret};
use crate::store::decisions::Topic;
use std::slice;

impl Draft<'_> {
    pub fn bring_back(&mut self, regrets: &[Regret]) -> Result<Summary, Rejection> {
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
        Ok(Summary::BringBack(names_of(regrets)))
    }

    /// A skill that was turned down and then archived needs both taken back.
    fn lift_state(&mut self, name: &str) -> Result<(), Rejection> {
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
        Summary::LeaveDown(names_of(regrets))
    }

    /// Only a later call raises the alert again.
    pub fn settle_regret(&mut self, regret: &Regret) {
        self.push(Step::Record {
            topic: Topic::LeftDown,
            key: regret.identity.to_string(),
            value: Some(regret.last.0.into()),
        });
    }
}

fn names_of(regrets: &[Regret]) -> Vec<String> {
    regrets.iter().map(|regret| regret.name.clone()).collect()
}
