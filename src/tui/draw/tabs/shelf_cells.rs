//! How the Shelf tab lays out its columns, and the cells of a skill's line and of a pack's.

use super::shelf::ShelfView;
use crate::agent::outcome::{State, Status};
use crate::features::check::Severity;
use crate::features::overview::{COLUMNS, ColumnKind, ShelfColumn};
use crate::features::plan::targets::Operation;
use crate::shelf::Row;
use crate::shelf::pack::PackTotals;
use crate::shelf::selection::ListedRow;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{ACCENT, BAD, BOLD, DIM, GOOD, KEY, PLAIN, severity_style};
use ratatui::style::Style;
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub static LAYOUT: LazyLock<Vec<Column>> =
    LazyLock::new(|| COLUMNS.iter().filter_map(layout).collect());

fn layout(column: &ShelfColumn) -> Option<Column> {
    let place = column.on_screen?;
    let plain = Column::new(place.title, place.width).priority(place.priority);
    Some(match column.kind {
        ColumnKind::Name => plain.up_to(44),
        ColumnKind::Origin => plain.yields_to_name(),
        ColumnKind::Figure => plain.right(),
        ColumnKind::LastUse => plain.apart(),
        _ => plain,
    })
}

fn shown_columns() -> impl Iterator<Item = &'static ShelfColumn> {
    COLUMNS.iter().filter(|column| column.on_screen.is_some())
}

impl ShelfView<'_> {
    pub(super) fn skill_cells(&self, index: usize, row: &Row) -> Vec<Cell> {
        let style = if row.outcome.status.is_live() {
            PLAIN
        } else {
            DIM
        };
        let listed = ListedRow {
            shelf: self.shelf,
            row,
            other_project: None,
        };
        let cell = |column: &ShelfColumn| {
            let text = || (column.of_row)(self.shelf, &listed);
            match column.kind {
                ColumnKind::Text | ColumnKind::Figure => Cell::new(text(), style),
                ColumnKind::Name if self.tab.is_inside_pack(index) => {
                    Cell::name("    ", row.name_in_pack(), style)
                }
                ColumnKind::Name if self.tab.is_folded() => Cell::name("  ", &text(), style),
                ColumnKind::Name => Cell::name("", &text(), style),
                ColumnKind::Problem => self.flag_cell(self.problems.gravest_of(&row.key)),
                ColumnKind::Origin => Cell::dim(row.origin()),
                ColumnKind::State => self.state_cell(row, style),
                ColumnKind::LastUse => self.last_use_cell(row, style),
                ColumnKind::Trend => Cell::new(text(), ACCENT),
            }
        };
        shown_columns().map(cell).collect()
    }

    pub(super) fn pack_cells(&self, index: usize, totals: &PackTotals) -> Vec<Cell> {
        let marker = if self.tab.is_open(index) {
            "▾ "
        } else {
            "▸ "
        };

        // A warning somewhere in a large pack is the rule, so only an error shows on its line.
        let has_error = totals
            .rows(self.shelf)
            .any(|row| self.problems.gravest_of(&row.key) == Some(Severity::Error));
        let cell = |column: &ShelfColumn| {
            let text = (column.of_pack)(totals);
            match column.kind {
                ColumnKind::Text | ColumnKind::Figure => Cell::plain(text),
                ColumnKind::Name => {
                    Cell::name(marker, &text, BOLD).ending_in(totals.size().to_string())
                }
                ColumnKind::Problem => self.flag_cell(has_error.then_some(Severity::Error)),
                ColumnKind::Origin => Cell::dim(text),
                ColumnKind::State => self.pack_state_cell(totals),
                ColumnKind::LastUse => self.pack_last_use_cell(totals),
                ColumnKind::Trend => Cell::new(text, ACCENT),
            }
        };
        shown_columns().map(cell).collect()
    }

    fn pack_last_use_cell(&self, totals: &PackTotals) -> Cell {
        // If none was ever used, a skill that is known to be unused speaks for the pack.
        let latest = totals.rows(self.shelf).max_by_key(|row| {
            (
                row.is_in_use(),
                row.last,
                row.is_waste(),
                row.outcome.status.is_live(),
            )
        });
        match latest {
            Some(row) if row.last.is_some() && !row.is_used_only_by_others() => {
                Cell::plain(row.ago(self.shelf.now()))
            }
            Some(row) => self.last_use_cell(row, PLAIN),
            None => Cell::empty(),
        }
    }

    fn last_use_cell(&self, row: &Row, style: Style) -> Cell {
        if self.is_scanning && row.last.is_none() && !row.is_in_use() {
            return Cell::dim("…");
        }
        Cell::new(row.last_use_or_remark(self.shelf.now()), style)
    }

    fn flag_cell(&self, gravest: Option<Severity>) -> Cell {
        match gravest {
            Some(severity) => Cell::new("!", severity_style(severity).patch(BOLD)),
            None => Cell::empty(),
        }
    }

    fn state_cell(&self, row: &Row, row_style: Style) -> Cell {
        if let Some(chosen) = self.tab.states.get(&row.key) {
            return Cell::new(chosen.label(), KEY);
        }
        let style = match row.outcome.status {
            Status::Listed => GOOD,
            status if status.is_over_budget() || status.is_broken() => BAD,
            _ => row_style,
        };
        Cell::new(row.standing(), style)
    }

    /// The state that all of the pack's skills have, of those that can be given one.
    fn pack_state_cell(&self, totals: &PackTotals) -> Cell {
        if totals.plugin_state(self.shelf) == Some(State::Off) {
            return Cell::plain(State::Off.label());
        }
        let mut states = BTreeSet::new();
        let mut is_unsaved = false;
        for row in totals.rows(self.shelf) {
            if Operation::SetState.check(row).is_ok() {
                states.insert(self.tab.shown_state(row));
                is_unsaved |= self.tab.states.get(&row.key).is_some();
            }
        }
        match Vec::from_iter(states)[..] {
            [] => Cell::empty(),
            [state] if is_unsaved => Cell::new(state.label(), KEY),
            [State::On] => Cell::new(State::On.label(), GOOD),
            [state] => Cell::plain(state.label()),
            _ => Cell::plain("mixed"),
        }
    }
}
