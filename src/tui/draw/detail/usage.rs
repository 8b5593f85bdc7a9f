//! The Usage page: who used a skill and where, and a chart by week.

use super::pane::Pane;
use crate::shelf::Row;
use crate::shelf::credit::WEEKS;
use crate::tui::draw::text::{Lines, clipped, facts, sections, span};
use crate::tui::draw::theme::{DIM, PLAIN};
use crate::words::cell;
use ratatui::text::Line;

const DATE_WIDTH: usize = 10;
const COUNT_WIDTH: usize = 6;
const MAX_BAR_WIDTH: usize = 30;

pub fn lines(pane: &Pane<'_>, row: &Row) -> Lines {
    sections([
        facts(pane.shelf.usage(row), pane.width),
        chart(pane, &row.uses.weeks),
    ])
}

/// One bar for each week, the latest first. `weeks` has the oldest first.
fn chart(pane: &Pane<'_>, weeks: &[usize; WEEKS]) -> Lines {
    let most = weeks.iter().copied().max().unwrap_or(0);
    if most == 0 {
        return Lines::new();
    }
    let longest_bar = pane
        .width
        .saturating_sub(DATE_WIDTH + COUNT_WIDTH)
        .min(MAX_BAR_WIDTH);
    let mut lines = vec![Line::from(span("By week, from", DIM))];
    let mut start = pane.shelf.now();
    for &uses in weeks.iter().rev() {
        start = start.plus_days(-7);
        let mut spans = vec![span(cell(&start.day_and_month(), DATE_WIDTH), DIM)];
        if uses > 0 {
            let bar = "▇".repeat((uses * longest_bar).div_ceil(most));
            spans.push(span(bar, pane.theme.accent));
            spans.push(span(format!(" {uses}"), PLAIN));
        }
        lines.push(clipped(spans, pane.width));
    }
    lines
}
