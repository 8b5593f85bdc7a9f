//! Sets a project's focus in its local settings, and takes it back.

use super::unwanted::Unwanted;
use super::{ArrangeNote, ArrangeRejection, ArrangeSummary};
use crate::agent::claude::settings::{Layer, SettingsLevel};
use crate::change::{Dialect, Key, Step};
use crate::plan::draft::Draft;
use crate::plan::settings::Assignment;
use crate::plan::{Note, Rejection};
use crate::shelf::focus::{Focus, Switch, Wanted, subject};
use crate::store::decisions::Topic;
use serde_json::Value;
use std::collections::BTreeMap;

/// A key that an earlier focus set, and that nobody has changed since.
struct OwnKey<'a> {
    switch: Switch,
    name: &'a str,
    before: &'a Option<Value>,
}

impl<'a> Draft<'a> {
    /// The result is that of clearing the earlier focus first, without the steps that would cancel out.
    pub(super) fn focus(&mut self, wanted: &Wanted) -> Result<ArrangeSummary, Rejection> {
        let shelf = self.shelf;
        if self.settings.file(SettingsLevel::Project).is_none() {
            return Err(ArrangeRejection::NoProjectToFocus.into());
        }
        let file = self.local_file()?;
        if wanted.used && wanted.selectors.is_empty() && shelf.wanted_keys(wanted).is_empty() {
            return Err(ArrangeRejection::NothingUsedHere.into());
        }

        let own_keys = self.own_keys(file);
        let mut unfocused = self.settings.clone();
        for key in &own_keys {
            unfocused.edit(
                &file.path,
                &[key.switch.map(), key.name],
                key.before.clone(),
            );
        }
        let unwanted = Unwanted::find(shelf, &unfocused, wanted);
        let value_before = |switch: Switch, name: &&str| {
            let file = unfocused.file(SettingsLevel::Local);
            let value = file.and_then(|file| file.get(&[switch.map(), name]));
            ((*name).to_owned(), value.cloned())
        };
        let skills: BTreeMap<_, _> = unwanted
            .skills
            .iter()
            .map(|name| value_before(Switch::Skill, name))
            .collect();
        let plugins: BTreeMap<_, _> = unwanted
            .plugins
            .iter()
            .map(|id| value_before(Switch::Plugin, id))
            .collect();
        let subjects = shelf.rows.iter().filter_map(subject);
        let others =
            subjects.filter(|name| !skills.contains_key(*name) && !plugins.contains_key(*name));
        let focus = Focus {
            wanted: wanted.clone(),
            passed_over: others.map(str::to_owned).collect(),
            skills,
            plugins,
        };

        // The new keys come first, so that the file is never empty on the way.
        self.set_keys(&focus)?;
        for key in &own_keys {
            if !focus.keys(key.switch).contains_key(key.name) {
                self.put_back(file, key);
            }
        }
        self.note(Note::Arrange(ArrangeNote::FocusSets {
            skills: focus.skills.len(),
            plugins: focus.plugins.keys().cloned().collect(),
        }));
        for note in unwanted.notes {
            self.note(Note::Arrange(note));
        }
        if shelf.focus() != Some(&focus) {
            self.record_focus(file, Some(serde_json::to_value(focus)?));
        }
        Ok(ArrangeSummary::Focus(wanted.clone()))
    }

    pub(super) fn clear_focus(&mut self) -> Result<ArrangeSummary, Rejection> {
        let Some(focus) = self.shelf.focus() else {
            self.note(Note::Arrange(ArrangeNote::NoFocus));
            return Ok(ArrangeSummary::ClearFocus);
        };
        let file = self.local_file()?;
        for key in &self.own_keys(file) {
            self.put_back(file, key);
        }
        let mut changed = Vec::new();
        for switch in Switch::ALL {
            for name in focus.keys(switch).keys() {
                if file.get(&[switch.map(), name]).is_some() && !switch.is_set(file, name) {
                    changed.push(name.clone());
                }
            }
        }
        if !changed.is_empty() {
            self.note(Note::Arrange(ArrangeNote::ChangedSinceFocus(changed)));
        }
        self.record_focus(file, None);
        Ok(ArrangeSummary::ClearFocus)
    }

    /// An invalid file reads as empty, which would pass for the user having taken every key out.
    fn local_file(&self) -> Result<&'a Layer, Rejection> {
        let settings = &self.shelf.setup().settings;
        let file = settings
            .file(SettingsLevel::Local)
            .ok_or(ArrangeRejection::NoProjectToFocus)?;
        if let Some(invalid) = &file.invalid {
            return Err(Rejection::InvalidSettings {
                file: file.path.clone(),
                cause: invalid.cause.clone(),
            });
        }
        Ok(file)
    }

    fn own_keys(&self, file: &Layer) -> Vec<OwnKey<'a>> {
        let Some(focus) = self.shelf.focus() else {
            return Vec::new();
        };
        let mut keys = Vec::new();
        for switch in Switch::ALL {
            for (name, before) in focus.keys(switch) {
                if switch.is_set(file, name) {
                    keys.push(OwnKey {
                        switch,
                        name,
                        before,
                    });
                }
            }
        }
        keys
    }

    fn set_keys(&mut self, focus: &Focus) -> Result<(), Rejection> {
        for switch in Switch::ALL {
            for name in focus.keys(switch).keys() {
                self.assign(&Assignment {
                    key: Key::within(switch.map(), name),
                    value: switch.value(),
                    is_default: false,
                    level: SettingsLevel::Local,
                    level_was_named: true,
                })?;
            }
        }
        Ok(())
    }

    fn put_back(&mut self, file: &Layer, key: &OwnKey<'_>) {
        self.push(Step::Key {
            file: file.path.clone(),
            dialect: Dialect::Settings,
            key: Key::within(key.switch.map(), key.name),
            value: key.before.clone(),
        });
    }

    fn record_focus(&mut self, file: &Layer, value: Option<Value>) {
        self.push(Step::Record {
            topic: Topic::Focus,
            key: file.path.to_string_lossy().into_owned(),
            value,
        });
    }
}
