//! Switches a plugin on or off, and provides the mod through which its skills obey their states.

use crate::agent::claude::plugins::{self, Plugin};
use crate::agent::claude::settings::{PLUGINS, SettingsLevel};
use crate::agent::claude::states_mod::{ID, LOAD_FIRST};
use crate::agent::outcome::State;
use crate::disk::configs::Dialect;
use crate::env::real;
use crate::features::archive::dependents::guards_note;
use crate::features::plan::draft::Draft;
use crate::features::plan::settings::{Assignment, level_for_key};
use crate::features::plan::{Advice, SettingScope, Summary};
use crate::shelf::Row;
use crate::store::step::{Content, Key, Step};
use crate::words::{count, some_of, tokens};
use anyhow::Result;
use std::collections::HashSet;

impl Draft<'_> {
    pub fn switch_plugin(
        &mut self,
        id: &str,
        on: bool,
        named_level: Option<SettingsLevel>,
    ) -> Result<Summary> {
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
                let verb = if on { "come" } else { "go" };
                self.note(format!("With it {verb} {}.", some_of(plugin.extras())));
            }
        }
        let position = if on { "on" } else { "off" };
        let object = format!(
            "the plugin {id} {position}{}",
            SettingScope::of(level).suffix()
        );
        Ok(Summary::new("turn", "turned", object))
    }

    fn note_what_names_it(&mut self, plugin: &Plugin) {
        const MAX_NOTES: usize = 3;
        let root = real(&plugin.root);
        let leaving = HashSet::from([root.as_path()]);
        let mut names = Vec::new();
        let mut notes = Vec::new();
        for row in self.shelf.plugin_rows(&plugin.id) {
            if let Some(note) = guards_note(self.shelf, row, &leaving) {
                names.push(row.name());
                notes.push(note);
            }
        }
        if notes.len() > MAX_NOTES {
            let names = some_of(names);
            notes = vec![format!(
                "Named outside the plugin: {names}. `skillshelf show` says where."
            )];
        }
        for note in notes {
            self.note(note);
            self.ask(format!("Turn {} off all the same?", plugin.name));
        }
    }

    /// Those that are off here may be on in another project, or be turned on later.
    fn note_dependent_plugins(&mut self, plugin: &Plugin) {
        let dependents = plugins::dependents(&plugin.id, &self.shelf.setup().plugins);
        if !dependents.is_empty() {
            self.note(format!(
                "Without {}, {} cannot load in any project.",
                plugin.name,
                plugins::ids(&dependents)
            ));
        }
    }

    fn note_skills_lost(&mut self, plugin: &Plugin) {
        let rows: Vec<&Row> = self.shelf.plugin_rows(&plugin.id).collect();
        let skills = rows.iter().filter(|row| !row.is_subagent()).count();
        self.note(format!(
            "{} has {}, which cost {} tokens in every session while it is on.",
            plugin.name,
            count(skills, "skill"),
            tokens(rows.iter().map(|row| row.cost.tokens).sum())
        ));
        let mut in_use = Vec::new();
        for row in rows.iter().filter(|row| row.is_in_use()) {
            let last = self.shelf.last_used(row);
            in_use.push(format!("{} (last {last})", row.name()));
        }
        if !in_use.is_empty() {
            self.note(format!("In use, and going too: {}.", some_of(in_use)));
        }
    }

    /// Sees to it that Claude Code will obey this state of `row`, or else says that it will not.
    pub fn provide_mod(&mut self, row: &Row, state: State) {
        let setup = self.shelf.setup();
        if !row.needs_mod_for(state) {
            return;
        }
        if let Some(obstacle) = self.shelf.mod_obstacle_for(row) {
            let cause = obstacle.to_owned();
            self.note(format!("This saves nothing for now. {cause}"));
            self.ask("Save the state all the same?");
        }
        if !setup.states_mod.is_installed {
            self.ask(
                "Install a small mod that makes plugins' skills and subagents obey their states?",
            );
            self.note(format!("The mod in {} only reads your settings. `skillshelf setup --remove` takes it away.", self.show(&setup.states_mod.folder)));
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
