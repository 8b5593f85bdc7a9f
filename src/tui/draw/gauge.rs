//! The gauge: how much of the listing's budget the skills want.
//!
//! ```text
//! ▒▒▒██████·····│      under budget: the bundled share, the user's share, and the free room
//! ▒▒███████│▓▓▓▓▓      over budget: what does not fit lies past the mark
//! ```

use super::text::{Spans, clipped, span};
use super::theme::{BOLD, DIM, PLAIN, Theme};
use crate::plan::effect::Totals;
use crate::shelf::Shelf;
use crate::skill::candidate::Scope;
use ratatui::text::Line;

/// The columns for the budget's mark and the spaces.
const FIXED_WIDTH: usize = 7;
const MIN_CELLS: usize = 6;
const MAX_CELLS: usize = 40;

pub fn line(shelf: &Shelf, theme: &Theme, width: usize) -> Line<'static> {
    let totals = Totals::of(&shelf.listing);
    let cost = totals.cost();
    let fit = totals.fit();
    let cells = width
        .saturating_sub(cost.len() + fit.len() + FIXED_WIDTH)
        .min(MAX_CELLS);
    let mut spans = vec![span(format!(" {cost}  "), BOLD)];
    if cells >= MIN_CELLS {
        spans.extend(bar(&totals, bundled_width(shelf), theme, cells));
        spans.push(span("  ", PLAIN));
    }
    let fit_style = if totals.dropped > 0 { PLAIN } else { DIM };
    spans.push(span(fit, fit_style));
    clipped(spans, width)
}

fn bar(totals: &Totals, bundled_width: usize, theme: &Theme, cells: usize) -> Spans {
    let full_scale = totals.wanted.max(totals.budget).max(1);
    let to_cells = |chars: usize| (chars * cells).div_ceil(full_scale);
    let mut budget_end = to_cells(totals.budget);
    if totals.wanted > totals.budget {
        // However small the overflow, it gets a cell.
        budget_end = budget_end.min(cells - 1);
    }
    let bundled_end = to_cells(bundled_width).min(budget_end);
    let wanted_end = to_cells(totals.wanted).clamp(bundled_end, budget_end);
    vec![
        span("▒".repeat(bundled_end), theme.accent),
        span("█".repeat(wanted_end - bundled_end), theme.accent),
        span("·".repeat(budget_end - wanted_end), DIM),
        span("│", BOLD),
        span("▓".repeat(cells - budget_end), theme.bad),
    ]
}

/// The characters that Claude Code's own skills want in the listing, with the line ends between them.
pub fn bundled_width(shelf: &Shelf) -> usize {
    let mut width = 0;
    for entry in &shelf.listing.entries {
        if shelf.rows[entry.candidate].candidate.scope == Scope::Bundled {
            width += entry.wanted.width + 1;
        }
    }
    width.saturating_sub(1)
}
