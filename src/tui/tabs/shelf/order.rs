//! The order of the shelf's rows, which holds still while the shelf changes.

use crate::shelf::sort::Sort;
use crate::shelf::{Row, Shelf};
use crate::skill::key::SkillKey;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The rows keep their places until the user sorts again: turning a costly skill off does not send
/// it to the bottom. One that goes keeps its place too, in case an undo brings it back.
#[derive(Default)]
pub struct Order {
    pub sort: Sort,
    /// Every row seen since the last sort.
    keys: IndexSet<SkillKey, FxBuildHasher>,
    /// Where those that are on the shelf now stand in `Shelf::rows`, so that a key press need not
    /// look each one up.
    positions: Vec<usize>,
}

impl Order {
    /// Indexes into the rows of the shelf that was last followed.
    pub fn positions(&self) -> &[usize] {
        &self.positions
    }

    /// Moves on to a newer shelf.
    pub fn follow(&mut self, shelf: &Shelf) {
        self.insert_new_rows(shelf);
        self.positions = self
            .keys
            .iter()
            .filter_map(|key| shelf.position(key))
            .collect();
    }

    /// Sorts the shelf that was last followed.
    pub fn sort_again(&mut self, shelf: &Shelf) {
        let rows = &shelf.rows;
        self.positions
            .sort_by_cached_key(|&position| (self.sort.key(&rows[position]), position));
        self.keys = self
            .positions
            .iter()
            .map(|&position| rows[position].key.clone())
            .collect();
    }

    /// Puts each new row before the first known row that the sort would put after it.
    fn insert_new_rows(&mut self, shelf: &Shelf) {
        let mut new_rows: Vec<&Row> = shelf
            .rows
            .iter()
            .filter(|row| !self.keys.contains(&row.key))
            .collect();
        if new_rows.is_empty() {
            return;
        }
        new_rows.sort_by_cached_key(|row| self.sort.key(row));
        let mut new_rows = new_rows.into_iter().peekable();
        for key in std::mem::take(&mut self.keys) {
            if let Some(known) = shelf.row(&key) {
                let comes_first = |row: &&Row| self.sort.key(row) < self.sort.key(known);
                while let Some(row) = new_rows.next_if(comes_first) {
                    self.keys.insert(row.key.clone());
                }
            }
            self.keys.insert(key);
        }
        self.keys.extend(new_rows.map(|row| row.key.clone()));
    }
}
