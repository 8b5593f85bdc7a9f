//! What the user can ask for, and which rule plans each request.

use super::draft::Draft;
use super::{Batch, Rejection, Summary};
use crate::agent::claude::settings::{SettingsLevel, State};
use crate::change::archive::Archived;
use crate::features::arrange::ArrangeRequest;
use crate::features::check::Fix;
use crate::features::history::take_back::Part;
use crate::features::machines::MachineRequest;
use crate::features::moving::{Route, Ties};
use crate::features::sources::package::Package;
use crate::features::sources::update::Update;
use crate::features::states::other_agents::SwitchRequest;
use crate::features::sync::SyncRequest;
use crate::shelf::regrets::Regret;
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::source::installs::InstallLock;
use crate::store::step::Step;
use crate::words::count;
use std::sync::Arc;

/// A skill in the trash.
#[derive(Clone, Debug)]
pub struct Removed {
    pub skill: Archived,
    /// The record of where it was installed from, which went with it.
    pub install: Option<serde_json::Value>,
    /// The step that puts it back into the lock that it was taken out of.
    pub lock_entry: Option<Step>,
}

/// Skills are named by their rows' keys. `to` is the settings level, if the user named one.
#[derive(Clone, Debug)]
pub enum Request {
    State {
        keys: Vec<SkillKey>,
        state: State,
        to: Option<SettingsLevel>,
    },

    Plugin {
        id: String,
        on: bool,
        to: Option<SettingsLevel>,
    },
    /// Turn the plugin with this id back on, in place of the skills that were copied out of it.
    PluginBack(String),
    /// Set the listing's share of the context window.
    Fraction(f64),
    /// Exempt skills from the review, or with `lift`, stop exempting them.
    Keep {
        keys: Vec<SkillKey>,
        lift: bool,
    },
    Archive(Vec<SkillKey>),
    /// Move skills to the trash, from the shelf or from the archive.
    Remove(Vec<SkillKey>),
    Restore(Vec<SkillKey>),
    /// Restore from the archive and from the trash at once.
    RestoreRemoved {
        archived: Vec<SkillKey>,
        removed: Vec<Removed>,
    },
    /// Undo whatever keeps these skills from running.
    BringBack(Vec<Regret>),
    /// End the alert about these skills.
    LeaveDown(Vec<Regret>),
    /// Take back these parts of the change with this id.
    TakeBack(i64, Vec<Part>),
    New {
        name: String,
        scope: Scope,
    },
    Fix(Vec<Fix>),
    /// A move or a rename.
    Move(Box<Route>, Box<Ties>),
    Install {
        packages: Vec<Package>,
        scope: Scope,
        lock: Option<Arc<InstallLock>>,
    },
    /// With `force`, copies that were edited here are replaced too.
    Update {
        updates: Vec<Update>,
        force: bool,
    },
    Sync(SyncRequest),
    Switch(SwitchRequest),
    Machine(MachineRequest),
    Arrange(ArrangeRequest),
    /// Several requests as one change. Each sees the results of those before it.
    All {
        batch: Batch,
        requests: Vec<Request>,
    },
}

impl Request {
    /// Whether it acts on the shelf of any agent. The others are planned on Claude Code's.
    pub fn is_for_any_agent(&self) -> bool {
        matches!(
            self,
            Request::State { .. }
                | Request::Keep { .. }
                | Request::Archive(_)
                | Request::Remove(_)
                | Request::Restore(_)
                | Request::RestoreRemoved { .. }
                | Request::BringBack(_)
                | Request::LeaveDown(_)
                | Request::New { .. }
                | Request::Arrange(_)
                | Request::TakeBack(..)
                | Request::All { .. }
        )
    }
}

impl Draft<'_> {
    pub fn add(&mut self, request: &Request) -> Result<Summary, Rejection> {
        match request {
            Request::State { keys, state, to } => self.set_state(keys, *state, *to),
            Request::Plugin { id, on, to } => self.switch_plugin(id, *on, *to),
            Request::PluginBack(id) => self.take_plugin_back(id),
            Request::Fraction(fraction) => self.set_fraction(*fraction),
            Request::Keep { keys, lift: false } => self.keep(keys),
            Request::Keep { keys, lift: true } => self.stop_keeping(keys),
            Request::Archive(keys) => self.archive(keys),
            Request::Remove(keys) => self.remove(keys),
            Request::Restore(keys) => self.restore(keys, &[]),
            Request::RestoreRemoved { archived, removed } => self.restore(archived, removed),
            Request::BringBack(regrets) => self.bring_back(regrets),
            Request::LeaveDown(regrets) => Ok(self.leave_down(regrets)),
            Request::TakeBack(change, parts) => self.take_back(*change, parts),
            Request::New { name, scope } => self.new_skill(name, *scope),
            Request::Fix(fixes) => Ok(self.fix(fixes)),
            Request::Move(route, ties) => self.relocate(route, ties),
            Request::Install {
                packages,
                scope,
                lock,
            } => self.install(packages, *scope, lock.as_deref()),
            Request::Update { updates, force } => self.update(updates, *force),
            Request::Sync(sync) => self.sync(sync),
            Request::Switch(switch) => self.switch_in_agent(switch),
            Request::Arrange(request) => self.arrange(request),
            Request::Machine(request) => self.add_for_machine(request),
            Request::All { batch, requests } => {
                let mut parts = Vec::new();
                for request in requests {
                    parts.push(self.add(request)?);
                }
                if matches!(batch, Batch::Review) {
                    self.note_review();
                }
                let label = match batch {
                    Batch::Review => "review:",
                    Batch::Fit => "fit:",
                };
                Ok(match parts.as_slice() {
                    [only] => Summary::new(label, label, &only.order),
                    _ => Summary::new(label, label, count(parts.len(), "decision")),
                })
            }
        }
    }
}
