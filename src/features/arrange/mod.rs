//! Arranging the shelf: groups, and a project's focus.

pub mod commands;
mod focus;
mod group;

use super::plan::draft::Draft;
use super::plan::{Rejection, Summary};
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

impl Draft<'_> {
    pub fn arrange(&mut self, request: &ArrangeRequest) -> Result<Summary, Rejection> {
        match request {
            ArrangeRequest::AddToGroup { group, selectors } => self.add_to_group(group, selectors),
            ArrangeRequest::RemoveFromGroup { group, selectors } => {
                self.remove_from_group(group, selectors)
            }
            ArrangeRequest::DeleteGroup(group) => self.delete_group(group),
            ArrangeRequest::Focus(wanted) => {
                self.focus(wanted)?;
                let object = format!("this project on {}", wanted.text());
                Ok(Summary::new("focus", "focused", object))
            }
            ArrangeRequest::ClearFocus => {
                self.clear_focus()?;
                Ok(Summary::new("clear", "cleared", "this project's focus"))
            }
        }
    }
}
