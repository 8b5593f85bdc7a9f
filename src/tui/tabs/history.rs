//! The History tab: the journal of changes, the latest first, and the trash.

use crate::app::jobs::Job;
use crate::change::journal::JournalEntry;
use crate::change::trash::Trash;
use crate::shelf::Shelf;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::list::{List, ListEntry};
use crate::tui::message::Message;
use crate::tui::overlay::question::Question;

const STILL_READING: &str = "The changes and the trash are still being read.";

#[derive(Default)]
pub struct HistoryTab {
    pub list: List,
    /// `None` until the worker has read them.
    records: Option<Records>,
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
        for (index, change) in self.journal().iter().enumerate() {
            entries.push(ListEntry {
                key: change.id.to_string().into(),
                index,
                rank: filter.rank("", &change.summary),
            });
        }
        self.list.fill(entries);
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
        self.journal().get(self.list.selected()?)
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
