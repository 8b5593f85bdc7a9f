//! The overlays to choose from: an action, a project, or the fix for a skill that does not fire.

use super::{Overlay, Response};
use crate::app::App;
use crate::features::why::Diagnosis;
use crate::shelf::{Row, Shelf};
use crate::time::Time;
use crate::tui::action::{Action, Command};
use crate::tui::edit::FileToEdit;
use crate::tui::keys::{Binding, Context};
use crate::tui::list::{Cursor, Scroll};
use crate::tui::worker::jobs::Job;
use std::path::PathBuf;
use tui_input::{Input, InputRequest};

pub struct Menu {
    pub query: Input,
    pub cursor: Cursor,
    bindings: Vec<&'static Binding>,
}

impl Menu {
    /// The actions that have no key come first, since this is the only way to them.
    pub fn new(mut bindings: Vec<&'static Binding>) -> Menu {
        bindings.sort_by_key(|binding| binding.has_key());
        Menu {
            query: Input::default(),
            cursor: Cursor::default(),
            bindings,
        }
    }

    /// The actions whose line holds every word of the query. The earlier in its line, the better.
    pub fn matches(&self) -> Vec<&'static Binding> {
        let query = self.query.value().to_lowercase();
        let mut found = Vec::new();
        for &binding in &self.bindings {
            if let Some(offset) = match_offset(binding.help, &query) {
                found.push((offset, binding));
            }
        }
        found.sort_by_key(|(offset, _)| *offset);
        found.into_iter().map(|(_, binding)| binding).collect()
    }

    pub fn type_in(&mut self, request: InputRequest) {
        let change = self.query.handle(request);
        if change.is_some_and(|change| change.value) {
            self.cursor.index = 0;
        }
    }

    pub fn act(&mut self, action: Action) -> Response {
        let matches = self.matches();
        match action {
            Action::Move(motion) => {
                self.cursor.step(motion, matches.len());
                Response::Stay
            }
            Action::Accept => match matches.get(self.cursor.index) {
                Some(binding) => Response::CloseAnd(Command::Act(binding.action)),
                None => Response::Stay,
            },
            _ => Response::Close,
        }
    }
}

/// The sum of the places of the query's words in `line`, or `None` if one is not in it.
fn match_offset(line: &str, query: &str) -> Option<usize> {
    let line = line.to_lowercase();
    query.split_whitespace().map(|word| line.find(word)).sum()
}

pub struct ProjectPicker {
    /// Never empty.
    pub projects: Vec<(PathBuf, usize, Time)>,
    pub cursor: Cursor,
}

impl ProjectPicker {
    /// Opens the picker, or says why there is nothing to pick.
    pub fn open(shelf: &Shelf) -> Command {
        let projects = App::projects(&shelf.inputs.history);
        if projects.is_empty() {
            return Command::say("The history has no project yet. -C DIR starts in any folder.");
        }
        let cursor = Cursor::default();
        Command::Open(Overlay::Projects(ProjectPicker { projects, cursor }))
    }

    pub fn act(&mut self, action: Action) -> Response {
        match action {
            Action::Move(motion) => {
                self.cursor.step(motion, self.projects.len());
                Response::Stay
            }
            Action::Accept => {
                let (folder, ..) = &self.projects[self.cursor.index];
                Response::CloseAnd(Command::Start(Job::Switch(folder.clone())))
            }
            _ => Response::Close,
        }
    }
}

pub struct Why {
    pub diagnosis: Diagnosis,
    pub scroll: Scroll,
    pub row: Row,
}

impl Why {
    pub fn contexts(&self) -> &'static [Context] {
        match self.diagnosis.repair {
            Some(_) => &[Context::Mending, Context::Reading, Context::Moving],
            None => &[Context::Reading, Context::Moving],
        }
    }

    pub fn act(&mut self, action: Action) -> Response {
        let (Action::Fix, Some(repair)) = (action, &self.diagnosis.repair) else {
            return super::scroll_or_close(&mut self.scroll, action);
        };
        Response::CloseAnd(match &repair.request {
            Some(request) => Command::confirm(request.clone()),
            None => FileToEdit::of_row(&self.row),
        })
    }
}
