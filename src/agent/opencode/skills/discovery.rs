//! Where opencode looks for skills.

use super::config::{Config, is_set};
use super::header;
use crate::agent::inventory::facts::FACTS;
use crate::agent::inventory::search::{Search, merge_same_files};
use crate::agent::inventory::walk::Walk;
use crate::agent::inventory::{AgentSkill, Unreadable};
use crate::env::Env;
use crate::skill::candidate::Scope;
use serde_json::Value;
use std::path::Path;

/// Every skill, the bundled one first.
pub fn discover(search: &mut Search<'_>, config: &Config) -> Vec<AgentSkill> {
    let env = search.env;
    let bundled = FACTS.opencode.bundled.iter();
    let mut skills: Vec<AgentSkill> = bundled.map(AgentSkill::unseen).collect();
    let mut read = |search: &mut Search<'_>, folder: &Path, scope: Scope, walk: Walk| {
        let files = search.walk(folder, walk);
        skills.extend(search.read(files, scope, header::read));
    };

    let shared_walk = Walk {
        dot_folders: true,
        ..Walk::DEEP
    };
    for shared in shared_folders(env) {
        read(search, &env.home.join(shared), Scope::User, shared_walk);
    }
    for folder in config
        .project
        .iter()
        .filter(|folder| **folder != env.real_home)
    {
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
        search.note(Unreadable::RemoteSkills(origin.clone()));
    }
    merge_same_files(skills)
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
