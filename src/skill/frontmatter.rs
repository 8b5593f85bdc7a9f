//! Finds a file's frontmatter and parses it.
//!
//! The fences and the rescue of loose YAML are Claude Code's, the most forgiving reading. `Parse`
//! says whether the rescue was needed, so a stricter agent's view follows without a second parse.
//!
//! In the rescue, each top-level value that holds a character with a meaning in YAML is quoted, so that
//! `description: Use when: asked` becomes `description: "Use when: asked"`.

use super::text::{is_space, trim};
use super::yaml::{self, Error, Fields, Flaw, Limit, Yaml};
use std::ops::Range;

const FENCE: &str = "---";

/// How the frontmatter was read. A flaw's line counts in the whole file.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Parse {
    #[default]
    Absent,
    Strict,
    /// Not YAML, but it reads after some values are quoted.
    Rescued(Flaw),
    /// It has no fields.
    Broken(Flaw),
}

#[derive(Clone, Debug, Default)]
pub struct Frontmatter {
    pub parse: Parse,
    pub fields: Fields,
    /// Where the YAML lies in the file.
    pub source: Range<usize>,
    pub body_start: usize,
}

pub fn read(text: &str) -> Result<Frontmatter, Limit> {
    let Some(source) = between_fences(text) else {
        return Ok(Frontmatter::default());
    };
    let yaml_text = &text[source.clone()];
    let (parse, value) = match yaml::parse(yaml_text) {
        Ok(value) => (Parse::Strict, value),
        Err(Error::Limit(limit)) => return Err(limit),
        Err(Error::Syntax(mut flaw) | Error::UnknownAnchor(mut flaw)) => {
            flaw.line += text[..source.start].matches('\n').count();
            match rescue(yaml_text)? {
                Some(value) => (Parse::Rescued(flaw), value),
                None => (Parse::Broken(flaw), Yaml::Null),
            }
        }
    };
    let fields = match value {
        Yaml::Map(fields) => fields,
        _ => Fields::new(),
    };
    let body = text[source.end + FENCE.len()..].trim_start_matches(is_space);
    Ok(Frontmatter {
        parse,
        fields,
        source,
        body_start: text.len() - body.len(),
    })
}

/// The opening fence is alone on the first line. The closing one is the next `---` anywhere, even
/// in the middle of a value.
fn between_fences(text: &str) -> Option<Range<usize>> {
    let rest = text.strip_prefix(FENCE)?;
    let blank_bytes = rest.len() - rest.trim_start_matches(is_space).len();
    let last_line_end = rest[..blank_bytes].rfind('\n')?;
    let start = FENCE.len() + last_line_end + 1;
    let length = text[start..].find(FENCE)?;
    Some(start..start + length)
}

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
    let is_separator = |c: char| c == ',' || c.is_whitespace();
    let texts = value.strings().into_iter();
    let words = texts.flat_map(|text| split_outside(text, '(', ')', is_separator));
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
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

/// `None` if quoting does not help.
fn rescue(source: &str) -> Result<Option<Yaml>, Limit> {
    match yaml::parse(&quote_loose_values(source)) {
        Ok(value) => Ok(Some(value)),
        Err(Error::Limit(limit)) => Err(limit),
        Err(Error::Syntax(_) | Error::UnknownAnchor(_)) => Ok(parse_crlf(source)),
    }
}

/// Also turns each tab of an indent into two spaces.
fn quote_loose_values(source: &str) -> String {
    let mut lines = Vec::new();
    for line in source.split('\n') {
        if let Some((key, value)) = loose_field(line) {
            let escaped = value.replace('\\', r"\\").replace('"', "\\\"");
            lines.push(format!("{key}: \"{escaped}\""));
        } else {
            let rest = line.trim_start_matches('\t');
            let tabs = line.len() - rest.len();
            lines.push("  ".repeat(tabs) + rest);
        }
    }
    lines.join("\n")
}

/// A line that ends in CR is never quoted, so a CRLF file gets a last try with LF. That is given
/// up where quoting could change what a value means.
fn parse_crlf(source: &str) -> Option<Yaml> {
    if !source.contains("\r\n") {
        return None;
    }
    let source = source.replace("\r\n", "\n");
    let mut loose_fields = source.split('\n').filter_map(loose_field);
    if loose_fields.any(|(_, value)| may_be_syntax(value)) {
        return None;
    }
    yaml::parse(&quote_loose_values(&source)).ok()
}

/// The key and the value of a top-level field whose value needs quoting.
fn loose_field(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    if !is_simple_key(key) || !rest.starts_with(is_space) {
        return None;
    }
    let value = rest.trim_start_matches(is_space);
    if value.contains(['\r', '\u{2028}', '\u{2029}']) {
        return None;
    }
    let has_special = value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c));
    if !has_special || is_quoted(value) || is_valid_text_or_list(value) {
        return None;
    }
    Some((key, value))
}

fn is_simple_key(key: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphabetic() || c == '_' || c == '-';
    !key.is_empty() && key.chars().all(is_allowed)
}

fn is_quoted(value: &str) -> bool {
    ['"', '\'']
        .into_iter()
        .any(|quote| value.starts_with(quote) && value.ends_with(quote))
}

fn is_valid_text_or_list(value: &str) -> bool {
    value.starts_with(['"', '\'', '['])
        && matches!(yaml::parse(value), Ok(Yaml::Text(_) | Yaml::List(_)))
}

/// Whether the author may have meant the special characters as YAML, and not as text.
fn may_be_syntax(value: &str) -> bool {
    let has_comment = value.starts_with('#') || value.contains(" #") || value.contains("\t#");
    let is_map = value.starts_with('{') && matches!(yaml::parse(value), Ok(Yaml::Map(_)));
    has_comment
        || is_map
        || value.starts_with(['|', '>', '&', '!'])
        || is_like_alias(value)
        || is_unclosed(value)
}

/// `*shared`, but not `*.rs` or `**bold**`.
fn is_like_alias(value: &str) -> bool {
    let Some(rest) = value.strip_prefix('*') else {
        return false;
    };
    let word = rest.split(' ').next().unwrap_or_default();
    !word.is_empty() && !word.contains(['*', '/', '.'])
}

fn is_unclosed(value: &str) -> bool {
    let value = value.trim_end();
    match value.chars().next() {
        Some(quote @ ('"' | '\'')) => !value.ends_with(quote),
        Some('[') => !value.ends_with(']'),
        Some('{') => !value.contains('}'),
        _ => false,
    }
}
