//! The gauge: how much of the listing's budget the skills want.
//!
//! ```text
//! ▒▒▒██████·····│      under budget: the bundled share, the user's share, and the free room
//! ▒▒███████│▓▓▓▓▓      over budget: what does not fit lies past the mark
//! ```

use super::text::{Spans, clipped, span};
use super::theme::{BOLD, DIM, PLAIN, Theme};
use crate::features::plan::effect::Totals;
use crate::shelf::Shelf;
use crate::skill::candidate::Scope;
use ratatui::text::{Line, Span};

/// The columns for the budget's mark and the spaces.
const FIXED_WIDTH: usize = 7;
const MIN_CELLS: usize = 6;
const MAX_CELLS: usize = 40;

/// What the bar shows, all in one unit.
struct Sizes {
    bundled: usize,
    wanted: usize,
    budget: usize,
}

pub fn line(shelf: &Shelf, theme: &Theme, width: usize) -> Line<'static> {
    let totals = Totals::of(&shelf.listing);
    // An agent with no budget has no bar.
    let sizes = totals.budget.map(|budget| Sizes {
        bundled: bundled_width(shelf),
        wanted: totals.wanted,
        budget,
    });
    let fit_style = if totals.dropped > 0 { PLAIN } else { DIM };
    let fit = span(shelf.fit(), fit_style);
    let mut cost = totals.cost();
    if cost.len() + fit.width() + FIXED_WIDTH > width {
        cost = totals.cost_in_brief();
    }
    around_bar(&cost, sizes, fit, theme, width)
}

fn around_bar(
    cost: &str,
    sizes: Option<Sizes>,
    fit: Span<'static>,
    theme: &Theme,
    width: usize,
) -> Line<'static> {
    let cells = width
        .saturating_sub(cost.len() + fit.width() + FIXED_WIDTH)
        .min(MAX_CELLS);
    let mut spans = vec![span(format!(" {cost}  "), BOLD)];
    if let Some(sizes) = sizes
        && cells >= MIN_CELLS
    {
        spans.extend(bar(&sizes, theme, cells));
        spans.push(span("  ", PLAIN));
    }
    spans.push(fit);
    clipped(spans, width)
}

fn bar(sizes: &Sizes, theme: &Theme, cells: usize) -> Spans {
    let full_scale = sizes.wanted.max(sizes.budget).max(1);
    let to_cells = |chars: usize| (chars * cells).div_ceil(full_scale);
    let mut budget_end = to_cells(sizes.budget);
    if sizes.wanted > sizes.budget {
        // However small the overflow, it gets a cell.
        budget_end = budget_end.min(cells - 1);
    }
    let bundled_end = to_cells(sizes.bundled).min(budget_end);
    let wanted_end = to_cells(sizes.wanted).clamp(bundled_end, budget_end);
    vec![
        span("▒".repeat(bundled_end), theme.accent),
        span("█".repeat(wanted_end - bundled_end), theme.accent),
        span("·".repeat(budget_end - wanted_end), DIM),
        span("│", BOLD),
        span("▓".repeat(cells - budget_end), theme.bad),
    ]
}

/// The characters that the agent's own skills want in the listing, with the line ends between them.
pub fn bundled_width(shelf: &Shelf) -> usize {
    let mut width = 0;
    for entry in &shelf.listing.entries {
        if shelf.rows[entry.candidate].candidate.scope == Scope::Bundled {
            width += entry.wanted.width + 1;
        }
    }
    width.saturating_sub(1)
}
