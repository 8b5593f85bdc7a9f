//! The list of the Problems tab.

use super::ListView;
use crate::env::leaf;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{DIM, PLAIN, prose, severity_style, span};
use crate::tui::screen::Screen;
use crate::words::count;

const COLUMNS: &[Column] = &[
    Column::new("Level", 7).priority(7),
    Column::new("Where", 20).priority(9).apart(),
    Column::new("Problem", 44).priority(8).apart().up_to(200),
    Column::new("Rule", 21).priority(6).apart(),
];

pub(super) fn view(screen: &Screen, width: usize) -> ListView {
    let tab = &screen.tabs.problems;
    let mut view = ListView::new(COLUMNS, cells);
    if !tab.is_loaded() {
        view.heading = "… findings".to_owned();
        view.advice = prose("Checking…", PLAIN, width);
        return view;
    }
    view.heading = count(tab.list.total(), "finding");
    let notes = tab.note_count();
    if notes > 0 {
        view.remarks = vec![span(format!("{notes} of them only notes"), DIM)];
    }
    if !screen.loaded.shelf.agent().is_main() {
        view.heading += " in Claude Code";
    }
    if tab.list.is_empty() {
        view.advice = prose("No problems found.", PLAIN, width);
    }
    view
}

fn cells(screen: &Screen, index: usize) -> Vec<Cell> {
    let tab = &screen.tabs.problems;
    let finding = &tab.findings()[index];
    let subject = match (&finding.skill, &finding.path) {
        // A skill is named once, above its other findings.
        _ if tab.continues_group(index) => Cell::dim("  ·"),
        (Some(skill), _) => Cell::plain(skill),
        (None, Some(path)) => Cell::plain(leaf(path)),
        (None, None) => Cell::plain("the shelf"),
    };
    vec![
        Cell::new(finding.level.to_string(), severity_style(finding.level)),
        subject,
        Cell::plain(&finding.message),
        Cell::dim(finding.rule.name()),
    ]
}
