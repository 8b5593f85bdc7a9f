//! The detail pane: which page is open, how far it is scrolled, and whether it has the keys.

use super::action::Page;
use super::cursor::{Cursor, Scroll};

#[derive(Default)]
pub struct DetailPane {
    pub has_focus: bool,
    pub scroll: Scroll,
    /// The cursor of the Agents page.
    pub agent: Cursor,
    /// Kept while the cursor passes over items that have no such page.
    wanted_page: Page,
}

impl DetailPane {
    /// The page to show for an item that has these pages.
    pub fn page(&self, available: &[Page]) -> Page {
        if available.contains(&self.wanted_page) {
            self.wanted_page
        } else {
            Page::Overview
        }
    }

    pub fn turn_to(&mut self, page: Page) {
        self.wanted_page = page;
        self.scroll = Scroll::default();
    }

    /// Goes back to the top, for another item.
    pub fn rewind(&mut self) {
        self.scroll = Scroll::default();
        self.agent = Cursor::default();
    }

    /// Gives the keys back to the list, where another item is now selected.
    pub fn leave(&mut self) {
        self.has_focus = false;
        self.rewind();
    }
}
