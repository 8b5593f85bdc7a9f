//! Who can call a skill, and what it may do without the user being asked.

use super::credit::others::AgentTally;
use super::survey::SkillAnalysis;
use super::verdict::Fact;
use super::{Row, Shelf};
use crate::agent::claude::body;
use crate::agent::claude::settings::OVERRIDES;
use crate::agent::claude::states_mod::PROMPT_GUARDED;
use crate::agent::outcome::State;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::yaml::Yaml;
use crate::words::{clip, some_of};
use itertools::Itertools;

#[derive(Clone, Debug)]
pub struct Callers {
    pub user: Result<(), CannotCall>,
    pub model: Result<(), CannotCall>,
}

/// What stops the user or the model from running a skill.
#[derive(Clone, Debug, PartialEq, strum::Display)]
pub enum CannotCall {
    #[strum(to_string = "it is hidden from the model")]
    HiddenFromModel,
    #[strum(to_string = "it is set to user-only")]
    UserOnly,
    #[strum(to_string = "{0}")]
    Other(String),
}

/// Why no plan may change a row's state.
#[derive(Clone, Debug, PartialEq)]
pub enum StateLock {
    /// The copy with this id is in use, and a state belongs to the name that both have.
    SharedWith(String),
    Managed,
    /// Claude Code ignores the state of a skill that is synced from an account.
    Synced,
    ModCannotRun(String),
}

impl Shelf {
    pub fn state_lock(&self, row: &Row) -> Option<StateLock> {
        for other in self.namesakes(row) {
            let may_be_in_use = other.outcome.status.is_live()
                && other.last.is_some()
                && !other.is_unused_in_agent();
            if other.kept || may_be_in_use {
                return Some(StateLock::SharedWith(other.id()));
            }
        }
        // A switch may go by name, and so reach a copy in another project.
        let tallies = self.credits.others.get(&self.agent()).into_iter().flatten();
        let is_used_copy = |other: &AgentTally| {
            *other.name == *row.name()
                && other.is_on_disk
                && other.tally.last >= Some(self.inputs.window())
        };
        if !row.is_in_use() && tallies.map(|(_, other)| other).any(is_used_copy) {
            return Some(StateLock::SharedWith(format!("another {}", row.name())));
        }
        let settings = &self.setup().settings;
        if settings.managed(&[OVERRIDES, row.name()]).is_some() {
            return Some(StateLock::Managed);
        }
        if row.candidate.scope == Scope::Synced {
            return Some(StateLock::Synced);
        }
        if row.needs_mod_for(State::NameOnly) {
            let obstacle = self.mod_obstacle_for(row)?;
            return Some(StateLock::ModCannotRun(obstacle.to_owned()));
        }
        None
    }

    /// Why our mod would not turn `row` down, whether or not it is installed.
    pub fn mod_obstacle_for(&self, row: &Row) -> Option<&str> {
        let is_guarded = row.is_subagent() && self.setup().is_prompt_guarded();
        let guard = is_guarded.then_some(PROMPT_GUARDED);
        self.setup().mod_obstacle().or(guard)
    }

    /// Whether Claude Code ignores the state that `row` has.
    pub fn is_state_ignored(&self, row: &Row) -> bool {
        let is_obeyed =
            self.setup().states_mod.is_installed && self.mod_obstacle_for(row).is_none();
        row.needs_mod_for(row.outcome.state) && !is_obeyed
    }

    pub fn callers(&self, row: &Row) -> Callers {
        let status = row.outcome.status;
        if status.is_live() {
            return Callers {
                user: self.user_can_call(row).map_err(CannotCall::Other),
                model: self.model_can_call(row),
            };
        }
        let model = Err(CannotCall::Other(format!("it is {}", status.as_str())));
        let mut user = model.clone();
        if row.outcome.runs_when_typed_though_off {
            user = Ok(());
        }
        Callers { user, model }
    }

    fn user_can_call(&self, row: &Row) -> Result<(), String> {
        if row.is_subagent() {
            return Ok(());
        }
        if let Some(other) = row.outcome.typed_runs {
            return Err(format!("/{} runs {}", row.name(), self.rows[other].id()));
        }
        if row.outcome.is_name_shared {
            return Err("other skills have its name".to_owned());
        }
        if !row.candidate.user_invocable() {
            return Err("user-invocable is not true".to_owned());
        }
        Ok(())
    }

    /// Whatever its status is.
    pub fn model_can_call(&self, row: &Row) -> Result<(), CannotCall> {
        if row.is_subagent() {
            return Ok(());
        }
        if row.candidate.hidden_from_model() || row.outcome.is_beyond_model {
            return Err(CannotCall::HiddenFromModel);
        }
        let is_obeyed = !row.is_from_plugin() || self.setup().is_mod_running();
        if row.outcome.state == State::UserInvocableOnly && is_obeyed {
            return Err(CannotCall::UserOnly);
        }
        let names = deniable_names(row);
        for denial in self.setup().settings.denials() {
            if names.iter().any(|name| denial.blocks(name)) {
                let file = self.env().show(&denial.layer.path);
                let rule = format!("the deny rule {} in {file}", denial.rule);
                return Err(CannotCall::Other(rule));
            }
        }
        Ok(())
    }
}

/// The names by which a deny rule reaches a skill. `Skill(deploy)` also blocks `web:deploy`,
/// unless `web` is a plugin.
fn deniable_names(row: &Row) -> Vec<&str> {
    let mut names = vec![row.name()];
    names.extend(row.outcome.alias.as_deref());
    if !row.is_from_plugin()
        && let Some((_, last_part)) = row.name().rsplit_once(':')
    {
        names.push(last_part);
    }
    names
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PowerKind {
    /// `allowed-tools` approves tools in advance.
    Grants,
    /// The body runs shell commands as it loads.
    Shell,
    Hooks,
    Scripts,
}

/// All that a skill has of one kind of power.
#[derive(Clone, Debug, PartialEq)]
pub struct Power {
    pub kind: PowerKind,
    /// The tools, commands, hook events or files. Never empty.
    pub items: Vec<String>,
    /// Where the skill's file first asks for it.
    pub line: Option<usize>,
}

/// What the skill asks for, whatever the settings say. Its scripts are known only by an analysis.
pub fn powers(candidate: &Candidate, analysis: Option<&SkillAnalysis>) -> Vec<Power> {
    let Some(doc) = &candidate.doc else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let mut add = |kind, items: Vec<String>, line| {
        if !items.is_empty() {
            found.push(Power { kind, items, line });
        }
    };

    add(
        PowerKind::Grants,
        body::grants(doc),
        doc.line_of("allowed-tools"),
    );

    let shell_lines = body::shell_lines(doc.body());
    if let Some(first) = shell_lines.first() {
        let line = doc.line_at(doc.front.body_start + first.span.start);
        let commands = shell_lines.iter().map(|line| line.command.to_owned());
        add(PowerKind::Shell, commands.collect(), Some(line));
    }
    if let Some(Yaml::Map(events)) = doc.field("hooks") {
        let events = events.keys().cloned().collect();
        add(PowerKind::Hooks, events, doc.line_of("hooks"));
    }
    if let Some(analysis) = analysis {
        let scripts = analysis.bundle.files.iter().filter(|file| file.is_script());
        let paths = scripts.map(|file| file.path.clone()).collect();
        add(PowerKind::Scripts, paths, None);
    }
    found
}

impl Shelf {
    /// What the skill asks for, and whether a setting stops its shell lines.
    pub fn powers(&self, candidate: &Candidate, analysis: Option<&SkillAnalysis>) -> Vec<Fact> {
        let is_exempt = matches!(candidate.scope, Scope::Managed | Scope::Bundled);
        let mut facts = Vec::new();
        for power in powers(candidate, analysis) {
            let mut text = power.items_text();
            if power.kind == PowerKind::Shell
                && !is_exempt
                && let Some(layer) = self.setup().settings.flag("disableSkillShellExecution")
            {
                let file = self.env().show(&layer.path);
                text += &format!(" (switched off by disableSkillShellExecution in {file})");
            }
            facts.push((power.label(), text));
        }
        facts
    }
}

const COMMAND_COLUMNS: usize = 60;

impl Power {
    fn label(&self) -> &'static str {
        match self.kind {
            PowerKind::Grants => "Approves",
            PowerKind::Shell => "Runs",
            PowerKind::Hooks => "Hooks",
            PowerKind::Scripts => "Scripts",
        }
    }

    /// The tools, commands, hook events or files, as a list.
    pub fn items_text(&self) -> String {
        match self.kind {
            PowerKind::Grants | PowerKind::Hooks => self.items.join(", "),
            PowerKind::Shell => {
                let quote = |command: &String| format!("`{}`", clip(command, COMMAND_COLUMNS));
                self.items.iter().map(quote).join(", ")
            }
            PowerKind::Scripts => some_of(&self.items),
        }
    }
}
