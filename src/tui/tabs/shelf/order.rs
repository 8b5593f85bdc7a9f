//! The order of the shelf's skills and packs. It is true after every change, but for the line under
//! the cursor and its pack, which keep their places until the cursor leaves them.

use super::ShelfTab;
use super::items::ShelfItem;
use crate::shelf::sort::Sort;
use crate::tui::list::ItemKey;

#[derive(Default)]
pub struct Order {
    pub sort: Sort,
    /// Of all the items.
    pub indexes: Vec<usize>,
    /// The items that stand out of order.
    held: Vec<ItemKey>,
}

/// Where an item stands among the lines of its own level.
pub struct Place {
    key: ItemKey,
    position: usize,
    next: Option<ItemKey>,
}

impl ShelfTab {
    /// Of the line under the cursor, and of the pack that it is in.
    pub(super) fn places_at_cursor(&self) -> Vec<Place> {
        let selected = self.list.selected();
        let pack = selected
            .filter(|&it| self.is_inside_pack(it))
            .and_then(|it| self.items.pack_of(it));
        let place = |index: usize| {
            let peers = self.peers(index);
            let position = peers.iter().position(|peer| *peer == index)?;
            Some(Place {
                key: self.items.key(index).clone(),
                next: peers
                    .get(position + 1)
                    .map(|next| self.items.key(*next).clone()),
                position,
            })
        };
        selected.into_iter().chain(pack).filter_map(place).collect()
    }

    pub(super) fn sort_around(&mut self, places: Vec<Place>) {
        let mut indexes = Vec::from_iter(0..self.items.count());
        indexes.sort_by_cached_key(|&index| self.items.sort_key(self.order.sort, index));
        self.order.indexes = indexes;
        self.order.held.clear();
        for place in places {
            self.hold(place);
        }
        self.refill();
    }

    /// Lets go of the lines that the cursor has left.
    pub fn settle_order(&mut self) {
        if self.order.held.is_empty() {
            return;
        }
        let mut places = self.places_at_cursor();
        places.retain(|place| self.order.held.contains(&place.key));
        if places.len() < self.order.held.len() {
            self.sort_around(places);
        }
    }

    fn hold(&mut self, place: Place) {
        let Some(index) = (0..self.items.count()).find(|&it| *self.items.key(it) == place.key)
        else {
            return;
        };
        let mut peers = self.peers(index);
        let Some(position) = peers.iter().position(|peer| *peer == index) else {
            return;
        };
        peers.remove(position);
        // If the same line still follows it, holding it would only push that line above the cursor.
        let next = peers.get(position).map(|next| self.items.key(*next));
        if position == place.position || (next.is_some() && next == place.next.as_ref()) {
            return;
        }
        let indexes = &mut self.order.indexes;
        indexes.retain(|other| *other != index);
        let follower = peers.get(place.position);
        let at = indexes.iter().position(|other| Some(other) == follower);
        indexes.insert(at.unwrap_or(indexes.len()), index);
        self.order.held.push(place.key);
    }

    /// The items that are listed on the same level as this one, in order, with it among them.
    fn peers(&self, index: usize) -> Vec<usize> {
        let filter = self.list.filter();
        let level = |index: usize| match self.item(index) {
            _ if self.is_folded() => (self.items.pack_of(index), None),
            ShelfItem::Skill(row) => (None, filter.rank_row(row)),
            ShelfItem::Pack(_) => (None, None),
        };
        let own_level = level(index);
        let indexes = self.order.indexes.iter().copied();
        indexes.filter(|other| level(*other) == own_level).collect()
    }
}
