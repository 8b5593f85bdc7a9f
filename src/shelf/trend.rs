//! The listing's size week by week, from what the sessions were really sent.

use super::Shelf;
use super::credit::WEEKS;
use crate::time::Time;
use crate::usage::history::Listed;

/// The last listing that was sent in one week, so that a clean-up shows in the week that it is made.
pub struct Week {
    pub sent: Time,
    pub entries: usize,
    pub width: usize,
    pub tokens: usize,
}

impl Shelf {
    /// For this project, the oldest week first. Weeks with no recorded listing are left out.
    pub fn weekly_listings(&self) -> Vec<Week> {
        let history = &self.inputs.history;
        let project = self.setup().main_checkout();
        let places = history.places.iter();
        let is_here: Vec<bool> = places.map(|place| place.project == project).collect();

        let mut by_age: [Option<&Listed>; WEEKS] = [None; WEEKS];
        for session in &history.sessions {
            if let Some(listed) = &session.listed
                && session.in_profile
                && is_here[session.place]
            {
                let weeks_ago = (listed.at.days_until(self.now()) / 7) as usize;
                if let Some(last) = by_age.get_mut(weeks_ago)
                    && last.is_none_or(|last| last.at < listed.at)
                {
                    *last = Some(listed);
                }
            }
        }
        let weeks = by_age.into_iter().rev().flatten();
        weeks.map(|listed| self.week(listed)).collect()
    }

    fn week(&self, listed: &Listed) -> Week {
        let listing = &self.inputs.history.listings[listed.listing];
        let entries = listing.count();
        let lines: usize = listing.entries().map(|entry| entry.width).sum();
        let width = lines + entries.saturating_sub(1);
        // The ledger has no text to count. Today's tokens per column make an unchanged listing come
        // out at the figure in the header.
        let tokens = match self.listing.width() {
            0 => self.listing.budget.tokenizer.estimate_by_width(width),
            width_today => width * self.listing.tokens() / width_today,
        };
        Week {
            sent: listed.at,
            entries,
            width,
            tokens,
        }
    }
}
