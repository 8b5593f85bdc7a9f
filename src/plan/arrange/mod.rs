//! Arranging the shelf: groups, and a project's focus.

mod focus;
mod group;

use super::draft::Draft;
use super::{Rejection, Summary};
use crate::agent::AgentId;
use crate::shelf::focus::Wanted;

#[derive(Clone, Debug)]
pub enum ArrangeRequest {
    /// The group is made if it is new.
    AddToGroup {
        group: String,
        selectors: Vec<String>,
    },
    RemoveFromGroup {
        group: String,
        selectors: Vec<String>,
    },
    DeleteGroup(String),
    /// It replaces the focus that there is.
    Focus(Wanted),
    ClearFocus,
}

#[derive(Clone, Debug)]
pub enum ArrangeSummary {
    AddToGroup { group: String, members: Vec<String> },
    RemoveFromGroup { group: String, members: Vec<String> },
    DeleteGroup(String),
    Focus(Wanted),
    ClearFocus,
}

#[derive(Clone, Debug)]
pub enum ArrangeNote {
    /// A pack has the new group's name.
    GroupHidesPack(String),
    /// These other groups name the one that goes.
    GroupIsNamed {
        group: String,
        by: Vec<String>,
    },
    StillInGroup(StillInGroup),
    /// How many skills the focus sets to each state.
    FocusSets {
        user_only: usize,
        name_only: usize,
    },
    /// The agent has no gentler state.
    FocusTurnsOff {
        agent: AgentId,
        skills: usize,
    },
    /// These are selected, but something other than the focus keeps them out of the listing.
    SelectedButDown(Vec<String>),

    /// The user has changed these keys since the focus set them.
    ChangedSinceFocus(Vec<String>),
    NoFocus,
}

/// Skills that were to leave a group, and that its `members` still stand for.
#[derive(Clone, Debug)]
pub struct StillInGroup {
    pub group: String,
    pub skills: Vec<String>,
    pub members: Vec<String>,
}

#[derive(Debug)]
pub enum ArrangeRejection {
    BadGroupName(String),
    UnknownGroup {
        name: String,
        known: Vec<String>,
    },
    /// `member` leads back to `group`.
    GroupLoop {
        group: String,
        member: String,
    },
    NotInGroup {
        group: String,
        selector: String,
        members: Vec<String>,
    },
    StillInGroup(StillInGroup),
    NothingUsedHere,
    NoProjectToFocus,
}

impl From<ArrangeRejection> for Rejection {
    fn from(rejection: ArrangeRejection) -> Rejection {
        Rejection::Arrange(rejection)
    }
}

impl Draft<'_> {
    pub fn arrange(&mut self, request: &ArrangeRequest) -> Result<Summary, Rejection> {
        let summary = match request {
            ArrangeRequest::AddToGroup { group, selectors } => {
                self.add_to_group(group, selectors)?
            }
            ArrangeRequest::RemoveFromGroup { group, selectors } => {
                self.remove_from_group(group, selectors)?
            }
            ArrangeRequest::DeleteGroup(group) => self.delete_group(group)?,
            ArrangeRequest::Focus(wanted) => self.focus(wanted)?,
            ArrangeRequest::ClearFocus => self.clear_focus()?,
        };
        Ok(Summary::Arrange(summary))
    }
}
