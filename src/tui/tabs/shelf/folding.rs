//! The list folded by pack: which lines it has, and opening and closing a pack in place.

use super::{ShelfItem, ShelfTab};
use crate::features::overview::filter::Rank;
use crate::features::overview::order::Sort;
use crate::shelf::Shelf;
use crate::skill::candidate::Scope;
use crate::tui::list::{ItemKey, ListEntry};
use rustc_hash::FxHashMap;

/// With more skills than this, not counting Claude Code's own, the shelf opens folded.
const CROWDED: usize = 24;

pub fn is_crowded(shelf: &Shelf) -> bool {
    let rows = shelf.skills().iter();
    let added = rows.filter(|row| row.candidate.scope != Scope::Bundled);
    added.count() > CROWDED
}

impl ShelfTab {
    /// Whether packs have lines of their own. A filter lists the skills that match, in any pack.
    pub fn is_folded(&self) -> bool {
        self.folds_by_pack && !self.list.is_filtered()
    }

    pub fn is_open(&self, pack: usize) -> bool {
        self.open_packs.contains(self.items.key(pack))
    }

    /// Whether this item is listed below its pack's line.
    pub fn is_inside_pack(&self, index: usize) -> bool {
        self.is_folded() && self.items.pack_of(index).is_some()
    }

    pub(super) fn flat_entries(&self) -> Vec<ListEntry> {
        let filter = self.list.filter();
        let mut entries = Vec::with_capacity(self.items.count());
        for &index in &self.order.indexes {
            if let ShelfItem::Skill(row) = self.item(index) {
                entries.push(self.entry(index, filter.rank_row(row)));
            }
        }
        entries
    }

    /// The skills of a closed pack are hidden, not left out, so that they keep their marks.
    pub(super) fn folded_entries(&self) -> Vec<ListEntry> {
        const SHOWN: Option<Rank> = Some(Rank::WholeName);
        let mut top_level = Vec::new();
        let mut by_pack: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for &index in &self.order.indexes {
            match self.items.pack_of(index) {
                Some(pack) => by_pack.entry(pack).or_default().push(index),
                None => top_level.push(index),
            }
        }
        let mut entries = Vec::with_capacity(self.items.count());
        for index in top_level {
            entries.push(self.entry(index, SHOWN));
            let Some(skills) = by_pack.remove(&index) else {
                continue;
            };
            let rank = if self.is_open(index) { SHOWN } else { None };
            entries.extend(skills.into_iter().map(|skill| self.entry(skill, rank)));
        }
        entries
    }

    fn entry(&self, index: usize, rank: Option<Rank>) -> ListEntry {
        let key = self.items.key(index).clone();
        ListEntry { key, index, rank }
    }

    /// Goes between the folded list and the flat one. The cursor stays with the same pack.
    pub(super) fn toggle_grouping(&mut self) {
        let selected = self.list.selected();
        self.folds_by_pack = !self.folds_by_pack;
        self.refill();
        let Some(selected) = selected else {
            return;
        };
        let counterpart = match self.items.pack_of(selected) {
            Some(pack) if self.is_folded() && !self.is_open(pack) => Some(pack),
            Some(_) => None,
            None => self.first_skill_of(selected),
        };
        if let Some(index) = counterpart {
            self.list.select(self.items.key(index));
        }
    }

    fn first_skill_of(&self, pack: usize) -> Option<usize> {
        let mut indexes = self.order.indexes.iter().copied();
        indexes.find(|&index| self.items.pack_of(index) == Some(pack))
    }

    fn selected_pack(&self) -> Option<usize> {
        let index = self.list.selected()?;
        matches!(self.item(index), ShelfItem::Pack(_)).then_some(index)
    }

    /// Opens the pack under the cursor. Returns whether there was a closed one.
    pub fn open_pack(&mut self) -> bool {
        let Some(pack) = self.selected_pack() else {
            return false;
        };
        let was_closed = self.open_packs.insert(self.items.key(pack).clone());
        self.refill();
        was_closed
    }

    /// Opens or closes the pack under the cursor. Returns whether there was one.
    pub fn toggle_pack(&mut self) -> bool {
        if self.selected_pack().is_none() {
            return false;
        }
        self.open_pack() || self.close_pack()
    }

    /// Closes the pack that the cursor is on or in. Returns whether there was an open one.
    pub fn close_pack(&mut self) -> bool {
        let Some(index) = self.list.selected() else {
            return false;
        };
        let key = self.items.key(self.items.pack_of(index).unwrap_or(index));
        if !self.is_folded() || !self.open_packs.remove(key) {
            return false;
        }
        self.list.select(key);
        self.refill();
        true
    }

    /// Opens the pack of the skill under the cursor, so that it stays in sight as the list folds.
    pub fn keep_selected_in_sight(&mut self) {
        if let Some(index) = self.list.selected() {
            self.open_pack_of(index);
        }
    }

    /// Puts the cursor on the row at this position of the shelf, wherever it is folded away.
    pub fn reveal(&mut self, position: usize) {
        self.open_pack_of(position);
        self.refill();
        self.list.select(self.items.key(position));
    }

    fn open_pack_of(&mut self, index: usize) {
        if self.folds_by_pack
            && let Some(pack) = self.items.pack_of(index)
        {
            self.open_packs.insert(self.items.key(pack).clone());
        }
    }

    /// Of the line under the cursor, and of the pack that it is in.
    pub(super) fn places_at_cursor(&self) -> Vec<Place> {
        let selected = self.list.selected();
        let pack = selected
            .filter(|&it| self.is_inside_pack(it))
            .and_then(|it| self.items.pack_of(it));
        let place = |index: usize| {
            let peers = self.peers(index);
            let position = peers.iter().position(|peer| *peer == index)?;
            let key = self.items.key(index).clone();
            let next = peers.get(position + 1);
            let next = next.map(|next| self.items.key(*next).clone());
            Some(Place {
                key,
                position,
                next,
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
