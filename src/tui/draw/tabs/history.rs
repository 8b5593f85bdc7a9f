//! The list of the History tab.

use super::ListView;
use crate::features::history::weeks::weekly_chart;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{DIM, PLAIN, clipped, prose, sections, span};
use crate::tui::screen::Screen;
use crate::tui::tabs::history::HistoryLine;
use crate::words::count;

const COLUMNS: &[Column] = &[
    Column::new("Id", 4).priority(2).right(),
    Column::new("When", 8).priority(5).apart(),
    Column::new("Change", 20).priority(9).apart().up_to(200),
    Column::new("Tokens", 12).priority(8),
    Column::new("", 11).priority(7),
];

pub(super) fn view(screen: &Screen, width: usize) -> ListView {
    let tab = &screen.tabs.history;
    let mut view = ListView::new(COLUMNS, cells);
    let Some(trash) = &tab.trash else {
        view.heading = "… changes".to_owned();
        view.advice = prose("Reading the changes…", PLAIN, width);
        return view;
    };
    view.heading = count(tab.journal.len(), "change");
    let remark = match (trash.items.len(), trash.blind_spots.is_empty()) {
        (0, true) => None,
        (0, false) => Some("the trash cannot be read".to_owned()),
        (known, true) => Some(format!("{known} in the trash")),
        (known, false) => Some(format!("at least {known} in the trash")),
    };
    view.remarks.extend(remark.map(|text| span(text, PLAIN)));
    if tab.selected_change_has_parts() {
        let hint = " enter opens it, and u takes back one pack or skill ";
        view.caption = vec![span(hint, DIM)];
    }
    for line in weekly_chart(&screen.loaded.shelf.weekly_listings(), width) {
        view.advice.push(clipped([span(line, PLAIN)], width));
    }
    if tab.list.is_empty() {
        let text = "No change has been made yet. Each one is listed here, and can be undone.";
        view.advice = sections([view.advice, prose(text, PLAIN, width)]);
    }
    view
}

fn cells(screen: &Screen, index: usize) -> Vec<Cell> {
    let tab = &screen.tabs.history;
    let (line, change) = tab.line(index);
    if line.depth > 0 {
        let mut cells = vec![Cell::empty(); COLUMNS.len()];
        cells[2] = Cell::plain(part_title(line, tab.is_open(index)));
        return cells;
    }
    let (style, state) = if change.stands() {
        (PLAIN, "")
    } else {
        (DIM, change.state())
    };
    let saving = change.saving.and_then(|saving| saving.brief());
    vec![
        Cell::dim(change.id.to_string()),
        Cell::dim(change.at.ago(screen.loaded.shelf.now())),
        Cell::new(&change.summary, style),
        Cell::new(saving.unwrap_or_default(), style),
        Cell::dim(state),
    ]
}

fn part_title(line: &HistoryLine, is_open: bool) -> String {
    let title = line.title.as_str();
    if line.is_pack() {
        let arrow = if is_open { "▾" } else { "▸" };
        format!("{arrow} {title} ({})", line.parts.len())
    } else if line.depth > 1 {
        // Within its pack, a plugin's skill needs no prefix.
        let name = title.split_once(':').map_or(title, |(_, name)| name);
        format!("    {name}")
    } else {
        format!("  {title}")
    }
}
