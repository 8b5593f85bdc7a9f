//! Turns a request into the steps of a change, with what the user should know about it.
//!
//! Planning is pure: it reads a shelf, and touches no file. Each kind of request has a file that
//! adds steps to a [`Draft`]. The result is all values, which `present/` words.

mod affects;
pub mod agent_forecast;
mod archive;
mod arrange;
mod create;
pub mod take_back;

mod draft;
pub mod effect;
pub mod fit;
mod fix;
pub mod forecast;
mod import;
mod inherit;
mod install;
mod machine;
pub mod moving;
mod package;
mod plugin;
mod regrets;
mod rejection;
mod remarks;
mod request;
pub mod review;
mod settings;
mod setup;

mod state;
mod states_mod;
mod summary;
mod switch;
mod sync;
pub mod targets;
pub mod toggles;
mod update;

#[cfg(test)]
mod tests;

pub use affects::Exposure;
pub use arrange::{ArrangeNote, ArrangeRejection, ArrangeRequest, ArrangeSummary, StillInGroup};
pub use create::entry_path;

pub use import::{Import, ImportCounts, RestoreObstacle};
pub use machine::{MachineNote, MachineRequest, MachineSummary, SetupParts};
pub use package::{Package, PackageDefect, PackageHashes};
pub use rejection::Rejection;
pub use remarks::{
    Advice, ArrivalNote, DepartureNote, Note, PackageNote, PluginNote, Question, Remarks,
    SettingNote,
};
pub use request::{Removed, Request};
pub use settings::default_level;
pub use summary::{Batch, Reach, Summary};
pub use switch::{SwitchRejection, SwitchRequest};
pub use sync::{Selection, Sharing, SyncNote, SyncRequest, as_loaded_by, sharing};
pub use update::{InstalledCopy, Update, UpdateObstacle, UpdateState};

use crate::change::Step;
use crate::shelf::survey::SurveyedShelf;
use crate::source::agents::Agent;
use draft::Draft;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Plan {
    pub summary: Summary,
    /// Empty if all is as requested already.
    pub steps: Vec<Step>,
    pub remarks: Remarks,
    /// A new file that is meant to be edited next.
    pub to_edit: Option<PathBuf>,

    /// The other agents whose skills it syncs. The preview says what each will have.
    pub agents: Vec<Agent>,
    /// What it means to turn off or on in other agents, which the preview has to bear out.
    pub switches: Vec<SwitchRequest>,
}

pub fn make(shelf: &SurveyedShelf, request: &Request) -> Result<Plan, Rejection> {
    let mut draft = Draft::new(shelf);
    let summary = draft.add(request)?;
    draft.require_dependencies_stay()?;
    Ok(draft.finish(summary))
}
