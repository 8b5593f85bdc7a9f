//! How Copilot CLI reads a `SKILL.md`, or one of Claude Code's command files.

use crate::agent::inventory::Refusal;
use crate::agent::inventory::facts::FACTS;
use crate::agent::inventory::header::{Header, Parts, require_length, split};
use crate::skill::text::{first_units, units};
use crate::skill::yaml::{self, Fields, Yaml};

/// How many lines of the body stand in for a missing description.
const SUMMARY_LINES: usize = 3;

pub fn read(bytes: &[u8], folder: &str) -> Result<Header, Refusal> {
    let text = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
    from_parts(split(&text, is_fence)?, folder)
}

/// A command needs no frontmatter. Its file's name must be valid even if another replaces it.
pub fn read_command(bytes: &[u8], file_stem: &str) -> Result<Header, Refusal> {
    valid_name(file_stem)?;
    let text = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
    let all_body = Parts {
        yaml: "",
        body: &text,
    };
    from_parts(
        split(text.trim_start(), is_fence).unwrap_or(all_body),
        file_stem,
    )
}

fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

fn from_parts(parts: Parts<'_>, default_name: &str) -> Result<Header, Refusal> {
    let fields = match yaml::parse_as_libyaml(parts.yaml)? {
        Yaml::Map(fields) => fields,
        _ => Fields::new(),
    };
    let name = valid_name(text_of(&fields, "name")?.unwrap_or(default_name))?;
    let limit = FACTS.copilot.max_description;
    let description = match text_of(&fields, "description")? {
        Some(description) => description.to_owned(),
        None => first_units(&summary(parts.body), limit).kept.to_owned(),
    };
    require_length("description", units(&description), limit)?;
    require_tools(&fields)?;
    if fields.get("argument-hint") != Some(&Yaml::Null) {
        text_of(&fields, "argument-hint")?;
    }

    Ok(Header {
        user_only: flag_of(&fields, "disable-model-invocation")? == Some(true),
        model_only: flag_of(&fields, "user-invocable")? == Some(false),
        ..Header::new(name, Some(description), parts)
    })
}

fn valid_name(name: &str) -> Result<String, Refusal> {
    let name = name.trim();
    if name.is_empty() {
        return Err(Refusal::MissingField("name"));
    }
    require_length("name", units(name), FACTS.copilot.max_name)?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.: ".contains(c);
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) || !name.chars().all(is_allowed) {
        return Err(Refusal::BadName(name.to_owned()));
    }
    Ok(name.split_whitespace().collect::<Vec<_>>().join("-"))
}

fn summary(body: &str) -> String {
    let lines = body.lines().map(str::trim);
    let prose = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    prose.take(SUMMARY_LINES).collect::<Vec<_>>().join(" ")
}

fn text_of<'a>(fields: &'a Fields, field: &'static str) -> Result<Option<&'a str>, Refusal> {
    match fields.get(field) {
        None => Ok(None),
        Some(Yaml::Text(text)) => Ok(Some(text)),
        Some(_) => Err(wrong_type(field, "text")),
    }
}

fn flag_of(fields: &Fields, field: &'static str) -> Result<Option<bool>, Refusal> {
    match fields.get(field) {
        None => Ok(None),
        Some(Yaml::Bool(flag)) => Ok(Some(*flag)),
        Some(_) => Err(wrong_type(field, "true or false")),
    }
}

fn require_tools(fields: &Fields) -> Result<(), Refusal> {
    let is_text = |value: &Yaml| matches!(value, Yaml::Text(_));
    match fields.get("allowed-tools") {
        None | Some(Yaml::Text(_)) => Ok(()),
        Some(Yaml::List(tools)) if tools.iter().all(is_text) => Ok(()),
        Some(_) => Err(wrong_type("allowed-tools", "text or a list of texts")),
    }
}

fn wrong_type(field: &'static str, expected: &'static str) -> Refusal {
    Refusal::WrongType { field, expected }
}
