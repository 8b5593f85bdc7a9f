//! How Gemini CLI reads a `SKILL.md`: as YAML, and failing that line by line.

use crate::agent::inventory::Refusal;
use crate::agent::inventory::header::{Header, split};
use crate::skill::text::trim;
use crate::skill::yaml::{self, Yaml};

const NOT_IN_NAMES: [char; 9] = [':', '\\', '/', '<', '>', '*', '?', '"', '|'];
const INDENT: [char; 2] = [' ', '\t'];

pub fn read(bytes: &[u8], _folder: &str) -> Result<Header, Refusal> {
    // It goes by a byte order mark, so UTF-16 loads.
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let is_fence = |line: &str| line.trim_end_matches([' ', '\t', '\r', '\n']) == "---";
    let parts = split(&text, is_fence)?;
    let (name, description) = match as_yaml(parts.yaml)? {
        Some(fields) => fields,
        None => line_by_line(parts.yaml)?,
    };
    let name = name.replace(NOT_IN_NAMES, "-");
    Ok(Header::new(name, Some(description), parts))
}

/// The name and the description, if this is sound YAML in which both are text.
fn as_yaml(source: &str) -> Result<Option<(String, String)>, Refusal> {
    let fields = match yaml::parse_as_js_yaml(source) {
        Ok(Yaml::Map(fields)) => fields,
        Err(yaml::Error::Limit(limit)) => return Err(Refusal::Limit(limit)),
        Ok(_) | Err(_) => return Ok(None),
    };
    match (fields.get("name"), fields.get("description")) {
        (Some(Yaml::Text(name)), Some(Yaml::Text(description))) => {
            Ok(Some((name.clone(), description.clone())))
        }
        _ => Ok(None),
    }
}

/// The last `name:` and `description:` count, at any indent and in any case.
fn line_by_line(source: &str) -> Result<(String, String), Refusal> {
    let mut name = None;
    let mut description = None;
    let mut lines = source.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(value) = value_of("name", line) {
            name = Some(unquoted(value).to_owned());
        } else if let Some(value) = value_of("description", line) {
            let mut pieces = Vec::new();
            if !matches!(value, ">" | ">-" | ">+" | "|" | "|-" | "|+") {
                pieces.push(value);
            }
            while let Some(next) = lines.next_if(|next| continues(next, indent_of(line))) {
                pieces.push(trim(next));
            }
            pieces.retain(|piece| !piece.is_empty());
            description = Some(unquoted(&pieces.join(" ")).to_owned());
        }
    }
    let name = name.ok_or(Refusal::MissingField("name"))?;
    let description = description.ok_or(Refusal::MissingField("description"))?;
    Ok((name, description))
}

fn value_of<'a>(key: &str, line: &'a str) -> Option<&'a str> {
    let (found, value) = line.split_once(':')?;
    let is_key = found.trim_matches(INDENT).eq_ignore_ascii_case(key);
    is_key.then(|| trim(value))
}

/// Whether `line` is more of a description whose key has this indent.
fn continues(line: &str, key_indent: usize) -> bool {
    let content = line.trim_start_matches(INDENT);
    if content.is_empty() || content.starts_with('#') {
        return false;
    }
    if value_of("name", line).is_some() || value_of("description", line).is_some() {
        return false;
    }
    indent_of(line) > key_indent || !starts_with_key(content)
}

fn starts_with_key(content: &str) -> bool {
    let is_key_character = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let rest = content.trim_start_matches(is_key_character);
    rest.len() < content.len() && rest.trim_start_matches(INDENT).starts_with(':')
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(INDENT).len()
}

fn unquoted(value: &str) -> &str {
    let inside = |quote: char| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(value)
}
