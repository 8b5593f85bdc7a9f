//! Which skills Codex loads: by its release, by each skill's header and by its `agents/openai.yaml`.

mod config;
mod discovery;
mod listing;
mod plugins;

use super::CODEX;
use crate::agent::codex::{FACTS, Release};
use crate::agent::inventory::search::{Search, by_name, paths_of};
use crate::agent::inventory::skill::{Header, bad_yaml, missing_field, require_length, split};
use crate::agent::inventory::{AgentListing, AgentSkill, OffSwitch, Refusal, SwitchRule};
use crate::agent::outcome::Status;
use crate::disk::{self, JSON_LIMIT};
use crate::env::{Env, leaf, parent};
use crate::skill::candidate::Scope;
use crate::skill::yaml;
use config::Config;
use rayon::prelude::*;
use semver::Version;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

pub(in crate::agent) fn load(search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
    let config = Config::load(search);
    let (mut skills, roots) = discovery::discover(search, &config);
    let loading = skills.par_iter_mut().filter(|skill| skill.is_listed());
    loading.for_each(|skill| apply_config(search, &config, skill));
    note_shared_names(&mut skills);
    let listing = listing::fill(search.env, &config, &mut skills, &roots);
    (skills, listing)
}

/// For a skill that loads, before the budget has its say.
fn apply_config(search: &Search<'_>, config: &Config, skill: &mut AgentSkill) {
    if let Some(file) = &config.bundled_off
        && skill.scope == Scope::Bundled
    {
        skill.turn_off(OffSwitch::in_file(file, SwitchRule::Bundled));
    } else if let Some(switch) = config.switches.turning_off(skill) {
        skill.turn_off(switch);
    } else if let Some((status, cause)) = status_by_policy(search, skill) {
        skill.demote(status, cause);
    } else if let Some(file) = &config.listing_off {
        let file = search.env.show(file);
        skill.demote(Status::Manual, format!("{file} turns the listing off"));
    }
}

fn note_shared_names(skills: &mut [AgentSkill]) {
    for group in by_name(skills, |skill| skill.status.is_live()) {
        if group.len() > 1 {
            let paths: Arc<[_]> = paths_of(skills, &group).into();
            for position in group {
                skills[position].shared_name = Some(paths.clone());
            }
        }
    }
}

/// `sessions/YYYY/MM/DD`.
const DATE_FOLDERS: usize = 3;
/// The first line of a rollout holds Codex's instructions, of about 20 KB.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// How many of a day's rollouts are tried.
const MAX_TRIES: usize = 5;

#[derive(Deserialize)]
struct FirstLine {
    payload: SessionMeta,
}

#[derive(Deserialize)]
struct SessionMeta {
    cli_version: String,
}

/// The version that started the newest session. No change of skillshelf's touches a rollout, so
/// this needs no view.
pub fn installed_version(env: &Env) -> Option<Version> {
    let sessions = CODEX.folder(env).join("sessions");
    newest_below(&sessions, DATE_FOLDERS)
}

/// The names of the folders and of the files sort by time.
fn newest_below(folder: &Path, levels: usize) -> Option<Version> {
    let newest_first = disk::children(folder).into_iter().rev();
    if levels > 0 {
        let mut versions = newest_first.filter_map(|child| newest_below(&child, levels - 1));
        return versions.next();
    }
    let rollouts = newest_first.filter(|file| leaf(file).ends_with(".jsonl"));
    rollouts.take(MAX_TRIES).find_map(|file| version_in(&file))
}

/// The scan of the logs reports a rollout that cannot be read.
fn version_in(rollout: &Path) -> Option<Version> {
    let file = disk::open(rollout).ok()?.take(MAX_LINE_BYTES);
    let line = BufReader::new(file).lines().next()?.ok()?;
    let first: FirstLine = serde_json::from_str(&line).ok()?;
    Version::parse(&first.payload.cli_version).ok()
}

/// The defaults of `version`, or of the newest release if that is not known.
pub fn release_defaults(version: Option<&Version>) -> &'static Release {
    let releases = &FACTS.releases;
    let applies = |release: &&Release| match (version, Version::parse(&release.since)) {
        // An alpha has the defaults of the release that it leads to.
        (Some(version), Ok(since)) => {
            Version::new(version.major, version.minor, version.patch) >= since
        }
        _ => true,
    };
    releases.iter().rfind(applies).unwrap_or(&releases[0])
}

/// The fields that do nothing here are read too, because an error in any voids the whole file.
#[derive(Deserialize)]
struct PolicyFile {
    policy: Option<Policy>,
    #[serde(rename = "interface")]
    _interface: Option<Interface>,
    #[serde(rename = "dependencies")]
    _dependencies: Option<Dependencies>,
}

#[derive(Deserialize)]
struct Policy {
    allow_implicit_invocation: Option<bool>,
    #[serde(default)]
    products: Vec<Product>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Product {
    #[serde(alias = "CODEX")]
    Codex,
    #[serde(alias = "CHATGPT")]
    Chatgpt,
    #[serde(alias = "ATLAS")]
    Atlas,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only the types matter")]
struct Interface {
    display_name: Option<String>,
    short_description: Option<String>,
    icon_small: Option<String>,
    icon_large: Option<String>,
    brand_color: Option<String>,
    default_prompt: Option<String>,
}

#[derive(Deserialize)]
struct Dependencies {
    #[serde(default, rename = "tools")]
    _tools: Vec<Tool>,
}

#[derive(Deserialize)]
struct Tool {}

/// `None` if the file leaves the skill as it is. Codex ignores one that it cannot read.
fn status_by_policy(search: &Search<'_>, skill: &AgentSkill) -> Option<(Status, String)> {
    let path = parent(skill.path.as_ref()?).join("agents/openai.yaml");
    let text = String::from_utf8(search.view.read(&path, JSON_LIMIT).ok()?).ok()?;
    let policy = yaml::typed::<PolicyFile>(&text).ok()?.policy?;
    if !policy.products.is_empty() && !policy.products.contains(&Product::Codex) {
        let cause = "its agents/openai.yaml names only other products".to_owned();
        return Some((Status::Refused, cause));
    }
    if policy.allow_implicit_invocation == Some(false) {
        let cause = format!("{} allows no implicit invocation", search.env.show(&path));
        return Some((Status::Manual, cause));
    }
    None
}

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

pub fn read_header(bytes: &[u8], folder: &str) -> Result<Header, Refusal> {
    let text = str::from_utf8(bytes).map_err(|_| "it is not valid UTF-8")?;
    if text.starts_with('\u{feff}') {
        return Err("it starts with a byte order mark".to_owned());
    }
    let parts = split(text, |line| line.trim() == "---")?;
    let source = parts.yaml.replace("\r\n", "\n");
    let fields: Fields = match yaml::typed(&source) {
        Ok(fields) => fields,
        Err(error @ yaml::Error::Limit(_)) => return Err(bad_yaml(error)),
        Err(error) => yaml::typed(&quote_loose_values(&source)).map_err(|_| bad_yaml(error))?,
    };

    let mut name = on_one_line(&fields.name.unwrap_or_default());
    if name.is_empty() {
        name = on_one_line(folder);
    }
    require_length("name", name.chars().count(), FACTS.max_name)?;
    let description = on_one_line(&fields.description.unwrap_or_default());
    if description.is_empty() {
        return Err(missing_field("description"));
    }
    Ok(Header::new(name, Some(description)))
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
