//! The listing's size week by week, from what the sessions were really sent.

use super::Row;
use super::Shelf;
use super::credit::WEEKS;
use crate::agent::claude::listing::Cost;
use crate::agent::transcript::listing::RecordedEntry;
use crate::time::Time;
use crate::usage::history::Listed;
use crate::usage::history::Session;

/// The last listing that was sent in one week, so that a clean-up shows in the week that it is made.
pub struct Week {
    pub sent: Time,
    pub entries: usize,
    pub width: usize,
    /// Of the skills.
    pub tokens: usize,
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
            sent: listed.at,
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
