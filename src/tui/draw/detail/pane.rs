//! What every page of the detail pane is made from.

use crate::shelf::Shelf;
use crate::tui::draw::text::{Lines, span};
use crate::tui::draw::theme::{DIM, Theme};
use crate::tui::screen::Screen;

pub struct Pane<'a> {
    pub screen: &'a Screen,
    pub shelf: &'a Shelf,
    pub theme: &'a Theme,
    /// The room for text.
    pub width: usize,
    /// Of the whole pane, with its border.
    pub height: usize,
}

impl Pane<'_> {
    /// Whether the user has entered the pane. Until then it is only glanced at, and says less.
    pub fn has_focus(&self) -> bool {
        self.screen.detail.has_focus
    }

    /// Beside the list a long description is cut, so that the figures stay in sight.
    pub fn shortened(&self, mut description: Lines) -> Lines {
        let limit = (self.height / 4).max(3);
        if !self.has_focus() && description.len() > limit + 1 {
            description.truncate(limit);
            description.push(span("… enter shows the rest", DIM).into());
        }
        description
    }
}
