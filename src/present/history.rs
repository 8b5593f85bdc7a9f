//! What earlier changes left behind: the journal, the archive and the trash.

use crate::change::archive::Archived;
use crate::words::count;

impl Archived {
    /// Why it is off.
    pub fn reason(&self) -> String {
        let mut reason = match &self.date {
            Some(date) => format!("archived on {date}"),
            None => "archived".to_owned(),
        };
        if self.put_back {
            reason.push_str(", but something has put it back");
        }
        reason
    }
}

/// What is asked before the trash is emptied.
pub fn purge_question(items: usize) -> String {
    let items = count(items, "item");
    format!("Delete {items} from the trash for good? This cannot be undone.")
}
