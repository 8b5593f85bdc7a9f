//! A project's focus: what it was asked to list, and what that set in its local settings.

use super::lookup::Selector;
use super::{Row, Shelf};
use crate::agent::AgentId;
use crate::agent::claude::settings::{Layer, OVERRIDES, PLUGINS, SettingsLevel};
use crate::agent::outcome::State;
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::store::step::Key;
use crate::words::{count, some_of};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Every project's focus, by the path of its local settings file.
pub type Focuses = BTreeMap<String, Focus>;

/// The skills that a project needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wanted {
    pub selectors: Vec<String>,
    /// Also those that have been used here.
    pub used: bool,
}

/// The stored record. Each map's value is what the local file had under that key before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Focus {
    pub wanted: Wanted,
    /// The skills that it made user-only, by name.
    pub skills: BTreeMap<String, Option<Value>>,
    /// Those that it made name-only, since they must stay callable.
    #[serde(default)]
    pub name_only: BTreeMap<String, Option<Value>>,
    /// Those that it turned off, in an agent with no gentler state.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub off: BTreeSet<String>,
    /// The plugins that a focus of release 0.2 turned off, by id.
    pub plugins: BTreeMap<String, Option<Value>>,
    /// The other names and ids that were there at the time. Whatever is in none of these is newer.
    pub passed_over: BTreeSet<String>,
}

/// A key in the local settings that a focus has set.
pub struct FocusKey<'a> {
    pub map: &'static str,
    pub name: &'a str,
    pub value: Value,
    pub before: &'a Option<Value>,
}

/// What a focus does now.
#[derive(Clone, Debug, Serialize)]
pub struct FocusReport {
    #[serde(flatten)]
    pub wanted: Wanted,
    /// The names and the ids whose keys are still as it set them.
    pub user_only: Vec<String>,
    pub name_only: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub off: Vec<String>,
    pub plugins_off: Vec<String>,
    #[serde(skip)]
    pub agent: AgentId,
    /// The skills that came after it, and are listed although it does not select them.
    pub newer: Vec<String>,
}

impl FocusKey<'_> {
    pub fn key(&self) -> Key {
        Key::within(self.map, self.name)
    }

    /// Whether `file` still has its value.
    pub fn is_set(&self, file: &Layer) -> bool {
        file.get(&[self.map, self.name]) == Some(&self.value)
    }
}

impl Focus {
    pub fn keys(&self) -> impl Iterator<Item = FocusKey<'_>> {
        let kinds = [
            (
                &self.skills,
                OVERRIDES,
                State::UserInvocableOnly.as_str().into(),
            ),
            (&self.name_only, OVERRIDES, State::NameOnly.as_str().into()),
            (&self.plugins, PLUGINS, Value::Bool(false)),
        ];
        kinds.into_iter().flat_map(|(names, map, value)| {
            names.iter().map(move |(name, before)| FocusKey {
                map,
                name,
                value: value.clone(),
                before,
            })
        })
    }

    /// Release 0.2 knew a plugin's skills by the plugin's id.
    fn knows(&self, row: &Row) -> bool {
        let maps = [&self.skills, &self.name_only, &self.plugins];
        let knows = |subject: &str| {
            maps.iter().any(|map| map.contains_key(subject))
                || self.off.contains(subject)
                || self.passed_over.contains(subject)
        };
        knows(row.name()) || row.candidate.plugin.as_deref().is_some_and(knows)
    }
}

/// Whether a focus may turn this row down: it is a skill that loads in every project.
pub fn is_subject(row: &Row) -> bool {
    matches!(row.candidate.scope, Scope::User | Scope::Plugin) && !row.is_subagent()
}

impl Shelf {
    pub fn focus(&self) -> Option<&Focus> {
        let path = self.focus_path()?;
        self.inputs.focuses.get(&*path.to_string_lossy())
    }

    /// What this project's focus is stored under. Each agent has its own.
    pub fn focus_path(&self) -> Option<PathBuf> {
        if !self.agent().has_gentle_states() {
            return Some(self.agent().project_skills(self.setup().project()));
        }
        let file = self.setup().settings.file(SettingsLevel::Local)?;
        Some(file.path.clone())
    }

    pub fn wanted_keys(&self, wanted: &Wanted) -> FxHashSet<&SkillKey> {
        let selectors = wanted.selectors.iter().map(String::as_str);
        let mut rows = self.select(&Selector::any_of(selectors, &self.inputs.config.groups));
        if wanted.used {
            rows.extend(self.rows.iter().filter(|row| row.uses.here > 0));
        }
        rows.into_iter().map(|row| &row.key).collect()
    }

    pub fn focus_report(&self) -> Option<FocusReport> {
        let focus = self.focus()?;
        let file = self.setup().settings.file(SettingsLevel::Local);
        let is_off = |name: &&String| self.named(name).any(|row| row.outcome.state == State::Off);
        let still_set = |value: Value| {
            let is_set = |key: &FocusKey<'_>| {
                key.value == value && file.is_some_and(|file| key.is_set(file))
            };
            let keys = focus.keys().filter(is_set);
            keys.map(|key| key.name.to_owned()).collect()
        };
        let wanted = self.wanted_keys(&focus.wanted);
        let mut newer = Vec::new();
        for row in &self.rows {
            let is_new = is_subject(row) && !focus.knows(row);
            if is_new && row.outcome.status.in_listing() && !row.kept && !wanted.contains(&row.key)
            {
                newer.push(row.name().to_owned());
            }
        }
        Some(FocusReport {
            wanted: focus.wanted.clone(),
            user_only: still_set(State::UserInvocableOnly.as_str().into()),
            name_only: still_set(State::NameOnly.as_str().into()),
            off: focus.off.iter().filter(is_off).cloned().collect(),
            plugins_off: still_set(false.into()),
            agent: self.agent(),
            newer,
        })
    }
}

impl Wanted {
    /// `@web and deploy`.
    pub fn text(&self) -> String {
        const USED: &str = "what is used here";
        match (self.selectors.is_empty(), self.used) {
            (true, _) => USED.to_owned(),
            (false, true) => format!("{}, and {USED}", some_of(&self.selectors)),
            (false, false) => some_of(&self.selectors),
        }
    }

    /// The command that sets this focus.
    pub fn command(&self) -> String {
        let mut words = vec!["skillshelf", "focus"];
        if self.used {
            words.push("--used");
        }
        words.extend(self.selectors.iter().map(String::as_str));
        shell_words::join(words)
    }
}

impl FocusReport {
    /// `Focus on @web · 40 skills user-only here`.
    pub fn sentence(&self) -> String {
        let sets = if self.agent.has_gentle_states() {
            what_it_sets(
                self.user_only.len(),
                self.name_only.len(),
                self.plugins_off.len(),
            )
        } else {
            format!("{} off here", count(self.off.len(), "skill"))
        };
        format!("Focus on {} · {sets}", self.wanted.text())
    }

    pub fn newer_sentence(&self) -> Option<String> {
        let verb = match self.newer.len() {
            0 => return None,
            1 => "is",
            _ => "are",
        };
        Some(format!(
            "{} {verb} outside it",
            count(self.newer.len(), "newer skill")
        ))
    }

    /// For a command.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("{}.", self.sentence())];
        if let Some(newer) = self.newer_sentence() {
            let command = self.wanted.command() + &self.agent.flag();
            lines.push(format!(
                "{newer}: {}. `{command}` brings it up to date.",
                some_of(&self.newer)
            ));
        }
        lines
    }
}

/// `40 skills user-only and 3 name-only here`.
pub fn what_it_sets(user_only: usize, name_only: usize, plugins: usize) -> String {
    let mut parts = vec![format!("{} user-only", count(user_only, "skill"))];
    if name_only > 0 {
        parts.push(format!("{name_only} name-only"));
    }
    if plugins > 0 {
        parts.push(format!("{} off", count(plugins, "plugin")));
    }
    format!("{} here", some_of(parts))
}
