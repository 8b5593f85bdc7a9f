//! What earlier changes left behind: the journal, the archive and the trash.

use crate::change::archive::Archived;
use crate::change::journal::{JournalEntry, Progress};
use crate::change::purge::{Obstacle, Purged};
use crate::change::trash::Item;
use crate::change::{Recovery, Writer};
use crate::env::Env;
use crate::error::refuse;
use crate::words::{count, some_of};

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

impl Writer<'_> {
    /// What had to be put right before anything could be written.
    pub fn notices(&self) -> Vec<String> {
        let mut notices = self.store_notices.clone();
        for recovery in &self.recoveries {
            notices.push(recovery_notice(self.env(), recovery));
        }
        notices
    }
}

fn recovery_notice(env: &Env, recovery: &Recovery) -> String {
    let summary = &recovery.summary;
    let notice = format!("the change \"{summary}\" was cut short, and has been rolled back");
    if recovery.left_alone.is_empty() {
        return notice;
    }
    let paths = some_of(recovery.left_alone.iter().map(|path| env.show(path)));
    format!("{notice}, except for {paths}, changed since")
}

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

impl Purged {
    pub fn outcome(&self) -> String {
        format!("Deleted {} for good", count(self.deleted.len(), "item"))
    }

    /// The error that names what is left, if anything is.
    pub fn failure(&self, env: &Env) -> Option<anyhow::Error> {
        if self.left.is_empty() {
            return None;
        }
        let left = self.left.iter();
        let reasons: Vec<String> = left.map(|(item, why)| why_left(env, item, why)).collect();
        let hint = format!(
            "{}. Put that right, or delete the rest by hand, and purge again.",
            self.outcome()
        );
        Some(refuse(reasons.join("\n"), hint))
    }
}

fn why_left(env: &Env, item: &Item, obstacle: &Obstacle) -> String {
    let name = env.show(item.origin.as_ref().unwrap_or(&item.path));
    let cause = match obstacle {
        Obstacle::Unfinished => "a change that was cut short still needs it".to_owned(),
        Obstacle::Failed { remains, error } => {
            format!("{error}. What is left of it is in {}", env.show(remains))
        }
    };
    format!("cannot delete {name} from the trash: {cause}")
}
