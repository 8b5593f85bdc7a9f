//! A cursor, a filter and marks, over items that come and go.

use super::items::{Item, Key};
use super::keys::Motion;
use crate::shelf::filter::Rank;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// A position among `len` things, and the window onto them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub at: usize,
    top: usize,
    height: usize,
}

impl Cursor {
    pub fn step(&mut self, motion: Motion, len: usize) {
        let page = self.height.saturating_sub(1).max(1);
        let wanted = match motion {
            Motion::Down => self.at + 1,
            Motion::Up => self.at.saturating_sub(1),
            Motion::PageDown => self.at + page,
            Motion::PageUp => self.at.saturating_sub(page),
            Motion::Top => 0,
            Motion::Bottom => usize::MAX,
        };
        self.at = wanted.min(len.saturating_sub(1));
    }

    /// The things to draw, moved no more than it takes to keep the cursor in sight.
    pub fn window(&mut self, height: usize, len: usize) -> Range<usize> {
        self.height = height;
        self.top = self
            .top
            .min(self.at)
            .max((self.at + 1).saturating_sub(height))
            .min(len.saturating_sub(height));
        self.top..len.min(self.top + height)
    }

    /// The lines to draw of a text that has no cursor, where `at` is the first.
    pub fn page(&mut self, height: usize, len: usize) -> Range<usize> {
        self.height = height;
        self.at = self.at.min(len.saturating_sub(height));
        self.at..len.min(self.at + height)
    }

    pub fn scroll(&mut self, motion: Motion) {
        self.step(motion, usize::MAX / 2);
    }

    pub fn click(&mut self, line: usize, len: usize) {
        self.at = Some(self.top + line)
            .filter(|at| *at < len)
            .unwrap_or(self.at);
    }
}

#[derive(Default)]
pub struct List {
    /// What passes the filter.
    pub items: Vec<(Key, Item)>,
    pub cursor: Cursor,
    pub query: tui_input::Input,
    pub marks: FxHashSet<Key>,
    /// The marked items, those that the filter hides too.
    marked: Vec<Item>,
    /// How many there are without the filter.
    pub total: usize,
}

impl List {
    /// Takes every item with its rank under the filter, `None` if it is hidden. The cursor stays on its item.
    pub fn fill(&mut self, all: Vec<(Key, Item, Option<Rank>)>) {
        let selected = self.items.get(self.cursor.at).map(|(key, _)| key.clone());
        let marked: Vec<_> = all
            .iter()
            .filter(|(key, ..)| self.marks.contains(key))
            .collect();
        (self.marks, self.marked) = marked
            .iter()
            .map(|(key, item, _)| (key.clone(), *item))
            .unzip();
        self.total = all.len();
        let mut shown: Vec<_> = all
            .into_iter()
            .filter(|(.., rank)| rank.is_some())
            .collect();
        shown.sort_by_key(|(.., rank)| *rank);
        self.items = shown
            .into_iter()
            .map(|(key, item, _)| (key, item))
            .collect();
        self.cursor.at = self.cursor.at.min(self.items.len().saturating_sub(1));
        selected.into_iter().for_each(|key| self.select(&key));
    }

    pub fn select(&mut self, key: &str) {
        self.cursor.at = self
            .items
            .iter()
            .position(|(other, _)| **other == *key)
            .unwrap_or(self.cursor.at);
    }

    pub fn selected(&self) -> Option<Item> {
        self.items.get(self.cursor.at).map(|(_, item)| *item)
    }

    /// What an action applies to: the marks, or else the item under the cursor.
    pub fn targets(&self) -> Vec<Item> {
        if self.marks.is_empty() {
            self.selected().into_iter().collect()
        } else {
            self.marked.clone()
        }
    }

    /// Marks the items in `range`, or unmarks them if all are marked.
    pub fn toggle(&mut self, range: Range<usize>) {
        let items = self.items.get(range).unwrap_or_default();
        if items.iter().all(|(key, _)| self.marks.contains(key)) {
            for (key, _) in items {
                self.marks.remove(key);
            }
        } else {
            self.marks.extend(items.iter().map(|(key, _)| key.clone()));
        }
    }
}
