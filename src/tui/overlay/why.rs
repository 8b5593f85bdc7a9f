//! The checklist that says why a skill does not fire, and the key that mends the cause.

use super::reader::Reader;
use super::response::Response;
use crate::features::why::wording::Diagnosis;
use crate::shelf::Row;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::edit::Edit;
use crate::tui::keys::Context;
use crate::tui::worker::jobs::{Confirmation, Job};

pub struct Why {
    pub diagnosis: Diagnosis,
    pub reader: Reader,
    row: Row,
}

impl Why {
    pub fn new(row: Row, diagnosis: Diagnosis) -> Why {
        Why {
            diagnosis,
            reader: Reader::default(),
            row,
        }
    }

    pub fn contexts(&self) -> &'static [Context] {
        match self.diagnosis.mend {
            Some(_) => &[Context::Mending, Context::Reading, Context::Moving],
            None => &[Context::Reading, Context::Moving],
        }
    }

    pub fn act(&mut self, action: Action) -> Response {
        let (Action::Fix, Some(mend)) = (action, &self.diagnosis.mend) else {
            return self.reader.act(action);
        };
        Response::close_and(match &mend.change {
            Some(change) => {
                Command::submit(Job::Make(change.request.clone(), Confirmation::Confirm))
            }
            None => Command::edit(Edit::of_row(&self.row)),
        })
    }
}
