//! The proposal of `fit`, whose lines the user can tick and untick.

use super::response::Response;
use crate::app::jobs::{Confirmation, Job};
use crate::plan::Request;
use crate::plan::effect::Effect;
use crate::plan::fit::Fit;
use crate::shelf::survey::SurveyedShelf;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::cursor::Cursor;

pub struct FitProposal {
    pub fit: Fit,
    /// One for each line, and a last one for the larger budget if that is offered.
    pub ticked: Vec<bool>,
    pub cursor: Cursor,
    /// Of the ticked lines, as last previewed.
    pub effect: Effect,
    needs_preview: bool,
    shelf: SurveyedShelf,
}

impl FitProposal {
    pub fn new(shelf: SurveyedShelf, fit: Fit) -> FitProposal {
        let mut ticked = vec![true; fit.lines.len()];
        if fit.raise.is_some() {
            // A larger budget costs tokens in every session, so it is the user's to switch on.
            ticked.push(false);
        }
        FitProposal {
            fit,
            ticked,
            cursor: Cursor::default(),
            effect: Effect::between(&shelf.listing, &shelf.listing),
            needs_preview: true,
            shelf,
        }
    }

    pub fn act(&mut self, action: Action) -> Response {
        match action {
            Action::Move(motion) => {
                self.cursor.step(motion, self.ticked.len());
                Response::STAY
            }
            Action::Tick => {
                if let Some(tick) = self.ticked.get_mut(self.cursor.index) {
                    *tick = !*tick;
                    self.needs_preview = true;
                }
                Response::STAY
            }
            Action::Accept => {
                let job = Job::Make(self.request(), Confirmation::Agreed);
                Response::close_and(Command::submit(job))
            }
            _ => Response::CLOSE,
        }
    }

    pub fn take_preview_request(&mut self) -> Option<Request> {
        if !self.needs_preview {
            return None;
        }
        self.needs_preview = false;
        Some(self.request())
    }

    fn request(&self) -> Request {
        let raises_budget = self.ticked.get(self.fit.lines.len()) == Some(&true);
        self.fit
            .request(&self.shelf, |line| self.ticked[line], raises_budget)
    }
}
