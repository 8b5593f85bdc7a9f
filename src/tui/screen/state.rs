//! The parts of the screen's state: the newest shelf, the detail pane, where things were drawn, and
//! the jobs under way.

use crate::features::overview::alert::{Alert, Arrivals};
use crate::features::plan::effect::{Effect, Totals};
use crate::shelf::Shelf;
use crate::shelf::compare::Comparison;
use crate::shelf::focus::FocusReport;
use crate::shelf::survey::SurveyedShelf;
use crate::tui::action::{Action, Page};
use crate::tui::list::{Cursor, Scroll};
use ratatui::layout::Rect;
use std::sync::Arc;
use std::time::{Duration, Instant};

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

#[derive(Default)]
pub struct DetailPane {
    pub has_focus: bool,
    pub scroll: Scroll,
    /// The cursor of the Agents page.
    pub agent: Cursor,
    /// Kept while the cursor passes over items that have no such page.
    pub wanted_page: Page,
}

impl DetailPane {
    /// Goes back to the top, for another item.
    pub fn rewind(&mut self) {
        self.scroll = Scroll::default();
        self.agent = Cursor::default();
    }

    /// Gives the keys back to the list, where another item is now selected.
    pub fn leave(&mut self) {
        self.has_focus = false;
        self.rewind();
    }
}

#[derive(Default)]
pub struct Areas {
    /// The list's rows, without its heading.
    pub rows: Rect,
    /// Empty while the terminal is too narrow to show the pane beside the list.
    pub detail: Rect,
    pub buttons: Vec<(Rect, Action)>,
}

/// A job that takes longer than this is shown as under way.
const NOTICEABLE: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Pending {
    count: usize,
    /// Since when there has been a job without an answer.
    since: Option<Instant>,
    /// The number of the newest preview that was asked for. It is not counted among the jobs.
    pub preview: Option<(u64, PreviewFor)>,
}

#[derive(Clone, Copy)]
pub enum PreviewFor {
    Sheet,
    /// The one under the cursor in the catalog.
    Package,
}

impl Pending {
    pub fn add(&mut self) {
        self.count += 1;
        self.since.get_or_insert_with(Instant::now);
    }

    /// Counts a job as answered.
    pub fn answer(&mut self) {
        // A failure in the background comes as an answer too, though nothing was asked.
        self.count = self.count.saturating_sub(1);
        if self.is_empty() {
            self.since = None;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether the wait has been long enough to say so.
    pub fn is_slow(&self) -> bool {
        self.since.is_some_and(|since| since.elapsed() > NOTICEABLE)
    }
}
