//! Finds a file's frontmatter and parses it, with Claude Code's rescue of loose YAML.

use super::text::is_space;
use super::yaml::{self, Error, Fields, Yaml};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum Parse {
    Absent,
    Strict,
    /// Not YAML, but Claude Code reads it after quoting some values.
    Rescued(Flaw),
    /// The skill loads with no fields.
    Broken(Flaw),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    pub message: String,
    /// In the whole file, from 1.
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct Frontmatter {
    pub parse: Parse,
    pub fields: Fields,
    /// Where the YAML lies in the file.
    pub source: Range<usize>,
    pub body_start: usize,
}

/// Fails only when the frontmatter is past a limit, which the error names.
pub fn read(text: &str) -> Result<Frontmatter, &'static str> {
    let Some(source) = fences(text) else {
        return Ok(Frontmatter {
            parse: Parse::Absent,
            fields: Fields::new(),
            source: 0..0,
            body_start: 0,
        });
    };
    let body_start = text.len() - text[source.end + 3..].trim_start_matches(is_space).len();
    let (parse, value) = match yaml::parse(&text[source.clone()]) {
        Ok(value) => (Parse::Strict, value),
        Err(Error::Limit(limit)) => return Err(limit),
        Err(Error::Syntax { message, line }) => {
            let flaw = Flaw {
                message,
                line: line + text[..source.start].matches('\n').count(),
            };
            match yaml::parse(&rescue(&text[source.clone()])) {
                Ok(value) => (Parse::Rescued(flaw), value),
                Err(Error::Limit(limit)) => return Err(limit),
                Err(Error::Syntax { .. }) => match crlf_rescue(&text[source.clone()]) {
                    Some(value) => (Parse::Rescued(flaw), value),
                    None => (Parse::Broken(flaw), Yaml::Null),
                },
            }
        }
    };
    let fields = if let Yaml::Map(fields) = value {
        fields
    } else {
        Fields::new()
    };
    Ok(Frontmatter {
        parse,
        fields,
        source,
        body_start,
    })
}

/// The closing fence is the first `---` anywhere, even in the middle of a value.
fn fences(text: &str) -> Option<Range<usize>> {
    let rest = text.strip_prefix("---")?;
    let blank = rest.len() - rest.trim_start_matches(is_space).len();
    let start = 3 + rest[..blank].rfind('\n')? + 1;
    Some(start..start + text[start..].find("---")?)
}

/// Quotes each top-level value that holds a character with a meaning in YAML. A line that ends in CR is passed over.
fn rescue(source: &str) -> String {
    let mend = |line: &str| match loose_value(line) {
        Some((key, value)) => format!(
            "{key}: \"{}\"",
            value.replace('\\', r"\\").replace('"', "\\\"")
        ),
        None => {
            let rest = line.trim_start_matches('\t');
            "  ".repeat(line.len() - rest.len()) + rest
        }
    };
    source.split('\n').map(mend).collect::<Vec<_>>().join("\n")
}

/// A last try for CRLF files, which is given up where quoting could change what a value means.
fn crlf_rescue(source: &str) -> Option<Yaml> {
    let risky = |value: &str| {
        let alias_like = value.strip_prefix('*').is_some_and(|rest| {
            rest.split(' ')
                .next()
                .is_some_and(|word| !word.is_empty() && !word.contains(['*', '/', '.']))
        });
        let unclosed = [('"', '"'), ('\'', '\''), ('[', ']'), ('{', '}')]
            .iter()
            .any(|(open, close)| {
                value.starts_with(*open)
                    && !value.trim_end().ends_with(*close)
                    && (*open != '{' || !value.contains('}'))
            });
        let is_map = value.starts_with('{') && matches!(yaml::parse(value), Ok(Yaml::Map(_)));
        value.contains(" #")
            || value.contains("\t#")
            || value.starts_with(['#', '|', '>', '&', '!'])
            || alias_like
            || unclosed
            || is_map
    };
    let source = source
        .contains("\r\n")
        .then(|| source.replace("\r\n", "\n"))?;
    if source
        .split('\n')
        .filter_map(loose_value)
        .any(|(_, value)| risky(value))
    {
        return None;
    }
    yaml::parse(&rescue(&source)).ok()
}

/// The key and value of a line that the rescue would quote.
fn loose_value(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let value = rest.trim_start_matches(is_space);
    let simple_key = !key.is_empty()
        && key
            .chars()
            .all(|c| c.is_ascii_alphabetic() || c == '_' || c == '-');
    if !simple_key || value.len() == rest.len() || value.contains(['\r', '\u{2028}', '\u{2029}']) {
        return None;
    }
    let quoted = ['"', '\'']
        .iter()
        .any(|quote| value.starts_with(*quote) && value.ends_with(*quote));
    let sound = || {
        value.starts_with(['"', '\'', '['])
            && matches!(yaml::parse(value), Ok(Yaml::Text(_) | Yaml::List(_)))
    };
    let special = value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c));
    (special && !quoted && !sound()).then_some((key, value))
}
