//! What earlier changes left behind: the journal, the archive and the trash.

pub mod commands;
pub mod take_back;

use crate::change::Saving;
use crate::change::journal::{JournalEntry, Progress};
use crate::features::overview::usage_report::Week;
use crate::words::{cell, count, sparkline, tokens};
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
