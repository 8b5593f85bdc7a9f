//! The settings files: where they are, and what is in force of each.

use super::Settings;
use crate::agent::claude::schema::{self, InvalidSettings, Object};
use crate::disk::json::Node;
use crate::disk::{self, View};
use crate::env::{Env, leaf};
use crate::platform;
use crate::repo::Repo;
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// How the permission rules start that can be about a skill or a subagent.
const RULE_STARTS: [&str; 4] = ["Skill", "Agent", "Task", "*"];

/// From the lowest to the highest. Where two files set one key, the higher wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SettingsLevel {
    User,
    Project,
    Local,
    Managed,
}

/// One settings file, whether or not it exists.
#[derive(Clone, Debug)]
pub struct Layer {
    pub level: SettingsLevel,
    pub path: PathBuf,
    pub exists: bool,
    /// What is in force: nothing, if the file is void.
    values: Arc<BTreeMap<String, Setting>>,
    pub text: Arc<str>,
    /// The first thing that is wrong with it.
    pub invalid: Option<InvalidSettings>,
}

/// A top-level value. It is built when it is first asked for, since most never are.
#[derive(Clone, Debug)]
struct Setting {
    range: Range<usize>,
    value: OnceLock<Box<Value>>,
}

impl Layer {
    fn load(level: SettingsLevel, path: PathBuf, view: &View) -> Layer {
        let read = view.text(&path, disk::JSON_LIMIT);
        let mut layer = Layer {
            level,
            path,
            exists: true,
            values: Arc::default(),
            text: Arc::default(),
            invalid: None,
        };
        match read {
            Ok(Some(text)) => layer.parse(&text),
            Ok(None) => layer.exists = false,
            Err(error) => layer.invalid = Some(InvalidSettings::whole(error)),
        }
        layer
    }

    fn parse(&mut self, text: &str) {
        self.text = text.into();
        let root = match schema::parse(text) {
            Ok(root) => root,
            Err(invalid) => {
                self.invalid = Some(invalid);
                return;
            }
        };
        let flaws = schema::flaws(root, text);
        let mut values = BTreeMap::new();
        for member in root.members() {
            let range = member.value.range();
            let value = OnceLock::new();
            values.insert(member.name().into_owned(), Setting { range, value });
        }
        if self.level == SettingsLevel::Managed {
            // A managed file loses only the fields at fault.
            values.retain(|key, _| flaws.iter().all(|flaw| flaw.field.as_ref() != Some(key)));
        } else if !flaws.is_empty() {
            values.clear();
        }
        self.values = Arc::new(values);
        self.invalid = flaws.into_iter().next();
    }

    /// Of `permissions` it has only the rules that can be about a skill or a subagent.
    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        let (&name, inner_keys) = keys.split_first()?;
        let Setting { range, value } = self.values.get(name)?;
        let value = value.get_or_init(|| {
            let text = &self.text[range.clone()];
            let node = Node { text, start: 0 };
            Box::new(match name {
                "permissions" => relevant_rules(node),
                _ => node.to_value(),
            })
        });
        inner_keys
            .iter()
            .try_fold(&**value, |map, key| map.get(key))
    }

    /// Whether no setting is in force.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Whether the file has any key, in force or not.
    pub fn has_keys(&self) -> bool {
        !self.is_empty() || self.invalid.is_some()
    }

    /// Sets or removes a key in memory.
    pub(super) fn assign(&mut self, keys: &[&str], value: Option<Value>) {
        let name = keys[0];
        // This builds the old value.
        self.get(&[name]);
        let values = Arc::make_mut(&mut self.values);
        let mut object = Object::new();
        if let Some(old) = values.remove(name).and_then(|old| old.value.into_inner()) {
            object.insert(name.to_owned(), *old);
        }
        schema::assign(&mut object, keys, value);
        for (name, value) in object {
            let value = Box::new(value).into();
            values.insert(name, Setting { range: 0..0, value });
        }
    }

    /// Whether the list at `keys` holds this text.
    pub fn has_item(&self, keys: &[&str], item: &str) -> bool {
        let list = self.get(keys).and_then(Value::as_array);
        list.is_some_and(|list| list.iter().any(|other| other == item))
    }

    /// What Claude Code does about the file, if it is invalid.
    pub fn consequence(&self) -> &'static str {
        if self.level != SettingsLevel::Managed {
            return "Claude Code ignores the whole file until this is fixed";
        }
        match &self.invalid {
            Some(invalid) if invalid.field.is_some() => "Claude Code ignores that setting",
            _ => "Claude Code will not start until this is fixed",
        }
    }
}

/// People collect rules by the thousand, nearly all of them for other tools.
fn relevant_rules(permissions: Node<'_>) -> Value {
    let mut lists = Object::new();
    for list in permissions.members().filter(|list| list.value.is_list()) {
        let rules = list.value.items().filter_map(Node::as_str);
        let relevant = rules.filter(|rule| RULE_STARTS.iter().any(|start| rule.starts_with(start)));
        lists.insert(list.name().into_owned(), relevant.collect());
    }
    lists.into()
}

impl Settings {
    /// Every file that Claude Code looks for.
    pub fn load(view: &View, env: &Env, repo: Option<&Repo>) -> Settings {
        let mut layers = Vec::new();
        let mut add = |level, path| layers.push(Layer::load(level, path, view));

        add(SettingsLevel::User, env.claude_dir.join("settings.json"));
        // In HOME, the project's file would be the user's again.
        let project_dir = env.cwd.join(".claude");
        if view.real(&project_dir) != view.real(&env.claude_dir) {
            add(SettingsLevel::Project, project_dir.join("settings.json"));
        }
        add(SettingsLevel::Local, local_file(&env.cwd));
        if let Some(repo) = repo
            && has_shared_local_file(env, repo, is_mine)
        {
            add(SettingsLevel::Local, local_file(&repo.main));
        }
        let managed_file = env.managed_dir.join("managed-settings.json");
        add(SettingsLevel::Managed, managed_file);
        let drop_ins = view.children(&env.managed_dir.join("managed-settings.d"));
        for path in drop_ins.unwrap_or_default() {
            let name = leaf(&path);
            if name.ends_with(".json") && !name.starts_with('.') && view.is_file(&path) {
                add(SettingsLevel::Managed, path);
            }
        }
        Settings { layers }
    }
}

fn local_file(folder: &Path) -> PathBuf {
    folder.join(".claude").join("settings.local.json")
}

/// The local file of the main checkout also counts in its subfolders and worktrees, unless the
/// checkout is HOME, or it, its `.git` or its `.claude` is not known to be the user's.
fn has_shared_local_file(env: &Env, repo: &Repo, is_mine: impl Fn(&Path) -> bool) -> bool {
    let checkout = &repo.main;
    if *checkout == env.cwd || *checkout == env.real_home {
        return false;
    }
    let places = [
        checkout.clone(),
        checkout.join(".git"),
        checkout.join(".claude"),
    ];
    places.iter().all(|place| is_mine(place))
}

fn is_mine(place: &Path) -> bool {
    match place.metadata() {
        Ok(meta) => platform::is_mine(&meta),
        // The user will own what they create.
        Err(error) => disk::is_absent(&error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{self, Home};

    #[test]
    fn the_local_file_of_a_checkout_that_is_partly_anothers_is_not_shared() {
        let home = Home::new();
        let mut env = testing::env(&home);
        env.cwd = home.path("app/web");
        let repo = Repo::around(&home.path("app")).unwrap();
        assert!(has_shared_local_file(&env, &repo, |_| true));
        for part in ["app", "app/.git", "app/.claude"] {
            let is_mine = |place: &Path| place != home.path(part);
            assert!(!has_shared_local_file(&env, &repo, is_mine), "{part}");
        }
    }
}
