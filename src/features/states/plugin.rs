//! Switches a plugin on or off, and provides the mod through which its skills obey their states.

use crate::agent::claude::plugins::{self, Plugin};
use crate::agent::claude::settings::{PLUGINS, SettingsLevel, State};
use crate::agent::claude::states_mod::{ID, LOAD_FIRST};
use crate::disk::configs::Dialect;
use crate::env::real;
use crate::features::archive::dependents::guards_outside;
use crate::features::plan::draft::Draft;
use crate::features::plan::remarks::{DepartureNote, Question, SettingNote};
use crate::features::plan::settings::{Assignment, level_for_key};
use crate::features::plan::{Advice, Note, PluginNote, Reach, Rejection, Summary};
use crate::shelf::Row;
use crate::store::step::{Content, Key, Step};
use std::collections::HashSet;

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

impl Draft<'_> {
    /// Sees to it that Claude Code will obey this state of `row`, or else says that it will not.
    pub fn provide_mod(&mut self, row: &Row, state: State) {
        let setup = self.shelf.setup();
        if !row.needs_mod_for(state) {
            return;
        }
        if let Some(obstacle) = self.shelf.mod_obstacle_for(row) {
            self.note(Note::Setting(SettingNote::ModCannotRun(obstacle.clone())));
            self.ask(Question::SaveAnyway);
        }
        if !setup.states_mod.is_installed {
            let folder = setup.states_mod.folder.clone();
            self.ask(Question::InstallMod);
            self.note(Note::Setting(SettingNote::InstallsMod(folder)));
        }
        self.write_mod();

        // Of two mods, the one that loads first has no say in what the other brings.
        let plugin = setup.plugin_of(&row.candidate);
        if !row.is_subagent() && plugin.is_some_and(|plugin| plugin.has_module) {
            self.set_loads_first(true);
        }
    }

    /// Returns whether there was anything to write.
    pub fn write_mod(&mut self) -> bool {
        let outdated = &self.shelf.setup().states_mod.outdated;
        for file in outdated {
            if self.is_filled(&file.path) {
                continue;
            }
            if file.exists {
                self.trash(&file.path);
            }
            self.push(Step::Create {
                path: file.path.clone(),
                content: Content::Text {
                    text: file.text.to_owned(),
                },
            });
        }
        !outdated.is_empty()
    }

    /// Returns whether it was there. The states stay, and are ignored again.
    pub fn remove_mod(&mut self) -> bool {
        let states_mod = &self.shelf.setup().states_mod;
        if states_mod.is_installed {
            self.trash(&states_mod.folder);
        }
        self.set_loads_first(false);
        states_mod.is_installed
    }

    fn set_loads_first(&mut self, wanted: bool) {
        if let Some(layer) = self.settings.file(SettingsLevel::User)
            && layer.has_item(&[LOAD_FIRST], ID) != wanted
        {
            self.push(Step::Item {
                file: layer.path.clone(),
                dialect: Dialect::Settings,
                list: Key::top(LOAD_FIRST),
                item: ID.into(),
                present: wanted,
            });
        }
    }
}
