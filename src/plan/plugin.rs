//! Switches a plugin on or off.

use super::draft::Draft;
use super::settings::{Assignment, level_for_key};
use super::{Advice, Note, PluginNote, Reach, Rejection, Summary};
use crate::agent::claude::plugins::Plugin;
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
