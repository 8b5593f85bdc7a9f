//! What the predicted listing assumes, and how it compares with a recorded one.

use crate::shelf::Shelf;
use crate::shelf::compare::{Comparison, Difference, DifferenceKind};
use crate::time::Time;
use crate::words::{count, some_of, thousands};
use std::fmt;

impl Shelf {
    /// Which model and budget are assumed, and why.
    pub fn assumption(&self) -> String {
        if let Some(inventory) = self.inventory() {
            return inventory.assumption(self.env());
        }
        let budget = &self.listing.budget;
        format!(
            "{} ({}) · budget {}",
            budget.model,
            budget.model_source.text(self.env()),
            budget.source
        )
    }
}

impl Comparison {
    pub fn sentence(&self, now: Time) -> String {
        let day = self.session.day(now);
        if !self.differences.is_empty() {
            let differences = some_of(self.differences.iter().map(Difference::to_string));
            format!("differs from the session of {day}: {differences}")
        } else if self.explained > 0 {
            let changes = count(self.explained, "change");
            format!("matches the session of {day}, apart from {changes} since")
        } else {
            format!("matches the session of {day}")
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.kind {
            DifferenceKind::NotListed => write!(out, "{name} was not listed"),
            DifferenceKind::ListedToo => write!(out, "{name} was listed too"),
            DifferenceKind::HadDescription => write!(out, "{name} had its description"),
            DifferenceKind::HadNoDescription => write!(out, "{name} had no description"),
            DifferenceKind::Width {
                recorded,
                predicted,
            } => write!(out, "{name} took {recorded} chars, not {predicted}"),
            DifferenceKind::Model {
                recorded,
                predicted,
            } => write!(
                out,
                "it ran {name}, whose budget is {} chars and not {}",
                thousands(recorded),
                thousands(predicted)
            ),
        }
    }
}
