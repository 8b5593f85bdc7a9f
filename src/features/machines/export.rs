//! Gathers the personal shelf into an export file, and plans writing that. It uses no network.

use crate::agent::claude::settings::{Layer, OVERRIDES, PLUGINS, SettingsLevel};
use crate::agent::outcome::State;
use crate::app::App;
use crate::env::parent;
use crate::error::refuse;
use crate::features::plan::Summary;
use crate::features::plan::draft::Draft;
use crate::features::sources::installed::Installed;
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::source::bundle::{Bundle, Contents, Installation};
use crate::source::export_file::{
    Digest, EntryName, ExportFile, KeptSkill, NamedState, Pin, SkillPath, without_home,
};
use crate::source::fetch::Checkout;
use crate::source::spec::Source;
use crate::store::decisions::{self, Topic};
use crate::store::step::{Content, Step};
use crate::words::some_of;
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;
use std::path::Path;

impl App {
    pub fn export(&self) -> Result<ExportFile> {
        let mut file = ExportFile::new();
        self.export_skills(&mut file)?;

        let settings = self.user_settings()?;
        for (name, value) in entries(settings, OVERRIDES) {
            if let Ok(state) = State::deserialize(value) {
                file.states.insert(name.clone(), NamedState(state));
            }
        }
        for (id, value) in entries(settings, PLUGINS) {
            file.plugins.insert(id.clone(), *value == true);
        }

        // A project's keep is stored under its path, and is no part of the personal shelf.
        let keeps = decisions::all::<bool>(&mut self.decisions()?, Topic::Keep)?;
        file.keep = keeps.keys().filter_map(|key| KeptSkill::new(key)).collect();

        for (name, members) in &self.inputs.config.groups {
            let members = members.iter().map(|member| without_home(&self.env, member));
            file.groups.insert(name.clone(), members.collect());
        }
        Ok(file)
    }

    /// Fails if they are invalid: to export them as empty would be untrue.
    fn user_settings(&self) -> Result<&Layer> {
        let settings = &self.inputs.setup.settings;
        let layer = settings.file(SettingsLevel::User);
        let layer = layer.context("there is no place for the user's settings")?;
        if let Some(invalid) = &layer.invalid {
            let place = self.env.show(&layer.path);
            return Err(refuse(
                format!("cannot export {place}: {}", invalid.cause),
                "Your states and plugin switches are in that file. Fix it first.",
            ));
        }
        Ok(layer)
    }

    fn export_skills(&self, file: &mut ExportFile) -> Result<()> {
        let installed = self.installed_for_user()?;
        let by_entry: HashMap<&Path, &Installed> = installed
            .iter()
            .map(|skill| (skill.entry.as_path(), skill))
            .collect();
        for candidate in &self.inputs.setup.candidates {
            if candidate.scope != Scope::User {
                continue;
            }
            let entry = candidate.entry.as_deref();
            let installed = entry.and_then(|entry| by_entry.get(entry));
            let pin = installed.and_then(|skill| self.pin(candidate, skill));
            match (EntryName::new(&candidate.name), pin, candidate.kind) {
                (Some(name), Some(pin), Kind::Skill) => {
                    file.skills.insert(name, pin);
                }
                (Some(name), Some(pin), Kind::Command) => {
                    file.commands.insert(name, pin);
                }
                _ => {
                    file.no_source.insert(candidate.name.to_string());
                }
            }
        }
        Ok(())
    }

    /// `None` if its source is not one that skillshelf can fetch.
    fn pin(&self, candidate: &Candidate, skill: &Installed) -> Option<Pin> {
        let file = candidate.real.as_deref()?;
        let mut pin = pin_of_copy(skill, file);
        if let Some(record) = &skill.record
            && let Some(plugin) = &record.plugin
        {
            pin.source.clone_from(plugin);
            pin.in_plugin = Some(record.skill_path.clone());
            return Some(pin);
        }

        let (source, path) = skill.origin(&self.env).ok()?;
        pin.source = without_home(&self.env, &source.url);
        pin.reference.clone_from(&source.reference);
        pin.path = path.and_then(SkillPath::new);
        if pin.path.is_none() && skill.name_in_source() != skill.name {
            // With no path, that name is all that finds it.
            pin.renamed_from = Some(skill.name_in_source());
        }
        pin.commit = recorded_commit(skill).or_else(|| self.commit_on_disk(&source, &pin));
        Some(pin)
    }

    /// The commit of the source as it was last fetched, if the skill has its hash there.
    fn commit_on_disk(&self, source: &Source, pin: &Pin) -> Option<Digest> {
        let checkout = Checkout::cached(&self.env, source)?;
        let folder = checkout.folder.join(pin.path.as_ref()?.folder());
        if !checkout.has_version(&folder, pin.hash.as_deref()?) {
            return None;
        }
        Digest::new(checkout.revision.commit.as_deref()?)
    }
}

impl Draft<'_> {
    /// Like every step, it refuses to replace a file that is there.
    pub fn export(&mut self, path: &Path, file: &ExportFile) -> Summary {
        let text = file.text();
        self.push(Step::Create {
            path: path.to_owned(),
            content: Content::Text { text },
        });
        for note in notes(file) {
            self.note(note);
        }
        let object = format!("your shelf to {}", self.show(path));
        Summary::new("export", "exported", object)
    }
}

/// What an import of the file will lack.
pub fn notes(file: &ExportFile) -> Vec<String> {
    let mut notes = Vec::new();
    if !file.no_source.is_empty() {
        notes.push(format!(
            "No source is known of {}, so an import cannot restore that. \
             Copy what the file lists under no_source yourself.",
            some_of(&file.no_source)
        ));
    }
    let mut edited = Vec::new();
    for (name, pin) in file.skills.iter().chain(&file.commands) {
        if pin.edited {
            edited.push(name.to_string());
        }
    }
    if !edited.is_empty() {
        notes.push(format!(
            "If you have edited {}, the edits are not in the file.",
            some_of(edited)
        ));
    }
    notes
}

fn entries<'a>(settings: &'a Layer, map: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    let map = settings.get(&[map]).and_then(Value::as_object);
    map.into_iter().flatten()
}

/// With a lock, the `skills` installer may have updated the skill since skillshelf's record.
fn recorded_commit(skill: &Installed) -> Option<Digest> {
    if skill.lock.is_some() {
        return None;
    }
    Digest::new(skill.record.as_ref()?.commit.as_deref()?)
}

/// Its hash, and how the copy whose Markdown is `file` has come to differ from that.
fn pin_of_copy(skill: &Installed, file: &Path) -> Pin {
    let Some(hash) = skill.recorded_hashes().into_iter().find_map(Digest::new) else {
        // A lock may have no hash. Then the copy is all that tells the version.
        let contents = Bundle::read(parent(file)).contents_without_dependencies();
        return Pin {
            hash: contents.and_then(|contents| Digest::new(&contents.installers_copy_hash())),
            ..Pin::default()
        };
    };
    let name_in_source = skill.name_in_source();
    // A lock does not say which files were installed, so all that are there count.
    let files = match skill.recorded_files() {
        Some(files) => files.to_vec(),
        None => Bundle::read(parent(file)).names(),
    };
    let installation = Installation {
        hashes: skill.recorded_hashes(),
        files: Some(&files),
        latest: &Bundle::default(),
        latest_contents: &Contents::default(),
        name: &skill.name,
        name_in_source: Some(&name_in_source),
    };
    let path = match skill.kind {
        Kind::Skill => parent(file),
        _ => file,
    };
    let copy = installation.examine(skill.kind, path);
    // A copy that cannot be read is not known to be unedited.
    let is_unedited = copy.as_ref().is_ok_and(|copy| copy.is_unedited);
    let is_renamed = copy.is_ok_and(|copy| copy.is_renamed);
    Pin {
        hash: Some(hash),
        edited: !is_unedited,
        renamed_from: is_renamed.then_some(name_in_source),
        ..Pin::default()
    }
}
