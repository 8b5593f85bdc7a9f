//! The settings files in force, and what they say once merged.

use super::schema::{self, InvalidSettings, Object};
use crate::disk;
use crate::env::{Env, leaf, real};
use crate::platform;
use crate::repo::Repo;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const OVERRIDES: &str = "skillOverrides";
pub const PLUGINS: &str = "enabledPlugins";
pub const FRACTION: &str = "skillListingBudgetFraction";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    On,
    NameOnly,
    UserInvocableOnly,
    Off,
}

impl State {
    pub const ALL: [State; 4] = [
        State::On,
        State::NameOnly,
        State::UserInvocableOnly,
        State::Off,
    ];

    /// The value in `skillOverrides`.
    pub fn as_str(self) -> &'static str {
        ["on", "name-only", "user-invocable-only", "off"][self as usize]
    }

    pub fn label(self) -> &'static str {
        if self == State::UserInvocableOnly {
            "user-only"
        } else {
            self.as_str()
        }
    }

    pub fn next(self) -> State {
        State::ALL[(self as usize + 1) % State::ALL.len()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SettingsLevel {
    User,
    Project,
    Local,
    Managed,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub level: SettingsLevel,
    pub path: PathBuf,
    pub exists: bool,
    /// What is in force: nothing, if the file is void.
    pub values: Arc<Object>,
    pub text: Arc<str>,
    pub invalid: Option<InvalidSettings>,
}

impl Layer {
    fn load(level: SettingsLevel, path: PathBuf) -> Layer {
        let read = disk::text(&path, disk::JSON_LIMIT).map_err(InvalidSettings::whole);
        let exists = !matches!(read, Ok(None));
        let text: Arc<str> = read
            .as_ref()
            .ok()
            .and_then(Option::as_deref)
            .unwrap_or_default()
            .into();
        let (mut values, flaws) = match read.and_then(|_| schema::parse(&text)) {
            Ok(values) => (values.clone(), schema::flaws(&values, &text)),
            Err(invalid) => (Object::new(), vec![invalid]),
        };
        // A managed file loses only the fields at fault.
        values.retain(|key, _| {
            flaws
                .iter()
                .all(|flaw| level == SettingsLevel::Managed && flaw.field.as_ref() != Some(key))
        });
        Layer {
            level,
            path,
            exists,
            values: values.into(),
            text,
            invalid: flaws.into_iter().next(),
        }
    }

    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        let (first, rest) = keys.split_first()?;
        rest.iter()
            .try_fold(self.values.get(*first)?, |value, key| value.get(key))
    }

    /// What follows from the file being void.
    pub fn consequence(&self) -> &'static str {
        match (
            self.level,
            self.invalid
                .as_ref()
                .and_then(|invalid| invalid.field.as_ref()),
        ) {
            (SettingsLevel::Managed, Some(_)) => "Claude Code ignores that setting",
            (SettingsLevel::Managed, None) => "Claude Code will not start until this is fixed",
            _ => "Claude Code ignores the whole file until this is fixed",
        }
    }
}

/// Layers from the lowest to the highest. The user's, the project's and the local file are always among them.
#[derive(Clone, Debug)]
pub struct Settings {
    pub layers: Vec<Layer>,
}

impl Settings {
    pub fn load(env: &Env, repo: Option<&Repo>) -> Settings {
        let local = |folder: &Path| folder.join(".claude").join("settings.local.json");
        let mut files = vec![(SettingsLevel::User, env.claude_dir.join("settings.json"))];
        if real(&env.cwd.join(".claude")) != real(&env.claude_dir) {
            files.push((
                SettingsLevel::Project,
                env.cwd.join(".claude").join("settings.json"),
            ));
        }
        files.push((SettingsLevel::Local, local(&env.cwd)));
        let shared = |root: &&Path| {
            *root != env.cwd
                && *root != env.real_home
                && root.metadata().is_ok_and(|meta| platform::is_mine(&meta))
        };
        files.extend(
            repo.map(|repo| repo.main.as_path())
                .filter(shared)
                .map(|root| (SettingsLevel::Local, local(root))),
        );
        files.push((
            SettingsLevel::Managed,
            env.managed_dir.join("managed-settings.json"),
        ));
        let counts = |path: &PathBuf| {
            leaf(path).ends_with(".json") && !leaf(path).starts_with('.') && path.is_file()
        };
        files.extend(
            disk::children(&env.managed_dir.join("managed-settings.d"))
                .into_iter()
                .filter(counts)
                .map(|path| (SettingsLevel::Managed, path)),
        );
        Settings {
            layers: files
                .into_iter()
                .map(|(level, path)| Layer::load(level, path))
                .collect(),
        }
    }

    /// The file that a change at this level goes to. In HOME there is no project file.
    pub fn file(&self, level: SettingsLevel) -> Option<&Layer> {
        self.layers.iter().rfind(|layer| layer.level == level)
    }

    /// The value in force, and the layer that sets it.
    pub fn decide(&self, keys: &[&str]) -> Option<(&Value, &Layer)> {
        self.layers
            .iter()
            .rev()
            .find_map(|layer| Some((layer.get(keys)?, layer)))
    }

    pub fn managed(&self, keys: &[&str]) -> Option<(&Value, &Layer)> {
        self.layers
            .iter()
            .rev()
            .filter(|layer| layer.level == SettingsLevel::Managed)
            .find_map(|layer| Some((layer.get(keys)?, layer)))
    }

    /// The layer that switches a boolean setting on.
    pub fn flag(&self, key: &str) -> Option<&Layer> {
        self.decide(&[key])
            .filter(|(value, _)| **value == true)
            .map(|(_, layer)| layer)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.decide(&[key])?.0.as_f64()
    }

    pub fn state(&self, name: &str) -> Option<(State, &Layer)> {
        let (value, layer) = self.decide(&[OVERRIDES, name])?;
        Some((State::deserialize(value).ok()?, layer))
    }

    /// `enabledPlugins`, with each key where it first appears.
    pub fn plugins(&self) -> IndexMap<&str, bool> {
        let entries = self
            .layers
            .iter()
            .filter_map(|layer| layer.get(&[PLUGINS])?.as_object())
            .flatten();
        entries
            .map(|(id, value)| (id.as_str(), *value == true))
            .collect()
    }

    /// A variable as Claude Code sees it: `env` in the settings beats the process's own.
    pub fn var(&self, env: &Env, name: &str) -> Option<String> {
        let set = self.decide(&["env", name]).map(|(value, _)| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        });
        set.or_else(|| env.var(name).map(str::to_owned))
            .filter(|value| !value.is_empty())
    }

    pub fn var_is_on(&self, env: &Env, name: &str) -> bool {
        self.var(env, name).is_some_and(|value| {
            matches!(
                value.trim().to_lowercase().as_str(),
                "1" | "true" | "yes" | "on"
            )
        })
    }

    /// The policy that allows only plugins' and managed skills.
    pub fn plugins_only(&self) -> Option<&Layer> {
        let (value, layer) = self.managed(&["strictPluginOnlyCustomization"])?;
        (*value == true
            || value
                .as_array()
                .is_some_and(|kinds| kinds.iter().any(|kind| kind == "skills")))
        .then_some(layer)
    }

    /// The deny rules in force for the Skill tool.
    pub fn denials(&self) -> Vec<Denial<'_>> {
        let managed_only = self
            .managed(&["allowManagedPermissionRulesOnly"])
            .is_some_and(|(value, _)| *value == true);
        let mut denials = Vec::new();
        for layer in self
            .layers
            .iter()
            .filter(|layer| !managed_only || layer.level == SettingsLevel::Managed)
        {
            let rules = layer
                .get(&["permissions", "deny"])
                .and_then(Value::as_array)
                .into_iter()
                .flatten();
            let for_skills = rules
                .filter_map(Value::as_str)
                .filter(|rule| *rule == "Skill" || rule.starts_with("Skill("));
            denials.extend(for_skills.map(|rule| Denial { rule, layer }));
        }
        denials
    }

    /// Sets or removes a key in memory, for a preview.
    pub fn edit(&mut self, file: &Path, keys: &[&str], value: Option<Value>) {
        for layer in self.layers.iter_mut().filter(|layer| layer.path == file) {
            schema::assign(Arc::make_mut(&mut layer.values), keys, value.clone());
        }
    }
}

pub struct Denial<'a> {
    pub rule: &'a str,
    pub layer: &'a Layer,
}

impl Denial<'_> {
    /// Whether it removes the tool, and the listing with it.
    pub fn is_total(&self) -> bool {
        matches!(self.rule, "Skill" | "Skill(*)" | "Skill()")
    }

    /// Whether it stops the model from calling a skill that answers to `name`.
    pub fn blocks(&self, name: &str) -> bool {
        let pattern = self
            .rule
            .strip_prefix("Skill(")
            .and_then(|rest| rest.strip_suffix(')'))
            .unwrap_or_default();
        let pattern = pattern.strip_prefix('/').unwrap_or(pattern);
        let prefix = pattern.strip_suffix(" *").or(pattern.strip_suffix(":*"));
        self.is_total() || prefix.map_or(pattern == name, |prefix| name.starts_with(prefix))
    }
}
