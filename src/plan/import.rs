//! Brings an exported shelf to this machine, and writes an export to a file.

use super::draft::Draft;
use super::{Advice, MachineNote, MachineSummary, Note, Package, Question, Rejection};
use crate::agent::claude::settings::{OVERRIDES, PLUGINS, SettingsLevel};
use crate::change::{Content, Dialect, Key, Step};
use crate::skill::candidate::{SKILL_FILE, Scope};
use crate::skill::name_field::NameEdit;
use crate::source::export_file::{ExportFile, without_home};
use crate::store::decisions::Topic;
use indexmap::IndexMap;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// An export file, with what could be fetched of it. A `Vec<String>` holds names of skills.
#[derive(Clone, Debug)]
pub struct Import {
    pub path: PathBuf,
    pub file: ExportFile,
    pub packages: Vec<Package>,
    /// What gives a package the name that it had been renamed to, by that name.
    pub name_edits: HashMap<String, NameEdit>,
    /// These are on the shelf already.
    pub present: Vec<String>,
    /// These packages are not the version that was exported.
    pub other_version: Vec<String>,
    /// These packages lack edits that were made to the exported copy.
    pub without_edits: Vec<String>,
    pub not_restored: Vec<NotRestored>,
}

#[derive(Clone, Debug)]
pub struct NotRestored {
    pub name: String,
    pub obstacle: RestoreObstacle,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RestoreObstacle {
    NoSource,
    /// It is in the archive here.
    Archived,
    /// Something that is no skill has its place.
    PathTaken(PathBuf),
    /// With the error's message.
    SourceFailed(String),
    /// The source with this label has neither its commit nor its hash.
    VersionGone(String),
    /// A copy would not work, for this reason.
    Defect(String),
}

impl Import {
    pub fn new(path: PathBuf, file: ExportFile) -> Import {
        Import {
            path,
            file,
            packages: Vec::new(),
            name_edits: HashMap::new(),
            present: Vec::new(),
            other_version: Vec::new(),
            without_edits: Vec::new(),
            not_restored: Vec::new(),
        }
    }

    pub fn leave_out(&mut self, name: String, obstacle: RestoreObstacle) {
        self.not_restored.push(NotRestored { name, obstacle });
    }

    /// Whether a source did not deliver. What the file or this machine rules out is no failure.
    pub fn has_failure(&self) -> bool {
        self.not_restored.iter().any(|skill| match skill.obstacle {
            RestoreObstacle::SourceFailed(_)
            | RestoreObstacle::VersionGone(_)
            | RestoreObstacle::Defect(_) => true,
            RestoreObstacle::NoSource
            | RestoreObstacle::Archived
            | RestoreObstacle::PathTaken(_) => false,
        })
    }
}

/// How many of each kind an import changes.
#[derive(Clone, Copy, Debug)]
pub struct ImportCounts {
    pub skills: usize,
    pub states: usize,
    pub plugins: usize,
    pub keeps: usize,
    pub groups: usize,
}

impl Draft<'_> {
    pub fn import(&mut self, import: &Import) -> Result<MachineSummary, Rejection> {
        let file = &import.file;

        // Before the states, or each skill would be said to have a state already.
        self.import_skills(import)?;
        let counts = ImportCounts {
            skills: import.packages.len(),
            states: self.import_states(file)?,
            plugins: self.import_plugins(file)?,
            keeps: self.import_keeps(file),
            groups: self.import_groups(file),
        };
        self.ask(Question::Import(counts));
        for (name, state) in &file.states {
            for row in self.shelf.named(name) {
                self.provide_mod(row, state.0);
            }
        }
        self.note_if_any(&import.present, MachineNote::Present);
        self.note_if_any(&import.other_version, MachineNote::OtherVersion);
        self.note_if_any(&import.without_edits, MachineNote::WithoutEdits);
        self.note_not_restored(&import.not_restored);
        Ok(MachineSummary::Import(counts))
    }

    fn import_skills(&mut self, import: &Import) -> Result<(), Rejection> {
        let root = self.root_for(Scope::User)?;
        for package in &import.packages {
            let candidate = package.candidate.as_ref().clone();
            let path = self.create_in(root, candidate, package.content()?)?;
            self.push(package.record_step(path.to_string_lossy().into_owned())?);
            if let Some(edit) = import.name_edits.get(package.candidate.name.as_str()) {
                self.edit_name(&path.join(SKILL_FILE), edit);
            }
            self.note_powers(package);
        }
        Ok(())
    }

    fn import_states(&mut self, file: &ExportFile) -> Result<usize, Rejection> {
        let mut changed = 0;
        for (name, state) in &file.states {
            if self.set_for_user(Key::within(OVERRIDES, name), state.0.as_str().into())? {
                changed += 1;
            }
        }
        Ok(changed)
    }

    fn import_plugins(&mut self, file: &ExportFile) -> Result<usize, Rejection> {
        let mut changed = 0;
        let mut not_installed = Vec::new();
        for (id, is_on) in &file.plugins {
            if self.set_for_user(Key::within(PLUGINS, id), Value::Bool(*is_on))? {
                changed += 1;
                self.advise(Advice::ReloadPlugins);
            }
            if *is_on && self.shelf.setup().plugin(id).is_none() {
                not_installed.push(id.clone());
            }
        }
        self.note_if_any(&not_installed, MachineNote::PluginsMissing);
        Ok(changed)
    }

    /// Writes the user's file, whatever a project says. Returns whether that changes it.
    pub(super) fn set_for_user(&mut self, key: Key, value: Value) -> Result<bool, Rejection> {
        let layer = self.settings.file(SettingsLevel::User);
        let layer = layer.ok_or(Rejection::NoRoot)?;
        if layer.get(&key.path()) == Some(&value) {
            return Ok(false);
        }
        self.push(Step::Key {
            file: layer.path.clone(),
            dialect: Dialect::Settings,
            key,
            value: Some(value),
        });
        Ok(true)
    }

    fn import_keeps(&mut self, file: &ExportFile) -> usize {
        let mut changed = 0;
        for identity in &file.keep {
            if !self.shelf.inputs.keeps.contains(&**identity) {
                changed += 1;
                self.push(Step::Record {
                    topic: Topic::Keep,
                    key: identity.to_string(),
                    value: Some(Value::Bool(true)),
                });
            }
        }
        changed
    }

    /// A group that is here already gains the members that it lacks, and loses none.
    fn import_groups(&mut self, file: &ExportFile) -> usize {
        let env = self.shelf.env();
        let mut changed = 0;
        for (name, members) in &file.groups {
            let key = Key::within("groups", name);
            let Some(known) = self.shelf.inputs.config.groups.get(name) else {
                changed += 1;
                self.push(Step::Key {
                    file: env.config_file.clone(),
                    dialect: Dialect::Config,
                    key,
                    value: Some(members.clone().into()),
                });
                continue;
            };
            let known = known.iter().map(|member| without_home(env, member));
            let mut known: HashSet<String> = known.collect();
            let mut added = members.clone();
            added.retain(|member| known.insert(without_home(env, member)));
            if !added.is_empty() {
                changed += 1;
            }
            for member in added {
                self.push(Step::Item {
                    file: env.config_file.clone(),
                    dialect: Dialect::Config,
                    list: key.clone(),
                    item: member.into(),
                    present: true,
                });
            }
        }
        changed
    }

    fn note_if_any(&mut self, names: &[String], note: fn(Vec<String>) -> MachineNote) {
        if !names.is_empty() {
            self.note(Note::Machine(note(names.to_vec())));
        }
    }

    /// One note for each cause.
    fn note_not_restored(&mut self, skills: &[NotRestored]) {
        let mut by_obstacle: IndexMap<&RestoreObstacle, Vec<String>> = IndexMap::new();
        for skill in skills {
            let names = by_obstacle.entry(&skill.obstacle).or_default();
            names.push(skill.name.clone());
        }
        for (obstacle, names) in by_obstacle {
            let note = MachineNote::NotRestored(obstacle.clone(), names);
            self.note(Note::Machine(note));
        }
    }

    /// Like every step, it refuses to replace a file that is there.
    pub fn export(&mut self, path: &Path, file: &ExportFile) -> Result<MachineSummary, Rejection> {
        let text = file.text();
        self.push(Step::Create {
            path: path.to_owned(),
            content: Content::Text { text },
        });
        for note in MachineNote::about_export(file) {
            self.note(Note::Machine(note));
        }
        Ok(MachineSummary::Export(path.to_owned()))
    }
}
