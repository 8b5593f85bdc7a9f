//! The list of the Archive tab.

use crate::features::overview::list::ARCHIVE_UNKNOWN;
use crate::shelf::Shelf;
use crate::skill::identity::Identity;
use crate::tui::draw::list::ListView;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{BOLD, Lines, PLAIN, prose};
use crate::tui::tabs::archive::ArchiveTab;
use crate::words::count;

const COLUMNS: &[Column] = &[
    Column::new("Name", 20).priority(9).up_to(44),
    Column::new("From", 7).priority(2),
    Column::new("Archived", 10).priority(7).apart(),
    Column::new("Uses", 5).priority(3).right(),
    Column::new("", 9).priority(6).apart().up_to(20),
];

pub struct ArchiveView<'a> {
    pub tab: &'a ArchiveTab,
    pub shelf: &'a Shelf,
}

impl ListView for ArchiveView<'_> {
    fn columns(&self) -> &'static [Column] {
        COLUMNS
    }

    fn cells(&self, index: usize) -> Vec<Cell> {
        let item = &self.tab.items()[index];
        let uses = self.shelf.credits.tally(&Identity::of(&item.candidate));
        let remark = if item.put_back { "put back" } else { "" };
        vec![
            Cell::plain(item.candidate.name.to_string()),
            Cell::dim(item.candidate.scope.as_str()),
            Cell::plain(item.date.as_deref().unwrap_or("by hand")),
            Cell::plain(uses.total().to_string()),
            Cell::new(remark, BOLD),
        ]
    }

    fn heading(&self) -> String {
        count(self.tab.list.total(), "archived skill")
    }

    fn advice(&self, width: usize) -> Lines {
        if !self.tab.list.is_empty() {
            return Lines::new();
        }
        if !self.shelf.inputs.is_archive_known {
            return prose(ARCHIVE_UNKNOWN, PLAIN, width);
        }
        prose(
            "The archive is empty. On the Shelf, a moves a skill here.",
            PLAIN,
            width,
        )
    }
}
