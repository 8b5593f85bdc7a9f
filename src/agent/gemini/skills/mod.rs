//! How Gemini CLI reads a skill's header, and which skill of a name it lists.

mod discovery;
pub mod settings;

use crate::agent::inventory::search::{Search, by_name, paths_of};
use crate::agent::inventory::skill::{self, Header, bad_yaml, missing_field, split};
use crate::agent::inventory::{AgentListing, AgentSkill, Refusal};
use crate::agent::listing::Cost;
use crate::env::{Env, parent};
use crate::skill::text::trim;
use crate::skill::yaml::{self, Yaml};
use settings::Settings;
use std::path::Path;

pub(in crate::agent) fn load(search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
    let settings = Settings::load(search);
    let mut skills = discovery::discover(search, &settings);
    let mut entries = Vec::new();
    for group in by_name(&skills, AgentSkill::is_listed) {
        let Some((&winner, others)) = group.split_last() else {
            continue;
        };
        let contenders = shadow(search.env, &mut skills, winner, others);
        if let Some(switch) = settings.turning_off(&skills[winner].name) {
            for position in contenders {
                skills[position].turn_off(switch.clone());
            }
            continue;
        }
        let paths = paths_of(&skills, &contenders);
        for position in contenders {
            if paths.len() > 1 {
                skills[position].race(search.env, &paths);
            }
            write_entry(&mut skills[position]);
        }
        skills[winner].cost = skills[winner].wanted;
        entries.push(winner);
    }
    let listing = AgentListing::of(&skills, entries);
    (skills, listing)
}

/// A later folder's skill replaces an earlier one's. Within one folder the order is not fixed, so
/// this returns the skills that may come out on top.
fn shadow(env: &Env, skills: &mut [AgentSkill], winner: usize, others: &[usize]) -> Vec<usize> {
    let winner_path = skills[winner].path.clone();
    let is_beside_winner = |path: &Path| winner_path.iter().any(|it| in_one_folder(path, it));
    let mut contenders = vec![winner];
    for &position in others {
        let skill = &mut skills[position];
        if skill.paths().any(is_beside_winner) {
            contenders.push(position);
        } else {
            skill.give_way(env, winner_path.as_deref());
        }
    }
    contenders
}

/// Either file may lie in the skills folder itself, or one folder down.
fn in_one_folder(a: &Path, b: &Path) -> bool {
    let (a, b) = (parent(a), parent(b));
    parent(a) == parent(b) || parent(a) == b || a == parent(b)
}

fn write_entry(skill: &mut AgentSkill) {
    let location = skill.path.clone().unwrap_or_default();
    let description = skill.description_or_filler();
    let text = skill::element("  ", &skill.name, &description, &location.to_string_lossy());
    skill::offer(skill, text);
    // The tool that loads a skill names each twice more.
    let repeats = Cost::in_characters(&format!("'{0}', \"{0}\",", skill.name));
    skill.wanted.tokens += repeats.tokens;
}

const NOT_IN_NAMES: [char; 9] = [':', '\\', '/', '<', '>', '*', '?', '"', '|'];
const INDENT: [char; 2] = [' ', '\t'];

pub fn read_header(bytes: &[u8], _folder: &str) -> Result<Header, Refusal> {
    // It goes by a byte order mark, so UTF-16 loads.
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let is_fence = |line: &str| line.trim_end_matches([' ', '\t', '\r', '\n']) == "---";
    let parts = split(&text, is_fence)?;
    let (name, description) = match as_yaml(parts.yaml)? {
        Some(fields) => fields,
        None => line_by_line(parts.yaml)?,
    };
    let name = name.replace(NOT_IN_NAMES, "-");
    Ok(Header::new(name, Some(description)))
}

/// The name and the description, if this is sound YAML in which both are text.
fn as_yaml(source: &str) -> Result<Option<(String, String)>, Refusal> {
    let fields = match yaml::parse_as_js_yaml(source) {
        Ok(Yaml::Map(fields)) => fields,
        Err(error @ yaml::Error::Limit(_)) => return Err(bad_yaml(error)),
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
    let name = name.ok_or_else(|| missing_field("name"))?;
    let description = description.ok_or_else(|| missing_field("description"))?;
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
