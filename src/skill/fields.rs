//! What the values of frontmatter fields mean: truth, lists of words and path patterns.

use super::text::trim;
use super::yaml::Yaml;

/// `None` for a value that is neither true nor false.
pub fn boolean(value: &Yaml) -> Option<bool> {
    match trim(&value.scalar()?).to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// A list, or a text split at commas and spaces: `Read, Bash(git add *)` has two words.
pub fn words(value: &Yaml) -> Vec<String> {
    let mut words = Vec::new();
    for text in value.strings() {
        for word in split_outside(text, '(', ')', |c| c == ',' || c.is_whitespace()) {
            if !word.is_empty() {
                words.push(word.to_owned());
            }
        }
    }
    words
}

/// A list, or a text split at commas: `*.md, src/*.{ts,tsx}` has two patterns. Patterns that
/// match every file are the same as none.
pub fn path_patterns(value: &Yaml) -> Vec<String> {
    let mut patterns = Vec::new();
    for text in value.strings() {
        for pattern in split_outside(text, '{', '}', |c| c == ',').map(trim) {
            if !pattern.is_empty() {
                patterns.push(pattern.to_owned());
            }
        }
    }
    if patterns.iter().all(|pattern| matches_every_file(pattern)) {
        return Vec::new();
    }
    patterns
}

/// `**`, `**/**` and `{**,}`.
fn matches_every_file(pattern: &str) -> bool {
    let stem = pattern.strip_suffix("/**").unwrap_or(pattern);
    let in_braces = stem
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'));
    let mut choices = in_braces.unwrap_or(stem).split(',');
    choices.all(|choice| matches!(trim(choice), "" | "**"))
}

/// Splits `text` at the separators that are not between `open` and `close`.
fn split_outside(
    text: &str,
    open: char,
    close: char,
    is_separator: fn(char) -> bool,
) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |c| {
        if c == open {
            depth += 1;
        } else if c == close {
            depth = depth.saturating_sub(1);
        }
        depth == 0 && is_separator(c)
    })
}
