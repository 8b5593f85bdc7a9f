//! A state belongs to a name. So a rename carries it to the new name, in every file that sets it.

use super::{Route, Ties};
use crate::agent::claude::settings::{Layer, OVERRIDES, SettingsLevel};
use crate::agent::inventory::{AgentSkill, ConfigOrigin, Inventory, OffSwitch, SwitchRule};
use crate::agent::outcome::State;
use crate::agent::switch::Switching;
use crate::env::parent;
use crate::features::plan::draft::Draft;
use crate::features::plan::settings::{Assignment, level_for_key};
use crate::shelf::Row;
use crate::skill::candidate::{Candidate, Scope};
use crate::store::step::{Key, Step};
use anyhow::Result;
use serde_json::Value;

impl Draft<'_> {
    pub(super) fn carry_states(&mut self, row: &Row, route: &Route, ties: &Ties) -> Result<()> {
        if route.is_rename() {
            let layers = &self.shelf.setup().settings.layers;
            for layer in layers.iter().chain(&ties.other_settings) {
                self.rename_state_in(layer, route);
            }
            self.note_lapsing_denials(row, route);
        }
        if route.after.scope == Scope::User && route.changes_root() {
            self.widen_state(row, route);
        }
        self.keep_state_in_force(row, route)
    }

    fn rename_state_in(&mut self, layer: &Layer, route: &Route) {
        let old_name = route.before.name.as_str();
        let new_name = route.after.name.as_str();
        let state = layer.get(&[OVERRIDES, old_name]);
        let file = self.show(&layer.path);
        if layer.level == SettingsLevel::Managed {
            if state.is_some() {
                let note = format!(
                    "An administrator has set the state of {old_name}, in {file}, which will not reach the new name."
                );
                self.object(old_name, note);
            }
            return;
        }
        if layer.invalid.is_some() {
            if layer.text.is_empty() || layer.text.contains(old_name) {
                self.note(format!(
                    "{file} cannot be read, so a state that it gives {old_name} does not follow."
                ));
            }
            return;
        }
        // A state that a deleted skill has left under the new name is not this one's.
        let left_over = layer.get(&[OVERRIDES, new_name]);
        if state != left_over && !self.reaches_another(layer, new_name, route) {
            self.write_state(layer, new_name, state);
            if left_over.is_some() {
                self.note(format!("{file} has a state for {new_name}, perhaps for another project's skill. That state is dropped."));
            }
        }
        if state.is_some() && !self.reaches_another(layer, old_name, route) {
            self.write_state(layer, old_name, None);
        }
    }

    /// Whether a state for `name` in this file is also that of a skill that does not move.
    fn reaches_another(&self, layer: &Layer, name: &str, route: &Route) -> bool {
        let folder = parent(parent(&layer.path));
        let is_reached = |other: &Candidate| match other.project() {
            Some(project) if layer.level != SettingsLevel::User => {
                folder.starts_with(project) || project.starts_with(folder)
            }
            _ => true,
        };
        self.others_named(name, route).into_iter().any(is_reached)
    }

    /// A project's skill that was turned down is turned down for all projects once it is in all.
    fn widen_state(&mut self, row: &Row, route: &Route) {
        let name = route.after.name.as_str();
        let settings = &self.shelf.setup().settings;
        let Some(user_file) = settings.file(SettingsLevel::User) else {
            return;
        };
        let Some((state, layer)) = settings.state(&route.before.name) else {
            return;
        };
        let is_projects = matches!(layer.level, SettingsLevel::Project | SettingsLevel::Local);
        let is_shared = self.reaches_another(user_file, name, route);
        if !is_projects || row.outcome.state == State::On || is_shared {
            return;
        }
        self.write_state(user_file, name, Some(&state.as_str().into()));
        // The project's own file is others' too, and stays.
        if layer.level == SettingsLevel::Local {
            self.write_state(layer, name, None);
        }
    }

    /// Files that other skills share may not have been written, so the outcome is checked.
    fn keep_state_in_force(&mut self, row: &Row, route: &Route) -> Result<()> {
        let name = route.after.name.as_str();
        let in_force = self
            .settings
            .state(name)
            .map_or(State::On, |(state, _)| state);
        if in_force == row.outcome.state {
            return Ok(());
        }
        let level = match route.after.project() {
            Some(_) => SettingsLevel::Local,
            None => level_for_key(&self.settings, &[OVERRIDES, name]),
        };
        self.assign(&Assignment {
            key: Key::within(OVERRIDES, name),
            value: row.outcome.state.as_str().into(),
            is_default: row.outcome.state == State::On,
            level,
            level_was_named: false,
        })
    }

    /// Permissions are not skillshelf's to write, and one must not end unnoticed.
    fn note_lapsing_denials(&mut self, row: &Row, route: &Route) {
        for denial in self.shelf.setup().settings.denials() {
            if denial.blocks(row.name()) && !denial.blocks(&route.after.name) {
                let note = format!(
                    "The deny rule {} in {} will no longer stop the model from calling it.",
                    denial.rule,
                    self.show(&denial.layer.path)
                );
                self.object(&route.before.name, note);
            }
        }
    }

    fn write_state(&mut self, layer: &Layer, name: &str, state: Option<&Value>) {
        self.push(Step::setting(
            &layer.path,
            Key::within(OVERRIDES, name),
            state.cloned(),
        ));
    }

    pub(super) fn carry_switches(&mut self, route: &Route, ties: &Ties) {
        for inventory in self.shelf.inputs.inventories.iter() {
            for skill in &inventory.skills {
                if let Some(switch) = &skill.switch
                    && let Some(moved) = as_moved(skill, route, ties)
                    && lapses(switch, skill, &moved)
                    && self
                        .carry_switch(inventory, switch, skill, &moved)
                        .is_none()
                {
                    let name = &route.before.name;
                    let agent = inventory.agent.title();
                    let note = format!("{name} is off in {agent}, and may be on there afterwards.");
                    self.object(name, note);
                }
            }
        }
    }

    /// `None` if no edit of the agent's config would keep it off.
    fn carry_switch(
        &mut self,
        inventory: &Inventory,
        switch: &OffSwitch,
        skill: &AgentSkill,
        moved: &AgentSkill,
    ) -> Option<()> {
        let shelf = self.shelf;
        let agent = inventory.agent;
        let ConfigOrigin::File(file) = &switch.origin else {
            return None;
        };
        let project = shelf.setup().project();
        let is_projects = agent.has_project_switch()
            && file.starts_with(project)
            && !file.starts_with(agent.folder(shelf.env()));
        let turning_off = Switching {
            env: shelf.env(),
            inventory,
            configs: shelf.survey.agent_configs.get(&agent)?,
            skills: &[moved],
            on: false,
            project: is_projects.then_some(project),
        };
        let mut edits = turning_off.edits().ok()?;

        let mut namesakes = inventory
            .skills
            .iter()
            .filter(|other| other.name == skill.name);
        if namesakes.all(|other| other.real == skill.real) {
            let tidying = Switching {
                skills: &[skill],
                on: true,
                project: None,
                ..turning_off
            };
            let tidied = tidying.edits().ok()?.into_iter();
            edits.extend(tidied.filter(|edit| edit.removes_from().is_some()));
        }
        for edit in edits {
            self.push(edit);
        }
        Some(())
    }
}

/// As the agent would have it afterwards. `None` unless it is the skill that moves, or a copy of that.
fn as_moved(skill: &AgentSkill, route: &Route, ties: &Ties) -> Option<AgentSkill> {
    let real = ties.real_files.get(skill.real.as_ref()?)?;
    // These agents go by the `name` field, and by the folder only where there is none.
    let states_name = route
        .before
        .doc
        .as_ref()
        .is_some_and(|doc| doc.name.is_some());
    let mut moved = skill.clone();
    moved.real = Some(real.clone());
    if ties.name_edit.is_some() || !states_name {
        moved.name = route.after.name.to_string();
    }
    Some(moved)
}

fn lapses(switch: &OffSwitch, skill: &AgentSkill, moved: &AgentSkill) -> bool {
    match &switch.rule {
        SwitchRule::Name | SwitchRule::Pattern(_) => skill.name != moved.name,
        SwitchRule::Path => skill.real != moved.real,
        _ => false,
    }
}
