//! The newest shelf from the worker, and how much of it has been read so far.

use crate::features::plan::effect::{Effect, Totals};
use crate::shelf::Shelf;
use crate::shelf::alert::Alert;
use crate::shelf::arrivals::Arrivals;
use crate::shelf::compare::Comparison;
use crate::shelf::focus::FocusReport;
use crate::shelf::survey::SurveyedShelf;
use std::sync::Arc;

pub struct Loaded {
    pub shelf: Arc<Shelf>,
    /// The same shelf with its survey. `None` until that has been read.
    pub surveyed: Option<SurveyedShelf>,
    /// Whether the first scan of the transcripts is still running.
    pub scanning: bool,
    pub alert: Alert,
    pub focus: Option<FocusReport>,
    pub arrivals: Option<Arrivals>,
    pub comparison: Option<Comparison>,
    /// What the review would do to the shelf that was checked last.
    pub outlook: Option<Effect>,
}

impl Loaded {
    pub fn new(shelf: Arc<Shelf>) -> Loaded {
        Loaded {
            alert: Alert::of(&shelf),
            focus: shelf.focus_report(),
            arrivals: None,
            shelf,
            surveyed: None,
            scanning: true,
            // The first frame does not wait for it.
            comparison: None,
            outlook: None,
        }
    }

    pub fn replace(&mut self, shelf: Arc<Shelf>, surveyed: Option<SurveyedShelf>) {
        self.alert = Alert::of(&shelf);
        self.focus = shelf.focus_report();
        self.arrivals = Arrivals::of(&shelf);
        self.comparison = Comparison::of(&shelf);
        self.shelf = shelf;
        self.surveyed = surveyed;
    }

    /// The listing after a review, if that is known for the shelf on screen and is smaller.
    pub fn after_review(&self) -> Option<Totals> {
        let outlook = self.outlook.as_ref()?;
        let is_current = outlook.before == Totals::of(&self.shelf.listing);
        if !is_current || outlook.after.session_tokens() >= outlook.before.session_tokens() {
            return None;
        }
        Some(outlook.after)
    }

    /// The shelf, once it is fit to advise from. Advice from half a history, or without knowing
    /// what names a skill, could do harm.
    pub fn complete(&self) -> Option<&SurveyedShelf> {
        if self.scanning {
            return None;
        }
        self.surveyed.as_ref()
    }
}
