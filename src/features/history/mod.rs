//! What earlier changes left behind: the journal, the archive and the trash.

pub mod commands;
pub mod take_back;

use crate::change::archive::Archived;
use crate::change::journal::{JournalEntry, Progress};
use crate::change::trash::{Item, Obstacle, Purged, Trash};
use crate::change::{Recovery, Saving, Writer};
use crate::env::Env;
use crate::error::refuse;
use crate::shelf::usage_report::Week;
use crate::words::{cell, count, some_of, sparkline, tokens};
use std::cmp::Ordering;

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

impl Trash {
    /// What could not be read, a line for each folder. `None` if all of it could.
    pub fn unreadable(&self, env: &Env) -> Option<String> {
        if self.blind_spots.is_empty() {
            return None;
        }
        let blind_spots = self.blind_spots.iter();
        let lines: Vec<String> = blind_spots.map(|blind_spot| blind_spot.text(env)).collect();
        Some(lines.join("\n"))
    }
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
            "{}. Delete the rest by hand, or fix the cause and purge again.",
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

impl Saving {
    /// `saved ~6.8k`. `None` if the listing's tokens stayed as they were.
    pub fn brief(&self) -> Option<String> {
        let difference = tokens(
            self.before
                .session_tokens()
                .abs_diff(self.after.session_tokens()),
        );
        match self
            .after
            .session_tokens()
            .cmp(&self.before.session_tokens())
        {
            Ordering::Less => Some(format!("saved {difference}")),
            Ordering::Greater => Some(format!("added {difference}")),
            Ordering::Equal => None,
        }
    }

    /// `None` if the change left the listing as it was.
    pub fn sentence(&self) -> Option<String> {
        let mut parts = Vec::new();
        if let Some(brief) = self.brief() {
            let before = tokens(self.before.session_tokens());
            let after = tokens(self.after.session_tokens());
            parts.push(format!("{brief} tokens a session ({before} → {after})"));
        }
        let descriptions = count(
            self.before.dropped.abs_diff(self.after.dropped),
            "description",
        );
        match self.after.dropped.cmp(&self.before.dropped) {
            Ordering::Less => parts.push(format!("{descriptions} no longer dropped")),
            Ordering::Greater => parts.push(format!("{descriptions} newly dropped")),
            Ordering::Equal => {}
        }
        if parts.is_empty() {
            return None;
        }
        Some(parts.join(", "))
    }
}

/// A heading, and as many of the latest weeks as fit `width`, each a bar over its tokens and date.
pub fn weekly_chart(weeks: &[Week], width: usize) -> Vec<String> {
    const COLUMN: usize = 8;
    let shown = &weeks[weeks.len().saturating_sub(width / COLUMN)..];
    if shown.is_empty() {
        return Vec::new();
    }
    let sizes: Vec<usize> = shown.iter().map(Week::session_tokens).collect();
    let mut bars = String::new();
    let mut figures = String::new();
    let mut dates = String::new();
    for (week, bar) in shown.iter().zip(sparkline(&sizes).chars()) {
        bars += &cell(&bar.to_string().repeat(COLUMN - 2), COLUMN);
        figures += &cell(&tokens(week.session_tokens()), COLUMN);
        dates += &cell(&week.sent.day_and_month(), COLUMN);
    }
    let lines = [
        "Tokens sent to a session in this project, week by week",
        &bars,
        &figures,
        &dates,
    ];
    lines.map(|line| line.trim_end().to_owned()).into()
}
