//! The choice of another project, among those in the history.

use super::response::Response;
use crate::app::App;
use crate::shelf::Shelf;
use crate::time::Time;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::cursor::Cursor;
use crate::tui::message::Message;
use crate::tui::worker::jobs::Job;
use std::path::PathBuf;

pub struct ProjectPicker {
    /// Never empty.
    pub projects: Vec<(PathBuf, usize, Time)>,
    pub cursor: Cursor,
}

impl ProjectPicker {
    /// The picker, or why there is nothing to pick.
    pub fn open(shelf: &Shelf) -> Result<ProjectPicker, Message> {
        let projects = App::projects(&shelf.inputs.history);
        if projects.is_empty() {
            return Err(Message::plain(
                "The history has no project yet. -C DIR starts in any folder.",
            ));
        }
        Ok(ProjectPicker {
            projects,
            cursor: Cursor::default(),
        })
    }

    pub fn act(&mut self, action: Action) -> Response {
        match action {
            Action::Move(motion) => {
                self.cursor.step(motion, self.projects.len());
                Response::STAY
            }
            Action::Accept => {
                let (folder, ..) = &self.projects[self.cursor.index];
                Response::close_and(Command::Start(Job::Switch(folder.clone())))
            }
            _ => Response::CLOSE,
        }
    }
}
