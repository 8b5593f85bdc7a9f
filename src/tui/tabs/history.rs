//! The History tab: the journal of changes, the latest first, and the trash.

use crate::change::journal::JournalEntry;
use crate::change::trash::Trash;
use crate::features::history::take_back::{self, Part};
use crate::shelf::Shelf;
use crate::tui::action::{Action, Command};
use crate::tui::list::{ItemKey, List, ListEntry};
use crate::tui::message::Message;
use crate::tui::overlay::question::Question;
use crate::tui::worker::jobs::{Confirmation, Job};
use rustc_hash::FxHashSet;

const STILL_READING: &str = "The changes and the trash are still being read.";

#[derive(Default)]
pub struct HistoryTab {
    pub list: List,
    /// `None` until the worker has read them.
    records: Option<Records>,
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
}

struct Records {
    journal: Vec<JournalEntry>,
    trash: Trash,
}

impl HistoryTab {
    pub fn set_records(&mut self, journal: Vec<JournalEntry>, trash: Trash) {
        self.records = Some(Records { journal, trash });
        self.refill();
    }

    pub(super) fn refill(&mut self) {
        let filter = self.list.filter();
        let mut entries = Vec::new();
        let mut lines = Vec::new();
        for (index, change) in self.journal().iter().enumerate() {
            let rank = filter.rank("", &change.summary);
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
                if let [
                    Part {
                        pack: Some(pack), ..
                    },
                    _,
                    ..,
                ] = group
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
        shelf.map_or_else(Vec::new, |shelf| take_back::parts(shelf, change))
    }

    pub fn line(&self, index: usize) -> (&HistoryLine, &JournalEntry) {
        let line = &self.lines[index];
        (line, &self.journal()[line.change])
    }

    /// Whether the line's parts are listed below it.
    pub fn is_open(&self, index: usize) -> bool {
        let next = self.lines.get(index + 1);
        next.is_some_and(|next| next.depth > self.lines[index].depth)
    }

    /// Opens or closes the line under the cursor. Returns whether it has parts.
    pub fn toggle_parts(&mut self) -> bool {
        let (Some(index), Some(key)) = (self.list.selected(), self.list.selected_key()) else {
            return false;
        };
        let (line, change) = self.line(index);
        let has_parts = match line.depth {
            0 => self.parts_of(change).len() > 1,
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

    pub fn is_loaded(&self) -> bool {
        self.records.is_some()
    }

    /// The changes so far. None of them means that none was made only if `is_loaded`.
    pub fn journal(&self) -> &[JournalEntry] {
        match &self.records {
            Some(records) => &records.journal,
            None => &[],
        }
    }

    pub fn latest_id(&self) -> Option<i64> {
        Some(self.journal().first()?.id)
    }

    pub fn trash(&self) -> Option<&Trash> {
        Some(&self.records.as_ref()?.trash)
    }

    pub fn selected(&self) -> Option<&JournalEntry> {
        Some(self.line(self.list.selected()?).1)
    }

    pub fn act(&self, action: Action) -> Option<Command> {
        match action {
            Action::UndoThis => Some(self.undo_selected()),
            _ => None,
        }
    }

    fn undo_selected(&self) -> Command {
        if !self.is_loaded() {
            return Command::say(STILL_READING);
        }
        if let Some((line, change)) = self.list.selected().map(|index| self.line(index))
            && line.depth > 0
        {
            let request = take_back::of_parts(change.id, line.parts.clone());
            return Command::submit(Job::Make(request, Confirmation::Plain));
        }
        let id = self.selected().map(|change| change.id);
        Command::submit(Job::Undo { id, agreed: false })
    }

    /// The question to ask before the trash is emptied, or why there is nothing to ask.
    pub fn purge_question(&self, shelf: &Shelf) -> Result<Question, Message> {
        let Some(trash) = self.trash() else {
            return Err(Message::plain(STILL_READING));
        };
        if !trash.items.is_empty() {
            return Ok(Question::purge(&trash.items, shelf));
        }
        match trash.unreadable(shelf.env()) {
            Some(cause) => Err(Message::plain(cause)),
            None => Err(Message::plain("The trash is empty.")),
        }
    }
}

impl HistoryLine {
    pub fn is_pack(&self) -> bool {
        self.parts.iter().any(|part| part.name != self.title)
    }
}
