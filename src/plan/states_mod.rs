//! Installs our mod when a state needs it, keeps it current, and takes it away.

use super::draft::Draft;
use super::remarks::{Note, Question, SettingNote};
use crate::agent::claude::settings::{SettingsLevel, State};
use crate::agent::claude::states_mod::{ID, LOAD_FIRST};
use crate::change::{Content, Dialect, Key, Step};
use crate::shelf::Row;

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
