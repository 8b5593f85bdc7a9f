//! The parts of the screen's state: the newest shelf, the detail pane, where things were drawn, and
//! the jobs under way.

use crate::features::plan::effect::{Effect, Totals};
use crate::shelf::Shelf;
use crate::shelf::alert::{Alert, Arrivals};
use crate::shelf::compare::Comparison;
use crate::shelf::focus::FocusReport;
use crate::shelf::survey::SurveyedShelf;
use crate::tui::action::{Action, Page};
use crate::tui::list::{Cursor, Scroll};
use ratatui::layout::{Position, Rect};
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
    wanted_page: Page,
}

impl DetailPane {
    /// The page to show for an item that has these pages.
    pub fn page(&self, available: &[Page]) -> Page {
        if available.contains(&self.wanted_page) {
            self.wanted_page
        } else {
            Page::Overview
        }
    }

    pub fn turn_to(&mut self, page: Page) {
        self.wanted_page = page;
        self.scroll = Scroll::default();
    }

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
    buttons: Vec<(Rect, Action)>,
}

impl Areas {
    pub fn add_button(&mut self, area: Rect, action: Action) {
        self.buttons.push((area, action));
    }

    pub fn button_at(&self, position: Position) -> Option<Action> {
        let (_, action) = self
            .buttons
            .iter()
            .find(|(area, _)| area.contains(position))?;
        Some(*action)
    }
}

/// A job that takes longer than this is shown as under way.
const NOTICEABLE: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Pending {
    count: usize,
    /// Since when there has been a job without an answer.
    since: Option<Instant>,
    /// Lines for the question that the next answer may bring.
    preface: Vec<String>,
    /// The newest preview that was asked for. It is not counted among the jobs.
    preview: Option<AwaitedPreview>,
}

struct AwaitedPreview {
    number: u64,
    purpose: PreviewFor,
}

#[derive(Clone, Copy)]
pub enum PreviewFor {
    Overlay,
    /// The one under the cursor in the catalog.
    Package,
}

impl Pending {
    pub fn add(&mut self, preface: Vec<String>) {
        self.count += 1;
        self.since.get_or_insert_with(Instant::now);
        if !preface.is_empty() {
            self.preface = preface;
        }
    }

    /// Counts a job as answered, and returns the lines that were waiting for its question.
    pub fn answer(&mut self) -> Vec<String> {
        // A failure in the background comes as an answer too, though nothing was asked.
        self.count = self.count.saturating_sub(1);
        if self.is_empty() {
            self.since = None;
        }
        std::mem::take(&mut self.preface)
    }

    pub fn await_preview(&mut self, number: u64, purpose: PreviewFor) {
        self.preview = Some(AwaitedPreview { number, purpose });
    }

    /// What the preview with this number is for. `None` if a newer one has been asked for since.
    pub fn receive_preview(&mut self, number: u64) -> Option<PreviewFor> {
        let awaited = self.preview.take_if(|awaited| awaited.number == number)?;
        Some(awaited.purpose)
    }

    #[cfg(test)]
    pub fn awaits_preview(&self) -> bool {
        self.preview.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether the wait has been long enough to say so.
    pub fn is_slow(&self) -> bool {
        self.since.is_some_and(|since| since.elapsed() > NOTICEABLE)
    }
}
