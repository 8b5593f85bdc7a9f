//! What can be asked about a machine as a whole: to export its shelf, to import one, and `setup`.

use super::draft::Draft;
use super::import::{Import, ImportCounts, RestoreObstacle};
use super::{Rejection, Summary};
use crate::agent::claude::own_hooks::OwnCommands;
use crate::source::export_file::ExportFile;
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
