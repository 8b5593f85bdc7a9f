//! The size of the listing that sessions were sent, week by week.

use crate::agent::listing::Cost;
use crate::agent::transcript::RecordedEntry;
use crate::features::command::json::TimeJson;
use crate::shelf::credit::WEEKS;
use crate::shelf::{Row, Shelf};
use crate::usage::history::{Listed, Session};
use crate::words::{cell, sparkline, tokens};
use serde::Serialize;

/// The last listing that was sent in one week, so that a clean-up shows in the week that it is made.
#[derive(Serialize)]
pub struct Week {
    pub sent: TimeJson,
    pub entries: usize,
    pub width: usize,
    /// Of the skills.
    pub tokens: usize,
    #[serde(skip)]
    subagent_tokens: usize,
}

impl Week {
    pub fn session_tokens(&self) -> usize {
        self.tokens + self.subagent_tokens
    }
}

impl Shelf {
    /// For this project, the oldest week first. Weeks with no recorded listing are left out.
    pub fn weekly_listings(&self) -> Vec<Week> {
        let history = &self.inputs.history;
        let project = self.setup().main_checkout();
        let places = history.places.iter();
        let is_here: Vec<bool> = places.map(|place| place.project == project).collect();

        let mut by_age: [Option<(&Session, &Listed)>; WEEKS] = [None; WEEKS];
        for session in &history.sessions {
            if let Some(listed) = &session.listed
                && session.in_profile
                && is_here[session.place]
            {
                let weeks_ago = (listed.at.days_until(self.now()) / 7) as usize;
                if let Some(last) = by_age.get_mut(weeks_ago)
                    && last.is_none_or(|(_, last)| last.at < listed.at)
                {
                    *last = Some((session, listed));
                }
            }
        }
        let weeks = by_age.into_iter().rev().flatten();
        weeks
            .map(|(session, listed)| self.week(session, listed))
            .collect()
    }

    fn week(&self, session: &Session, listed: &Listed) -> Week {
        let listings = &self.inputs.history.listings;
        let listing = &listings[listed.listing];
        let entries = listing.count();
        let lines: usize = listing.entries().map(|entry| entry.width).sum();
        let tokens_of = |index: usize| listings[index].entries().map(|it| self.tokens_of(it)).sum();
        Week {
            sent: TimeJson(listed.at),
            entries,
            width: lines + entries.saturating_sub(1),
            tokens: tokens_of(listed.listing),
            subagent_tokens: session.subagents.map_or(0, tokens_of),
        }
    }

    /// The ledger has no text to count, so an entry is taken for today's text of the same width.
    fn tokens_of(&self, entry: RecordedEntry<'_>) -> usize {
        let tokenizer = self.listing.budget.tokenizer;
        let costs_of = |row: &Row| {
            [
                row.cost,
                row.full,
                Cost::of(&format!("- {}", row.called_name()), tokenizer),
            ]
        };
        let mut costs = self.named(entry.name).flat_map(costs_of);
        let same = costs.find(|cost| cost.width == entry.width);
        same.unwrap_or_else(|| Cost::of_width(entry.width, tokenizer))
            .tokens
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
        dates += &cell(&week.sent.0.day_and_month(), COLUMN);
    }
    let lines = [
        "Tokens sent to a session in this project, week by week",
        &bars,
        &figures,
        &dates,
    ];
    lines.map(|line| line.trim_end().to_owned()).into()
}
