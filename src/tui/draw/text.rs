//! What everything is drawn with: styles, lines of text, and boxes.

use crate::features::check::Severity;
use crate::shelf::verdict::Fact;
use crate::tui::list::Scroll;
use crate::words::{cell, clip, inert};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph};
use textwrap::WordSeparator::{AsciiSpace, UnicodeBreakProperties};
use textwrap::core::{Word, break_words};
use unicode_width::UnicodeWidthStr;

pub type Lines = Vec<Line<'static>>;
pub type Spans = Vec<Span<'static>>;

pub fn span(text: impl AsRef<str>, style: Style) -> Span<'static> {
    Span::styled(inert(text.as_ref()).into_owned(), style)
}

pub fn width_of(spans: &[Span<'_>]) -> usize {
    spans.iter().map(Span::width).sum()
}

/// ratatui would drop the tabs.
pub fn expand_tabs(text: &str) -> String {
    text.replace('\t', "    ")
}

/// One line, cut to `width`.
pub fn clipped(spans: impl IntoIterator<Item = Span<'static>>, width: usize) -> Line<'static> {
    let mut line = Line::default();
    let mut room = width;
    for span in spans {
        if span.width() > room {
            line.push_span(Span::styled(
                clip(&span.content, room).into_owned(),
                span.style,
            ));
            break;
        }
        room -= span.width();
        line.push_span(span);
    }
    line
}

/// `left`, and `right` at the far end if there is room for both.
pub fn left_and_right(left: Spans, right: Spans, width: usize) -> Line<'static> {
    let gap = width.saturating_sub(width_of(&left) + width_of(&right));
    if gap == 0 {
        return clipped(left, width);
    }
    let mut line = Line::from(left);
    line.push_span(" ".repeat(gap));
    line.spans.extend(right);
    line
}

/// Wraps styled text. The first line starts with `lead`, and the others with as much space.
pub fn wrap(lead: Span<'static>, spans: &[Span<'_>], width: usize) -> Lines {
    let indent = " ".repeat(lead.width());
    // A wide character needs two columns.
    let room = width.saturating_sub(lead.width()).max(2);
    let mut lines = Lines::new();
    let mut line = Line::from(lead);
    let mut used = 0;
    for span in spans {
        let text = inert(&span.content);
        for word in words(&text, room) {
            if used > 0 && used + word.word.width() > room {
                lines.push(line);
                line = Line::raw(indent.clone());
                used = 0;
            }
            used += word.word.width() + word.whitespace.len();
            line.push_span(Span::styled(
                [word.word, word.whitespace].concat(),
                span.style,
            ));
        }
    }
    lines.push(line);
    lines
}

/// Splits text into pieces no wider than `room`. Only what is too long for a line, such as a path or
/// CJK text, is broken anywhere but at a space.
fn words(text: &str, room: usize) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut start = 0;
    for word in AsciiSpace.find_words(text) {
        let end = start + word.word.len() + word.whitespace.len();
        if word.word.width() > room {
            for part in text[start..end].split_inclusive('-') {
                words.extend(UnicodeBreakProperties.find_words(part));
            }
        } else {
            words.push(word);
        }
        start = end;
    }
    break_words(words, room)
}

/// Wraps text of one style, and keeps its line ends. Empty text gives no lines.
pub fn prose(text: &str, style: Style, width: usize) -> Lines {
    let mut lines = Lines::new();
    for line in text.lines() {
        let line = Span::styled(expand_tabs(line), style);
        lines.extend(wrap(Span::raw(""), &[line], width));
    }
    lines
}

/// Labels in a column, each with its text wrapped beside it.
pub fn facts(facts: impl IntoIterator<Item = Fact>, width: usize) -> Lines {
    let label_width = if width < 50 { 10 } else { 11 };
    let mut lines = Lines::new();
    for (label, text) in facts {
        let label = span(cell(label, label_width), DIM);
        lines.extend(wrap(label, &[Span::raw(text)], width));
    }
    lines
}

/// Joins the parts that have something in them, with a blank line between.
pub fn sections(parts: impl IntoIterator<Item = Lines>) -> Lines {
    let mut lines = Lines::new();
    for part in parts {
        if !lines.is_empty() && !part.is_empty() {
            lines.push(Line::default());
        }
        lines.extend(part);
    }
    lines
}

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
pub fn draw_box(frame: &mut Frame<'_>, area: Rect, title: Spans, border: Style) -> Rect {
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

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);
pub const DIM: Style = Style::new().add_modifier(Modifier::DIM);
pub const ITALIC: Style = Style::new().add_modifier(Modifier::ITALIC);
pub const UNDERLINED: Style = Style::new().add_modifier(Modifier::UNDERLINED);
pub const CURSOR: Style = Style::new().add_modifier(Modifier::REVERSED);

pub const ACCENT: Style = PLAIN.fg(Color::Cyan);
/// For the name of a key, and whatever else should catch the eye.
pub const KEY: Style = BOLD.fg(Color::Cyan);
pub const GOOD: Style = PLAIN.fg(Color::Green);
/// Yellow is faint on a light terminal, so it is for marks and single words.
pub const WARN: Style = PLAIN.fg(Color::Yellow);
pub const BAD: Style = PLAIN.fg(Color::Red);
pub const SPECIAL: Style = PLAIN.fg(Color::Magenta);

pub fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD,
        Severity::Warning => WARN,
        Severity::Note => DIM,
    }
}

/// For a line of a diff. Any other line is plain.
pub fn diff_style(line: &str) -> Style {
    match line.as_bytes() {
        [b'+', ..] => GOOD,
        [b'-', ..] => BAD,
        [b'@', b'@', ..] => ACCENT,
        _ => PLAIN,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_too_long_for_a_line_is_broken_at_a_hyphen() {
        let lines = prose("one-two-three, four", Style::new(), 13);
        let lines: Vec<String> = lines.iter().map(ToString::to_string).collect();
        assert_eq!(lines, ["one-two-", "three, four"]);
    }
}
