//! Arranging the shelf: groups, and a project's focus.

pub mod commands;
mod focus;
mod group;

use super::plan::draft::Draft;
use super::plan::{Rejection, Summary};
use crate::agent::AgentId;
use crate::shelf::focus::{Wanted, what_it_sets};
use crate::shelf::lookup::nearest;
use crate::words::{capital, some_of};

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

impl ArrangeSummary {
    /// Its verb, as an order and in the past tense.
    pub fn verbs(&self) -> (&'static str, &'static str) {
        match self {
            ArrangeSummary::AddToGroup { .. } => ("add", "added"),
            ArrangeSummary::RemoveFromGroup { .. } => ("take", "took"),
            ArrangeSummary::DeleteGroup(_) => ("delete", "deleted"),
            ArrangeSummary::Focus(_) => ("focus", "focused"),
            ArrangeSummary::ClearFocus => ("clear", "cleared"),
        }
    }

    pub fn object(&self) -> String {
        match self {
            ArrangeSummary::AddToGroup { group, members } => {
                format!("{} to the group {group}", some_of(members))
            }
            ArrangeSummary::RemoveFromGroup { group, members } => {
                format!("{} out of the group {group}", some_of(members))
            }
            ArrangeSummary::DeleteGroup(group) => format!("the group {group}"),
            ArrangeSummary::Focus(wanted) => format!("this project on {}", wanted.text()),
            ArrangeSummary::ClearFocus => "this project's focus".to_owned(),
        }
    }
}

impl ArrangeNote {
    pub fn text(&self) -> String {
        match self {
            ArrangeNote::GroupHidesPack(name) => {
                format!("From now on @{name} means this group, and not the pack of that name.")
            }
            ArrangeNote::GroupIsNamed { group, by } => {
                format!("@{group} is still named in {}.", some_of(by))
            }
            ArrangeNote::StillInGroup(still) => format!("{}.", capital(&still.text())),
            ArrangeNote::FocusSets {
                user_only: 0,
                name_only: 0,
            } => "There is nothing else to turn down here.".to_owned(),
            ArrangeNote::FocusSets {
                user_only,
                name_only,
            } => {
                format!(
                    "With this focus: {}.",
                    what_it_sets(*user_only, *name_only, &[])
                )
            }
            ArrangeNote::FocusTurnsOff { agent, skills } => format!(
                "With this focus: {} off here, since {} has no gentler state. Those that something mentions stay on.",
                crate::words::count(*skills, "skill"),
                agent.title()
            ),
            ArrangeNote::SelectedButDown(names) => format!(
                "Selected, but left turned down as you had set it: {}.",
                some_of(names)
            ),
            ArrangeNote::ChangedSinceFocus(names) => {
                format!("Left as you have set it since: {}.", some_of(names))
            }
            ArrangeNote::NoFocus => "This project has no focus.".to_owned(),
        }
    }
}

impl StillInGroup {
    fn text(&self) -> String {
        format!(
            "the group {} holds {} through {}",
            self.group,
            some_of(&self.skills),
            some_of(&self.members)
        )
    }
}

impl ArrangeRejection {
    pub fn message(&self) -> String {
        match self {
            ArrangeRejection::BadGroupName(name) => format!("a group cannot be named \"{name}\""),
            ArrangeRejection::UnknownGroup { name, .. } => format!("no group is named {name}"),
            ArrangeRejection::GroupLoop { group, member } => {
                format!("with {member} in it, the group {group} would hold itself")
            }
            ArrangeRejection::NotInGroup {
                group, selector, ..
            } => format!("{selector} is not in the group {group}"),
            ArrangeRejection::StillInGroup(still) => still.text(),
            ArrangeRejection::NothingUsedHere => {
                "the history has no use of a skill in this project".to_owned()
            }
            ArrangeRejection::NoProjectToFocus => {
                "there is no project here: this folder's settings are your own".to_owned()
            }
        }
    }

    pub fn hint(&self) -> String {
        match self {
            ArrangeRejection::BadGroupName(_) => {
                "Start with a letter or a digit, and use only those, hyphens, dots and underscores."
                    .to_owned()
            }
            ArrangeRejection::UnknownGroup { known, .. } if known.is_empty() => {
                "There is no group yet.".to_owned()
            }
            ArrangeRejection::UnknownGroup { name, known } => {
                nearest_or_all(name, known, "The groups are")
            }
            ArrangeRejection::GroupLoop { .. } => "Nothing was changed.".to_owned(),
            ArrangeRejection::NotInGroup { members, .. } if members.is_empty() => {
                "It is empty.".to_owned()
            }
            ArrangeRejection::NotInGroup {
                selector, members, ..
            } => nearest_or_all(selector, members, "It holds"),
            ArrangeRejection::StillInGroup(still) => {
                let words = shell_words::join([&still.group].into_iter().chain(&still.members));
                format!("`skillshelf group remove {words}` takes all of that out.")
            }
            ArrangeRejection::NothingUsedHere => {
                "Name the skills that it needs. Nothing was changed.".to_owned()
            }
            ArrangeRejection::NoProjectToFocus => {
                "Start in a project's folder, or add -C DIR.".to_owned()
            }
        }
    }
}

fn nearest_or_all(query: &str, known: &[String], opening: &str) -> String {
    let near = nearest(query, known.iter().map(String::as_str));
    if near.is_empty() {
        format!("{opening} {}.", some_of(known))
    } else {
        format!("Did you mean {}?", near.join(" or "))
    }
}
