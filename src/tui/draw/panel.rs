//! A box with a title, and text that scrolls inside one.

use super::text::{Spans, clipped};
use super::theme::DIM;
use crate::tui::cursor::Scroll;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph};

/// The columns that the border and the padding take, on both sides together.
pub const MARGINS: usize = 4;

pub fn block(mut title: Spans, border: Style, area: Rect) -> Block<'static> {
    title.insert(0, Span::raw(" "));
    title.push(Span::raw(" "));
    let title = clipped(title, usize::from(area.width).saturating_sub(2));
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(border)
        .title(title.style(Style::reset()))
        .padding(Padding::horizontal(1))
}

/// Draws a box, and returns its inside.
pub fn draw(frame: &mut Frame<'_>, area: Rect, title: Spans, border: Style) -> Rect {
    let block = block(title, border, area);
    let inner = block.inner(area);
    frame.render_widget(block, area);
    inner
}

/// Draws a page of `lines`, and says on the border below if there is more.
pub fn draw_scrolled(frame: &mut Frame<'_>, area: Rect, lines: &[Line<'static>], scroll: &Scroll) {
    let shown = scroll.window(area.height.into(), lines.len());
    if shown.len() < lines.len() {
        let percent = shown.end * 100 / lines.len();
        let arrow = if shown.end < lines.len() {
            "↓"
        } else {
            "↑"
        };
        let mark = Line::styled(format!(" {percent}% {arrow} "), DIM).right_aligned();
        let border = Rect::new(area.x, area.bottom(), area.width, 1);
        frame.render_widget(mark, border.intersection(frame.area()));
    }
    frame.render_widget(Paragraph::new(lines[shown].to_vec()), area);
}
