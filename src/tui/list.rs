//! What every tab has: a cursor, a filter and marks, over items that come and go.
//!
//! The items stay with their tab. The list knows each by a key and by its index there.
//!
//! Only drawing knows how much room there is, so both types note it in a `Cell` when they are asked
//! what to show. Caches apart, that is all that drawing changes of the screen's state.

use super::action::Motion;
use super::worker::jobs::Confirmation;
use crate::features::overview::filter::{Filter, Rank};
use crate::features::plan::Request;
use crate::shelf::Shelf;
use crate::tui::action::Command;
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

/// What tells an item from the others, across reloads too.
pub type ItemKey = Arc<str>;

pub struct ListEntry {
    pub key: ItemKey,
    /// Where the tab keeps the item.
    pub index: usize,
    /// How well it matches the filter, the lowest best. `None` if it does not.
    pub rank: Option<Rank>,
}

#[derive(Default)]
pub struct List {
    pub cursor: Cursor,
    /// The filter's text. The tab must fill the list again when it changes.
    pub query: tui_input::Input,
    /// The shelf whose groups and packs the filter knows, if the items are about its skills.
    pub shelf: Option<Arc<Shelf>>,
    entries: Vec<ListEntry>,
    /// The positions in `entries` of those on screen, the best match first.
    shown: Vec<usize>,
    pub marks: FxHashSet<ItemKey>,
    /// Hidden ahead of the change that will take them away, so that a quick next key acts on the
    /// next row.
    leaving: Vec<ItemKey>,
}

impl List {
    pub fn filter(&self) -> Filter {
        let filter = Filter::new(self.query.value());
        match &self.shelf {
            Some(shelf) => filter.over(shelf),
            None => filter,
        }
    }

    pub fn is_filtered(&self) -> bool {
        !self.query.value().is_empty()
    }

    /// Replaces the entries. The cursor and the marks stay on the items that are still there.
    pub fn fill(&mut self, entries: Vec<ListEntry>) {
        let selected = self.selected_key();
        self.entries = entries;
        self.marks = self.marked().map(|entry| entry.key.clone()).collect();
        self.arrange(selected);
    }

    /// Works out what is shown, and puts the cursor on `selected` if that is.
    fn arrange(&mut self, selected: Option<ItemKey>) {
        self.shown.clear();
        for (position, entry) in self.entries.iter().enumerate() {
            if entry.rank.is_some() && !self.leaving.contains(&entry.key) {
                self.shown.push(position);
            }
        }
        self.shown
            .sort_by_key(|position| self.entries[*position].rank);
        self.cursor.keep_within(self.shown.len());
        if let Some(key) = selected {
            self.select(&key);
        }
    }

    /// How many items pass the filter.
    pub fn len(&self) -> usize {
        self.shown.len()
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }

    /// How many items there are without the filter.
    pub fn total(&self) -> usize {
        self.entries
            .iter()
            .filter(|entry| !self.leaving.contains(&entry.key))
            .count()
    }

    /// The entry on this line, counted from the top of the list.
    pub fn get(&self, line: usize) -> Option<&ListEntry> {
        let position = self.shown.get(line)?;
        Some(&self.entries[*position])
    }

    pub fn shown(&self) -> impl Iterator<Item = &ListEntry> {
        self.shown.iter().map(|position| &self.entries[*position])
    }

    pub fn step(&mut self, motion: Motion) {
        self.cursor.step(motion, self.len());
    }

    /// Moves the cursor to this item, if it is shown.
    pub fn select(&mut self, key: &str) {
        let line = self.shown().position(|entry| &*entry.key == key);
        if let Some(line) = line {
            self.cursor.index = line;
        }
    }

    /// The tab's index of the item under the cursor.
    pub fn selected(&self) -> Option<usize> {
        Some(self.get(self.cursor.index)?.index)
    }

    pub fn selected_key(&self) -> Option<ItemKey> {
        Some(self.get(self.cursor.index)?.key.clone())
    }

    /// The tab's indexes of what an action applies to: the marked items, even those that the filter
    /// hides, or else the one under the cursor.
    pub fn targets(&self) -> Vec<usize> {
        if self.has_marks() {
            self.marked().map(|entry| entry.index).collect()
        } else {
            Vec::from_iter(self.selected())
        }
    }

    /// An action on marked items shows its effect first.
    pub fn confirmation(&self) -> Confirmation {
        if self.has_marks() {
            Confirmation::Confirm
        } else {
            Confirmation::Plain
        }
    }

    /// For a request about the targets.
    pub fn make(&self, request: Request) -> Command {
        Command::make_with(request, self.confirmation(), Vec::new())
    }

    fn marked(&self) -> impl Iterator<Item = &ListEntry> {
        let entries = self.entries.iter();
        entries.filter(|entry| self.marks.contains(&entry.key))
    }

    pub fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    /// Marks these items, or unmarks them if all of them are marked.
    pub fn toggle_marks(&mut self, keys: Vec<ItemKey>) {
        if keys.iter().all(|key| self.marks.contains(key)) {
            for key in &keys {
                self.marks.remove(key);
            }
        } else {
            self.marks.extend(keys);
        }
    }

    /// Hides an item that a change is about to take away.
    pub fn hide_leaving(&mut self, key: &str) {
        self.leaving.push(key.into());
        self.arrange(self.selected_key());
    }

    /// Stops hiding. What was refused, or is being asked about, comes back under the cursor.
    pub fn show_leaving(&mut self) {
        if self.leaving.is_empty() {
            return;
        }
        let hidden = std::mem::take(&mut self.leaving);
        self.arrange(self.selected_key());
        for key in &hidden {
            self.select(key);
        }
    }
}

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

    fn keep_within(&mut self, len: usize) {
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
