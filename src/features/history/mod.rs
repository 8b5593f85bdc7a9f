//! What earlier changes left behind: the journal, the archive and the trash.

pub mod commands;
pub mod partial_undo;
pub mod weeks;

use crate::change::Saving;
use crate::change::journal::{JournalEntry, Progress};
use crate::words::{count, tokens};

impl JournalEntry {
    /// How it stands, in the log and in its JSON.
    pub fn state(&self) -> &'static str {
        match self.progress {
            Progress::Pending => "unfinished",
            Progress::Failed => "rolled back",
            Progress::Done if self.undone_by.is_some() => "undone",
            Progress::Done => "done",
        }
    }
}

impl Saving {
    /// `saved ~6.8k`. `None` if the listing's tokens stayed as they were.
    pub fn brief(&self) -> Option<String> {
        match self.saved() {
            0 => None,
            saved @ 1.. => Some(format!("saved {}", tokens(saved as usize))),
            saved => Some(format!("added {}", tokens(-saved as usize))),
        }
    }

    /// In tokens, and negative if the listing grew.
    fn saved(&self) -> i64 {
        self.before.session_tokens() as i64 - self.after.session_tokens() as i64
    }

    /// `None` if the change left the listing as it was.
    pub fn sentence(&self) -> Option<String> {
        let mut parts = Vec::new();
        if let Some(brief) = self.brief() {
            let before = tokens(self.before.session_tokens());
            let after = tokens(self.after.session_tokens());
            parts.push(format!("{brief} tokens a session ({before} → {after})"));
        }
        let before = self.before.dropped;
        let after = self.after.dropped;
        if before != after {
            let descriptions = count(before.abs_diff(after), "description");
            let when = if after < before { "no longer" } else { "newly" };
            parts.push(format!("{descriptions} {when} dropped"));
        }
        if parts.is_empty() {
            return None;
        }
        Some(parts.join(", "))
    }
}
