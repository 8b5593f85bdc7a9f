//! What every page of the detail pane is made from.

use crate::shelf::Shelf;
use crate::tui::draw::theme::Theme;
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
}
