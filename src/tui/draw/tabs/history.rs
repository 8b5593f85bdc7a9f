//! The list of the History tab.

use crate::features::history::take_back::parts;
use crate::features::history::weekly_chart;
use crate::shelf::Shelf;
use crate::tui::draw::list::ListView;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{DIM, Lines, PLAIN, Spans, clipped, prose, sections, span};
use crate::tui::tabs::history::HistoryTab;
use crate::words::count;

const COLUMNS: &[Column] = &[
    Column::new("Id", 4).priority(2).right(),
    Column::new("When", 8).priority(5).apart(),
    Column::new("Change", 20).priority(9).apart().up_to(200),
    Column::new("Tokens", 12).priority(8),
    Column::new("", 11).priority(7),
];

pub struct HistoryView<'a> {
    pub tab: &'a HistoryTab,
    pub shelf: &'a Shelf,
}

impl ListView for HistoryView<'_> {
    fn columns(&self) -> &'static [Column] {
        COLUMNS
    }

    fn cells(&self, index: usize) -> Vec<Cell> {
        let (line, change) = self.tab.line(index);
        if line.depth > 0 {
            let title = match (line.is_pack(), self.tab.is_open(index)) {
                (true, true) => format!("▾ {} ({})", line.title, line.parts.len()),
                (true, false) => format!("▸ {} ({})", line.title, line.parts.len()),
                // Within its pack, a plugin's skill needs no prefix.
                (false, _) if line.depth > 1 => format!(
                    "    {}",
                    line.title
                        .split_once(':')
                        .map_or(&*line.title, |(_, name)| name)
                ),
                (false, _) => format!("  {}", line.title),
            };
            return vec![
                Cell::empty(),
                Cell::empty(),
                Cell::plain(title),
                Cell::empty(),
                Cell::empty(),
            ];
        }
        let (style, state) = if change.stands() {
            (PLAIN, "")
        } else {
            (DIM, change.state())
        };
        let saving = change.saving.and_then(|saving| saving.brief());
        vec![
            Cell::dim(change.id.to_string()),
            Cell::dim(change.at.ago(self.shelf.now())),
            Cell::new(&change.summary, style),
            Cell::new(saving.unwrap_or_default(), style),
            Cell::dim(state),
        ]
    }

    fn heading(&self) -> String {
        if !self.tab.is_loaded() {
            return "… changes".to_owned();
        }
        count(self.tab.journal().len(), "change")
    }

    fn remarks(&self) -> Spans {
        let Some(trash) = self.tab.trash() else {
            return Spans::new();
        };
        let remark = match (trash.items.len(), trash.blind_spots.is_empty()) {
            (0, true) => return Spans::new(),
            (0, false) => "the trash cannot be read".to_owned(),
            (known, true) => format!("{known} in the trash"),
            (known, false) => format!("at least {known} in the trash"),
        };
        vec![span(remark, PLAIN)]
    }

    fn caption(&self, _: usize) -> Spans {
        let has_parts = self
            .tab
            .selected()
            .is_some_and(|change| parts(self.shelf, change).len() > 1);
        if !has_parts {
            return Spans::new();
        }
        vec![span(
            " enter opens it, and u takes back one pack or skill ",
            DIM,
        )]
    }

    fn advice(&self, width: usize) -> Lines {
        if !self.tab.is_loaded() {
            return prose("Reading the changes…", PLAIN, width);
        }
        let mut chart = Lines::new();
        for line in weekly_chart(&self.shelf.weekly_listings(), width) {
            chart.push(clipped([span(line, PLAIN)], width));
        }
        if !self.tab.list.is_empty() {
            return chart;
        }
        let text = "No change has been made yet. Each one is listed here, and can be undone.";
        sections([chart, prose(text, PLAIN, width)])
    }
}
