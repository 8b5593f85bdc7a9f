//! What the screen asks of the worker, and what it hears back.

use super::Worker;
use super::watch::Stale;
use crate::change::journal::JournalEntry;
use crate::change::trash;
use crate::features::check::Finding;
use crate::features::plan::Request;
use crate::features::plan::effect::Effect;
use crate::features::plan::preview::{Preview, UndoPreview};
use crate::features::sources::{Catalog, OpenedSource};
use crate::shelf::Shelf;
use crate::shelf::survey::SurveyedShelf;
use crate::tui::action::Command;
use crate::usage::history::History;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Confirmation {
    /// Ask only if the plan has a question.
    Plain,
    /// Show the effect first.
    Confirm,
    /// One more press of Space on the same skill.
    Continues,
}

type Work = dyn FnOnce(&mut Worker) -> Result<()> + Send;

pub enum Job {
    /// A call of one of the worker's methods.
    Work(Box<Work>),
    /// Only the one with the newest number is answered.
    Preview(u64, Request),
    /// Show the next agent's shelf.
    NextAgent,
    Switch(PathBuf),
    /// With the time at which that was noticed.
    Stale(Stale, Instant),
    History(Arc<History>),
    Nested(PathBuf, Vec<PathBuf>),
    Scanned,
    Quit,
}

impl Job {
    pub fn new(work: impl FnOnce(&mut Worker) -> Result<()> + Send + 'static) -> Job {
        Job::Work(Box::new(work))
    }
}

pub enum Report {
    /// The first shelf of a project, whose survey is still to come.
    Shelf(Arc<Shelf>),
    Surveyed(SurveyedShelf),
    Findings(Vec<Finding>),
    /// What applying the review as it is ticked would do. `None` if that is nothing, or is refused.
    Outlook(Option<Effect>),
    Journal(Vec<JournalEntry>, trash::Trash),
    /// The first scan has finished, and its shelf has been sent.
    Scanned,
    /// What the screen is to say or open in answer to a job.
    Answer(Command),
    Ask(Box<Preview>),
    Applied(Box<Preview>),
    Undone(Box<UndoPreview>),
    Previewed(u64, Result<Box<Preview>>),
    /// The plan was not applied, since it no longer holds. This opens the new one.
    PlanChanged(Command),
    Warning(String),
    Failed(anyhow::Error),
    /// As it was on disk.
    StoredCatalog(Catalog),
    FetchedCatalog(Catalog),
    Opened(OpenedSource),
    /// A fetch has ended, and this is what the screen is to do next.
    Fetched(Command),
    Fetching(String),
}
