//! Brings an exported shelf to this machine.

use crate::agent::claude::settings::{OVERRIDES, PLUGINS, SettingsLevel};
use crate::app::App;
use crate::disk;
use crate::disk::configs::Dialect;
use crate::env::{Env, parent};
use crate::features::editing::entry_path;
use crate::features::plan::draft::Draft;
use crate::features::plan::refusals::NO_ROOT;
use crate::features::plan::{Advice, Request, Summary};
use crate::features::sources::package::Package;
use crate::features::sources::{Fetcher, PinnedSkill, contents_of};
use crate::skill::candidate::{Kind, SKILL_FILE, Scope};
use crate::skill::name_field::NameEdit;
use crate::source::export_file::{ExportFile, Pin, with_home, without_home};
use crate::source::fetch::FetchControl;
use crate::source::spec::{Host, Source};
use crate::store::decisions::Topic;
use crate::store::step::{Key, Step};
use crate::words::{count, some_of};
use anyhow::{Context, Result, anyhow, bail};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An export file, with what could be fetched of it. A `Vec<String>` holds names of skills.
#[derive(Default)]
pub struct Import {
    path: PathBuf,
    file: ExportFile,
    /// These are still to be fetched.
    missing: Vec<PinnedSkill>,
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
    /// Whether a source did not deliver. What the file or this machine rules out is no failure.
    pub has_failure: bool,
}

#[derive(Serialize)]
pub struct NotRestored {
    name: String,
    cause: String,
}

impl Draft<'_> {
    pub fn import(&mut self, import: &Import) -> Result<Summary> {
        let file = &import.file;

        // Before the states, or each skill would be said to have a state already.
        self.import_skills(import)?;
        let changed = amounts([
            (import.packages.len(), "skill"),
            (self.import_states(file)?, "state"),
            (self.import_plugins(file)?, "plugin setting"),
            (self.import_keeps(file), "keep"),
            (self.import_groups(file), "group"),
        ]);
        self.ask(format!("Import {changed}?"));
        for (name, state) in &file.states {
            for row in self.shelf.named(name) {
                self.provide_mod(row, state.0);
            }
        }
        if !import.present.is_empty() {
            let names = some_of(&import.present);
            self.note(format!("Here already, and left untouched: {names}."));
        }
        if !import.other_version.is_empty() {
            self.note(format!(
                "Not the version that was exported, which the source no longer has: {}.",
                import.other_version.join(", ")
            ));
        }
        if !import.without_edits.is_empty() {
            self.note(format!(
                "Without any edits that were made on the other machine: {}.",
                import.without_edits.join(", ")
            ));
        }
        self.note_not_restored(&import.not_restored);
        Ok(Summary::new("import", "imported", changed))
    }

    fn import_skills(&mut self, import: &Import) -> Result<()> {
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

    fn import_states(&mut self, file: &ExportFile) -> Result<usize> {
        let mut changed = 0;
        for (name, state) in &file.states {
            if self.set_for_user(Key::within(OVERRIDES, name), state.0.as_str().into())? {
                changed += 1;
            }
        }
        Ok(changed)
    }

    fn import_plugins(&mut self, file: &ExportFile) -> Result<usize> {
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
        if !not_installed.is_empty() {
            self.note(format!("Switched on, but not installed here: {}. `claude plugin install NAME` installs one.", not_installed.join(", ")));
        }
        Ok(changed)
    }

    /// Writes the user's file, whatever a project says. Returns whether that changes it.
    pub fn set_for_user(&mut self, key: Key, value: Value) -> Result<bool> {
        let layer = self.settings.file(SettingsLevel::User);
        let layer = layer.context(NO_ROOT)?;
        if layer.get(&key.path()) == Some(&value) {
            return Ok(false);
        }
        self.push(Step::setting(&layer.path, key, Some(value)));
        Ok(true)
    }

    fn import_keeps(&mut self, file: &ExportFile) -> usize {
        let mut changed = 0;
        for identity in &file.keep {
            if !self.shelf.inputs.keeps.contains(&**identity) {
                changed += 1;
                self.record(Topic::Keep, identity.to_string(), true);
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
                self.set_member(name, &member, true);
            }
        }
        changed
    }

    /// One note for each cause.
    fn note_not_restored(&mut self, skills: &[NotRestored]) {
        let mut by_cause: IndexMap<&str, Vec<&str>> = IndexMap::new();
        for skill in skills {
            by_cause.entry(&skill.cause).or_default().push(&skill.name);
        }
        for (cause, names) in by_cause {
            let skills = count(names.len(), "skill");
            let names = names.join(", ");
            self.note(format!("Cannot restore {skills} ({cause}): {names}."));
        }
    }
}

/// `2 skills, 1 state and 1 group`, without the kinds of which there are none.
fn amounts(counts: [(usize, &str); 5]) -> String {
    let counts = counts.into_iter().filter(|(number, _)| *number > 0);
    let parts: Vec<String> = counts.map(|(number, noun)| count(number, noun)).collect();
    match parts.split_last() {
        None => "nothing".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

impl App {
    /// Reads an export file, and finds which of its skills are to be fetched.
    pub fn read_import(&self, path: PathBuf) -> Result<Import> {
        let file = ExportFile::read(&self.env, &path)?;
        let setup = &self.inputs.setup;
        let root = setup.root_for(Scope::User);
        let root = root.context("there is no folder for the user's skills")?;
        let on_shelf: HashSet<&Path> = setup
            .candidates
            .iter()
            .filter_map(|candidate| candidate.entry.as_deref())
            .collect();
        let archive = self.inputs.archive.iter();
        let archived: HashSet<&Path> = archive.map(|item| item.origin.as_path()).collect();

        let mut import = Import {
            path,
            file: file.clone(),
            ..Import::default()
        };
        for (kind, pins) in [(Kind::Skill, file.skills), (Kind::Command, file.commands)] {
            for (name, pin) in pins {
                let name = name.to_string();
                let entry = entry_path(root, kind, &name);
                if on_shelf.contains(entry.as_path()) {
                    import.present.push(name);
                } else if disk::taken(&entry) {
                    import.leave_out(name, format!("{} is in the way", self.env.show(&entry)));
                } else if archived.contains(entry.as_path()) {
                    import.leave_out(name, "archived here; `skillshelf restore` undoes that");
                } else {
                    import.missing.push(PinnedSkill { name, kind, pin });
                }
            }
        }

        let own = setup.candidates.iter().filter(|it| it.scope == Scope::User);
        let names_here: HashSet<&str> = own.map(|candidate| candidate.name.as_str()).collect();
        for name in file.no_source {
            if !names_here.contains(name.as_str()) {
                import.leave_out(name, "no source is known, so copy the files yourself");
            }
        }
        Ok(import)
    }
}

impl Import {
    pub fn request(self: Arc<Import>) -> Request {
        Request::new(move |draft| draft.import(&self)).about_claude()
    }

    /// Fetches the skills that are missing. A source that fails does not stop the others.
    pub fn fetch(&mut self, fetcher: &Fetcher, control: &FetchControl<'_>) {
        let missing = std::mem::take(&mut self.missing);
        let mut by_source: IndexMap<String, (Source, Vec<&PinnedSkill>)> = IndexMap::new();
        for skill in &missing {
            if skill.pin.in_plugin.is_some() || skill.kind == Kind::Command {
                let added = self.add_from_plugin(fetcher, skill);
                self.note_failure(skill, added);
                continue;
            }
            match self.source_of(&fetcher.env, &skill.pin) {
                Ok(source) => {
                    let entry = by_source.entry(source.label());
                    let (_, skills) = entry.or_insert((source, Vec::new()));
                    skills.push(skill);
                }
                Err(error) => self.note_failure(skill, Err(error)),
            }
        }
        for (source, skills) in by_source.into_values() {
            let mut packages = Vec::new();
            let cause = match fetcher.fetch_pinned(&source, skills.clone(), control, &mut packages)
            {
                Ok(()) => format!(
                    "{} does not have the exported version; `skillshelf install` takes its latest",
                    fetcher.env.show(source.label().as_ref())
                ),
                Err(error) => format!("{error:#}"),
            };
            let mut by_name: HashMap<String, Package> = packages
                .into_iter()
                .map(|package| (package.candidate.name.to_string(), package))
                .collect();
            for skill in skills {
                let added = match by_name.remove(&skill.name) {
                    Some(package) => self.add(skill, package),
                    None => Err(anyhow!("{cause}")),
                };
                self.note_failure(skill, added);
            }
        }
    }

    /// A relative folder is taken from that of the export file.
    fn source_of(&self, env: &Env, pin: &Pin) -> Result<Source> {
        let spec = with_home(env, &pin.source);
        Source::parse(&spec, env, parent(&self.path))?.with_reference(pin.reference.clone())
    }

    fn add_from_plugin(&mut self, fetcher: &Fetcher, skill: &PinnedSkill) -> Result<()> {
        let name_there = skill.pin.in_plugin.as_deref().unwrap_or(&skill.name);
        let mut package = fetcher.original_in_plugin(&skill.pin.source, name_there, skill.kind)?;
        Arc::make_mut(&mut package.candidate).name = skill.name.as_str().into();
        self.add(skill, package)
    }

    fn add(&mut self, skill: &PinnedSkill, package: Package) -> Result<()> {
        let PinnedSkill { name, pin, .. } = skill;
        if let Some(defect) = package.defect() {
            bail!(defect);
        }
        let contents = contents_of(&package)?;
        // A plugin and a plain folder have no history, so theirs may be a later version.
        if let Some(hash) = &pin.hash
            && package.checkout.source.host == Host::Local
            && !contents.is_source_of(hash)
        {
            self.other_version.push(name.clone());
        }
        if pin.renamed_from.is_some()
            && let Some(edit) = contents.name_edit(name)
        {
            self.name_edits.insert(name.clone(), edit);
        }
        if pin.edited {
            self.without_edits.push(name.clone());
        }
        self.packages.push(package);
        Ok(())
    }

    fn note_failure(&mut self, skill: &PinnedSkill, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.has_failure = true;
            self.leave_out(skill.name.clone(), format!("{error:#}"));
        }
    }

    fn leave_out(&mut self, name: String, cause: impl Into<String>) {
        let cause = cause.into();
        self.not_restored.push(NotRestored { name, cause });
    }
}
