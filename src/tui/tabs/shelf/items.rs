//! What the Shelf tab can list: every skill, and a line for each pack.

use crate::shelf::pack_totals::PackTotals;
use crate::shelf::sort::{Sort, SortKey};
use crate::shelf::{Row, Shelf};
use crate::tui::list::ItemKey;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum ShelfItem<'a> {
    Skill(&'a Row),
    Pack(&'a PackTotals),
}

/// The items of one shelf, each known by an index: the shelf's rows first, and then the packs.
pub struct Items {
    pub shelf: Arc<Shelf>,
    packs: Vec<PackTotals>,
    keys: Vec<ItemKey>,
    /// For each row, the index of its pack's item.
    pack_of_row: Vec<Option<usize>>,
}

impl Items {
    pub fn of(shelf: Arc<Shelf>) -> Items {
        let mut packs = shelf.pack_totals();
        // A line that opens to one skill would only hide that skill.
        packs.retain(|totals| totals.size() > 1);

        let rows = shelf.rows.iter();
        let mut keys: Vec<ItemKey> = rows.map(|row| row.key.as_str().into()).collect();
        let mut pack_of_row = vec![None; shelf.rows.len()];
        for totals in &packs {
            for &position in &totals.positions {
                pack_of_row[position] = Some(keys.len());
            }
            // Its name alone could be another pack's too.
            keys.push(format!("{:?}", totals.pack).into());
        }
        Items {
            shelf,
            packs,
            keys,
            pack_of_row,
        }
    }

    pub fn count(&self) -> usize {
        self.keys.len()
    }

    pub fn get(&self, index: usize) -> ShelfItem<'_> {
        match index.checked_sub(self.shelf.rows.len()) {
            None => ShelfItem::Skill(&self.shelf.rows[index]),
            Some(pack) => ShelfItem::Pack(&self.packs[pack]),
        }
    }

    pub fn key(&self, index: usize) -> &ItemKey {
        &self.keys[index]
    }

    pub fn sort_key(&self, sort: Sort, index: usize) -> SortKey<'_> {
        match self.get(index) {
            ShelfItem::Skill(row) => sort.key(row),
            ShelfItem::Pack(totals) => sort.pack_key(totals),
        }
    }

    /// The pack that this item folds into.
    pub fn pack_of(&self, index: usize) -> Option<usize> {
        *self.pack_of_row.get(index)?
    }

    /// The skills that this item stands for.
    pub fn skills_of(&self, index: usize) -> Vec<usize> {
        match self.get(index) {
            ShelfItem::Skill(_) => vec![index],
            ShelfItem::Pack(totals) => totals.positions.clone(),
        }
    }
}
