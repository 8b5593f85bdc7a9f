//! What Claude Code does with a body and its fields when the skill runs: substitutions, shell lines and grants.

use super::document::Document;
pub use super::fields::words;
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

pub struct ShellLine<'a> {
    /// Within the body, marks included.
    pub span: Range<usize>,
    pub command: &'a str,
}

/// The commands that run before the model reads the body.
pub fn shell_lines(body: &str) -> Vec<ShellLine<'_>> {
    static SHELL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)```!\s*(.*?)\n?```|(?:^|[ \t\n])!`([^`]+)`").expect("valid")
    });
    if !body.contains("!`") && !body.contains("```!") {
        return Vec::new();
    }
    let lines = SHELL.captures_iter(body).filter_map(|found| {
        let (whole, command) = (found.get(0)?, found.get(1).or(found.get(2))?);
        Some(ShellLine {
            span: whole.end() - whole.as_str().trim_start().len()..whole.end(),
            command: command.as_str().trim(),
        })
    });
    lines.collect()
}

/// Where `text` holds something that is replaced when the skill runs. `arguments` are the declared names.
pub fn placeholders(text: &str, arguments: &[String]) -> Vec<Range<usize>> {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"\$(?:ARGUMENTS(?:\[[0-9]+\])?|[0-9]+|\{CLAUDE_[A-Z_]+\}|([A-Za-z_][A-Za-z0-9_]*))",
        )
        .expect("valid")
    });
    let declared =
        |name: regex::Match<'_>| arguments.iter().any(|argument| argument == name.as_str());
    PLACEHOLDER
        .captures_iter(text)
        .filter(|found| found.get(1).is_none_or(declared))
        .filter_map(|found| Some(found.get(0)?.range()))
        .collect()
}

pub fn arguments(doc: &Document) -> Vec<String> {
    doc.words("arguments")
}

/// The tools that the skill approves in advance.
pub fn grants(doc: &Document) -> Vec<String> {
    doc.words("allowed-tools")
}
