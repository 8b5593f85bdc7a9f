//! How opencode reads a `SKILL.md`.

use crate::agent::inventory::Refusal;
use crate::agent::inventory::header::{Header, Parts};
use crate::skill::text::trim;
use crate::skill::yaml::{self, Fields, Yaml};

const FENCE: &str = "---";

pub fn read(bytes: &[u8], _folder: &str) -> Result<Header, Refusal> {
    let text = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
    let (fields, parts) = frontmatter(&text)?;
    let text_of = |field: &'static str| match fields.get(field) {
        None => Ok(None),
        Some(Yaml::Text(text)) => Ok(Some(text.clone())),
        Some(_) => Err(Refusal::WrongType {
            field,
            expected: "text",
        }),
    };
    let name = text_of("name")?.ok_or(Refusal::MissingField("name"))?;
    Ok(Header::new(name, text_of("description")?, parts))
}

/// The files that define its agents are read in the same way.
pub(super) fn frontmatter(text: &str) -> Result<(Fields, Parts<'_>), Refusal> {
    let parts = split(text).ok_or(Refusal::NoFrontmatter)?;
    let parsed = match parse(parts.yaml) {
        Ok(parsed) => parsed,
        Err(error) => parse(&repair_colons(parts.yaml)).map_err(|_| error)?,
    };
    match parsed {
        Yaml::Map(fields) => Ok((fields, parts)),
        _ => Err(Refusal::MissingField("name")),
    }
}

/// To its parser, a line that is indented by tabs is not indented at all.
fn parse(source: &str) -> Result<Yaml, yaml::Error> {
    let lines = source.split_inclusive('\n');
    let source: String = lines.map(|line| line.trim_start_matches('\t')).collect();
    yaml::parse_as_js_yaml(&source)
}

/// The frontmatter ends at the next line that starts as a fence does, or else with the file.
fn split(text: &str) -> Option<Parts<'_>> {
    let (first_line, rest) = text.split_once('\n')?;
    // The opening fence may name a language.
    if !matches!(trim(first_line.strip_prefix(FENCE)?), "" | "yaml" | "yml") {
        return None;
    }
    let (yaml, body) = match rest.strip_prefix(FENCE) {
        Some(body) => ("", body),
        None => rest.split_once("\n---").unwrap_or((rest, "")),
    };
    let yaml = yaml.strip_suffix('\r').unwrap_or(yaml);
    Some(Parts { yaml, body })
}

/// The second try, in which each unquoted top-level value with a colon becomes a block scalar.
fn repair_colons(source: &str) -> String {
    let mut lines = Vec::new();
    for line in source.lines() {
        match line.split_once(':') {
            Some((key, value)) if is_plain_key(key.trim_end()) && is_loose(trim(value)) => {
                lines.push(format!("{}: |-\n  {}", key.trim_end(), trim(value)));
            }
            _ => lines.push(line.to_owned()),
        }
    }
    lines.join("\n")
}

/// A key with a hyphen, such as `argument-hint`, is not repaired.
fn is_plain_key(key: &str) -> bool {
    let starts_well = key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    starts_well && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn is_loose(value: &str) -> bool {
    value.contains(':') && !value.starts_with(['"', '\''])
}
