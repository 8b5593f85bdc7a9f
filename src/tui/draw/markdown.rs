//! A skill's body as styled lines, with its placeholders and shell lines marked, and the place where compaction cuts.

use super::text::{BOLD, DIM, Lines, PLAIN, Theme, span, wrap};
use crate::skill::body;
use crate::skill::document::Document;
use crate::skill::tokens::{KEPT_BY_COMPACTION, Tokenizer};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use std::ops::Range;

struct Writer<'a> {
    theme: &'a Theme,
    width: usize,
    arguments: Vec<String>,
    shell: Vec<Range<usize>>,
    /// Where the first 5,000 tokens end, until that has been marked.
    cut: Option<usize>,
    lines: Lines,
    spans: Vec<Span<'static>>,
    styles: Vec<Style>,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    /// What each open item, quote or code block puts before its next line.
    leads: Vec<String>,
}

pub fn render(doc: &Document, tokenizer: Tokenizer, theme: &Theme, width: usize) -> Lines {
    let text = doc.body();
    let mut writer = Writer {
        theme,
        width,
        arguments: body::arguments(doc),
        shell: body::shell_lines(text)
            .into_iter()
            .map(|line| line.span)
            .collect(),
        cut: tokenizer.passes(text, KEPT_BY_COMPACTION),
        lines: Vec::new(),
        spans: Vec::new(),
        styles: Vec::new(),
        lists: Vec::new(),
        leads: Vec::new(),
    };
    for (event, range) in
        TextMergeWithOffset::new(Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter())
    {
        writer.event(event, range.start);
    }
    writer.end_line();
    writer.mark_cut(usize::MAX);
    writer.lines
}

impl Writer<'_> {
    fn event(&mut self, event: Event<'_>, offset: usize) {
        match event {
            Event::Start(tag) => self.open(&tag),
            Event::End(tag) => self.close(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                let mut offset = offset;
                for part in text.split_inclusive('\n') {
                    // The mark of a shell line comes at the end of the text before it.
                    let words = part.trim_end_matches(['\n', '\r']);
                    let (words, mark) =
                        words.split_at(words.strip_suffix('!').unwrap_or(words).len());
                    self.write(words, PLAIN, offset);
                    self.write(mark, PLAIN, offset + words.len());
                    if part.ends_with('\n') {
                        self.end_line();
                    }
                    offset += part.len();
                }
            }
            Event::Code(code) => self.write(&code, self.theme.accent, offset),
            Event::SoftBreak => self.spans.push(Span::raw(" ")),
            Event::HardBreak => self.end_line(),
            Event::Rule => self
                .lines
                .extend([Line::styled("─".repeat(self.width), DIM), Line::default()]),
            _ => {}
        }
    }

    fn open(&mut self, tag: &Tag<'_>) {
        let lead = match tag {
            Tag::Item => Some(
                self.lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map_or("• ".to_owned(), |next| {
                        format!("{}. ", std::mem::replace(next, *next + 1))
                    }),
            ),
            Tag::BlockQuote(_) => Some("│ ".to_owned()),
            Tag::CodeBlock(_) => Some("  ".to_owned()),
            _ => None,
        };
        if lead.is_some() || matches!(tag, Tag::List(_)) {
            self.end_line();
        }
        self.leads.extend(lead);
        self.lists.extend(if let Tag::List(first) = tag {
            Some(*first)
        } else {
            None
        });
        if matches!(tag, Tag::TableCell) && !self.spans.is_empty() {
            self.spans.push(span(" │ ", DIM));
        }
        self.styles.push(match tag {
            Tag::Heading { .. } => self.theme.key(),
            Tag::Strong | Tag::TableHead => BOLD,
            Tag::Emphasis => PLAIN.add_modifier(Modifier::ITALIC),
            Tag::Link { .. } => PLAIN.add_modifier(Modifier::UNDERLINED),
            Tag::CodeBlock(_) => self.theme.accent,
            _ => PLAIN,
        });
    }

    fn close(&mut self, tag: TagEnd) {
        self.styles.pop();
        if matches!(
            tag,
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image | TagEnd::TableCell
        ) {
            return;
        }
        self.end_line();
        match tag {
            TagEnd::Item | TagEnd::BlockQuote(_) | TagEnd::CodeBlock => drop(self.leads.pop()),
            TagEnd::List(_) => drop(self.lists.pop()),
            _ => {}
        }
        let is_block = !matches!(tag, TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow)
            && self.lists.is_empty();
        if is_block && self.lines.last().is_some_and(|line| line.width() > 0) {
            self.lines.push(Line::default());
        }
    }

    fn write(&mut self, text: &str, style: Style, offset: usize) {
        self.mark_cut(offset);
        let style = self
            .styles
            .iter()
            .fold(PLAIN, |all, one| all.patch(*one))
            .patch(style);
        let runs = self.shell.iter().any(|line| line.contains(&offset));
        let style = if runs {
            self.theme
                .bad
                .patch(BOLD)
                .add_modifier(Modifier::UNDERLINED)
        } else {
            style
        };
        let (text, mut from) = (text.replace('\t', "    "), 0);
        for found in body::placeholders(&text, &self.arguments) {
            self.spans.extend([
                span(&text[from..found.start], style),
                span(
                    &text[found.clone()],
                    style.patch(self.theme.special).patch(BOLD),
                ),
            ]);
            from = found.end;
        }
        self.spans.push(span(&text[from..], style));
    }

    fn mark_cut(&mut self, offset: usize) {
        if self.cut.take_if(|cut| *cut <= offset).is_some() {
            self.end_line();
            self.lines.extend(wrap(
                span("✂ ", self.theme.bad),
                &[span(
                    "~5,000 tokens end here: compaction keeps only what is above",
                    self.theme.bad.patch(BOLD),
                )],
                self.width,
            ));
        }
    }

    fn end_line(&mut self) {
        if self.spans.is_empty() {
            return;
        }
        let lead = crate::words::clip(&self.leads.concat(), self.width / 2).into_owned();
        self.lines.extend(wrap(
            span(lead, DIM),
            &std::mem::take(&mut self.spans),
            self.width,
        ));
        // A bullet or a number stands only before an item's first line.
        for lead in self.leads.iter_mut().filter(|lead| !lead.starts_with('│')) {
            *lead = " ".repeat(lead.chars().count());
        }
    }
}
