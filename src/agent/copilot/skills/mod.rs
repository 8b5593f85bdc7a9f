//! How GitHub Copilot CLI reads a skill's header, and which skills it lists within its budget.

mod discovery;
mod settings;

use super::{COPILOT, FACTS};
use crate::agent::inventory::search::{Search, by_name};
use crate::agent::inventory::skill::{
    self, Header, Parts, bad_yaml, missing_field, require_length, split, text_of, wrong_type,
};
use crate::agent::inventory::{AgentListing, AgentSkill, NOTHING_FITS, ONLY_NAME_FITS, Refusal};
use crate::agent::listing::Cost;
use crate::agent::outcome::Status;
use crate::env::Env;
use crate::skill::candidate::{Kind, Scope};
use crate::skill::text::{first_units, units};
use crate::skill::yaml::{self, Fields, Yaml};
use settings::Settings;
use std::path::Path;

pub(in crate::agent) fn load(search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
    let settings = Settings::load(search);
    let mut skills = discovery::discover(search, &settings);
    let mut winners = Vec::new();
    for group in by_name(&skills, AgentSkill::is_listed) {
        let first_path = skills[group[0]].path.clone();
        for &position in &group[1..] {
            skills[position].give_way(search.env, first_path.as_deref());
        }
        winners.push(group[0]);
    }
    // Neighbours that come from one source are sorted by name, whichever folders they are in.
    let source = |position: &usize| source_of(search.env, &skills[*position]);
    for run in winners.chunk_by_mut(|a, b| source(a) == source(b)) {
        run.sort_by_key(|&position| &skills[position].name);
    }

    let mut entries = Vec::new();
    for position in winners {
        let skill = &mut skills[position];
        if let Some(switch) = settings.disabled.get(&skill.name) {
            skill.turn_off(switch.clone());
        } else if skill.is_user_only() {
            skill.demote(
                Status::Manual,
                "its frontmatter has disable-model-invocation",
            );
        } else {
            entries.push(position);
        }
    }

    let budget = budget(search.env);
    fill(&mut skills, &entries, budget);
    leave_out_names(&mut skills, &entries);
    let mut listing = AgentListing::of(&skills, entries);

    listing.budget = Some(budget);
    (skills, listing)
}

/// The flag tells the start folder's skills from its parents', and `~/.copilot` from `~/.agents`.
fn source_of(env: &Env, skill: &AgentSkill) -> (Scope, Kind, bool) {
    let is_in = |folder: &Path| skill.path.iter().any(|path| path.starts_with(folder));
    let is_near = match skill.scope {
        Scope::Project => is_in(&env.cwd) || env.add_dirs.iter().any(|folder| is_in(folder)),
        Scope::User => is_in(&COPILOT.folder(env)),
        _ => false,
    };
    (skill.scope, skill.kind, is_near)
}

fn budget(env: &Env) -> usize {
    let chosen = env.var("SKILL_CHAR_BUDGET").map(str::parse);
    match chosen {
        Some(Ok(budget)) if budget > 0 => budget,
        _ => FACTS.budget,
    }
}

/// The first entry that does not fit ends the full ones. It and all after it are sent as bare
/// names, which the budget does not count.
fn fill(skills: &mut [AgentSkill], entries: &[usize], budget: usize) {
    let mut wanted = 0;
    for &position in entries {
        let skill = &mut skills[position];
        let description = skill::escape(&skill.description_or_filler(), "&apos;");
        let text = skill::element("", &skill.name, &description, location(skill.scope));
        skill::offer(skill, text);
        skill.cost = skill.wanted;
        wanted += skill.wanted.width;
        if wanted > budget {
            skill.demote(Status::Dropped, ONLY_NAME_FITS);
            skill.text = Some(skill.name.clone());
            skill.cost = Cost {
                width: 0,
                ..Cost::in_characters(&format!("{}, ", skill.name))
            };
        }
    }
}

/// The bare names have a limit of their own. The first that passes it ends the line.
fn leave_out_names(skills: &mut [AgentSkill], entries: &[usize]) {
    let separator = ", ".len();
    let mut length = 0;
    for &position in entries {
        let skill = &mut skills[position];
        if skill.status != Status::Dropped {
            continue;
        }
        length += skill.name.encode_utf16().count();
        if length > FACTS.room_for_names {
            skill.demote(Status::LeftOut, NOTHING_FITS);
            skill.text = None;
            skill.cost = Cost::default();
        }
        length += separator;
    }
}

fn location(scope: Scope) -> &'static str {
    match scope {
        Scope::Project => "project",
        Scope::Bundled => "builtin",
        Scope::Plugin => "plugin",
        Scope::Added => "custom",
        _ => "user",
    }
}

/// How many lines of the body stand in for a missing description.
const SUMMARY_LINES: usize = 3;

pub fn read_header(bytes: &[u8], folder: &str) -> Result<Header, Refusal> {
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
    let parts = split(text.trim_start(), is_fence).unwrap_or(all_body);
    from_parts(parts, file_stem)
}

fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

fn from_parts(parts: Parts<'_>, default_name: &str) -> Result<Header, Refusal> {
    let fields = match yaml::parse_as_libyaml(parts.yaml).map_err(bad_yaml)? {
        Yaml::Map(fields) => fields,
        _ => Fields::new(),
    };
    let name = valid_name(text_of(&fields, "name")?.unwrap_or(default_name))?;
    let limit = FACTS.max_description;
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
        ..Header::new(name, Some(description))
    })
}

fn valid_name(name: &str) -> Result<String, Refusal> {
    let name = name.trim();
    if name.is_empty() {
        return Err(missing_field("name"));
    }
    require_length("name", units(name), FACTS.max_name)?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.: ".contains(c);
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) || !name.chars().all(is_allowed) {
        return Err(format!(
            "the name \"{name}\" must start with a letter or digit, and have only A-Z, a-z, \
             0-9, spaces and - _ . :"
        ));
    }
    Ok(name.split_whitespace().collect::<Vec<_>>().join("-"))
}

fn summary(body: &str) -> String {
    let lines = body.lines().map(str::trim);
    let prose = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    prose.take(SUMMARY_LINES).collect::<Vec<_>>().join(" ")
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
