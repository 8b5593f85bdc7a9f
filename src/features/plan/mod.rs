//! Turns a request into the steps of a change, with what the user should know about it.
//!
//! Planning is pure: it reads a shelf, and touches no file. Each feature adds its steps and
//! remarks to a [`Draft`].

pub mod draft;
pub mod effect;
pub mod forecast;
pub mod preview;
mod rejection;
pub mod remarks;
pub mod request;
pub mod settings;
pub mod steps;

pub mod switch;
pub mod targets;

use crate::features::plan::switch::SwitchRequest;
use crate::shelf::survey::SurveyedShelf;
use crate::source::agents::Agent;
use crate::store::step::Step;
use draft::Draft;
use std::path::PathBuf;

pub use rejection::{PLAIN_NAME_HINT, Rejection, UNCHANGED};
pub use remarks::{Advice, Batch, Extent, Remarks, Summary};
pub use request::Request;
pub use settings::default_level;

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
    let summary = request.add_to(&mut draft)?;
    draft.require_dependencies_stay()?;
    Ok(draft.finish(summary))
}
