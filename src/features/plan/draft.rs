//! A plan in the making.

use super::{Advice, Plan, Summary, refusals};
use crate::agent::claude::settings::Settings;
use crate::disk::configs::Dialect;
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Root, Scope};
use crate::skill::identity::SkillKey;
use crate::store::decisions::Topic;
use crate::store::step::Step;
use crate::words::some_of;
use anyhow::Result;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The steps so far, and what they change.
///
/// The shelf stays as it was before the first step. So that a later request sees the results of an
/// earlier one, every step goes through [`Draft::push`], and the rules ask the draft about
/// settings, paths and records. A second `new deploy` is thus refused, and one that follows
/// `archive deploy` is not.
pub struct Draft<'a> {
    pub shelf: &'a SurveyedShelf,
    /// As the steps so far leave them.
    pub settings: Settings,
    /// Its steps are added only through [`Draft::push`].
    pub plan: Plan,
    /// Several skills can give rise to one sentence, which is said once.
    notes: IndexSet<String>,
    paths: FxHashMap<PathBuf, PathChange>,
    /// By key, whether each topic's record is set after the last step that wrote it.
    records: FxHashMap<String, Vec<(Topic, bool)>>,
}

/// The last thing that a step did to a path.
#[derive(Clone, Copy, PartialEq)]
enum PathChange {
    Filled,
    Vacated,
}

impl<'a> Draft<'a> {
    pub fn new(shelf: &'a SurveyedShelf) -> Draft<'a> {
        Draft {
            shelf,
            settings: shelf.setup().settings.clone(),
            plan: Plan::default(),
            notes: IndexSet::new(),
            paths: FxHashMap::default(),
            records: FxHashMap::default(),
        }
    }

    pub fn finish(self, summary: Summary) -> Plan {
        let mut plan = self.plan;
        plan.change.summary = summary.order;
        plan.change.project = self.shelf.setup().main_checkout();
        plan.done = summary.done;
        plan.notes = Vec::from_iter(self.notes);
        plan
    }

    pub fn push(&mut self, step: Step) {
        match &step {
            Step::Key {
                file,
                dialect: Dialect::Settings,
                key,
                value,
            } => {
                self.settings.edit(file, &key.path(), value.clone());
            }
            Step::Item {
                file,
                dialect: Dialect::Settings,
                list,
                item,
                present,
            } => {
                let mut layers = self.settings.layers.iter();
                let layer = layers.find(|layer| layer.path == *file);
                let items = layer.and_then(|layer| layer.get(&list.path())?.as_array());
                let mut items = items.cloned().unwrap_or_default();
                items.retain(|other| other != item);
                if *present {
                    items.push(item.clone());
                }
                self.settings.edit(file, &list.path(), Some(items.into()));
            }
            Step::Move { from, to } => {
                self.paths.insert(from.clone(), PathChange::Vacated);
                self.paths.insert(to.clone(), PathChange::Filled);
            }
            Step::Trash { path } => {
                self.paths.insert(path.clone(), PathChange::Vacated);
            }
            Step::Create { path, .. } => {
                self.paths.insert(path.clone(), PathChange::Filled);
            }
            Step::Record { topic, key, value } => {
                let written = self.records.entry(key.clone()).or_default();
                written.push((*topic, value.is_some()));
            }
            Step::Key { .. } | Step::Item { .. } | Step::Text { .. } | Step::Prune { .. } => {}
        }
        self.plan.change.steps.push(step);
    }

    /// What arrives from now on is new. A review that changes nothing leaves no trace.
    pub fn note_review(&mut self) {
        if !self.plan.change.steps.is_empty() {
            let folder = self.shelf.agent().folder(self.shelf.env());
            let now = self.shelf.now();
            self.record(Topic::Reviewed, folder.to_string_lossy(), now.0);
        }
    }

    /// Sets one of skillshelf's own records.
    pub fn record(&mut self, topic: Topic, key: impl Into<String>, value: impl Into<Value>) {
        self.set_record(topic, key, Some(value.into()));
    }

    pub fn forget(&mut self, topic: Topic, key: impl Into<String>) {
        self.set_record(topic, key, None);
    }

    pub fn set_record(&mut self, topic: Topic, key: impl Into<String>, value: Option<Value>) {
        let key = key.into();
        self.push(Step::Record { topic, key, value });
    }

    pub fn trash(&mut self, path: &Path) {
        self.push(Step::Trash {
            path: path.to_owned(),
        });
    }

    /// Whether a step has put something at `path`.
    pub fn is_filled(&self, path: &Path) -> bool {
        self.paths.get(path) == Some(&PathChange::Filled)
    }

    /// Whether a step has taken away what was at `path`.
    pub fn is_vacated(&self, path: &Path) -> bool {
        self.paths.get(path) == Some(&PathChange::Vacated)
    }

    /// Whether something is at `path` now, given whether something was before the first step.
    pub fn is_taken(&self, path: &Path, was_taken: bool) -> bool {
        match self.paths.get(path) {
            Some(change) => *change == PathChange::Filled,
            None => was_taken,
        }
    }

    /// Whether a step has taken this row's files away.
    pub fn has_left(&self, row: &Row) -> bool {
        let entry = row.candidate.entry.as_deref();
        entry.is_some_and(|entry| self.is_vacated(entry))
    }

    /// Whether a record is set now, or `None` if no step has written it.
    pub fn recorded(&self, topic: Topic, key: &str) -> Option<bool> {
        let written = self.records.get(key)?;
        let (_, is_set) = written.iter().rfind(|(other, _)| *other == topic)?;
        Some(*is_set)
    }

    /// Fails if one of the rows has gone, from the shelf or by an earlier step.
    pub fn rows(&self, keys: &[SkillKey]) -> Result<Vec<&'a Row>> {
        keys.iter().map(|key| self.row(key)).collect()
    }

    pub fn row(&self, key: &SkillKey) -> Result<&'a Row> {
        match self.shelf.row(key) {
            Some(row) if !self.has_left(row) => Ok(row),
            _ => Err(refusals::not_on_shelf(self.shelf.env(), key)),
        }
    }

    /// The folder that gets the user's or the project's new skills.
    pub fn root_for(&self, scope: Scope) -> Result<&'a Arc<Root>> {
        self.shelf
            .setup()
            .root_for(scope)
            .ok_or_else(refusals::no_project)
    }

    /// A path as the user reads it.
    pub fn show(&self, path: &Path) -> String {
        self.shelf.env().show(path)
    }

    pub fn show_some(&self, paths: &[PathBuf]) -> String {
        some_of(paths.iter().map(|path| self.show(path)))
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.insert(note.into());
    }

    /// A change has one question, so the first stands.
    pub fn ask(&mut self, question: impl Into<String>) {
        self.plan.question.get_or_insert(question.into());
    }

    pub fn has_remarks(&self) -> bool {
        self.plan.question.is_some() || !self.notes.is_empty()
    }

    pub fn advise(&mut self, advice: Advice) {
        self.plan.advice.insert(advice);
    }
}

pub fn names_of(rows: &[&Row]) -> Vec<String> {
    rows.iter().map(|row| row.name().to_owned()).collect()
}
