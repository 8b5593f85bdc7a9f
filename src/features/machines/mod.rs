//! What can be asked about a machine as a whole: to export its shelf, to import one, and `setup`.

pub mod commands;
mod export;
pub mod import;
pub mod setup;

use super::command::apply::ChangeJson;
use super::plan::draft::Draft;
use super::plan::{Rejection, Summary};
use crate::agent::claude::hooks::OwnCommands;
use crate::env::Env;
use crate::source::export_file::ExportFile;
use crate::words::{count, some_of};
use import::{Import, ImportCounts, RestoreObstacle};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum MachineRequest {
    Export(PathBuf, Arc<ExportFile>),
    Import(Arc<Import>),
    Setup(OwnCommands),
    RemoveSetup,
}

#[derive(Clone, Debug)]
pub enum MachineSummary {
    Export(PathBuf),
    Import(ImportCounts),
    Setup(SetupParts),
    RemoveSetup(SetupParts),
}

/// Which of the three a change touches.
#[derive(Clone, Copy, Debug)]
pub struct SetupParts {
    pub hook: bool,
    pub status_line: bool,
    pub states_mod: bool,
}

/// A bare `Vec<String>` holds the names of the skills concerned.
#[derive(Clone, Debug)]
pub enum MachineNote {
    /// The export has only their names.
    ExportedWithoutSource(Vec<String>),
    ExportedWithoutEdits(Vec<String>),
    Present(Vec<String>),
    OtherVersion(Vec<String>),
    WithoutEdits(Vec<String>),
    NotRestored(RestoreObstacle, Vec<String>),
    /// The plugins with these ids are switched on, and are not installed.
    PluginsMissing(Vec<String>),
    HookPurpose,
    /// The user has a status line in `file`, and could run `command` from it.
    OwnStatusLine {
        file: PathBuf,
        command: String,
    },
    /// The user has added to a command of `setup` in this file.
    ExtendedCommandStays(PathBuf),
    /// This key in `file` keeps Claude Code from running the hook.
    HooksDisabled {
        key: &'static str,
        file: PathBuf,
    },
}

impl MachineNote {
    /// What an import of the file will lack.
    pub fn about_export(file: &ExportFile) -> Vec<MachineNote> {
        let mut notes = Vec::new();
        if !file.no_source.is_empty() {
            let names = file.no_source.iter().cloned().collect();
            notes.push(MachineNote::ExportedWithoutSource(names));
        }
        let mut edited = Vec::new();
        for (name, pin) in file.skills.iter().chain(&file.commands) {
            if pin.edited {
                edited.push(name.to_string());
            }
        }
        if !edited.is_empty() {
            notes.push(MachineNote::ExportedWithoutEdits(edited));
        }
        notes
    }
}

impl Draft<'_> {
    pub fn add_for_machine(&mut self, request: &MachineRequest) -> Result<Summary, Rejection> {
        let summary = match request {
            MachineRequest::Export(path, file) => self.export(path, file)?,
            MachineRequest::Import(import) => self.import(import)?,
            MachineRequest::Setup(commands) => self.set_up(commands)?,
            MachineRequest::RemoveSetup => self.remove_setup()?,
        };
        Ok(Summary::Machine(summary))
    }
}

impl MachineSummary {
    /// Its verb, as an order and in the past tense.
    pub fn verbs(&self) -> (&'static str, &'static str) {
        match self {
            MachineSummary::Export(_) => ("export", "exported"),
            MachineSummary::Import(_) => ("import", "imported"),
            MachineSummary::Setup(_) => ("set up", "set up"),
            MachineSummary::RemoveSetup(_) => ("take out", "took out"),
        }
    }

    pub fn object(&self, env: &Env) -> String {
        match self {
            MachineSummary::Export(file) => format!("your shelf to {}", env.show(file)),
            MachineSummary::Import(counts) => counts.text(),
            MachineSummary::Setup(parts) | MachineSummary::RemoveSetup(parts) => {
                format!("skillshelf's {}", setup_parts(*parts))
            }
        }
    }
}

impl ImportCounts {
    pub fn text(self) -> String {
        let mut parts = Vec::new();
        for (number, noun) in [
            (self.skills, "skill"),
            (self.states, "state"),
            (self.plugins, "plugin setting"),
            (self.keeps, "keep"),
            (self.groups, "group"),
        ] {
            if number > 0 {
                parts.push(count(number, noun));
            }
        }
        match parts.split_last() {
            None => "nothing".to_owned(),
            Some((only, [])) => only.clone(),
            Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        }
    }
}

fn setup_parts(parts: SetupParts) -> String {
    let mut names = Vec::new();
    for (is_touched, name) in [
        (parts.hook, "hook"),
        (parts.status_line, "status line"),
        (parts.states_mod, "mod"),
    ] {
        if is_touched {
            names.push(name);
        }
    }
    if names.is_empty() {
        return "hook and status line".to_owned();
    }
    some_of(names)
}

impl MachineNote {
    pub fn text(&self, env: &Env) -> String {
        match self {
            MachineNote::ExportedWithoutSource(names) => format!(
                "No source is known of {}, so an import cannot restore that. \
                 Copy what the file lists under no_source yourself.",
                some_of(names)
            ),
            MachineNote::ExportedWithoutEdits(names) => format!(
                "If you have edited {}, the edits are not in the file.",
                some_of(names)
            ),
            MachineNote::Present(names) => {
                format!("Here already, and left untouched: {}.", some_of(names))
            }
            MachineNote::OtherVersion(names) => format!(
                "Not the version that was exported, which the source no longer has: {}.",
                names.join(", ")
            ),
            MachineNote::WithoutEdits(names) => format!(
                "Without any edits that were made on the other machine: {}.",
                names.join(", ")
            ),
            MachineNote::NotRestored(obstacle, names) => format!(
                "Cannot restore {} ({}): {}.",
                count(names.len(), "skill"),
                obstacle.text(env),
                names.join(", ")
            ),
            MachineNote::PluginsMissing(ids) => format!(
                "Switched on, but not installed here: {}. `claude plugin install NAME` installs one.",
                ids.join(", ")
            ),
            MachineNote::HookPurpose => {
                "As each session ends, the hook saves which skills were used, \
                 before Claude Code deletes the transcript."
                    .to_owned()
            }
            MachineNote::OwnStatusLine { file, command } => format!(
                "Your status line in {} stays. To show the shelf in it, \
                 have it pass its input to: {command}",
                env.show(file)
            ),
            MachineNote::ExtendedCommandStays(file) => format!(
                "You have changed a command that setup wrote in {}, so it stays. \
                 Take skillshelf's part out by hand.",
                env.show(file)
            ),
            MachineNote::HooksDisabled { key, file } => format!(
                "Claude Code will not run the hook while {key} is set in {}.",
                env.show(file)
            ),
        }
    }
}

impl RestoreObstacle {
    pub fn text(&self, env: &Env) -> String {
        match self {
            RestoreObstacle::NoSource => {
                "no source is known, so copy the files yourself".to_owned()
            }
            RestoreObstacle::Archived => {
                "archived here; `skillshelf restore` undoes that".to_owned()
            }
            RestoreObstacle::PathTaken(path) => format!("{} is in the way", env.show(path)),
            RestoreObstacle::SourceFailed(cause) | RestoreObstacle::Defect(cause) => cause.clone(),
            RestoreObstacle::VersionGone(source) => format!(
                "{} does not have the exported version; `skillshelf install` takes its latest",
                env.show(source.as_ref())
            ),
        }
    }
}

#[derive(Serialize)]
pub struct ExportJson<'a> {
    /// The TOML.
    pub text: &'a str,
    pub no_source: &'a BTreeSet<String>,
}

#[derive(Serialize)]
pub struct ImportJson<'a> {
    #[serde(flatten)]
    change: ChangeJson,
    installed: Vec<&'a str>,
    present: &'a [String],
    not_restored: Vec<NotRestoredJson<'a>>,
}

#[derive(Serialize)]
struct NotRestoredJson<'a> {
    name: &'a str,
    cause: String,
}

impl<'a> ImportJson<'a> {
    pub fn new(change: ChangeJson, import: &'a Import, env: &Env) -> ImportJson<'a> {
        let packages = import.packages.iter();
        let not_restored = import.not_restored.iter().map(|skill| NotRestoredJson {
            name: &skill.name,
            cause: skill.obstacle.text(env),
        });
        ImportJson {
            change,
            installed: packages.map(|it| it.candidate.name.as_str()).collect(),
            present: &import.present,
            not_restored: not_restored.collect(),
        }
    }
}

#[derive(Serialize)]
pub struct ScanJson {
    /// How many sessions the ledger has. `None` with `--hook`, which does not wait to learn it.
    pub sessions: Option<usize>,
}
