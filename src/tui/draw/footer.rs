//! The bottom of the screen: the message, and below it the keys that act here or the text being typed.

use super::text::{
    ACCENT, BAD, BOLD, DIM, GOOD, KEY, Lines, PLAIN, Spans, clipped, left_and_right, span,
    width_of, wrap,
};
use crate::agent::claude::settings::SettingsLevel;
use crate::tui::keys;
use crate::tui::message::{Message, Tone};
use crate::tui::overlay::Overlay;
use crate::tui::screen::Screen;
use crate::words::{clip, count};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tui_input::Input;

/// Hints give way to the note that states are saved here only, but only down to this many.
const HINTS_BEFORE_NOTE: usize = 5;
const MIN_HINTS: usize = 2;

/// A key and its word.
type Hint = [Span<'static>; 2];

pub fn draw(screen: &Screen, frame: &mut Frame<'_>, area: Rect) {
    let mut hints: Vec<Hint> = Vec::new();
    for binding in keys::active(&screen.contexts()) {
        if !binding.footer.is_empty() {
            let key = span(format!(" {}", binding.first_key()), KEY);
            hints.push([key, span(format!(" {} ", binding.footer), PLAIN)]);
        }
    }
    if let Some((prompt, input)) = field(screen) {
        draw_field(&prompt, input, hints.concat(), frame, area);
        return;
    }
    let mut width = usize::from(area.width);
    let note = saves_note(screen);
    if screen.tabs.shelf.level_for_targets() == Some(SettingsLevel::Local) {
        let room = width.saturating_sub(width_of(&note));
        drop_hints(&mut hints, room, HINTS_BEFORE_NOTE);
    }
    drop_hints(&mut hints, width, MIN_HINTS);
    let hints = hints.concat();
    // A margin on the right, if there is a column for it besides the gap.
    if width_of(&hints) + width_of(&note) + 1 < width {
        width -= 1;
    }
    frame.render_widget(left_and_right(hints, note, width), area);
}

/// Drops hints from the end until they fit or `keep` are left. The very last one stays: it is the
/// help, which leads to all the others.
fn drop_hints(hints: &mut Vec<Hint>, room: usize, keep: usize) {
    while hints.len() > keep && width_of(hints.as_flattened()) >= room {
        hints.remove(hints.len() - 2);
    }
}

/// Where a state would be saved, while the keys that set one are at hand.
fn saves_note(screen: &Screen) -> Spans {
    if !screen.tabs.shows_shelf() || screen.overlay.is_some() {
        return Spans::new();
    }
    let reach = match screen.tabs.shelf.level_for_targets() {
        Some(SettingsLevel::Local) => "here only",
        _ => "everywhere",
    };
    vec![span("w", KEY), span(format!(" saves: {reach}"), DIM)]
}

/// The line of input that has the keys, with its prompt.
fn field(screen: &Screen) -> Option<(String, &Input)> {
    match &screen.overlay {
        Some(Overlay::Prompt(prompt)) => Some((format!(" {}: ", prompt.label), &prompt.input)),
        Some(Overlay::Menu(menu)) => Some((" :".to_owned(), &menu.query)),
        None if screen.tabs.is_filtering => Some((" /".to_owned(), &screen.tabs.list().query)),
        _ => None,
    }
}

fn draw_field(prompt: &str, input: &Input, hints: Spans, frame: &mut Frame<'_>, area: Rect) {
    let width = usize::from(area.width);
    // A label may hold a skill's name, and must leave room to type.
    let prompt = span(clip(prompt, width * 2 / 3), KEY);
    let scrolled_off = input.visual_scroll(width.saturating_sub(prompt.width() + 1));
    let cursor = prompt.width() + input.visual_cursor() - scrolled_off;
    frame.set_cursor_position((area.x + cursor as u16, area.y));
    let typed: String = input.value().chars().skip(scrolled_off).collect();
    let left = vec![prompt, span(typed, PLAIN)];
    frame.render_widget(left_and_right(left, hints, width), area);
}

/// The message, or else the progress of a fetch. It takes at most a quarter of `area`, which is the whole screen.
pub fn message_lines(screen: &Screen, area: Rect) -> Lines {
    let width = usize::from(area.width).saturating_sub(1);
    if let Some(message) = &screen.messages.message {
        let room = usize::from(area.height / 4).max(1);
        return shorten(wrap_message(message, width), room);
    }
    let Some(progress) = &screen.tabs.catalog.fetch_progress else {
        return Lines::new();
    };
    let spans = [
        span(" Fetching… ", ACCENT),
        span("esc cancels  ", PLAIN),
        span(progress, DIM),
    ];
    vec![clipped(spans, width)]
}

fn wrap_message(message: &Message, width: usize) -> Lines {
    let (mark, mark_style, text_style) = match message.tone {
        Tone::Good => (" ✓ ", GOOD, PLAIN),
        Tone::Plain => (" · ", PLAIN, PLAIN),
        Tone::Bad => (" ✗ ", BAD, BAD),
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
        let left_out = count(lines.split_off(room - 1).len(), "line");
        lines.push(Line::styled(format!("   and {left_out} more"), DIM));
    }
    lines.truncate(room);
    lines
}
