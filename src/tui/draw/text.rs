//! Styles, and the few ways in which text gets onto the screen. All of them make it inert first.

use crate::check::Severity;
use crate::present::facts::Fact;
use crate::tui::list::Cursor;
use crate::words::{cell, clip, inert};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph};
use textwrap::WordSeparator::{AsciiSpace, UnicodeBreakProperties};
use textwrap::core::Word;
use unicode_width::UnicodeWidthStr;

pub type Lines = Vec<Line<'static>>;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);
pub const DIM: Style = Style::new().add_modifier(Modifier::DIM);
pub const CURSOR: Style = Style::new().add_modifier(Modifier::REVERSED);

/// The terminal's own palette. Without colour no colour is set at all, because a coloured cell would lose bold and reverse too.
#[derive(Clone, Copy)]
pub struct Theme {
    pub accent: Style,
    pub good: Style,
    /// Yellow is faint on a light terminal, so it is for marks and single words.
    pub warn: Style,
    pub bad: Style,
    pub special: Style,
}

impl Theme {
    pub fn new(coloured: bool) -> Theme {
        let [accent, good, warn, bad, special] = [
            Color::Cyan,
            Color::Green,
            Color::Yellow,
            Color::Red,
            Color::Magenta,
        ]
        .map(|colour| if coloured { PLAIN.fg(colour) } else { PLAIN });
        Theme {
            accent,
            good,
            warn,
            bad,
            special,
        }
    }

    pub fn key(&self) -> Style {
        self.accent.patch(BOLD)
    }

    pub fn level(&self, level: Severity) -> Style {
        [self.bad, self.warn, DIM][level as usize]
    }

    /// A line of a diff, or of anything else.
    pub fn diff(&self, line: &str) -> Style {
        match line.as_bytes() {
            [b'+', ..] => self.good,
            [b'-', ..] => self.bad,
            [b'@', b'@', ..] => self.accent,
            _ => PLAIN,
        }
    }
}

pub fn span(text: impl AsRef<str>, style: Style) -> Span<'static> {
    Span::styled(inert(text.as_ref()).into_owned(), style)
}

/// Spans cut to `width`.
pub fn line(spans: impl IntoIterator<Item = Span<'static>>, width: usize) -> Line<'static> {
    let mut left = width;
    let fit = |span: Span<'static>| {
        let (text, style) = (clip(&span.content, left).into_owned(), span.style);
        left = if text.width() < span.width() {
            0
        } else {
            left - text.width()
        };
        Span::styled(text, style)
    };
    spans.into_iter().map(fit).collect()
}

/// `left`, and `right` at the far end if there is room for both.
pub fn ends(left: Vec<Span<'static>>, right: Vec<Span<'static>>, width: usize) -> Line<'static> {
    match width
        .checked_sub(left.iter().chain(&right).map(Span::width).sum())
        .filter(|gap| *gap > 0)
    {
        Some(gap) => left
            .into_iter()
            .chain([Span::raw(" ".repeat(gap))])
            .chain(right)
            .collect(),
        None => line(left, width),
    }
}

/// Wraps styled text. The first line starts with `lead`, and the others with as much space.
pub fn wrap(lead: Span<'static>, spans: &[Span<'_>], width: usize) -> Lines {
    let (indent, room) = (
        " ".repeat(lead.width()),
        width.saturating_sub(lead.width()).max(2),
    );
    let (mut lines, mut used) = (vec![Line::from(lead)], 0);
    for span in spans {
        let text = inert(&span.content);
        // Only what is too long for a line, such as a path or CJK text, is broken anywhere but at a space.
        let split = |word: Word<'_>| {
            let start = word.word.as_ptr().addr() - text.as_ptr().addr();
            let separator = if word.word.width() > room {
                UnicodeBreakProperties
            } else {
                AsciiSpace
            };
            separator.find_words(&text[start..start + word.word.len() + word.whitespace.len()])
        };
        let words = AsciiSpace.find_words(&text).flat_map(split);
        for word in textwrap::core::break_words(words, room) {
            if used > 0 && used + word.word.width() > room {
                lines.push(Line::raw(indent.clone()));
                used = 0;
            }
            used += word.word.width() + word.whitespace.len();
            lines.last_mut().into_iter().for_each(|line| {
                line.push_span(Span::styled(
                    format!("{}{}", word.word, word.whitespace),
                    span.style,
                ))
            });
        }
    }
    lines
}

pub fn prose(text: &str, style: Style, width: usize) -> Lines {
    text.lines()
        .flat_map(|line| {
            wrap(
                Span::raw(""),
                &[Span::styled(line.replace('\t', "    "), style)],
                width,
            )
        })
        .collect()
}

pub fn facts(facts: impl IntoIterator<Item = Fact>, width: usize) -> Lines {
    let labels = if width < 50 { 10 } else { 11 };
    facts
        .into_iter()
        .flat_map(|(label, text)| wrap(span(cell(label, labels), DIM), &[Span::raw(text)], width))
        .collect()
}

/// Joins the parts that have something in them, with a blank line between.
pub fn sections(parts: impl IntoIterator<Item = Lines>) -> Lines {
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(&Line::default())
}

pub fn panel(title: Vec<Span<'static>>, border: Style, area: Rect) -> Block<'static> {
    let title = line(
        [Span::raw(" ")]
            .into_iter()
            .chain(title)
            .chain([Span::raw(" ")]),
        usize::from(area.width).saturating_sub(2),
    );
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(border)
        .title(title.style(Style::reset()))
        .padding(Padding::horizontal(1))
}

/// Draws a page of `lines`, and says on the border below if there is more.
pub fn scrolled(frame: &mut Frame<'_>, area: Rect, lines: &[Line<'static>], scroll: &mut Cursor) {
    let shown = scroll.page(area.height.into(), lines.len());
    if shown.len() < lines.len() {
        let mark = format!(
            " {}% {} ",
            shown.end * 100 / lines.len(),
            if shown.end < lines.len() {
                "↓"
            } else {
                "↑"
            }
        );
        frame.render_widget(
            Line::styled(mark, DIM).right_aligned(),
            Rect {
                y: area.bottom(),
                height: 1,
                ..area
            }
            .intersection(frame.area()),
        );
    }
    frame.render_widget(Paragraph::new(lines[shown].to_vec()), area);
}
