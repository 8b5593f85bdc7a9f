//! A second try at frontmatter that is not YAML, as Claude Code makes it.
//!
//! Each top-level value that holds a character with a meaning in YAML is quoted, so that
//! `description: Use when: asked` becomes `description: "Use when: asked"`.

use super::text::is_space;
use super::yaml::{self, Error, Limit, Yaml};

/// `None` if quoting does not help.
pub fn parse(source: &str) -> Result<Option<Yaml>, Limit> {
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
        if let Some(LooseField { key, value }) = LooseField::parse(line) {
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
    let mut loose_fields = source.split('\n').filter_map(LooseField::parse);
    if loose_fields.any(|field| may_be_syntax(field.value)) {
        return None;
    }
    yaml::parse(&quote_loose_values(&source)).ok()
}

/// A top-level field whose value needs quoting.
struct LooseField<'a> {
    key: &'a str,
    value: &'a str,
}

impl<'a> LooseField<'a> {
    fn parse(line: &'a str) -> Option<LooseField<'a>> {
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
        Some(LooseField { key, value })
    }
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
