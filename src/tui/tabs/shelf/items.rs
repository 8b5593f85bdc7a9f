//! The lines of the Shelf tab: one for each skill, or when folded, one for all of a plugin's.

use crate::agent::claude::plugins::Plugin;
use crate::shelf::filter::{Filter, Rank};
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::tui::list::ListEntry;
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub enum ShelfItem<'a> {
    Skill(&'a Row),
    Plugin(&'a Plugin),
}

/// A `ShelfItem` that can be stored: an index into the shelf's rows or its plugins.
#[derive(Clone, Copy)]
pub enum Slot {
    Skill(usize),
    Plugin(usize),
}

impl Slot {
    pub fn item(self, shelf: &Shelf) -> ShelfItem<'_> {
        match self {
            Slot::Skill(index) => ShelfItem::Skill(&shelf.rows[index]),
            Slot::Plugin(index) => ShelfItem::Plugin(&shelf.setup().plugins[index]),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    Flat,
    ByPlugin,
}

impl Grouping {
    /// The index of the plugin whose line stands for this row, if one does.
    fn group_of(self, shelf: &Shelf, row: &Row) -> Option<usize> {
        if self == Grouping::Flat || row.candidate.scope != Scope::Plugin {
            return None;
        }
        let id = row.candidate.plugin.as_ref()?;
        shelf
            .setup()
            .plugins
            .iter()
            .position(|plugin| plugin.id == *id)
    }
}

/// The tab's items, and the list's entries that point at them.
pub struct Listed {
    pub slots: Vec<Slot>,
    pub entries: Vec<ListEntry>,
}

impl Listed {
    /// Lists the rows at `positions`. A folded plugin stands where its first skill would, and matches
    /// the filter as well as its best skill does.
    pub fn of(shelf: &Shelf, positions: &[usize], grouping: Grouping, filter: &Filter) -> Listed {
        let mut listed = Listed {
            slots: Vec::with_capacity(positions.len()),
            entries: Vec::with_capacity(positions.len()),
        };
        let mut entry_of_plugin: HashMap<usize, usize> = HashMap::new();
        for &position in positions {
            let row = &shelf.rows[position];
            let rank = filter.rank_row(row);
            let Some(plugin) = grouping.group_of(shelf, row) else {
                listed.push(Slot::Skill(position), row.key.as_str(), rank);
                continue;
            };
            if let Some(&index) = entry_of_plugin.get(&plugin) {
                let entry = &mut listed.entries[index];
                entry.rank = better(entry.rank, rank);
            } else {
                entry_of_plugin.insert(plugin, listed.entries.len());
                listed.push(
                    Slot::Plugin(plugin),
                    &shelf.setup().plugins[plugin].id,
                    rank,
                );
            }
        }
        listed
    }

    fn push(&mut self, slot: Slot, key: &str, rank: Option<Rank>) {
        self.entries.push(ListEntry {
            key: key.into(),
            index: self.slots.len(),
            rank,
        });
        self.slots.push(slot);
    }
}

fn better(a: Option<Rank>, b: Option<Rank>) -> Option<Rank> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.min(b)),
        _ => a.or(b),
    }
}
