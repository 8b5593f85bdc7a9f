//! What other agents were given of a skill follows it, and so does what was held back from them.

use super::{Route, SyncedTie, Ties};
use crate::features::plan::draft::Draft;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Kind, SKILL_FILE};
use crate::source::agents::{SyncTarget, Target};
use crate::store::decisions::Topic;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// A skill's place in one agent's folder, before and after it moves.
#[derive(Clone, Debug)]
pub struct Placing {
    pub agent: String,
    pub from: PathBuf,
    /// `None` if the agent has no folder in the new scope.
    pub to: Option<PathBuf>,
}

impl Route {
    /// One for each agent. Several may share a folder.
    pub fn placings(&self, shelf: &SurveyedShelf) -> Vec<Placing> {
        let is_shareable = self.before.kind == Kind::Skill
            && shelf.setup().root_for(self.before.scope) == Some(self.old_root());
        if !is_shareable || self.row.is_none() {
            return Vec::new();
        }
        let agents = &shelf.survey.agents;
        let mut placings = Vec::new();
        for agent in agents.iter().filter(|it| it.scope == self.before.scope) {
            // A folder that several agents read was filled for those that are installed.
            let is_reader = |other: &SyncTarget| other.found && other.folder == agent.folder;
            if !agent.found && agents.iter().any(is_reader) {
                continue;
            }
            let in_new_scope = agents
                .iter()
                .find(|other| other.name == agent.name && other.scope == self.after.scope);
            placings.push(Placing {
                agent: agent.name.clone(),
                from: agent.folder.join(self.before.name.as_str()),
                to: in_new_scope.map(|agent| agent.folder.join(self.after.name.as_str())),
            });
        }
        placings
    }
}

impl Draft<'_> {
    pub(super) fn carry_sharing(&mut self, route: &Route, ties: &Ties) -> Result<()> {
        for synced in &ties.synced {
            self.carry_synced(route, synced)?;
        }
        let survey = &self.shelf.survey;
        for placing in route.placings(self.shelf) {
            if survey.synced.get(&placing.from) == Some(&Target::Changed) {
                self.note(format!(
                    "{} was changed after it was synced, and stays as it is.",
                    self.show(&placing.from)
                ));
            }
            if survey.holds.contains(&*placing.from.to_string_lossy()) {
                self.carry_hold(&placing);
            }
        }
        self.carry_choices(route)
    }

    /// A skill that was chosen for an agent by name stays chosen under its new one.
    fn carry_choices(&mut self, route: &Route) -> Result<()> {
        let shelf = self.shelf;
        let old_name = route.before.name.as_str();
        let new_name = route.after.name.to_string();
        for agent in shelf.survey.agents.iter() {
            if agent.scope != route.before.scope || agent.scope != route.after.scope {
                continue;
            }
            let before = shelf.sync_choice(agent);
            let mut choice = before.clone();
            for selector in choice.only.iter_mut().flatten() {
                if selector == old_name {
                    selector.clone_from(&new_name);
                }
            }
            for names in [&mut choice.named, &mut choice.switched_off] {
                if names.remove(old_name) {
                    names.insert(new_name.clone());
                }
            }
            if choice != before {
                self.record_choice(agent, &choice)?;
            }
        }
        Ok(())
    }

    fn carry_synced(&mut self, route: &Route, synced: &SyncedTie) -> Result<()> {
        let Placing { agent, from, to } = &synced.placing;
        let is_still_there = !self.is_vacated(from);
        if is_still_there {
            self.forget(Topic::Sync, from.to_string_lossy());
        }
        let free_place = to.as_ref().filter(|to| !self.is_filled(to));
        match (free_place, &synced.link) {
            (Some(to), None) if is_still_there => {
                self.move_path(from, to);
                if let Some(edit) = &synced.name_edit {
                    self.edit_name(&to.join(SKILL_FILE), edit);
                }
                self.record_synced(to, synced)?;
                return Ok(());
            }
            (Some(to), Some(target)) => {
                self.create_link(to, target);
                self.record_synced(to, synced)?;
            }
            // A folder that it shared has given its one copy to another agent, or it has none there.
            _ if free_place.is_some() || to.is_none() => self.note(format!(
                "{agent} loses {}: nothing is synced to it there.",
                route.before.name
            )),
            _ => {}
        }
        if is_still_there {
            self.trash(from);
        }
        Ok(())
    }

    fn record_synced(&mut self, path: &Path, synced: &SyncedTie) -> Result<()> {
        let record = serde_json::to_value(&synced.record)?;
        self.record(Topic::Sync, path.to_string_lossy(), record);
        Ok(())
    }

    fn carry_hold(&mut self, placing: &Placing) {
        let old_key = placing.from.to_string_lossy();
        if self.recorded(Topic::Hold, &old_key).is_none() {
            self.forget(Topic::Hold, old_key);
        }
        let Some(to) = &placing.to else {
            return;
        };
        let key = to.to_string_lossy().into_owned();
        // Another agent that shares the new folder may just have been given the skill there.
        if self.recorded(Topic::Hold, &key).is_none() && !self.is_filled(to) {
            self.record(Topic::Hold, key, true);
        }
    }
}
