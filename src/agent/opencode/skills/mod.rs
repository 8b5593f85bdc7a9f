//! Where opencode looks for skills, how it reads their headers, and which of a name it lists.

pub mod config;
pub mod permission;

use crate::agent::inventory::search::{Search, by_name, merge_same_files, paths_of};
use crate::agent::inventory::skill::{self, Header, bad_yaml, missing_field};
use crate::agent::inventory::walk::Walk;
use crate::agent::inventory::{AgentListing, AgentSkill, ConfigOrigin, Refusal};
use crate::agent::opencode::FACTS;
use crate::agent::outcome::Status;
use crate::env::Env;
use crate::skill::candidate::Scope;
use crate::skill::text::{collate, trim};
use crate::skill::yaml::{self, Yaml};
use config::{Config, is_set};
use permission::Permissions;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub(in crate::agent) fn load(search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
    let config = Config::load(search);
    let permissions = Permissions::of(&config);
    let mut skills = discover(search, &config);
    let mut entries = Vec::new();
    for mut group in by_name(&skills, AgentSkill::is_listed) {
        // The bundled skill comes first, and any file replaces it.
        if group.len() > 1 && skills[group[0]].scope == Scope::Bundled {
            let file = skills[group[1]].path.clone();
            skills[group.remove(0)].give_way(search.env, file.as_deref());
        }
        if let Some(switch) = permissions.denying(&skills[group[0]].name) {
            for position in group {
                skills[position].turn_off(switch.clone());
            }
            continue;
        }
        entries.extend(choose(search.env, &mut skills, &group));
    }
    entries.sort_by(|&a, &b| collate(&skills[a].name, &skills[b].name));
    let listing = AgentListing::of(&skills, entries);
    (skills, listing)
}

/// The one of the skills of one name whose entry is counted. Their files are read all at once, and
/// the last to be done wins. Most often that is the last to be found.
fn choose(env: &Env, skills: &mut [AgentSkill], group: &[usize]) -> Option<usize> {
    let paths = paths_of(skills, group);
    let mut chosen = None;
    for &position in group {
        let skill = &mut skills[position];
        if skill.description().is_some() || skill.scope == Scope::Bundled {
            write_entry(skill);
            chosen = Some(position);
        } else {
            skill.demote(Status::Manual, "it has no description, so it is not listed");
        }
        if group.len() > 1 {
            skill.race(env, &paths);
        }
    }
    let skill = &mut skills[chosen?];
    skill.cost = skill.wanted;
    chosen
}

fn write_entry(skill: &mut AgentSkill) {
    let location = match &skill.path {
        Some(path) => path.to_string_lossy(),
        None => "<built-in>".into(),
    };
    let location = skill::escape(&location, "&#39;");
    let text = skill::element("  ", &skill.name, &skill.description_or_filler(), &location);
    skill::offer(skill, text);
}

const FENCE: &str = "---";

pub fn read_header(bytes: &[u8], _folder: &str) -> Result<Header, Refusal> {
    let text = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
    let source = yaml_of(&text).ok_or(skill::NO_FRONTMATTER)?;
    let Yaml::Map(fields) = parse_or_repair(source).map_err(bad_yaml)? else {
        return Err(missing_field("name"));
    };
    let name = skill::text_of(&fields, "name")?.ok_or_else(|| missing_field("name"))?;
    let description = skill::text_of(&fields, "description")?.map(str::to_owned);
    Ok(Header::new(name.to_owned(), description))
}

/// The files that define its agents are read in the same way.
fn parse_or_repair(source: &str) -> Result<Yaml, yaml::Error> {
    parse(source).or_else(|error| parse(&repair_colons(source)).map_err(|_| error))
}

/// To its parser, a line that is indented by tabs is not indented at all.
fn parse(source: &str) -> Result<Yaml, yaml::Error> {
    let lines = source.split_inclusive('\n');
    let source: String = lines.map(|line| line.trim_start_matches('\t')).collect();
    yaml::parse_as_js_yaml(&source)
}

/// The frontmatter ends at the next line that starts as a fence does, or else with the file.
fn yaml_of(text: &str) -> Option<&str> {
    let (first_line, rest) = text.split_once('\n')?;
    // The opening fence may name a language.
    if !matches!(trim(first_line.strip_prefix(FENCE)?), "" | "yaml" | "yml") {
        return None;
    }
    if rest.starts_with(FENCE) {
        return Some("");
    }
    let yaml = rest.split_once("\n---").map_or(rest, |(yaml, _)| yaml);
    Some(yaml.strip_suffix('\r').unwrap_or(yaml))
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

/// Every skill, the bundled one first.
pub fn discover(search: &mut Search<'_>, config: &Config) -> Vec<AgentSkill> {
    let env = search.env;
    let bundled = FACTS.bundled.iter();
    let mut skills: Vec<AgentSkill> = bundled.map(AgentSkill::unseen).collect();
    let mut read = |search: &mut Search<'_>, folder: &Path, scope: Scope, walk: Walk| {
        let files = search.walk(folder, walk);
        skills.extend(search.read(files, scope, read_header));
    };

    let shared_walk = Walk {
        dot_folders: true,
        ..Walk::DEEP
    };
    for shared in shared_folders(env) {
        read(search, &env.home.join(shared), Scope::User, shared_walk);
    }
    for folder in config.project.iter().filter(|it| **it != env.real_home) {
        for shared in shared_folders(env) {
            read(search, &folder.join(shared), Scope::Project, shared_walk);
        }
    }
    for (folder, scope) in &config.own_folders {
        for name in ["skill", "skills"] {
            read(search, &folder.join(name), *scope, Walk::DEEP);
        }
    }
    for path in texts_at(config, &["skills", "paths"]) {
        read(search, &env.locate(path), Scope::Added, Walk::DEEP);
    }

    let urls = ["skills", "urls"];
    if let Some(origin) = config.origin(&urls)
        && !texts_at(config, &urls).is_empty()
    {
        let place = origin.text(env);
        search.note_limit(format!(
            "opencode also downloads the skills that {place} names, and those are not shown"
        ));
    }
    if let Some(origin) = first_plugin(search, config) {
        let place = origin.text(env);
        search.note_limit(format!(
            "opencode runs plugins, such as in {place}. Whether they add skills is unknown"
        ));
    }
    merge_same_files(skills)
}

/// A plugin is code that can change the config, and so add folders of skills.
fn first_plugin(search: &mut Search<'_>, config: &Config) -> Option<ConfigOrigin> {
    for (origin, layer) in &config.layers {
        if layer["plugin"].get(0).is_some() {
            return Some(origin.clone());
        }
    }
    let is_script = |file: &PathBuf| {
        file.extension()
            .is_some_and(|end| end == "ts" || end == "js")
    };
    for (folder, _) in &config.own_folders {
        for name in ["plugin", "plugins"] {
            let mut files = search.children(&folder.join(name)).into_iter();
            if let Some(file) = files.find(is_script) {
                return Some(ConfigOrigin::File(file));
            }
        }
    }
    None
}

/// The folders of other agents that it reads too.
fn shared_folders(env: &Env) -> &'static [&'static str] {
    if is_set(env, "OPENCODE_DISABLE_EXTERNAL_SKILLS") {
        &[]
    } else if is_set(env, "OPENCODE_DISABLE_CLAUDE_CODE")
        || is_set(env, "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS")
    {
        &[".agents/skills"]
    } else {
        &[".claude/skills", ".agents/skills"]
    }
}

fn texts_at<'a>(config: &'a Config, keys: &[&str]) -> Vec<&'a str> {
    let values = config.get(keys).and_then(Value::as_array);
    let values = values.into_iter().flatten();
    values.filter_map(Value::as_str).collect()
}
