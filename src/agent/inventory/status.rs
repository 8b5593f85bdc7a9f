//! Why an agent does not list a skill whole: the switch that turns it off, or another cause in words.

use super::AgentSkill;
use crate::agent::outcome::Status;
use crate::env::{Env, parent};
use crate::words::thousands;
use std::path::{Path, PathBuf};

/// The setting that turns a skill off.
#[derive(Clone, Debug, PartialEq)]
pub struct OffSwitch {
    pub origin: ConfigOrigin,
    pub rule: SwitchRule,
}

impl OffSwitch {
    pub fn in_file(file: impl Into<PathBuf>, rule: SwitchRule) -> OffSwitch {
        let origin = ConfigOrigin::File(file.into());
        OffSwitch { origin, rule }
    }

    pub fn text(&self, env: &Env) -> String {
        let place = self.origin.text(env);
        match &self.rule {
            SwitchRule::Name => format!("set by name in {place}"),
            SwitchRule::Path => format!("set by path in {place}"),
            SwitchRule::Pattern(pattern) => format!("denied by \"{pattern}\" in {place}"),
            SwitchRule::Plugin(id) => format!("it comes with {id}, which is off in {place}"),
            SwitchRule::Bundled => format!("the bundled skills are off in {place}"),
            SwitchRule::AllSkills => format!("all skills are off in {place}"),
        }
    }
}

/// Where a setting is made.
#[derive(Clone, Debug, PartialEq)]
pub enum ConfigOrigin {
    File(PathBuf),
    Variable(&'static str),
}

/// What a switch applies to.
#[derive(Clone, Debug, PartialEq)]
pub enum SwitchRule {
    Name,
    Path,
    /// A key of opencode's `permission.skill`, which may be a plain name.
    Pattern(String),
    /// All the skills of this plugin or extension.
    Plugin(String),
    /// All the skills that come with the agent.
    Bundled,
    AllSkills,
}

pub const ONLY_NAME_FITS: &str = "the budget has room for only its name";
pub const NOTHING_FITS: &str = "the budget has no room even for its name";

/// How many of a skill's namesakes are named.
const MAX_NAMESAKES: usize = 3;

impl AgentSkill {
    pub(in crate::agent) fn demote(&mut self, status: Status, cause: impl Into<String>) {
        self.status = status;
        self.cause = Some(cause.into());
    }

    pub(in crate::agent) fn turn_off(&mut self, switch: OffSwitch) {
        self.status = Status::Off;
        self.switch = Some(switch);
    }

    /// The skill in `file` takes its place. One with no file is bundled.
    pub(in crate::agent) fn give_way(&mut self, env: &Env, file: Option<&Path>) {
        let winner = file.map_or("a bundled skill".to_owned(), |file| env.show(file));
        self.demote(Status::Shadowed, format!("{winner} takes its place"));
    }

    /// These files, its own among them, have one name, and any of them may be the one that loads.
    pub(in crate::agent) fn race(&mut self, env: &Env, paths: &[PathBuf]) {
        let others = self.namesakes(env, paths);
        let cause = format!(
            "it shares its name with {others}, and which one loads changes from run to run"
        );
        self.demote(Status::Race, cause);
    }

    /// `None` if it is listed whole, and under a name of its own.
    pub fn reason(&self, env: &Env) -> Option<String> {
        let mut reasons = Vec::from_iter(self.cause.clone());
        reasons.extend(self.switch.as_ref().map(|switch| switch.text(env)));
        if let Some(paths) = &self.shared_name {
            reasons.push(format!(
                "it shares its name with {}, so typing ${} loads none of them",
                self.namesakes(env, paths),
                self.name
            ));
        }
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }

    /// `off: set by name in ~/.codex/config.toml`.
    pub fn status_and_reason(&self, env: &Env) -> String {
        match self.reason(env) {
            Some(reason) => format!("{}: {reason}", self.status.as_str()),
            None => self.status.as_str().to_owned(),
        }
    }

    /// `paths` has this skill's too.
    fn namesakes(&self, env: &Env, paths: &[PathBuf]) -> String {
        let others = paths
            .iter()
            .filter(|path| Some(*path) != self.path.as_ref());
        let shown = others
            .take(MAX_NAMESAKES)
            .map(|path| env.show(parent(path)));
        let text = shown.collect::<Vec<_>>().join(", ");
        match paths.len().saturating_sub(1 + MAX_NAMESAKES) {
            0 => text,
            more => format!("{text} and {} more", thousands(more)),
        }
    }
}

impl ConfigOrigin {
    pub fn text(&self, env: &Env) -> String {
        match self {
            ConfigOrigin::File(file) => env.show(file),
            ConfigOrigin::Variable(name) => format!("${name}"),
        }
    }
}
