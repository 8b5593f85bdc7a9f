//! Sets a project's focus in its local settings, and takes it back.

use crate::agent::claude::settings::{Layer, OVERRIDES, PLUGINS, Settings, SettingsLevel};
use crate::agent::outcome::{State, Status};
use crate::agent::reason::Reason;
use crate::error::refuse;
use crate::features::plan::draft::Draft;
use crate::features::plan::settings::Assignment;
use crate::features::plan::{Summary, refusals};
use crate::features::review::lowest_safe_state;
use crate::shelf::focus::{Focus, FocusKey, Wanted, is_subject, what_it_sets};
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::store::decisions::Topic;
use crate::store::step::Step;
use crate::words::{count, some_of};
use anyhow::Result;
use rustc_hash::FxHashSet;

impl<'a> Draft<'a> {
    /// It replaces the focus that there is.
    pub fn focus(&mut self, wanted: &Wanted) -> Result<Summary> {
        self.set_focus(wanted)?;
        let object = format!("this project on {}", wanted.text());
        Ok(Summary::new("focus", "focused", object))
    }

    pub fn clear_focus(&mut self) -> Result<Summary> {
        self.take_focus_back()?;
        Ok(Summary::new("clear", "cleared", "this project's focus"))
    }

    /// The result is that of clearing the earlier focus first, without the steps that would cancel out.
    fn set_focus(&mut self, wanted: &Wanted) -> Result<()> {
        let shelf = self.shelf;
        if self.root_for(Scope::Project).is_err()
            && self.settings.file(SettingsLevel::Project).is_none()
        {
            return Err(no_project());
        }
        if wanted.used && wanted.selectors.is_empty() && shelf.wanted_keys(wanted).is_empty() {
            return Err(refuse(
                "the history has no use of a skill in this project",
                "Name the skills that it needs. Nothing was changed.",
            ));
        }

        if !shelf.agent().has_gentle_states() {
            return self.switch_focus(Some(wanted));
        }
        let file = self.local_file()?;
        // The keys that an earlier focus set, and that nobody has changed since.
        let earlier_keys = shelf.focus().into_iter().flat_map(Focus::keys);
        let own_keys: Vec<_> = earlier_keys.filter(|key| key.is_set(file)).collect();
        let mut unfocused = self.settings.clone();
        for key in &own_keys {
            unfocused.edit(&file.path, &[key.map, key.name], key.before.clone());
        }
        let mut focus = Focus {
            wanted: wanted.clone(),
            ..Focus::default()
        };
        let wanted_keys = shelf.wanted_keys(wanted);
        let local = unfocused.file(SettingsLevel::Local);
        for row in shelf.rows.iter().filter(|row| is_subject(row)) {
            let name = row.name().to_owned();
            let state = lowest_safe_state(shelf, row);
            let is_that_low = unfocused.state(&name).is_some_and(|(now, _)| now >= state);
            if is_that_low || !is_unwanted(shelf, &unfocused, &wanted_keys, row) {
                focus.passed_over.insert(name);
                continue;
            }
            let before = local
                .and_then(|file| file.get(&[OVERRIDES, &name]))
                .cloned();
            self.provide_mod(row, state);
            match state {
                State::NameOnly => focus.name_only.insert(name, before),
                _ => focus.skills.insert(name, before),
            };
        }

        // The new keys come first, so that the file is never empty on the way.
        for key in focus.keys() {
            self.assign(&Assignment {
                key: key.key(),
                value: key.value,
                is_default: false,
                level: SettingsLevel::Local,
                level_was_named: true,
            })?;
        }
        for key in &own_keys {
            let is_set_anew =
                focus.skills.contains_key(key.name) || focus.name_only.contains_key(key.name);
            if !is_set_anew {
                self.put_back(file, key);
            }
        }

        if focus.skills.is_empty() && focus.name_only.is_empty() {
            self.note("There is nothing else to turn down here.");
        } else {
            let states = what_it_sets(focus.skills.len(), focus.name_only.len(), 0);
            self.note(format!("With this focus: {states}."));
        }
        self.note_selected_but_down(&unfocused, wanted);
        self.record_focus(Some(&focus))
    }

    /// A skill that was used here and is user-only already is most likely meant to be typed, so only
    /// those count that a selector names.
    fn note_selected_but_down(&mut self, unfocused: &Settings, wanted: &Wanted) {
        let shelf = self.shelf;
        let selected = shelf.wanted_keys(&Wanted {
            used: false,
            ..wanted.clone()
        });
        let mut names = Vec::new();
        let skills = shelf.skills().iter();
        for row in skills.filter(|row| selected.contains(&row.key)) {
            let state = unfocused.state(row.name());
            let is_hidden = state.is_some_and(|(state, _)| state >= State::UserInvocableOnly);
            let plugin = shelf.setup().plugin_of(&row.candidate);
            let is_off = plugin.is_some_and(|plugin| !plugin.is_on(unfocused));
            if (is_hidden || is_off) && row.outcome.status != Status::Shadowed {
                names.push(row.name().to_owned());
            }
        }
        if !names.is_empty() {
            let names = some_of(names);
            self.note(format!(
                "Selected, but left turned down as you had set it: {names}."
            ));
        }
    }

    fn take_focus_back(&mut self) -> Result<()> {
        let Some(focus) = self.shelf.focus() else {
            self.note("This project has no focus.");
            return Ok(());
        };
        if !self.shelf.agent().has_gentle_states() {
            return self.switch_focus(None);
        }
        let file = self.local_file()?;
        let mut changed = Vec::new();
        for key in focus.keys() {
            if key.is_set(file) {
                self.put_back(file, &key);
            } else if file.get(&[key.map, key.name]).is_some() {
                changed.push(key.name);
            }
        }
        if !changed.is_empty() {
            let names = some_of(changed);
            self.note(format!("Left as you have set it since: {names}."));
        }
        self.record_focus(None)
    }

    /// An invalid file reads as empty, which would pass for the user having taken every key out.
    fn local_file(&self) -> Result<&'a Layer> {
        let settings = &self.shelf.setup().settings;
        let file = settings.file(SettingsLevel::Local).ok_or_else(no_project)?;
        refusals::require_valid(self.shelf.env(), file)?;
        Ok(file)
    }

    fn put_back(&mut self, file: &Layer, key: &FocusKey<'_>) {
        self.push(Step::setting(&file.path, key.key(), key.before.clone()));
    }

    /// `None` clears it.
    fn record_focus(&mut self, focus: Option<&Focus>) -> Result<()> {
        if self.shelf.focus() != focus {
            let path = self.shelf.focus_path().unwrap_or_default();
            let value = focus.map(serde_json::to_value).transpose()?;
            self.set_record(Topic::Focus, path.to_string_lossy(), value);
        }
        Ok(())
    }

    /// For an agent whose only switch is on and off. What must stay callable stays on. With nothing
    /// `wanted`, the focus is cleared.
    fn switch_focus(&mut self, wanted: Option<&Wanted>) -> Result<()> {
        let shelf = self.shelf;
        let was_set = |row: &Row| {
            shelf
                .focus()
                .is_some_and(|focus| focus.off.contains(row.name()))
        };
        let wanted_keys = wanted.map(|wanted| shelf.wanted_keys(wanted));
        let mut focus = Focus {
            wanted: wanted.cloned().unwrap_or_default(),
            ..Focus::default()
        };
        let mut to_turn_on = Vec::new();
        let mut to_turn_off = Vec::new();
        for row in shelf.rows.iter().filter(|row| is_subject(row)) {
            let is_needed = wanted_keys
                .as_ref()
                .is_none_or(|keys| stays(shelf, keys, row))
                || lowest_safe_state(shelf, row) == State::NameOnly;
            if !is_needed && (row.wants_description() || was_set(row)) {
                focus.off.insert(row.name().to_owned());
                to_turn_off.push(row.key.clone());
                continue;
            }
            focus.passed_over.insert(row.name().to_owned());
            if was_set(row) && row.outcome.state == State::Off {
                to_turn_on.push(row.key.clone());
            }
        }
        // Even with nothing to turn off, an agent that has no switch for one project must say so.
        self.set_state(&to_turn_off, State::Off, Some(SettingsLevel::Local))?;
        self.set_state(&to_turn_on, State::On, Some(SettingsLevel::Local))?;
        if wanted.is_none() {
            return self.record_focus(None);
        }
        self.note(format!("With this focus: {} off here, since {} has no gentler state. Those that something mentions stay on.", count(focus.off.len(), "skill"), shelf.agent().title()));
        self.record_focus(Some(&focus))
    }
}

/// A state belongs to a name, so it would reach every copy.
fn stays(shelf: &Shelf, wanted: &FxHashSet<&SkillKey>, row: &Row) -> bool {
    let mut copies = [row].into_iter().chain(shelf.namesakes(row));
    copies.any(|copy| {
        copy.kept || wanted.contains(&copy.key) || copy.candidate.scope == Scope::Project
    })
}

/// The shelf may still show an earlier focus. `unfocused` are the settings without it.
fn is_unwanted(
    shelf: &Shelf,
    unfocused: &Settings,
    wanted: &FxHashSet<&SkillKey>,
    row: &Row,
) -> bool {
    if stays(shelf, wanted, row) || unfocused.managed(&[OVERRIDES, row.name()]).is_some() {
        return false;
    }
    let mut is_live = row.outcome.status.is_live();
    if let Some(plugin) = shelf.setup().plugin_of(&row.candidate) {
        // One that lies in the project, or that the project turns on, is as good as its own.
        let level = unfocused
            .decide(&[PLUGINS, &plugin.id])
            .map(|(_, layer)| layer.level);
        let is_projects = matches!(level, Some(SettingsLevel::Project | SettingsLevel::Local))
            || plugin
                .root
                .starts_with(shelf.setup().project().join(".claude"));
        if is_projects || !plugin.is_on(unfocused) {
            return false;
        }
        is_live |= matches!(row.outcome.reason, Some(Reason::PluginOff { .. }));
    }
    is_live && !row.candidate.hidden_from_model()
}

fn no_project() -> anyhow::Error {
    refuse(
        "there is no project here: this folder's settings are your own",
        "Start in a project's folder, or add -C DIR.",
    )
}
