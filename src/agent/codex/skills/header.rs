//! How Codex reads a `SKILL.md`.

use crate::agent::inventory::Refusal;
use crate::agent::inventory::facts::FACTS;
use crate::agent::inventory::header::{Header, require_length, split};
use crate::skill::yaml;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// Codex reads these with the same parser, so a number keeps its spelling and a list is refused.
#[derive(Deserialize)]
#[serde(expecting = "lines such as `description: …`")]
struct Fields {
    name: Option<String>,
    description: Option<String>,
    #[serde(default, rename = "metadata")]
    _metadata: Metadata,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "a map")]
struct Metadata {
    #[serde(rename = "short-description")]
    _short_description: Option<String>,
}

pub fn read(bytes: &[u8], folder: &str) -> Result<Header, Refusal> {
    let text = str::from_utf8(bytes).map_err(|_| Refusal::NotUtf8)?;
    if text.starts_with('\u{feff}') {
        return Err(Refusal::ByteOrderMark);
    }
    let parts = split(text, |line| line.trim() == "---")?;
    let source = parts.yaml.replace("\r\n", "\n");
    let fields: Fields = match yaml::typed(&source) {
        Ok(fields) => fields,
        Err(error @ yaml::Error::Limit(_)) => return Err(error.into()),
        Err(error) => yaml::typed(&quote_loose_values(&source)).map_err(|_| error)?,
    };

    let mut name = on_one_line(&fields.name.unwrap_or_default());
    if name.is_empty() {
        name = on_one_line(folder);
    }
    require_length("name", name.chars().count(), FACTS.codex.max_name)?;
    let description = on_one_line(&fields.description.unwrap_or_default());
    if description.is_empty() {
        return Err(Refusal::MissingField("description"));
    }
    Ok(Header::new(name, Some(description), parts))
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Codex's second try, in which `description: Note: x` becomes `description: 'Note: x'`.
fn quote_loose_values(source: &str) -> String {
    let mut lines = Vec::new();
    // The indent of the key whose block scalar is being passed over.
    let mut block: Option<usize> = None;
    for line in source.lines() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if block.is_some_and(|key_indent| indent > key_indent || line.trim().is_empty()) {
            lines.push(line.to_owned());
            continue;
        }
        block = None;
        match key_and_value(line) {
            Some((key, value)) if is_loose(value) => {
                lines.push(format!("{key}: '{}'", value.replace('\'', "''")));
                continue;
            }
            Some((_, value)) if value.starts_with(['|', '>']) => block = Some(indent),
            _ => {}
        }
        lines.push(line.to_owned());
    }
    lines.join("\n")
}

/// The value is without its comment.
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    if key.trim().is_empty() || !rest.starts_with(char::is_whitespace) {
        return None;
    }
    let mut hashes = rest.match_indices('#').map(|(offset, _)| offset);
    let comment = hashes.find(|&offset| rest[..offset].ends_with(char::is_whitespace));
    Some((key, rest[..comment.unwrap_or(rest.len())].trim()))
}

fn is_loose(value: &str) -> bool {
    if value.starts_with(['|', '>', '"', '\'']) {
        return false;
    }
    let mut after_colons = value.split(':').skip(1);
    if after_colons.any(|rest| rest.starts_with(char::is_whitespace)) {
        return true;
    }
    value.starts_with(['[', '{', '@', '`']) && yaml::typed::<IgnoredAny>(value).is_err()
}
