//! What deserves the user's attention, for the header and for `status`.

use super::Shelf;
use crate::time::Time;
use crate::words::{count, thousands, tokens};

#[derive(Clone, Debug)]
pub struct Alert {
    pub dropped: usize,
    /// Whether the listing's tokens are past the threshold.
    pub heavy: bool,
    pub unused: usize,
    pub unused_tokens: usize,
    /// Whether `unused` is past the threshold.
    pub crowded: bool,
    /// Until the history spans the window, the day on which it will.
    pub quiet_until: Option<Time>,
}

impl Alert {
    pub fn of(shelf: &Shelf) -> Alert {
        let (inputs, config) = (&shelf.inputs, &shelf.inputs.config);
        let waste = || shelf.rows.iter().filter(|row| row.is_waste());
        let covered = shelf.covered.unwrap_or(inputs.now);
        Alert {
            dropped: shelf.listing.dropped().count(),
            heavy: shelf.listing.tokens() > config.alert.tokens,
            unused: waste().count(),
            unused_tokens: waste().map(|row| row.cost.tokens).sum(),
            crowded: waste().count() > config.alert.unused,
            quiet_until: (covered > inputs.window()).then(|| covered.plus_days(config.days())),
        }
    }

    pub fn is_raised(&self) -> bool {
        self.dropped > 0 || self.heavy || self.crowded
    }

    /// The header's line.
    pub fn sentence(&self, shelf: &Shelf) -> String {
        let (config, days) = (
            &shelf.inputs.config,
            count(shelf.inputs.config.days() as usize, "day"),
        );
        let unused = format!(
            "{} unused for {days} cost{} {} tokens in every session",
            count(self.unused, "skill"),
            if self.unused == 1 { "s" } else { "" },
            tokens(self.unused_tokens)
        );
        let alarm = match () {
            _ if self.crowded => return unused,
            _ if self.dropped > 0 => Some(format!(
                "The model never sees {}",
                count(self.dropped, "description")
            )),
            _ => self.heavy.then(|| {
                format!(
                    "The listing is past your limit of {} tokens",
                    thousands(config.alert.tokens)
                )
            }),
        };
        let rest = match self.quiet_until {
            Some(_) if shelf.covered.is_none() => {
                "No recent history yet, so nothing is called unused".to_owned()
            }
            Some(day) => format!(
                "Unused skills are named from {}, after {days} of history",
                day.day(shelf.now())
            ),
            None if self.unused > 0 => unused,
            None => "No unused skill is waiting for review".to_owned(),
        };
        alarm.map_or(rest.clone(), |alarm| format!("{alarm} · {rest}"))
    }

    /// The header's line where there is little room, beside a gauge that tells what is dropped.
    pub fn brief(&self, shelf: &Shelf) -> String {
        match self.quiet_until.filter(|_| shelf.covered.is_some()) {
            _ if self.unused > 0 => {
                format!(
                    "{} unused, for {} tokens",
                    count(self.unused, "skill"),
                    tokens(self.unused_tokens)
                )
            }
            Some(day) if self.dropped > 0 => {
                format!(
                    "Over budget · Unused skills are named from {}",
                    day.day(shelf.now())
                )
            }
            _ => self.sentence(shelf),
        }
    }

    /// One short line, for a prompt.
    pub fn status(&self, shelf: &Shelf) -> String {
        let parts = [
            Some(count(shelf.listing.entries.len(), "skill")),
            Some(format!(
                "{} tokens{}",
                tokens(shelf.listing.tokens()),
                if self.heavy { " (over limit)" } else { "" }
            )),
            (self.dropped > 0).then(|| format!("{} dropped", self.dropped)),
            self.crowded.then(|| format!("{} unused", self.unused)),
            self.quiet_until
                .filter(|_| shelf.covered.is_some())
                .map(|day| format!("usage verdict {}", day.day(shelf.now()))),
        ];
        format!(
            "{}{}",
            if self.is_raised() { "! " } else { "" },
            parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
        )
    }
}
