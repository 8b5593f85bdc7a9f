//! Answers a request for a skill that is down: brings the skill back, or leaves it down on purpose.

use super::draft::Draft;
use super::settings::{Assignment, level_for_key};
use super::{Rejection, Summary, detach};
use crate::agent::claude::settings::{OVERRIDES, State};
use crate::change::{Key, Step};
use crate::shelf::regrets::{Obstacle, Regret};
use crate::skill::key::SkillKey;
use crate::store::decisions::Topic;
use indexmap::IndexMap;
use std::slice;

impl Draft<'_> {
    pub fn bring_back(&mut self, regrets: &[Regret]) -> Result<Summary, Rejection> {
        let mut by_plugin: IndexMap<(&str, bool), Vec<SkillKey>> = IndexMap::new();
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
                Obstacle::PluginOff { id, everywhere } => {
                    let keys = by_plugin.entry((id, *everywhere)).or_default();
                    keys.push(regret.key.clone());
                }
            }
        }
        for ((id, is_off_everywhere), keys) in by_plugin {
            // A copy costs one description and not all of the plugin's. But it is there for every
            // project, so it would be a second one wherever the plugin is on.
            if is_off_everywhere && self.can_copy_out(id, &keys)? {
                self.detach(id, &keys)?;
            } else {
                self.switch_plugin(id, true, None, &[])?;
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

    fn can_copy_out(&self, plugin: &str, keys: &[SkillKey]) -> Result<bool, Rejection> {
        let rows = self.rows(keys)?;
        Ok(rows
            .iter()
            .all(|row| detach::obstacle(self.shelf, plugin, row, &rows).is_none()))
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
