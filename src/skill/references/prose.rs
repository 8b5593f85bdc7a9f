//! Markdown, with what it says set apart from its code blocks, which hold examples.

use super::Reference;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// How far around a place its context is read, so that one huge line stays cheap.
const REACH: usize = 300;

pub struct Prose<'a> {
    /// The Markdown with code blocks and comments blanked. Offsets are those of the source.
    pub text: String,
    /// Code spans, link targets, and blocks of shell commands, each with its offset.
    pub spans: Vec<(usize, String)>,
    pub links: Vec<(usize, String)>,
    pub shell_blocks: Vec<(usize, &'a str)>,
    line_ends: Vec<usize>,
    first_line: usize,
}

impl<'a> Prose<'a> {
    pub fn of(markdown: &'a str, first_line: usize) -> Prose<'a> {
        let line_ends = memchr::memchr_iter(b'\n', markdown.as_bytes()).collect();
        let (mut text, mut spans, mut links, mut shell_blocks) =
            (String::new(), Vec::new(), Vec::new(), Vec::new());
        for (event, range) in Parser::new(markdown).into_offset_iter() {
            let source = &markdown[range.clone()];
            let is_blanked = match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let is_shell = matches!(&kind, CodeBlockKind::Fenced(language)
                        if ["!", "bash", "sh", "shell", "zsh", "console"].contains(&&**language));
                    shell_blocks.extend(is_shell.then_some((range.start, source)));
                    true
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => source.starts_with("<!--"),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    links.push((range.start, dest_url.into_string()));
                    false
                }
                Event::Code(code) => {
                    spans.push((range.start, code.into_string()));
                    false
                }
                _ => false,
            };
            if let Some(kept) = markdown.get(text.len()..range.start).filter(|_| is_blanked) {
                text += kept;
                text += &"\n".repeat(source.len());
            }
        }
        text += &markdown[text.len()..];
        Prose {
            text,
            spans,
            links,
            shell_blocks,
            line_ends,
            first_line,
        }
    }

    pub fn reference(&self, target: &str, offset: usize) -> Reference {
        let line = self.first_line + self.line_ends.partition_point(|end| *end < offset);
        Reference {
            target: target.to_owned(),
            line,
        }
    }
}

/// The sentence or list item that holds `offset`: what comes before that place, and the rest.
pub fn sentence(text: &str, offset: usize) -> (&str, &str) {
    const BREAKS: [&str; 7] = [". ", ".\n", ".\r", "\n\n", "\n\r", "\n- ", "\n* "];
    let before = &text[text.ceil_char_boundary(offset.saturating_sub(REACH))..offset];
    let after = &text[offset..text.floor_char_boundary(offset + REACH)];
    let start = BREAKS
        .iter()
        .filter_map(|mark| Some(before.rfind(mark)? + mark.len()))
        .max()
        .unwrap_or(0);
    let end = BREAKS
        .iter()
        .filter_map(|mark| after.find(mark))
        .min()
        .unwrap_or(after.len());
    (&before[start..], &after[..end])
}

/// The last word of `text` in lower case, without the marks around it.
pub fn last_word(text: &str) -> String {
    let word = text.split_whitespace().next_back().unwrap_or_default();
    word.trim_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase()
}
