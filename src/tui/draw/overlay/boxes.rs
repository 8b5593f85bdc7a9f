//! The two kinds of box that an overlay is drawn in.

use crate::tui::draw::panel;
use crate::tui::draw::text::span;
use crate::tui::draw::theme::{BOLD, PLAIN, Theme};
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::widgets::Clear;

const DIALOG_WIDTH: u16 = 80;
/// More than any terminal has, and few enough for a `u16`.
const MAX_DIALOG_LINES: usize = 1_000;
const SHEET_WIDTH: u16 = 96;

/// The room for text in a dialog in `area`.
pub fn dialog_width(area: Rect) -> usize {
    usize::from(area.width.min(DIALOG_WIDTH)).saturating_sub(panel::MARGINS)
}

/// Draws a box for this many lines in the middle of `area`, and returns its inside.
pub fn dialog(title: &str, lines: usize, theme: &Theme, frame: &mut Frame<'_>, area: Rect) -> Rect {
    let height = lines.min(MAX_DIALOG_LINES) as u16 + 2;
    let area = area.centered(Constraint::Max(DIALOG_WIDTH), Constraint::Max(height));
    frame.render_widget(Clear, area);
    panel::draw(frame, area, vec![span(title, BOLD)], theme.accent)
}

/// Draws a box as high as `area`, and returns its inside.
pub fn sheet(
    title: &str,
    subtitle: &str,
    theme: &Theme,
    frame: &mut Frame<'_>,
    area: Rect,
) -> Rect {
    let area = area.centered_horizontally(Constraint::Max(SHEET_WIDTH));
    let title = vec![span(title, BOLD), span(format!(" · {subtitle}"), PLAIN)];
    panel::draw(frame, area, title, theme.accent)
}
