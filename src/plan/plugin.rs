//! Switches a plugin on or off.

use std::collections::HashSet;

use super::affects::guards_outside;
use super::draft::Draft;
use super::remarks::{DepartureNote, Question};
use super::review::lowest_safe_state;
use super::settings::{Assignment, level_for_key};
use super::{Advice, Note, PluginNote, Reach, Rejection, Summary};
use crate::agent::claude::plugins::{self, Plugin};
use crate::agent::claude::settings::{PLUGINS, SettingsLevel, State};
use crate::change::Key;
use crate::change::Step;
use crate::env::real;
use crate::shelf::Row;
use crate::store::decisions::Topic;

impl Draft<'_> {
    pub fn switch_plugin(
        &mut self,
        id: &str,
        on: bool,
        named_level: Option<SettingsLevel>,
    ) -> Result<Summary, Rejection> {
        let setup = self.shelf.setup();
        let plugin = setup.plugin(id);

        let level = named_level.unwrap_or_else(|| level_for_key(&self.settings, &[PLUGINS, id]));
        // With no key, a marketplace's plugin is off. A built-in one is on, as is one in the
        // skills folder.
        let on_by_default = plugin.is_none_or(|plugin| plugin.on_by_default);
        self.assign(&Assignment {
            key: Key::within(PLUGINS, id),
            value: on.into(),
            is_default: on && on_by_default,
            level,
            level_was_named: named_level.is_some(),
        })?;
        self.advise(Advice::ReloadPlugins);

        if let Some(plugin) = plugin {
            if !on && setup.is_on(plugin) {
                self.note_skills_lost(plugin);
                self.note_what_names_it(plugin);
                self.note_dependent_plugins(plugin);
            }
            if plugin.has_extras() {
                let plugin = Box::new(plugin.clone());
                self.note(Note::Plugin(PluginNote::Extras { plugin, on }));
            }
        }
        Ok(Summary::SwitchPlugin {
            id: id.to_owned(),
            on,
            reach: Reach::of(level),
        })
    }

    /// Each original takes the place, the state and the uses of its copy. The rest of the plugin was
    /// off, so it is turned down. A copy that the user has edited stays, and so does its history.
    pub fn take_plugin_back(&mut self, id: &str) -> Result<Summary, Rejection> {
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
                self.pass_on_history(copy, &original.identity);
                // Or the copy would go on inheriting the uses from before it was made.
                self.push(Step::Record {
                    topic: Topic::Formerly,
                    key: copy.identity.to_string(),
                    value: None,
                });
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

    fn note_what_names_it(&mut self, plugin: &Plugin) {
        let root = real(&plugin.root);
        let leaving = HashSet::from([root.as_path()]);
        for row in self.shelf.plugin_rows(&plugin.id) {
            let guards = guards_outside(self.shelf, row, &leaving);
            if !guards.is_empty() {
                self.note(Note::Departure(
                    row.name().to_owned(),
                    DepartureNote::Guarded(guards),
                ));
                self.ask(Question::TurnOffAnyway(plugin.name.clone()));
            }
        }
    }

    /// Refuses a change that takes a plugin away from another that stays on. It is asked once all
    /// steps are known, so one change can turn both off, in either order.
    pub fn require_dependencies_stay(&mut self) -> Result<(), Rejection> {
        let setup = self.shelf.setup();
        for plugin in setup.plugins.iter() {
            let stays = self.keeps_on(plugin);
            if !setup.is_on(plugin) && stays {
                if let Some(fault) = plugin
                    .fault
                    .clone()
                    .or_else(|| plugins::first_unmet(plugin, &setup.plugins, &self.settings))
                {
                    let id = plugin.id.clone();
                    self.note(Note::Plugin(PluginNote::WillNotLoad { id, fault }));
                }
            } else if setup.is_on(plugin) && !stays {
                let mut dependents = setup.dependents(&plugin.id);
                dependents.retain(|dependent| self.keeps_on(dependent));
                if !dependents.is_empty() {
                    return Err(Rejection::PluginNeeded {
                        id: plugin.id.clone(),
                        by: ids(&dependents),
                    });
                }
            }
        }
        Ok(())
    }

    /// Whether it is on and in its place after the steps so far.
    fn keeps_on(&self, plugin: &Plugin) -> bool {
        plugin.is_on(&self.settings) && !self.is_vacated(&plugin.root)
    }

    /// Those that are off here may be on in another project, or be turned on later.
    fn note_dependent_plugins(&mut self, plugin: &Plugin) {
        let dependents = plugins::dependents(&plugin.id, &self.shelf.setup().plugins);
        if !dependents.is_empty() {
            self.note(Note::Plugin(PluginNote::Dependents {
                name: plugin.name.clone(),
                ids: ids(&dependents),
            }));
        }
    }

    fn note_skills_lost(&mut self, plugin: &Plugin) {
        let rows: Vec<&Row> = self.shelf.plugin_rows(&plugin.id).collect();
        self.note(Note::Plugin(PluginNote::Cost {
            name: plugin.name.clone(),
            skills: rows.iter().filter(|row| !row.is_subagent()).count(),
            tokens: rows.iter().map(|row| row.cost.tokens).sum(),
        }));
        let in_use: Vec<Row> = rows
            .into_iter()
            .filter(|row| row.is_in_use())
            .cloned()
            .collect();
        if !in_use.is_empty() {
            self.note(Note::Plugin(PluginNote::UsedSkillsGo(in_use)));
        }
    }
}

fn ids(plugins: &[&Plugin]) -> Vec<String> {
    plugins.iter().map(|plugin| plugin.id.clone()).collect()
}
