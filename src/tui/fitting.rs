//! The proposal of `fit`, with the lines that the user has struck out.

use super::list::Cursor;
use crate::plan::Request;
use crate::plan::effect::Effect;
use crate::plan::fit::Fit;
use crate::shelf::survey::SurveyedShelf;

pub struct Fitting {
    shelf: SurveyedShelf,
    pub fit: Fit,
    /// One for each line, and a last one for the larger budget if that is offered.
    pub stands: Vec<bool>,
    pub cursor: Cursor,
    pub effect: Effect,
    /// The request whose preview has yet to be asked for.
    pub wanted_preview: Option<Request>,
}

impl Fitting {
    pub fn new(shelf: SurveyedShelf, fit: Fit) -> Fitting {
        // A larger budget costs tokens in every session, so it is the user's to switch on.
        let stands = fit
            .lines
            .iter()
            .map(|_| true)
            .chain(fit.raise.map(|_| false))
            .collect();
        let mut fitting = Fitting {
            effect: Effect::between(&shelf.listing, &shelf.listing),
            shelf,
            fit,
            stands,
            cursor: Cursor::default(),
            wanted_preview: None,
        };
        fitting.measure();
        fitting
    }

    pub fn request(&self) -> Request {
        self.fit.request(
            &self.shelf,
            |line| self.stands[line],
            self.stands.get(self.fit.lines.len()) == Some(&true),
        )
    }

    pub fn strike(&mut self) {
        if let Some(stands) = self.stands.get_mut(self.cursor.at) {
            *stands = !*stands;
            self.measure();
        }
    }

    fn measure(&mut self) {
        self.wanted_preview = Some(self.request());
    }
}
