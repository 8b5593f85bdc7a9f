//! Changes to settings: a skill's state, a plugin's switch, the budget. And keeps, which are skillshelf's own.

use super::draft::{Draft, RELOAD_PLUGINS};
use crate::agent::claude::precedence::Status;
use crate::agent::claude::settings::{FRACTION, Layer, OVERRIDES, PLUGINS, SettingsLevel, State};
use crate::change::{Dialect, Key, Step};
use crate::error::refuse;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::skill::key::SkillKey;
use crate::source::git::GitStatus;
use crate::store::decisions::Topic;
use crate::words::{count, some_of, tokens};
use anyhow::Result;
use indexmap::IndexSet;
use serde_json::Value;
use std::path::PathBuf;

/// Where a state goes when no file is named: local for a project's skill or where the project decides now.
pub fn default_level(shelf: &Shelf, row: &Row) -> SettingsLevel {
    let settings = &shelf.setup().settings;
    let deciding = match row
        .candidate
        .plugin
        .as_deref()
        .filter(|_| row.candidate.scope == Scope::Plugin)
    {
        Some(id) => settings.decide(&[PLUGINS, id]),
        None => settings.decide(&[OVERRIDES, row.name()]),
    };
    if row.candidate.project().is_some() {
        SettingsLevel::Local
    } else {
        level_after(deciding)
    }
}

fn level_after(deciding: Option<(&Value, &Layer)>) -> SettingsLevel {
    if deciding.is_some_and(|(_, layer)| {
        matches!(layer.level, SettingsLevel::Project | SettingsLevel::Local)
    }) {
        SettingsLevel::Local
    } else {
        SettingsLevel::User
    }
}

fn reach(level: SettingsLevel) -> &'static str {
    if level == SettingsLevel::User {
        "everywhere"
    } else {
        "in this project"
    }
}

impl Draft<'_> {
    pub fn set_state(
        &mut self,
        keys: &[SkillKey],
        state: State,
        to: Option<SettingsLevel>,
    ) -> Result<String> {
        let (mut names, mut reaches) = (IndexSet::new(), IndexSet::new());
        for row in self.rows(keys)? {
            let name = row.name();
            match (row.candidate.scope, &row.candidate.plugin) {
                (Scope::Plugin, Some(id)) => {
                    let hint = format!(
                        "Only the whole plugin can go: skillshelf plugin off {id} (add --keep SKILL to keep a copy of some)."
                    );
                    return Err(refuse(
                        format!(
                            "{name} belongs to a plugin, and a plugin's skills ignore overrides"
                        ),
                        hint,
                    ));
                }
                (Scope::Synced, _) => {
                    return Err(refuse(
                        format!("{name} is synced from claude.ai"),
                        "Turn it off there.",
                    ));
                }
                _ if !names.insert(name) => continue,
                _ => {}
            }
            let level = to.unwrap_or_else(|| default_level(self.shelf, row));
            reaches.insert(reach(level));
            // A qualified skill falls back on its bare name's state.
            let fallback = self
                .setup
                .settings
                .state(&row.candidate.name)
                .filter(|_| row.candidate.name != name)
                .map_or(State::On, |(state, _)| state);
            let unset =
                (state == State::On && fallback == State::On).then(|| State::On.as_str().into());
            self.write(
                Key::within(OVERRIDES, name),
                state.as_str().into(),
                unset,
                level,
                to.is_some(),
            )?;
            self.tell_copies(row, level);
            let held = row.outcome.state_file.is_none()
                && matches!(
                    row.outcome.status,
                    Status::Manual | Status::Off | Status::Broken
                );
            if let Some(reason) = row
                .outcome
                .reason
                .as_ref()
                .filter(|_| held && state <= State::NameOnly)
            {
                let reason = reason.text(self.shelf.env());
                self.note(format!("{name} stays out of the listing: {reason}."));
            }
            if state == State::UserInvocableOnly && !row.candidate.user_invocable() {
                self.note(format!(
                    "Nobody can call {name} now: its frontmatter closes it to you."
                ));
            }
        }
        let reach = if reaches.len() == 1 {
            format!(" {}", reaches[0])
        } else {
            String::new()
        };
        Ok(format!(
            "set {} to {}{reach}",
            some_of(names),
            state.label()
        ))
    }

    /// A state belongs to a name, not to a copy.
    fn tell_copies(&mut self, row: &Row, level: SettingsLevel) {
        let here = self
            .shelf
            .namesakes(row)
            .filter(|other| other.candidate.scope != Scope::Plugin && other.name() == row.name())
            .map(Row::id);
        let elsewhere = self
            .shelf
            .inputs
            .elsewhere
            .iter()
            .filter(|other| level == SettingsLevel::User && other.name == row.name());
        let copies: Vec<String> = here
            .chain(
                elsewhere.filter_map(|other| {
                    Some(format!("the copy in {}", self.show(other.project()?)))
                }),
            )
            .collect();
        if !copies.is_empty() {
            self.note(format!(
                "A state belongs to the name {}, so this also changes {}.",
                row.name(),
                some_of(copies)
            ));
        }
    }

    pub fn switch_plugin(
        &mut self,
        id: &str,
        on: bool,
        to: Option<SettingsLevel>,
        keep: &[SkillKey],
    ) -> Result<String> {
        let plugin = self.shelf.setup().plugin(id);
        let level = to.unwrap_or_else(|| level_after(self.setup.settings.decide(&[PLUGINS, id])));
        // Absent means off for a marketplace's plugin, and on for a built-in one or one in the skills folder.
        let unset =
            (on && plugin.is_none_or(|plugin| plugin.on_by_default)).then_some(Value::Bool(true));
        let copied = self.detach(id, keep)?;
        self.write(
            Key::within(PLUGINS, id),
            on.into(),
            unset,
            level,
            to.is_some(),
        )?;
        self.advice.insert(RELOAD_PLUGINS);
        let rows: Vec<&Row> = self.shelf.plugin_rows(id).collect();
        if let Some(plugin) = plugin.filter(|plugin| !on && self.shelf.setup().is_on(plugin)) {
            let cost = tokens(rows.iter().map(|row| row.cost.tokens).sum());
            self.note(format!(
                "{} has {}, which cost {cost} tokens in every session.",
                plugin.name,
                count(rows.len(), "skill")
            ));
            let used: Vec<String> = rows
                .iter()
                .filter(|row| row.is_in_use() && !keep.contains(&row.key))
                .map(|row| format!("{} (last {})", row.name(), self.shelf.last_used(row)))
                .collect();
            self.notes.extend(
                (!used.is_empty()).then(|| format!("In use, and going too: {}.", some_of(used))),
            );
        }
        if let Some(extras) = plugin
            .map(|plugin| plugin.extras())
            .filter(|extras| !extras.is_empty())
        {
            self.note(format!(
                "With it {} {}.",
                if on { "come" } else { "go" },
                some_of(extras)
            ));
        }
        Ok(format!(
            "turn the plugin {id} {} {}{copied}",
            if on { "on" } else { "off" },
            reach(level)
        ))
    }

    pub fn set_fraction(&mut self, fraction: f64) -> Result<String> {
        let level = level_after(self.setup.settings.decide(&[FRACTION]));
        self.write(
            Key {
                maps: Vec::new(),
                name: FRACTION.to_owned(),
            },
            fraction.into(),
            None,
            level,
            false,
        )?;
        Ok(format!("set {FRACTION} to {fraction} {}", reach(level)))
    }

    /// Puts `value` in force from `level`, or fails and names the file that wins.
    /// `unset` is the value, if an absent key means the same. To turn on, the key is removed where that is enough.
    fn write(
        &mut self,
        key: Key,
        value: Value,
        unset: Option<Value>,
        level: SettingsLevel,
        named: bool,
    ) -> Result<()> {
        let (path, settings) = (key.path(), &self.setup.settings);
        let in_home = || {
            refuse(
                "there is no project here: this folder's settings are your own",
                "Use --to user or --to local.",
            )
        };
        let target = settings.file(level).ok_or_else(in_home)?;
        let deciding = settings.decide(&path);
        if !named
            && target.invalid.is_none()
            && deciding.map(|(found, _)| found).or(unset.as_ref()) == Some(&value)
        {
            return Ok(());
        }
        let holding = || {
            settings
                .layers
                .iter()
                .filter(|layer| layer.level == level && layer.get(&path).is_some())
        };
        // Only the layers below count: a higher one may be private, and the named file must be right without it.
        let below = settings
            .layers
            .iter()
            .rev()
            .filter(|layer| layer.level < level)
            .find_map(|layer| layer.get(&path));
        let turns_on = unset.is_some()
            || ((value == true || value == State::On.as_str()) && holding().count() > 0);
        let edits: Vec<(PathBuf, Option<Value>)> = match turns_on
            && below.or(unset.as_ref()) == Some(&value)
            && target.invalid.is_none()
        {
            true => holding().map(|layer| (layer.path.clone(), None)).collect(),
            false if target.get(&path) == Some(&value) => Vec::new(),
            false => vec![(target.path.clone(), Some(value.clone()))],
        };
        if !target.exists
            && level == SettingsLevel::Local
            && !edits.is_empty()
            && self.shelf.survey.git.get(&target.path) == Some(&GitStatus::Visible)
        {
            self.notes.insert(format!(
                "Git does not ignore the new {}, which is meant to stay private. Add it to .gitignore.",
                self.show(&target.path)
            ));
        }
        for (file, value) in edits {
            self.setup.settings.edit(&file, &path, value.clone());
            self.steps.push(Step::Key {
                file,
                dialect: Dialect::Settings,
                key: key.clone(),
                value,
            });
        }
        match self
            .setup
            .settings
            .decide(&path)
            .filter(|(found, _)| **found != value)
        {
            Some((found, layer)) => Err(refuse(
                format!(
                    "{} sets {} to {found}, and that file wins",
                    self.show(&layer.path),
                    key.name
                ),
                match layer.level {
                    SettingsLevel::Managed => {
                        "Only an administrator can change managed settings. Nothing was written."
                    }
                    _ => {
                        "Save it for this project (--to local), or change that file. Nothing was written."
                    }
                },
            )),
            None => Ok(()),
        }
    }

    pub fn keep(&mut self, keys: &[SkillKey], lift: bool) -> Result<String> {
        let rows = self.rows(keys)?;
        let step = |row: &&Row| Step::Record {
            topic: Topic::Keep,
            key: row.identity.to_string(),
            value: (!lift).then_some(Value::Bool(true)),
        };
        self.steps
            .extend(rows.iter().filter(|row| row.kept == lift).map(step));
        Ok(format!(
            "{} {}",
            if lift { "stop keeping" } else { "keep" },
            some_of(rows.iter().map(|row| row.name()))
        ))
    }
}
