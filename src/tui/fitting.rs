//! The proposal of `fit`, with the lines that the user has struck out.

use super::list::Cursor;
use crate::agent::claude::listing::Listing;
use crate::plan::effect::Effect;
use crate::plan::fit::{self, Fit};
use crate::plan::{self, Request};
use crate::shelf::survey::SurveyedShelf;

use anyhow::Result;

pub struct Fitting {
    shelf: SurveyedShelf,
    pub fit: Fit,
    /// One for each line, and a last one for the larger budget if that is offered.
    pub stands: Vec<bool>,
    pub cursor: Cursor,
    pub effect: Effect,
}

impl Fitting {
    pub fn new(shelf: SurveyedShelf) -> Result<Fitting> {
        let fit = fit::propose(&shelf, None, &[])?;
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
        };
        fitting.measure();
        Ok(fitting)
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
        if let Ok(setup) = plan::preview(&self.shelf, self.shelf.setup(), &self.request()) {
            self.effect =
                Effect::between(&self.shelf.listing, &Listing::of(&setup, self.shelf.now()));
        }
    }
}
