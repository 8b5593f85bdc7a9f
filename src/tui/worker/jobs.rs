//! What the screen asks of the worker, and what it hears back.

use super::watch::Stale;
use crate::change::journal::JournalEntry;
use crate::change::{Edit, trash};
use crate::features::check::Finding;
use crate::features::moving::Relocation;
use crate::features::plan::Request;
use crate::features::plan::effect::Effect;
use crate::features::plan::preview::{Preview, UndoPreview};
use crate::features::review::Cleanup;
use crate::features::review::fit::Fit;
use crate::features::sources::package::Package;
use crate::features::sources::update::Update;
use crate::features::sources::{Catalog, OpenedSource};
use crate::features::why::wording::Diagnosis;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::usage::history::History;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Confirmation {
    /// Ask only if the plan has a question.
    Plain,
    /// Show the effect first.
    Confirm,

    /// One more press of Space on the same skill.
    Continues,
}

pub enum Job {
    Make(Request, Confirmation),
    Install(Vec<Package>, Scope),
    Apply(Box<Preview>),
    ApplyPlan(Cleanup),
    /// Only the one with the newest number is answered.
    Preview(u64, Request),
    ProposeFit,
    /// Show the next agent's shelf.
    NextAgent,
    Why(SkillKey),
    /// `diff` is shown with the question.
    Move {
        relocation: Relocation,
        diff: Option<String>,
    },
    Undo {
        id: Option<i64>,
        agreed: bool,
    },
    Purge(Vec<trash::Item>),
    /// The editor has closed, with this edit if it made one.
    Edited(Option<Edit>),
    Switch(PathBuf),
    Catalog {
        fetch: bool,
    },
    /// A source as the user typed it.
    OpenSource(String),
    FindUpdates,
    Machine(MachineJob),
    Stale(Stale),
    History(Arc<History>),
    Nested(PathBuf, Vec<PathBuf>),
    Scanned,
    Quit,
}

/// A path is as the user typed it.
pub enum MachineJob {
    Export(PathBuf),
    Import(PathBuf),
    Setup,
    RemoveSetup,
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
    Ask(Box<Preview>),
    AskUndo(Box<UndoPreview>),
    Applied(Box<Preview>),
    Undone(Box<UndoPreview>),
    Previewed(u64, anyhow::Result<Box<Preview>>),
    Fit(SurveyedShelf, Fit),
    /// The plan was not applied, since it no longer holds. The new one is a fit if that was.
    PlanChanged(SurveyedShelf, Option<Fit>),
    Why(Box<Row>, Box<Diagnosis>),
    Said(String),
    Warning(String),
    Failed(anyhow::Error),
    Catalog {
        catalog: Catalog,
        fetched: bool,
    },
    Updates(Vec<Update>, Vec<String>),
    Opened(OpenedSource),
    /// A fetch has brought all that this request needs.
    Fetched(Request),
    Fetching(String),
}
