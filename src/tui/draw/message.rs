//! The lines above the footer: the message, or else the progress of a fetch.

use super::text::{Lines, clipped, span, wrap};
use super::theme::{BOLD, DIM, PLAIN, Theme};
use crate::tui::message::{Message, Tone};
use crate::tui::screen::Screen;
use crate::words::count;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

/// They take at most a quarter of `area`, which is the whole screen.
pub fn lines(screen: &Screen, theme: &Theme, area: Rect) -> Lines {
    let width = usize::from(area.width).saturating_sub(1);
    if let Some(message) = screen.messages.message() {
        let room = usize::from(area.height / 4).max(1);
        return shorten(wrap_message(message, theme, width), room);
    }
    let Some(progress) = screen.tabs.catalog.fetch_progress() else {
        return Lines::new();
    };
    let spans = [
        span(" Fetching… ", theme.accent),
        span("esc cancels  ", PLAIN),
        span(progress, DIM),
    ];
    vec![clipped(spans, width)]
}

fn wrap_message(message: &Message, theme: &Theme, width: usize) -> Lines {
    let (mark, mark_style, text_style) = match message.tone {
        Tone::Good => (" ✓ ", theme.good, PLAIN),
        Tone::Plain => (" · ", PLAIN, PLAIN),
        Tone::Bad => (" ✗ ", theme.bad, theme.bad),
    };
    let mark = span(mark, mark_style.patch(BOLD));
    let mut lines = wrap(mark, &[span(&message.text, text_style)], width);
    for note in &message.notes {
        lines.extend(wrap(Span::raw("   "), &[span(note, DIM)], width));
    }
    lines
}

/// Cuts `lines` to `room`, and says how many went if a line can be spared for that.
fn shorten(mut lines: Lines, room: usize) -> Lines {
    if lines.len() > room && room > 1 {
        let left_out = lines.split_off(room - 1).len();
        lines.push(Line::styled(
            format!("   and {} more", count(left_out, "line")),
            DIM,
        ));
    }
    lines.truncate(room);
    lines
}
