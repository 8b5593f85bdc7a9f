//! Puts a value in force in Claude Code's layered settings, with the fewest edits.

use super::draft::Draft;
use super::refusals;
use crate::agent::claude::plugins::{self, Plugin};
use crate::agent::claude::settings::{Layer, OVERRIDES, PLUGINS, Settings, SettingsLevel};
use crate::agent::outcome::State;
use crate::error::refuse;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::source::git::GitStatus;
use crate::store::step::{Key, Step};
use anyhow::Result;
use serde_json::Value;

/// A value for a key, and where to save it.
pub struct Assignment {
    pub key: Key,
    pub value: Value,
    /// Whether the key means this value when no file sets it.
    pub is_default: bool,
    pub level: SettingsLevel,
    /// Whether the user named the level. Then that level must hold the value, even if another
    /// puts it in force already.
    pub level_was_named: bool,
}

/// Where a row's state is saved unless the user names a level.
pub fn default_level(shelf: &Shelf, row: &Row) -> SettingsLevel {
    level_for_row(&shelf.setup().settings, row)
}

pub fn level_for_row(settings: &Settings, row: &Row) -> SettingsLevel {
    if row.candidate.project().is_some() {
        return SettingsLevel::Local;
    }
    let level = level_for_key(settings, &[OVERRIDES, row.name()]);
    // A plugin that only this project turns on is as good as the project's.
    match (row.candidate.scope, &row.candidate.plugin) {
        (Scope::Plugin, Some(id)) => level.max(level_for_key(settings, &[PLUGINS, id])),
        _ => level,
    }
}

/// The user's file, unless the project decides the key now: then only the local file can win.
pub fn level_for_key(settings: &Settings, key: &[&str]) -> SettingsLevel {
    match settings.decide(key).map(|(_, layer)| layer.level) {
        Some(SettingsLevel::Project | SettingsLevel::Local) => SettingsLevel::Local,
        _ => SettingsLevel::User,
    }
}

impl Draft<'_> {
    /// Puts the value in force, or fails and names the file that wins.
    pub fn assign(&mut self, assignment: &Assignment) -> Result<()> {
        let Some(target) = self.settings.file(assignment.level) else {
            return Err(refusals::no_project_settings());
        };
        let may_skip = !assignment.level_was_named && target.invalid.is_none();
        if may_skip && assignment.follows_from(self.settings.layers.iter()) {
            return Ok(());
        }

        let steps = assignment.steps(&self.settings, target);
        let creates_local_file =
            assignment.level == SettingsLevel::Local && !target.exists && !steps.is_empty();
        if creates_local_file
            && self.shelf.survey.git.get(&target.path) == Some(&GitStatus::Visible)
        {
            let file = self.show(&target.path);
            self.note(format!("Git does not ignore the new {file}, which is meant to stay private. Add it to .gitignore."));
        }
        for step in steps {
            self.push(step);
        }

        match self.settings.decide(&assignment.key.path()) {
            Some((value, layer)) if *value != assignment.value => {
                let file = self.show(&layer.path);
                let key = &assignment.key.name;
                let hint = match layer.level {
                    SettingsLevel::Managed => {
                        "Only an administrator can change managed settings. Nothing was written."
                    }
                    _ => {
                        "Save it for this project (--to local), or change that file. Nothing was written."
                    }
                };
                let message = format!("{file} sets {key} to {value}, and that file wins");
                Err(refuse(message, hint))
            }
            _ => Ok(()),
        }
    }
}

impl Assignment {
    /// The edits after which this level gives the value: removals, one write, or none.
    fn steps(&self, settings: &Settings, target: &Layer) -> Vec<Step> {
        let key = self.key.path();
        // In a subfolder or a worktree there are two local files.
        let holders: Vec<&Layer> = settings
            .layers
            .iter()
            .filter(|layer| layer.level == self.level && layer.get(&key).is_some())
            .collect();

        // To turn something on, remove the key where that is enough. Only the layers below count:
        // a higher one may be private, and this level must be right without it.
        //
        //   user     project   "on", for the project
        //   unset    off       removes the project's key
        //   off      off       writes "on" in the project's file
        //
        // An "on" that is not the default is written out if this level has no key to remove.
        let is_on = self.value == true || self.value == State::On.as_str();
        let prefers_removal = self.is_default || (is_on && !holders.is_empty());
        let below = settings
            .layers
            .iter()
            .filter(|layer| layer.level < self.level);
        if prefers_removal && target.invalid.is_none() && self.follows_from(below) {
            return holders.iter().map(|layer| self.step(layer, None)).collect();
        }

        if target.get(&key) == Some(&self.value) {
            return Vec::new();
        }
        vec![self.step(target, Some(self.value.clone()))]
    }

    /// Whether these layers alone, from the lowest to the highest, give the value.
    fn follows_from<'a>(&self, layers: impl DoubleEndedIterator<Item = &'a Layer>) -> bool {
        let key = self.key.path();
        match layers.rev().find_map(|layer| layer.get(&key)) {
            Some(value) => *value == self.value,
            None => self.is_default,
        }
    }

    fn step(&self, layer: &Layer, value: Option<Value>) -> Step {
        Step::setting(&layer.path, self.key.clone(), value)
    }
}

impl Draft<'_> {
    /// Refuses a change that takes a plugin away from another that stays on. It is asked once all
    /// steps are known, so one change can turn both off, in either order.
    pub fn require_dependencies_stay(&mut self) -> Result<()> {
        let setup = self.shelf.setup();
        for plugin in setup.plugins.iter() {
            let stays = self.keeps_on(plugin);
            if !setup.is_on(plugin) && stays {
                if let Some(fault) = plugin
                    .fault
                    .clone()
                    .or_else(|| plugins::first_unmet(plugin, &setup.plugins, &self.settings))
                {
                    self.note(format!("{} will not load: {fault}.", plugin.id));
                }
            } else if setup.is_on(plugin) && !stays {
                let mut dependents = setup.dependents(&plugin.id);
                dependents.retain(|dependent| self.keeps_on(dependent));
                if let Some(Plugin { id: first, .. }) = dependents.first() {
                    let ids = plugins::ids(&dependents);
                    return Err(refuse(
                        format!("{ids} would stop loading without {}", plugin.id),
                        format!("Turn off what needs it first: skillshelf plugin off {first}"),
                    ));
                }
            }
        }
        Ok(())
    }

    /// Whether it is on and in its place after the steps so far.
    fn keeps_on(&self, plugin: &Plugin) -> bool {
        plugin.is_on(&self.settings) && !self.is_vacated(&plugin.root)
    }
}
