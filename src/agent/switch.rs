//! What to write in an agent's config so that a skill is off there, or on again.

use super::inventory::{AgentSkill, Inventory};
use super::opencode::skills::config::Config as OpencodeConfig;
use crate::disk::configs::{self, TrailingCommas};
use crate::disk::{JSON_LIMIT, View};
use crate::env::Env;
use crate::error::refuse;
use crate::store::step::{Key, Step};
use anyhow::Result;
use indexmap::IndexMap;
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const SWITCH_EVERYWHERE: &str = "Switch it for every project. Nothing was changed.";

/// What an agent's config files hold, the weakest first. They may hold secrets.
#[derive(Clone, Debug, Default)]
pub struct Configs {
    pub(super) files: IndexMap<PathBuf, Value>,
    /// The file that each `path` of Codex's entries leads to.
    pub(super) real_paths: HashMap<String, PathBuf>,
    /// opencode's files and variables, as it takes them.
    pub(super) opencode: OpencodeConfig,
}

pub struct Switching<'a> {
    pub env: &'a Env,
    pub inventory: &'a Inventory,
    pub configs: &'a Configs,
    pub skills: &'a [&'a AgentSkill],
    pub on: bool,
    /// Set if it is for this project only.
    pub project: Option<&'a Path>,
}

impl Configs {
    /// A file that cannot be read is left out. The inventory names it, and an edit of it is refused.
    pub fn load(inventory: &Inventory, env: &Env, view: &View) -> Configs {
        let mut configs = Configs::default();
        for file in &inventory.configs {
            let Ok(Some(text)) = view.text(file, JSON_LIMIT) else {
                continue;
            };
            let parsed = if file.extension().is_some_and(|ending| ending == "toml") {
                configs::parse_toml(&text)
            } else {
                configs::parse_jsonc(&text, TrailingCommas::Allowed)
            };
            if let Ok(object) = parsed {
                configs.files.insert(file.clone(), Value::Object(object));
            }
        }
        if let Some(complete) = inventory.rules().complete_configs {
            complete(&mut configs, env, view);
        }
        configs
    }

    pub(super) fn get(&self, file: &Path, keys: &[&str]) -> Option<&Value> {
        let top = self.files.get(file)?;
        keys.iter().try_fold(top, |value, key| value.get(key))
    }

    pub(super) fn items(&self, file: &Path, keys: &[&str]) -> &[Value] {
        let list = self.get(file, keys).and_then(Value::as_array);
        list.map_or(&[], Vec::as_slice)
    }
}

impl Inventory {
    /// A name or pattern that the agent, started in `env`, would permit more `after` a switch than
    /// `before` it. Only a deny of the names in `lifted` may go.
    pub fn widened(
        &self,
        env: &Env,
        before: &View,
        after: &View,
        lifted: &[&str],
    ) -> Option<String> {
        let find_widened = self.rules().widened?;
        let names: Vec<&str> = self.skills.iter().map(|it| it.name.as_str()).collect();
        find_widened(env, [before, after], &names, lifted)
    }
}

impl Switching<'_> {
    pub fn edits(&self) -> Result<Vec<Step>> {
        let rules = self.inventory.rules();
        if self.project.is_some() && !rules.has_project_switch {
            let message = format!("{} cannot switch a skill for one project", rules.title);
            return Err(refuse(message, SWITCH_EVERYWHERE));
        }
        (rules.edits)(self)
    }

    /// Sets or removes a value. `keys` lead to it from the top of the file.
    pub(super) fn key(&self, file: &Path, keys: &[&str], value: Option<Value>) -> Step {
        Step::Key {
            file: file.to_owned(),
            dialect: self.inventory.rules().dialect,
            key: Key::at(keys),
            value,
        }
    }

    /// Adds an item to the list at `keys`, or takes it out.
    pub(super) fn item(&self, file: &Path, keys: &[&str], item: Value, present: bool) -> Step {
        Step::Item {
            file: file.to_owned(),
            dialect: self.inventory.rules().dialect,
            list: Key::at(keys),
            item,
            present,
        }
    }

    pub(super) fn edit_lists(&self, lists: &NameLists) -> Result<Vec<Step>> {
        let mut edits = Vec::new();
        for skill in self.skills {
            if !self.on {
                let file = match self.project {
                    Some(_) => &lists.project[0],
                    None => &lists.user,
                };
                let name = skill.name.as_str().into();
                edits.push(self.item(file, self.list_in(file, lists), name, true));
                continue;
            }
            for file in [&lists.user].into_iter().chain(&lists.project) {
                let keys = self.list_in(file, lists);
                for item in self.configs.items(file, keys) {
                    if !item
                        .as_str()
                        .is_some_and(|name| (lists.is_same_name)(name, &skill.name))
                    {
                        continue;
                    }
                    // The lists of all files are joined, so one project cannot take a name off the user's.
                    if self.project.is_some() && *file == lists.user {
                        let title = self.inventory.agent.title();
                        let message = format!(
                            "{title} cannot turn a skill on for one project while it is off everywhere"
                        );
                        return Err(refuse(message, SWITCH_EVERYWHERE));
                    }
                    edits.push(self.item(file, keys, item.clone(), false));
                }
            }
        }
        Ok(edits)
    }

    /// The keys of the list that counts in `file`. A second spelling beside it would replace it.
    fn list_in(&self, file: &Path, lists: &NameLists) -> &'static [&'static str] {
        let top = self.configs.files.get(file).and_then(Value::as_object);
        let spelled_so = |key: &String| lists.spellings.iter().find(|keys| keys[0] == key);
        let last = top.and_then(|top| top.keys().rev().find_map(spelled_so));
        last.unwrap_or(&lists.spellings[0])
    }
}

/// Where an agent keeps plain lists of the names that are off.
pub struct NameLists {
    /// The keys that lead to the list, the usual ones first. In a file, the last spelling counts.
    pub spellings: &'static [&'static [&'static str]],
    pub user: PathBuf,
    /// The first is the one that is added to.
    pub project: Vec<PathBuf>,
    pub is_same_name: fn(&str, &str) -> bool,
}
