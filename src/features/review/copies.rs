//! The review's line for the skills that release 0.2 copied out of a plugin.

use super::lowest_safe_state;
use crate::agent::claude::settings::SettingsLevel;
use crate::agent::outcome::State;
use crate::features::plan::Summary;
use crate::features::plan::draft::Draft;
use crate::shelf::Row;
use crate::store::decisions::Topic;
use anyhow::Result;

impl Draft<'_> {
    /// Each original takes the place, the state and the uses of its copy. The rest of the plugin was
    /// off, so it is turned down. A copy that the user has edited stays, and so does its history.
    pub fn take_plugin_back(&mut self, id: &str) -> Result<Summary> {
        let shelf = self.shelf;
        let summary = self.switch_plugin(id, true, None)?;
        let mut archived = Vec::new();
        for original in shelf.plugin_rows(id) {
            let mut copies = shelf.survey.plugin_copies.iter();
            let copy = copies.find(|copy| {
                copy.plugin == id && copy.name == original.candidate.name.short() && !copy.is_edited
            });
            let mut state = lowest_safe_state(shelf, original);
            let mut level = None;
            if let Some(copy) = copy.filter(|_| !original.is_subagent()) {
                let copy = self.row(&copy.key)?;
                (state, level) = self.state_to_pass_on(copy);
                self.pass_on_history(copy, &original.identity, None);
                // Or the copy would go on inheriting the uses from before it was made.
                self.forget(Topic::Formerly, copy.identity.to_string());
                archived.push(copy.key.clone());
            } else if original.is_in_use() || original.kept {
                continue;
            }
            self.set_state(std::slice::from_ref(&original.key), state, level)?;
        }
        self.archive(&archived)?;
        Ok(summary)
    }

    /// A copy's state after the steps so far. One that holds in this project alone must stay there.
    fn state_to_pass_on(&self, copy: &Row) -> (State, Option<SettingsLevel>) {
        let Some((state, layer)) = self.settings.state(copy.name()) else {
            return (State::On, None);
        };
        match layer.level {
            SettingsLevel::Project | SettingsLevel::Local => (state, Some(layer.level)),
            _ => (state, None),
        }
    }
}
