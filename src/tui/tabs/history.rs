//! The History tab: the journal of changes, the latest first, and the trash.

use crate::change::journal::JournalEntry;
use crate::change::trash::Trash;
use crate::features::history::partial_undo::{self, Part};
use crate::shelf::Shelf;
use crate::tui::action::{Action, Command};
use crate::tui::list::{ItemKey, List, ListEntry};
use crate::tui::overlay::question::Question;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

const STILL_READING: &str = "The changes and the trash are still being read.";

#[derive(Default)]
pub struct HistoryTab {
    pub list: List,
    /// Empty until the worker has read it.
    pub journal: Vec<JournalEntry>,
    /// `None` until the worker has read it, and the journal with it.
    pub trash: Option<Trash>,
    lines: Vec<HistoryLine>,
    /// The changes and packs whose parts are shown.
    open: FxHashSet<ItemKey>,
}

/// A change, or a pack or a skill of one that has been opened.
pub struct HistoryLine {
    /// Its index in the journal.
    change: usize,
    /// 0 for the change itself.
    pub depth: usize,
    pub title: String,
    pub parts: Vec<Part>,
    /// Whether the change has several parts. It is worked out when the cursor first comes here.
    can_open: OnceCell<bool>,
}

impl HistoryTab {
    pub(super) fn refill(&mut self) {
        let filter = self.list.filter();
        let mut entries = Vec::new();
        let mut lines = Vec::new();
        for (index, change) in self.journal.iter().enumerate() {
            let rank = filter.rank(None, "", &change.summary);
            let mut add = |key: &ItemKey, depth: usize, title: &str, parts: &[Part]| {
                entries.push(ListEntry {
                    key: key.clone(),
                    index: lines.len(),
                    rank,
                });
                lines.push(HistoryLine {
                    change: index,
                    depth,
                    title: title.to_owned(),
                    parts: parts.to_vec(),
                    can_open: OnceCell::new(),
                });
            };
            let key: ItemKey = change.id.to_string().into();
            add(&key, 0, &change.summary, &[]);
            if !self.open.contains(&key) {
                continue;
            }

            let parts = self.parts_of(change);
            for group in parts.chunk_by(|a, b| a.pack.is_some() && a.pack == b.pack) {
                let mut depth = 1;
                if group.len() > 1
                    && let Some(pack) = &group[0].pack
                {
                    let key: ItemKey = format!("{} @{pack}", change.id).into();
                    add(&key, depth, pack, group);
                    if !self.open.contains(&key) {
                        continue;
                    }
                    depth += 1;
                }
                for skill in group.chunk_by(|a, b| a.name == b.name) {
                    let name = &skill[0].name;
                    add(&format!("{} {name}", change.id).into(), depth, name, skill);
                }
            }
        }
        self.lines = lines;
        self.list.fill(entries);
    }

    fn parts_of(&self, change: &JournalEntry) -> Vec<Part> {
        let shelf = self.list.shelf.as_ref();
        shelf.map_or_else(Vec::new, |shelf| partial_undo::parts(shelf, change))
    }

    pub fn line(&self, index: usize) -> (&HistoryLine, &JournalEntry) {
        let line = &self.lines[index];
        (line, &self.journal[line.change])
    }

    /// Whether the line's parts are listed below it.
    pub fn is_open(&self, index: usize) -> bool {
        let next = self.lines.get(index + 1);
        next.is_some_and(|next| next.depth > self.lines[index].depth)
    }

    pub fn selected_change_has_parts(&self) -> bool {
        let Some(index) = self.list.selected() else {
            return false;
        };
        let (line, change) = self.line(index);
        let has_parts = || self.parts_of(change).len() > 1;
        *line.can_open.get_or_init(has_parts)
    }

    /// Opens or closes the line under the cursor. Returns whether it has parts.
    pub fn toggle_parts(&mut self) -> bool {
        let (Some(index), Some(key)) = (self.list.selected(), self.list.selected_key()) else {
            return false;
        };
        let line = &self.lines[index];
        let has_parts = match line.depth {
            0 => self.selected_change_has_parts(),
            _ => line.is_pack(),
        };
        if has_parts && !self.open.remove(&key) {
            self.open.insert(key);
        }
        self.refill();
        has_parts
    }

    /// Closes the change that the cursor is on or in.
    pub fn close_parts(&mut self) {
        if let Some(change) = self.selected() {
            let key: ItemKey = change.id.to_string().into();
            self.open.remove(&key);
            self.list.select(&key);
            self.refill();
        }
    }

    pub fn select_newest(&mut self) {
        if let Some(newest) = self.journal.first() {
            self.list.select(&newest.id.to_string());
        }
    }

    pub fn selected(&self) -> Option<&JournalEntry> {
        Some(self.line(self.list.selected()?).1)
    }

    pub fn act(&self, action: Action, shelf: &Shelf) -> Option<Command> {
        match (action, &self.trash) {
            (Action::UndoThis | Action::Purge, None) => Some(Command::say(STILL_READING)),
            (Action::UndoThis, Some(_)) => Some(self.undo_selected()),
            (Action::Purge, Some(trash)) => Some(ask_to_purge(trash, shelf)),
            _ => None,
        }
    }

    fn undo_selected(&self) -> Command {
        if let Some((line, change)) = self.list.selected().map(|index| self.line(index))
            && line.depth > 0
        {
            return Command::make(partial_undo::of_parts(change.id, line.parts.clone()));
        }
        let id = self.selected().map(|change| change.id);
        Command::submit(move |worker| worker.undo(id, false))
    }
}

impl HistoryLine {
    pub fn is_pack(&self) -> bool {
        self.parts.iter().any(|part| part.name != self.title)
    }
}

fn ask_to_purge(trash: &Trash, shelf: &Shelf) -> Command {
    if !trash.items.is_empty() {
        return Question::purge(trash.items.clone(), shelf);
    }
    match trash.unreadable(shelf.env()) {
        Some(cause) => Command::say(cause),
        None => Command::say("The trash is empty."),
    }
}
