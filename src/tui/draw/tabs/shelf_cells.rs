//! The columns of the Shelf tab, and the cells of a skill's line and of a pack's.

use super::shelf::ShelfView;
use crate::agent::claude::precedence::Status;
use crate::agent::claude::settings::State;
use crate::check::Severity;
use crate::plan::targets::Operation;
use crate::present::row::uses;
use crate::shelf::Row;
use crate::shelf::pack_totals::PackTotals;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::theme::{BOLD, DIM, PLAIN};
use crate::words::{sparkline, tokens};
use ratatui::style::Style;
use std::collections::BTreeSet;

pub const COLUMNS: &[Column] = &[
    Column::new("Name", 24).priority(9).up_to(44),
    Column::new("", 1).priority(5),
    Column::new("From", 8).priority(2).yields_to_name(),
    Column::new("State", 9).priority(8),
    Column::new("Tokens", 6).priority(7).right(),
    Column::new("Here", 4).priority(3).right(),
    Column::new("Uses", 4).priority(4).right(),
    Column::new("Last", 9).priority(6).apart(),
    Column::new("12 weeks", 12).priority(1),
];

impl ShelfView<'_> {
    pub(super) fn skill_cells(&self, index: usize, row: &Row) -> Vec<Cell> {
        let style = if row.outcome.status.is_live() {
            PLAIN
        } else {
            DIM
        };
        let name = if self.tab.is_inside_pack(index) {
            Cell::name("    ", row.name_in_pack(), style)
        } else if self.tab.is_folded() {
            Cell::name("  ", row.called_name(), style)
        } else {
            Cell::name("", row.called_name(), style)
        };
        vec![
            name,
            self.flag_cell(self.problems.gravest_of(&row.key)),
            Cell::dim(row.origin()),
            self.state_cell(row, style),
            Cell::new(row.tokens(), style),
            Cell::new(uses(row.uses.here), style),
            Cell::new(uses(row.uses.total()), style),
            self.last_use_cell(row, style),
            Cell::new(sparkline(&row.uses.weeks), self.theme.accent),
        ]
    }

    pub(super) fn pack_cells(&self, index: usize, totals: &PackTotals) -> Vec<Cell> {
        let marker = if self.tab.is_open(index) {
            "▾ "
        } else {
            "▸ "
        };
        let name = Cell::name(marker, &totals.pack.name, BOLD).ending_in(totals.size().to_string());
        let size = match totals.tokens {
            0 => "–".to_owned(),
            size => tokens(size),
        };
        // A warning somewhere in a large pack is the rule, so only an error shows on its line.
        let has_error = totals
            .rows(self.shelf)
            .any(|row| self.problems.gravest_of(&row.key) == Some(Severity::Error));
        // If none was ever used, a skill that is known to be unused speaks for the pack.
        let latest = totals.rows(self.shelf).max_by_key(|row| {
            (
                row.is_in_use(),
                row.last,
                row.is_waste(),
                row.outcome.status.is_live(),
            )
        });
        let last_use = match latest {
            Some(row) if row.last.is_some() && !row.is_used_only_by_others() => {
                Cell::plain(row.ago(self.shelf.now()))
            }
            Some(row) => self.last_use_cell(row, PLAIN),
            None => Cell::empty(),
        };
        vec![
            name,
            self.flag_cell(has_error.then_some(Severity::Error)),
            Cell::dim(totals.scope.map_or("mixed", |scope| scope.as_str())),
            self.pack_state_cell(totals),
            Cell::plain(size),
            Cell::plain(uses(totals.uses_here)),
            Cell::plain(uses(totals.uses)),
            last_use,
            Cell::new(sparkline(&totals.weeks), self.theme.accent),
        ]
    }

    fn last_use_cell(&self, row: &Row, style: Style) -> Cell {
        if self.is_scanning && row.last.is_none() && !row.is_in_use() {
            return Cell::dim("…");
        }
        Cell::new(row.last_use_or_remark(self.shelf.now()), style)
    }

    fn flag_cell(&self, gravest: Option<Severity>) -> Cell {
        match gravest {
            Some(severity) => Cell::new("!", self.theme.severity(severity).patch(BOLD)),
            None => Cell::empty(),
        }
    }

    fn state_cell(&self, row: &Row, row_style: Style) -> Cell {
        if let Some(chosen) = self.tab.states.get(&row.key) {
            return Cell::new(chosen.label(), self.theme.key());
        }
        let style = match row.outcome.status {
            Status::Listed => self.theme.good,
            status if status.is_over_budget() || status.is_broken() => self.theme.bad,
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
            [state] if is_unsaved => Cell::new(state.label(), self.theme.key()),
            [State::On] => Cell::new(State::On.label(), self.theme.good),
            [state] => Cell::plain(state.label()),
            _ => Cell::plain("mixed"),
        }
    }
}
