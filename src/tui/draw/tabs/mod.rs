//! The list of each tab: its columns, its title, and what it says when it is empty.

mod archive;
mod catalog;
mod history;
mod problems;
mod shelf;
mod shelf_cells;

use super::list::{self, ListView};
use crate::tui::action::Tab;
use crate::tui::screen::Screen;
use archive::ArchiveView;
use catalog::CatalogView;
use history::HistoryView;
use problems::ProblemsView;
use ratatui::Frame;
use ratatui::layout::Rect;
use shelf::ShelfView;

/// Draws the current tab's list, and returns where its rows went.
pub fn draw(screen: &Screen, frame: &mut Frame<'_>, area: Rect) -> Rect {
    let tabs = &screen.tabs;
    let shelf = &screen.loaded.shelf;

    let view: &dyn ListView = match tabs.current {
        Tab::Shelf => &ShelfView {
            tab: &tabs.shelf,
            has_pane: area.width < frame.area().width,
            is_scanning: screen.loaded.scanning,
            problems: &tabs.problems,
            comparison: screen.loaded.comparison.as_ref(),
            shelf,
        },
        Tab::Problems => &ProblemsView {
            tab: &tabs.problems,
        },
        Tab::Archive => &ArchiveView {
            tab: &tabs.archive,
            shelf,
        },
        Tab::Catalog => &CatalogView {
            tab: &tabs.catalog,
            shelf: shelf.claude(),
        },
        Tab::History => &HistoryView {
            tab: &tabs.history,
            shelf,
        },
    };
    list::draw(view, screen, frame, area)
}
