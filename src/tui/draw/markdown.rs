//! A skill's body as styled lines, with its placeholders and shell lines marked, and the place where
//! compaction cuts.

use super::text::{
    ACCENT, BAD, BOLD, DIM, ITALIC, KEY, Lines, PLAIN, SPECIAL, Spans, UNDERLINED, expand_tabs,
    span, wrap,
};
use crate::agent::claude::body::{self, KEPT_BY_COMPACTION};
use crate::skill::document::Document;
use crate::skill::tokens::Tokenizer;
use crate::words::clip;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use std::ops::Range;

const QUOTE_PREFIX: &str = "│ ";
const CODE_PREFIX: &str = "  ";

pub fn render(doc: &Document, tokenizer: Tokenizer, width: usize) -> Lines {
    let text = doc.body();
    let mut renderer = Renderer {
        width,
        arguments: body::arguments(doc),
        shell_lines: body::shell_lines(text)
            .into_iter()
            .map(|line| line.span)
            .collect(),
        compaction_cut: tokenizer.passes(text, KEPT_BY_COMPACTION),
        lines: Vec::new(),
        current_line: Vec::new(),
        styles: Vec::new(),
        lists: Vec::new(),
        prefixes: Vec::new(),
    };
    let events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
    for (event, range) in TextMergeWithOffset::new(events) {
        renderer.handle(event, range.start);
    }
    renderer.end_line();
    renderer.mark_cut_before(usize::MAX);
    renderer.lines
}

/// Every offset here is in bytes from the start of the body.
struct Renderer {
    width: usize,
    /// The names that the frontmatter declares as placeholders.
    arguments: Vec<String>,
    shell_lines: Vec<Range<usize>>,
    /// Where the first 5,000 tokens end, until that has been marked.
    compaction_cut: Option<usize>,
    lines: Lines,
    current_line: Spans,
    /// One for each open tag.
    styles: Vec<Style>,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    /// What each open item, quote or code block puts before its next line.
    prefixes: Vec<String>,
}

impl Renderer {
    fn handle(&mut self, event: Event<'_>, offset: usize) {
        match event {
            Event::Start(tag) => self.open(&tag),
            Event::End(tag) => self.close(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.write_lines(&text, offset)
            }
            Event::Code(code) => self.write(&code, ACCENT, offset),
            Event::SoftBreak => self.current_line.push(Span::raw(" ")),
            Event::HardBreak => self.end_line(),
            Event::Rule => {
                self.lines.push(Line::styled("─".repeat(self.width), DIM));
                self.lines.push(Line::default());
            }
            _ => {}
        }
    }

    fn open(&mut self, tag: &Tag<'_>) {
        match tag {
            Tag::List(first_number) => {
                self.end_line();
                self.lists.push(*first_number);
            }
            Tag::Item => {
                let bullet = self.next_bullet();
                self.indent(bullet);
            }
            Tag::BlockQuote(_) => self.indent(QUOTE_PREFIX.to_owned()),
            Tag::CodeBlock(_) => self.indent(CODE_PREFIX.to_owned()),
            Tag::TableCell if !self.current_line.is_empty() => {
                self.current_line.push(span(" │ ", DIM))
            }
            _ => {}
        }
        self.styles.push(match tag {
            Tag::Heading { .. } => KEY,
            Tag::Strong | Tag::TableHead => BOLD,
            Tag::Emphasis => ITALIC,
            Tag::Link { .. } => UNDERLINED,
            Tag::CodeBlock(_) => ACCENT,
            _ => PLAIN,
        });
    }

    fn next_bullet(&mut self) -> String {
        let Some(Some(number)) = self.lists.last_mut() else {
            return "• ".to_owned();
        };
        let bullet = format!("{number}. ");
        *number += 1;
        bullet
    }

    fn indent(&mut self, prefix: String) {
        self.end_line();
        self.prefixes.push(prefix);
    }

    fn close(&mut self, tag: TagEnd) {
        self.styles.pop();
        match tag {
            TagEnd::Emphasis
            | TagEnd::Strong
            | TagEnd::Link
            | TagEnd::Image
            | TagEnd::TableCell => {}
            TagEnd::TableHead | TagEnd::TableRow => self.end_line(),
            TagEnd::Item => {
                self.end_line();
                self.prefixes.pop();
            }
            TagEnd::BlockQuote(_) | TagEnd::CodeBlock => {
                self.end_block();
                self.prefixes.pop();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.end_block();
            }
            _ => self.end_block(),
        }
    }

    fn write_lines(&mut self, text: &str, mut offset: usize) {
        for line in text.split_inclusive('\n') {
            let content = line.trim_end_matches(['\n', '\r']);
            // In "Run !`date`" the parser gives the "!" to the text before the code, but it belongs
            // to the shell line, and is styled with it.
            let before_mark = content.strip_suffix('!').unwrap_or(content);
            let mark = &content[before_mark.len()..];
            self.write(before_mark, PLAIN, offset);
            self.write(mark, PLAIN, offset + before_mark.len());
            if line.ends_with('\n') {
                self.end_line();
            }
            offset += line.len();
        }
    }

    fn write(&mut self, text: &str, style: Style, offset: usize) {
        self.mark_cut_before(offset);
        let style = self.style_at(offset, style);
        let placeholder_style = style.patch(SPECIAL).patch(BOLD);
        let text = expand_tabs(text);
        let mut written = 0;
        for placeholder in body::placeholders(&text, &self.arguments) {
            self.current_line
                .push(span(&text[written..placeholder.start], style));
            written = placeholder.end;
            self.current_line
                .push(span(&text[placeholder], placeholder_style));
        }
        self.current_line.push(span(&text[written..], style));
    }

    /// `innermost` on top of the open tags' styles. What would run in a shell overrides them all.
    fn style_at(&self, offset: usize, innermost: Style) -> Style {
        if self.shell_lines.iter().any(|line| line.contains(&offset)) {
            return BAD.patch(BOLD).patch(UNDERLINED);
        }
        let mut style = PLAIN;
        for outer in &self.styles {
            style = style.patch(*outer);
        }
        style.patch(innermost)
    }

    fn mark_cut_before(&mut self, offset: usize) {
        if self.compaction_cut.is_none_or(|cut| cut > offset) {
            return;
        }
        self.compaction_cut = None;
        self.end_line();
        let scissors = span("✂ ", BAD);
        let notice = span(
            "~5,000 tokens end here: compaction keeps only what is above",
            BAD.patch(BOLD),
        );
        self.lines.extend(wrap(scissors, &[notice], self.width));
    }

    /// Ends the line, and leaves a blank one unless this is inside a list.
    fn end_block(&mut self) {
        self.end_line();
        let follows_text = self.lines.last().is_some_and(|line| line.width() > 0);
        if follows_text && self.lists.is_empty() {
            self.lines.push(Line::default());
        }
    }

    fn end_line(&mut self) {
        if self.current_line.is_empty() {
            return;
        }
        let lead = span(clip(&self.prefixes.concat(), self.width / 2), DIM);
        self.lines
            .extend(wrap(lead, &self.current_line, self.width));
        self.current_line.clear();
        // A bullet or a number stands only before an item's first line.
        for prefix in &mut self.prefixes {
            if prefix != QUOTE_PREFIX {
                *prefix = " ".repeat(prefix.chars().count());
            }
        }
    }
}
