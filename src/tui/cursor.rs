//! The user's place in a list or a text that may be longer than its room.
//!
//! Only drawing knows how much room there is, so both types note it in a `Cell` when they are asked
//! what to show. That is all that drawing ever changes of the screen's state.

use super::action::Motion;
use std::cell::Cell;
use std::ops::Range;

/// The selected item of a list, and the window onto that list.
#[derive(Debug, Default)]
pub struct Cursor {
    pub index: usize,
    top: Cell<usize>,
    height: Cell<usize>,
}

impl Cursor {
    pub fn step(&mut self, motion: Motion, len: usize) {
        self.index = moved(self.index, motion, self.height.get());
        self.keep_within(len);
    }

    pub fn keep_within(&mut self, len: usize) {
        self.index = self.index.min(len.saturating_sub(1));
    }

    /// Selects the item on this line of the window, if there is one.
    pub fn click(&mut self, line: usize, len: usize) {
        let index = self.top.get() + line;
        if index < len {
            self.index = index;
        }
    }

    /// The items to draw. The window moves no more than it takes to keep the cursor in sight.
    pub fn window(&self, height: usize, len: usize) -> Range<usize> {
        let earliest = (self.index + 1).saturating_sub(height);
        let last_full_window = len.saturating_sub(height);
        let top = self
            .top
            .get()
            .min(self.index)
            .max(earliest)
            .min(last_full_window);
        self.top.set(top);
        self.height.set(height);
        top..len.min(top + height)
    }
}

/// How far a text without a cursor is scrolled.
#[derive(Debug, Default)]
pub struct Scroll {
    /// May lie past the end until the text is next drawn, since only drawing knows its length.
    top: Cell<usize>,
    height: Cell<usize>,
}

impl Scroll {
    pub fn step(&mut self, motion: Motion) {
        self.top
            .set(moved(self.top.get(), motion, self.height.get()));
    }

    /// The lines to draw.
    pub fn window(&self, height: usize, len: usize) -> Range<usize> {
        let top = self.top.get().min(len.saturating_sub(height));
        self.top.set(top);
        self.height.set(height);
        top..len.min(top + height)
    }
}

/// Where a motion leads, which may be past the end. A page keeps one line of the last in sight.
fn moved(from: usize, motion: Motion, height: usize) -> usize {
    let page = height.saturating_sub(1).max(1);
    match motion {
        Motion::Down => from.saturating_add(1),
        Motion::Up => from.saturating_sub(1),
        Motion::PageDown => from.saturating_add(page),
        Motion::PageUp => from.saturating_sub(page),
        Motion::Top => 0,
        Motion::Bottom => usize::MAX,
    }
}
