//! Sets a skill's state, and the listing's budget. Also keeps, which are skillshelf's own.

pub mod commands;
pub mod other_agents;
mod plugin;
pub mod toggles;

use super::plan::draft::{Draft, names_of};
use super::plan::settings::{Assignment, level_for_key, level_for_row};
use super::plan::targets::require_obeys_states;
use super::plan::{SettingScope, Summary};
use crate::agent::claude::settings::{FRACTION, OVERRIDES, SettingsLevel};
use crate::agent::outcome::{State, Status};
use crate::disk::configs::Dialect;
use crate::error::refuse;
use crate::features::plan::switch::SwitchRequest;
use crate::features::plan::{Request, refusals};
use crate::shelf::Row;
use crate::skill::identity::SkillKey;
use crate::store::decisions::Topic;
use crate::store::step::{Key, Step};
use crate::words::some_of;
use anyhow::Result;
use indexmap::IndexSet;
use std::path::Path;

/// `to` is the settings level, if the user named one.
pub fn request(keys: Vec<SkillKey>, state: State, to: Option<SettingsLevel>) -> Request {
    Request::new(move |draft| draft.set_state(&keys, state, to))
}

pub fn plugin_request(id: String, on: bool, to: Option<SettingsLevel>) -> Request {
    Request::new(move |draft| draft.switch_plugin(&id, on, to))
}

/// With `lift`, the skills are no longer kept.
pub fn keep_request(keys: Vec<SkillKey>, lift: bool) -> Request {
    Request::new(move |draft| draft.set_kept(&keys, !lift))
}

impl Draft<'_> {
    pub fn set_state(
        &mut self,
        keys: &[SkillKey],
        state: State,
        named_level: Option<SettingsLevel>,
    ) -> Result<Summary> {
        let rows = self.rows(keys)?;
        if !self.shelf.agent().has_gentle_states() {
            if state == State::Off {
                for row in rows {
                    self.settle_regret_about(row);
                }
            }
            return self.switch_in_agent(&SwitchRequest {
                agent: self.shelf.agent(),
                skills: keys.to_vec(),
                state,
                extent: named_level.map_or(SettingScope::Everywhere, SettingScope::of),
            });
        }
        if state == State::UserInvocableOnly
            && let [first, ..] = rows[..]
            && rows.iter().all(|row| row.is_subagent())
        {
            return Err(refuse(
                format!(
                    "{} cannot be typed, so it cannot be user-only",
                    first.name()
                ),
                "A subagent is on, name-only or off.",
            ));
        }
        let mut names = IndexSet::new();
        let mut extents = Vec::new();
        for row in rows {
            require_obeys_states(row)?;
            // Copies of one name share one state.
            if !names.insert(row.name()) {
                continue;
            }
            let level = named_level.unwrap_or_else(|| level_for_row(&self.settings, row));
            if row.is_subagent() {
                self.set_subagent_state(row, state, level, named_level.is_some())?;
            } else {
                self.set_override(row, state, level, named_level.is_some())?;
            }
            self.note_other_copies(row, level);
            self.note_surprises(row, state);
            if matches!(state, State::Off | State::UserInvocableOnly) {
                self.settle_regret_about(row);
            }
            extents.push(SettingScope::of(level));
        }
        extents.dedup();
        // It is left unsaid if it differs from skill to skill.
        let extent = match extents[..] {
            [extent] => extent.suffix(),
            _ => "",
        };
        let object = format!("{} to {}{extent}", some_of(names), state.label());
        Ok(Summary::new("set", "set", object))
    }

    fn set_override(
        &mut self,
        row: &Row,
        state: State,
        level: SettingsLevel,
        level_was_named: bool,
    ) -> Result<()> {
        self.assign(&Assignment {
            key: Key::within(OVERRIDES, row.name()),
            value: state.as_str().into(),
            is_default: state == State::On && self.fallback_state(row) == State::On,
            level,
            level_was_named,
        })?;
        self.provide_mod(row, state);
        Ok(())
    }

    /// Off is a deny rule, which Claude Code obeys by itself. No file can lift another's rule, so
    /// any other state takes the rule out wherever it is.
    fn set_subagent_state(
        &mut self,
        row: &Row,
        mut state: State,
        level: SettingsLevel,
        level_was_named: bool,
    ) -> Result<()> {
        let name = row.candidate.called_name();
        let rule_step = |file: &Path, rule: &str, present| Step::Item {
            file: file.to_owned(),
            dialect: Dialect::Settings,
            list: Key::within("permissions", "deny"),
            item: rule.into(),
            present,
        };
        let denials = self.settings.subagent_denials(name);
        if state == State::Off {
            let target = self
                .settings
                .file(level)
                .ok_or_else(refusals::no_project_settings)?;
            let mut rules = denials.iter();
            if !rules.any(|denial| !level_was_named || denial.layer.level == level) {
                self.push(rule_step(&target.path, &format!("Agent({name})"), true));
            }
            return Ok(());
        }

        let mut removals = Vec::new();
        for denial in denials {
            let layer = denial.layer;
            let is_within_reach = layer.level != SettingsLevel::Managed
                && (layer.level == level
                    || (!level_was_named && layer.level != SettingsLevel::Project));
            if !is_within_reach || denial.subagent() != Some(name) {
                let file = self.show(&layer.path);
                return Err(refuse(
                    format!("the deny rule {} in {file} keeps it off", denial.rule),
                    "Name that file with --to, or take the rule out by hand.",
                ));
            }
            removals.push(rule_step(&layer.path, denial.rule, false));
        }
        for step in removals {
            self.push(step);
        }
        if state == State::UserInvocableOnly {
            state = State::NameOnly;
            self.note("A subagent cannot be typed, so it becomes name-only in place of user-only.");
        }
        self.set_override(row, state, level, level_was_named)
    }

    /// To turn a skill down again is to say that it should stay so.
    fn settle_regret_about(&mut self, row: &Row) {
        let regrets = &self.shelf.regrets;
        if let Some(regret) = regrets.iter().find(|regret| regret.key == row.key) {
            self.settle_regret(regret);
        }
    }

    /// A row's state when its own name has none: `apps/web:deploy` takes that of `deploy`.
    fn fallback_state(&self, row: &Row) -> State {
        if row.candidate.name == row.name() {
            return State::On;
        }
        match self.settings.state(&row.candidate.name) {
            Some((state, _)) => state,
            None => State::On,
        }
    }

    /// A state belongs to a name, not to a copy.
    fn note_other_copies(&mut self, row: &Row, level: SettingsLevel) {
        let mut copies = Vec::new();
        for other in self.shelf.namesakes(row) {
            if other.name() == row.name() && other.id() != row.id() {
                copies.push(other.id());
            }
        }

        if level == SettingsLevel::User {
            for other in self.shelf.elsewhere_named(row.name()) {
                if let Some(project) = other.project() {
                    copies.push(format!("the copy in {}", self.show(project)));
                }
            }
        }
        if !copies.is_empty() {
            self.note(format!(
                "A state belongs to the name {}, so this also changes {}.",
                row.name(),
                some_of(copies)
            ));
        }
    }

    /// Notes where the state will not do what its name suggests.
    fn note_surprises(&mut self, row: &Row, state: State) {
        let name = row.name();
        let outcome = &row.outcome;
        let is_unlisted = matches!(
            outcome.status,
            Status::Manual | Status::Off | Status::Broken
        );
        let state_is_the_cause = outcome.state_file.is_some();
        if matches!(state, State::On | State::NameOnly)
            && is_unlisted
            && !state_is_the_cause
            && let Some(reason) = &outcome.reason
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

    pub fn set_fraction(&mut self, fraction: f64) -> Result<Summary> {
        let level = level_for_key(&self.settings, &[FRACTION]);
        self.assign(&Assignment {
            key: Key::top(FRACTION),
            value: fraction.into(),
            is_default: false,
            level,
            level_was_named: false,
        })?;
        let object = format!(
            "{FRACTION} to {fraction}{}",
            SettingScope::of(level).suffix()
        );
        Ok(Summary::new("set", "set", object))
    }

    fn set_kept(&mut self, keys: &[SkillKey], keeps: bool) -> Result<Summary> {
        let rows = self.rows(keys)?;
        for row in &rows {
            let key = row.identity.to_string();
            if self.recorded(Topic::Keep, &key).unwrap_or(row.kept) != keeps {
                self.set_record(Topic::Keep, key, keeps.then_some(true.into()));
            }
        }
        let names = some_of(names_of(&rows));
        if keeps {
            return Ok(Summary::new("keep", "kept", names));
        }
        Ok(Summary::new("stop keeping", "stopped keeping", names))
    }
}
