//! Markdown, with what it says set apart from its code blocks, which hold examples.

use super::Reference;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;
use std::ops::Range;

const SHELLS: [&str; 7] = ["!", "bash", "sh", "shell", "zsh", "console", "powershell"];

/// How far around a place its context is read, so that one huge line stays cheap.
const CONTEXT_BYTES: usize = 300;
const SENTENCE_BREAKS: [&str; 7] = [". ", ".\n", ".\r", "\n\n", "\n\r", "\n- ", "\n* "];

/// A part of a text, and where it starts.
pub struct Piece<T> {
    pub offset: usize,
    pub text: T,
}

#[derive(Default)]
pub struct Prose<'a> {
    /// The Markdown with code blocks and comments blanked. Offsets are those of the source.
    pub text: String,
    pub code_spans: Vec<Piece<String>>,
    /// The targets of links and images, each at the offset of its opening bracket.
    pub links: Vec<Piece<String>>,
    pub shell_blocks: Vec<Piece<&'a str>>,
    /// Code blocks that name no language. They often hold commands too.
    pub plain_blocks: Vec<Piece<&'a str>>,
    /// The Markdown as it was written.
    pub source: &'a str,
    line_ends: Vec<usize>,
    first_line: usize,
}

impl<'a> Prose<'a> {
    /// `first_line` is the line of the file on which `markdown` starts.
    pub fn of(markdown: &'a str, first_line: usize) -> Prose<'a> {
        let mut prose = Prose {
            line_ends: memchr::memchr_iter(b'\n', markdown.as_bytes()).collect(),
            first_line,
            source: markdown,
            ..Prose::default()
        };
        for (event, range) in Parser::new(markdown).into_offset_iter() {
            let offset = range.start;
            let text = &markdown[range.clone()];
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    if is_shell(&kind) {
                        prose.shell_blocks.push(Piece { offset, text });
                    } else if is_plain(&kind) {
                        prose.plain_blocks.push(Piece { offset, text });
                    }
                    prose.blank(markdown, range);
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) if text.starts_with("<!--") => {
                    prose.blank(markdown, range);
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    let text = dest_url.into_string();
                    prose.links.push(Piece { offset, text });
                }
                Event::Code(code) => {
                    let text = code.into_string();
                    prose.code_spans.push(Piece { offset, text });
                }
                _ => {}
            }
        }
        prose.text += &markdown[prose.text.len()..];
        prose
    }

    /// Copies `markdown` up to `range`, and puts a line end for each byte in it.
    fn blank(&mut self, markdown: &str, range: Range<usize>) {
        if let Some(kept) = markdown.get(self.text.len()..range.start) {
            self.text += kept;
            self.text += &"\n".repeat(range.len());
        }
    }

    pub fn reference(&self, target: &str, offset: usize) -> Reference {
        let lines_above = self.line_ends.partition_point(|end| *end < offset);
        Reference {
            target: target.to_owned(),
            line: self.first_line + lines_above,
        }
    }
}

fn is_shell(kind: &CodeBlockKind<'_>) -> bool {
    matches!(kind, CodeBlockKind::Fenced(language) if SHELLS.contains(&language.as_ref()))
}

fn is_plain(kind: &CodeBlockKind<'_>) -> bool {
    match kind {
        CodeBlockKind::Indented => true,
        CodeBlockKind::Fenced(language) => language.is_empty(),
    }
}

/// The sentence or list item that holds a place, cut in two at that place.
pub struct Sentence<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> Sentence<'a> {
    pub fn around(text: &'a str, offset: usize) -> Sentence<'a> {
        let before = &text[text.ceil_char_boundary(offset.saturating_sub(CONTEXT_BYTES))..offset];
        let after = &text[offset..text.floor_char_boundary(offset + CONTEXT_BYTES)];
        let mut start = 0;
        let mut end = after.len();
        for mark in SENTENCE_BREAKS {
            if let Some(found) = before.rfind(mark) {
                start = start.max(found + mark.len());
            }
            if let Some(found) = after.find(mark) {
                end = end.min(found);
            }
        }
        Sentence {
            before: &before[start..],
            after: &after[..end],
        }
    }

    pub fn has(&self, pattern: &Regex) -> bool {
        pattern.is_match(self.before) || pattern.is_match(self.after)
    }

    /// Whether a backtick before the place is still open.
    pub fn is_in_code(&self) -> bool {
        self.before.matches('`').count() % 2 == 1
    }
}

/// The last word of `text` in lower case, without the marks around it.
pub fn last_word(text: &str) -> String {
    let word = text.split_whitespace().next_back().unwrap_or_default();
    without_marks(word).to_lowercase()
}

pub fn without_marks(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}
