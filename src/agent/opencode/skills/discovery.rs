//! Where opencode looks for skills.

use super::config::{Config, is_set};
use super::header;
use crate::agent::inventory::facts::FACTS;
use crate::agent::inventory::search::{Search, merge_same_files};
use crate::agent::inventory::walk::Walk;
use crate::agent::inventory::{AgentSkill, Origin, Unreadable};
use crate::env::Env;
use crate::skill::candidate::Scope;
use serde_json::Value;
use std::path::{Path, PathBuf};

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
    if let Some(origin) = first_plugin(search, config) {
        search.note(Unreadable::Plugins(origin));
    }
    merge_same_files(skills)
}

/// A plugin is code that can change the config, and so add folders of skills.
fn first_plugin(search: &mut Search<'_>, config: &Config) -> Option<Origin> {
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
                return Some(Origin::File(file));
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
