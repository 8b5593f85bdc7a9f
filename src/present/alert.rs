//! The alert, as the header and `status` word it.

use crate::plan::effect::Totals;
use crate::shelf::Shelf;
use crate::shelf::alert::Alert;
use crate::words::{count, thousands, tokens};

impl Alert {
    /// The header's line.
    pub fn sentence(&self, shelf: &Shelf) -> String {
        if self.crowded {
            return self.unused_sentence(shelf);
        }
        let usage = self.usage_sentence(shelf);
        if self.dropped > 0 {
            let descriptions = count(self.dropped, "description");
            format!("The model never sees {descriptions} · {usage}")
        } else if self.heavy {
            let limit = thousands(shelf.inputs.config.alert.tokens);
            format!("The listing is past your limit of {limit} tokens · {usage}")
        } else {
            usage
        }
    }

    /// The header's line where there is little room, beside a gauge that shows what is dropped.
    pub fn brief(&self, shelf: &Shelf) -> String {
        if self.unused > 0 {
            let skills = count(self.unused, "skill");
            return format!("{skills} unused");
        }
        if self.dropped > 0
            && let Some(day) = self.verdict_day(shelf)
        {
            return format!("Over budget · Unused skills will show from {day}");
        }
        self.sentence(shelf)
    }

    /// The header's line, once the listing `after` a review is known.
    pub fn promise(&self, after: Totals) -> String {
        let promise = format!("A review brings it to {} tokens", tokens(after.tokens));
        match self.unused {
            0 => promise,
            1 => format!("1 skill is unused. {promise}"),
            unused => format!("{} skills are unused. {promise}", thousands(unused)),
        }
    }

    /// The whole alert, in which a skill that was asked for comes first.
    pub fn message(&self, shelf: &Shelf) -> String {
        match shelf.regret_sentence() {
            Some(regret) => format!("{regret} · {}", self.sentence(shelf)),
            None => self.sentence(shelf),
        }
    }

    /// One short line, for a prompt.
    pub fn status(&self, shelf: &Shelf) -> String {
        let mark = if self.is_raised() { "! " } else { "" };
        let skills = count(shelf.listing.entries.len(), "skill");
        let mut line = mark.to_owned();
        if let Some(regret) = shelf.regret_status() {
            line += &format!("{regret} · ");
        }
        line += &format!("{skills} · {} tokens", tokens(shelf.listing.tokens()));
        if self.heavy {
            line += " (over limit)";
        }
        if self.dropped > 0 {
            line += &format!(" · {} dropped", self.dropped);
        }
        if self.crowded {
            line += &format!(" · {} unused", self.unused);
        }
        if let Some(day) = self.verdict_day(shelf) {
            line += &format!(" · usage verdict {day}");
        }
        line
    }

    fn usage_sentence(&self, shelf: &Shelf) -> String {
        if let Some(day) = self.verdict_day(shelf) {
            format!(
                "Unused skills will show from {day}, after {} of history",
                window(shelf)
            )
        } else if self.quiet_until.is_some() {
            "No recent history yet, so nothing is called unused".to_owned()
        } else if self.unused > 0 {
            self.unused_sentence(shelf)
        } else {
            "No unused skill is waiting for review".to_owned()
        }
    }

    /// What they cost is not said: over budget, the room that they leave fills up again.
    fn unused_sentence(&self, shelf: &Shelf) -> String {
        format!(
            "{} unused for {}",
            count(self.unused, "skill"),
            window(shelf)
        )
    }

    /// The day from which skills can be called unused. With no history at all, none is promised.
    fn verdict_day(&self, shelf: &Shelf) -> Option<String> {
        match (self.quiet_until, shelf.covered) {
            (Some(day), Some(_)) => Some(day.day(shelf.now())),
            _ => None,
        }
    }
}

/// `30 days`.
fn window(shelf: &Shelf) -> String {
    count(shelf.inputs.config.days() as usize, "day")
}
