//! The list of the History tab.

use crate::time::Time;
use crate::tui::draw::list::ListView;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{Lines, Spans, prose, span};
use crate::tui::draw::theme::{DIM, PLAIN};
use crate::tui::tabs::history::HistoryTab;
use crate::words::count;

const COLUMNS: &[Column] = &[
    Column::new("Id", 4).priority(2).right(),
    Column::new("When", 8).priority(5).apart(),
    Column::new("Change", 20).priority(9).apart().up_to(200),
    Column::new("", 11).priority(7),
];

pub struct HistoryView<'a> {
    pub tab: &'a HistoryTab,
    pub now: Time,
}

impl ListView for HistoryView<'_> {
    fn columns(&self) -> &'static [Column] {
        COLUMNS
    }

    fn cells(&self, index: usize) -> Vec<Cell> {
        let change = &self.tab.journal()[index];
        let (style, state) = if change.stands() {
            (PLAIN, "")
        } else {
            (DIM, change.state())
        };
        vec![
            Cell::dim(change.id.to_string()),
            Cell::dim(change.at.ago(self.now)),
            Cell::new(&change.summary, style),
            Cell::dim(state),
        ]
    }

    fn heading(&self) -> String {
        if !self.tab.is_loaded() {
            return "… changes".to_owned();
        }
        count(self.tab.list.total(), "change")
    }

    fn remarks(&self) -> Spans {
        match self.tab.trash() {
            None | Some([]) => Spans::new(),
            Some(items) => vec![span(format!("{} in the trash", items.len()), PLAIN)],
        }
    }

    fn advice(&self, width: usize) -> Lines {
        if !self.tab.is_loaded() {
            prose("Reading the changes…", PLAIN, width)
        } else if self.tab.list.is_empty() {
            let text = "No change has been made yet. Each one is listed here, and can be undone.";
            prose(text, PLAIN, width)
        } else {
            Lines::new()
        }
    }
}
