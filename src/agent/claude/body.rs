//! What Claude Code does with a body and its fields when the skill runs: substitutions, shell
//! lines and grants.

use crate::skill::document::Document;
use crate::skill::pattern;
use std::ops::Range;

/// Compaction keeps this many tokens of a body.
pub const KEPT_BY_COMPACTION: usize = 5_000;

/// A command whose output takes its place before the model reads the body.
pub struct ShellLine<'a> {
    /// Within the body, marks included.
    pub span: Range<usize>,
    pub command: &'a str,
}

/// Finds both forms: `` !`date` `` at the start of a word, and a code block whose language is `!`.
pub fn shell_lines(body: &str) -> Vec<ShellLine<'_>> {
    pattern!(BLOCK, r"(?s)```!\s*(.*?)\n?```");
    pattern!(INLINE, r"(?:^|\s)!`([^`]+)`");
    let mut lines = Vec::new();
    if !body.contains("!`") && !body.contains("```!") {
        return lines;
    }
    let outside_spans = blank_code_spans(body);
    for found in BLOCK
        .captures_iter(body)
        .chain(INLINE.captures_iter(&outside_spans))
    {
        let Some(command) = found.get(1) else {
            continue;
        };
        let whole = found.get_match();
        let without_space = whole.as_str().trim_start();
        lines.push(ShellLine {
            span: whole.end() - without_space.len()..whole.end(),
            command: body[command.range()].trim(),
        });
    }
    lines.sort_by_key(|line| line.span.start);
    // What lies in a block is a part of its command.
    lines.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    lines
}

/// `body` with spaces for what is inside code spans, so that the end of `` `a !` `` starts no shell
/// line. To Claude Code a span lies on one line, and follows neither a `!` nor a backtick.
fn blank_code_spans(body: &str) -> String {
    pattern!(SPAN, r"`[^`\n]+`");
    let mut blanked = body.to_owned();
    for span in SPAN.find_iter(body) {
        if !body[..span.start()].ends_with(['!', '`']) {
            let inside = span.start() + 1..span.end() - 1;
            blanked.replace_range(inside.clone(), &" ".repeat(inside.len()));
        }
    }
    blanked
}

/// Where `text` holds something that is replaced when the skill runs. `$file` is replaced only if
/// `file` is among the declared `arguments`.
pub fn placeholders(text: &str, arguments: &[String]) -> Vec<Range<usize>> {
    pattern!(
        PLACEHOLDER,
        r"\$(?:ARGUMENTS(?:\[[0-9]+\])?|[0-9]+|\{CLAUDE_[A-Z_]+\}|([A-Za-z_][A-Za-z0-9_]*))"
    );
    let mut places = Vec::new();
    for found in PLACEHOLDER.captures_iter(text) {
        let is_replaced = match found.get(1) {
            Some(name) => arguments.iter().any(|argument| argument == name.as_str()),
            None => true,
        };
        if is_replaced {
            places.push(found.get_match().range());
        }
    }
    places
}

pub fn arguments(doc: &Document) -> Vec<String> {
    doc.words("arguments")
}

/// The tools that the skill approves in advance.
pub fn grants(doc: &Document) -> Vec<String> {
    doc.words("allowed-tools")
}
