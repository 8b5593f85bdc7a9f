//! The order of the shelf's skills and packs, which holds still while the shelf changes.

use super::items::Items;
use crate::shelf::sort::Sort;
use crate::tui::list::ItemKey;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The items keep their places until the user sorts again: turning a costly skill off does not send
/// it to the bottom. One that goes keeps its place too, in case an undo brings it back.
#[derive(Default)]
pub struct Order {
    pub sort: Sort,
    /// Every item seen since the last sort.
    keys: IndexSet<ItemKey, FxBuildHasher>,
    /// The indexes of those that are there now, so that a key press need not look each one up.
    indexes: Vec<usize>,
}

impl Order {
    /// Indexes into the items that were last followed or sorted.
    pub fn indexes(&self) -> &[usize] {
        &self.indexes
    }

    pub fn sort_again(&mut self, items: &Items) {
        self.indexes = (0..items.count()).collect();
        self.indexes
            .sort_by_cached_key(|&index| items.sort_key(self.sort, index));
        let keys = self.indexes.iter().map(|&index| items.key(index).clone());
        self.keys = keys.collect();
    }

    /// Moves on to the items of a newer shelf.
    pub fn follow(&mut self, items: &Items) {
        let index_of: FxHashMap<&ItemKey, usize> = (0..items.count())
            .map(|index| (items.key(index), index))
            .collect();
        self.insert_new_items(items, &index_of);
        let present = self.keys.iter().filter_map(|key| index_of.get(key));
        self.indexes = present.copied().collect();
    }

    /// Puts each new item before the first known item that the sort would put after it.
    fn insert_new_items(&mut self, items: &Items, index_of: &FxHashMap<&ItemKey, usize>) {
        let mut new_items: Vec<usize> = (0..items.count())
            .filter(|&index| !self.keys.contains(items.key(index)))
            .collect();
        if new_items.is_empty() {
            return;
        }
        let sort_key = |index: usize| items.sort_key(self.sort, index);
        new_items.sort_by_cached_key(|&index| sort_key(index));
        let mut new_items = new_items.into_iter().peekable();
        for key in std::mem::take(&mut self.keys) {
            if let Some(&known) = index_of.get(&key) {
                while let Some(new) = new_items.next_if(|&new| sort_key(new) < sort_key(known)) {
                    self.keys.insert(items.key(new).clone());
                }
            }
            self.keys.insert(key);
        }
        self.keys
            .extend(new_items.map(|index| items.key(index).clone()));
    }
}
