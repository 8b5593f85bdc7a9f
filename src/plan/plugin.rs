//! Switches a plugin on or off.

use super::draft::Draft;
use super::settings::{Assignment, level_for_key};
use super::{Advice, Note, PluginNote, Reach, Rejection, Summary};
use crate::agent::claude::plugins::{self, Plugin};
use crate::agent::claude::settings::{PLUGINS, SettingsLevel};
use crate::change::Key;
use crate::shelf::Row;
use crate::skill::key::SkillKey;

impl Draft<'_> {
    /// `keep` are skills to copy to the user's shelf first.
    pub fn switch_plugin(
        &mut self,
        id: &str,
        on: bool,
        named_level: Option<SettingsLevel>,
        keep: &[SkillKey],
    ) -> Result<Summary, Rejection> {
        let setup = self.shelf.setup();
        let plugin = setup.plugin(id);
        let copies = self.detach(id, keep)?;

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
                self.note_skills_lost(plugin, keep);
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
            copies,
        })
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

    fn note_skills_lost(&mut self, plugin: &Plugin, keep: &[SkillKey]) {
        let rows: Vec<&Row> = self.shelf.plugin_rows(&plugin.id).collect();
        self.note(Note::Plugin(PluginNote::Cost {
            name: plugin.name.clone(),
            skills: rows.len(),
            tokens: rows.iter().map(|row| row.cost.tokens).sum(),
        }));
        let in_use: Vec<Row> = rows
            .into_iter()
            .filter(|row| row.is_in_use() && !keep.contains(&row.key))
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
