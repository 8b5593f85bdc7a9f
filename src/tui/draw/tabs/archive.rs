//! The list of the Archive tab.

use super::ListView;
use crate::features::overview::list::ARCHIVE_UNKNOWN;
use crate::skill::identity::Identity;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{BOLD, PLAIN, prose};
use crate::tui::screen::Screen;
use crate::words::count;

const COLUMNS: &[Column] = &[
    Column::new("Name", 20).priority(9).up_to(44),
    Column::new("From", 7).priority(2),
    Column::new("Archived", 10).priority(7).apart(),
    Column::new("Uses", 5).priority(3).right(),
    Column::new("", 9).priority(6).apart().up_to(20),
];

pub(super) fn view(screen: &Screen, width: usize) -> ListView {
    let list = &screen.tabs.archive.list;
    let advice = if !list.is_empty() {
        ""
    } else if screen.loaded.shelf.inputs.is_archive_known {
        "The archive is empty. On the Shelf, a moves a skill here."
    } else {
        ARCHIVE_UNKNOWN
    };
    ListView {
        heading: count(list.total(), "archived skill"),
        advice: prose(advice, PLAIN, width),
        ..ListView::new(COLUMNS, cells)
    }
}

fn cells(screen: &Screen, index: usize) -> Vec<Cell> {
    let shelf = &screen.loaded.shelf;
    let item = &screen.tabs.archive.items[index];
    let uses = shelf.credits.tally(&Identity::of(&item.candidate));
    let remark = if item.put_back { "put back" } else { "" };
    vec![
        Cell::plain(item.candidate.name.to_string()),
        Cell::dim(item.candidate.scope.as_str()),
        Cell::plain(item.date.as_deref().unwrap_or("by hand")),
        Cell::plain(uses.total().to_string()),
        Cell::new(remark, BOLD),
    ]
}
