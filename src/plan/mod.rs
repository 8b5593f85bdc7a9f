//! Turns a request into a `Change`, with its effect on the listing and whatever else the user should know. Pure.

mod affects;
mod detach;
mod draft;
pub mod effect;
mod files;
pub mod fit;
mod install;
pub mod preview;
pub mod review;
mod state;
mod sync;
pub mod targets;
pub mod toggles;
mod update;

pub use draft::TOKENS_LATER;
pub use files::{editable, own_entry};
pub use install::Package;
pub use state::default_level;
pub use sync::{Sharing, sharing};
pub use update::{Copy, Update};

use crate::agent::claude::settings::{SettingsLevel, State};
use crate::change::{Change, Dialect, Step};
use crate::check::Fix;
use crate::env::Env;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Scope;
use crate::skill::key::SkillKey;
use crate::source::installs::InstallLock;
use crate::words::{capital, count, some_of};
use anyhow::Result;
use draft::Draft;
use indexmap::IndexSet;
use preview::Preview;
use std::path::PathBuf;
use std::sync::Arc;

/// Skills are named by their rows' keys.
#[derive(Clone, Debug)]
pub enum Request {
    State {
        keys: Vec<SkillKey>,
        state: State,
        to: Option<SettingsLevel>,
    },
    /// `keep` are skills to copy to the user's shelf as the plugin goes off.
    Plugin {
        id: String,
        on: bool,
        to: Option<SettingsLevel>,
        keep: Vec<SkillKey>,
    },
    Fraction(f64),
    Keep {
        keys: Vec<SkillKey>,
        lift: bool,
    },
    Archive(Vec<SkillKey>),
    Remove(Vec<SkillKey>),
    Restore(Vec<SkillKey>),
    New {
        name: String,
        scope: Scope,
    },
    Fix(Vec<Fix>),
    Install {
        packages: Vec<Package>,
        scope: Scope,
        lock: Option<Arc<InstallLock>>,
    },
    Update {
        updates: Vec<Update>,
        force: bool,
    },
    /// With no agent named, all that were found. With `only`, that skill alone.
    Sync {
        agents: Vec<String>,
        scope: Scope,
        hold: Vec<SkillKey>,
        release: Vec<SkillKey>,
        only: Option<SkillKey>,
    },
    /// Several requests as one change.
    All {
        title: &'static str,
        requests: Vec<Request>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub change: Change,

    /// What else it affects.
    pub notes: Vec<String>,
    /// What the user must agree to first.
    pub question: Option<String>,
    /// What to run so that Claude Code notices, or when it will.
    pub advice: Vec<&'static str>,
    /// A new file that is meant to be edited next.
    pub draft: Option<PathBuf>,
}

impl Preview {
    /// What happened, where, and what it saves.
    pub fn outcome(&self, env: &Env) -> String {
        let file = |step: &Step| {
            if let Step::Key {
                file,
                dialect: Dialect::Settings,
                ..
            } = step
            {
                Some(env.show(file))
            } else {
                None
            }
        };
        let files: IndexSet<String> = self.plan.change.steps.iter().filter_map(file).collect();
        let place = if files.is_empty() {
            String::new()
        } else {
            format!(" ({})", some_of(files))
        };
        let effect = if self.effect.before == self.effect.after {
            String::new()
        } else {
            format!(": {}", self.effect.sentence())
        };
        format!(
            "{}{place}{effect}",
            capital(&as_done(&self.plan.change.summary))
        )
    }
}

/// A summary, which is an order such as "archive deploy", in the past tense.
fn as_done(summary: &str) -> String {
    let (verb, rest) = summary.split_once(' ').unwrap_or((summary, ""));
    match verb {
        "hold" => format!("held {rest}"),
        "keep" => format!("kept {rest}"),
        "stop" => format!("stopped {rest}"),
        _ if verb == "set" || verb.ends_with(':') => summary.to_owned(),
        _ => format!("{}ed {rest}", verb.trim_end_matches('e')),
    }
}

pub fn make(shelf: &SurveyedShelf, request: &Request) -> Result<Plan> {
    let mut draft = Draft::new(shelf);
    let summary = draft.add(request)?;
    Ok(draft.finish(summary))
}

impl Draft<'_> {
    /// Returns the request in plain words.
    fn add(&mut self, request: &Request) -> Result<String> {
        match request {
            Request::State { keys, state, to } => self.set_state(keys, *state, *to),
            Request::Plugin { id, on, to, keep } => self.switch_plugin(id, *on, *to, keep),
            Request::Fraction(fraction) => self.set_fraction(*fraction),
            Request::Keep { keys, lift } => self.keep(keys, *lift),
            Request::Archive(keys) => self.archive(keys),
            Request::Remove(keys) => self.remove(keys),
            Request::Restore(keys) => self.restore(keys),
            Request::New { name, scope } => self.start(name, *scope),
            Request::Fix(fixes) => self.fix(fixes),
            Request::Install {
                packages,
                scope,
                lock,
            } => self.install(packages, *scope, lock.as_deref()),
            Request::Update { updates, force } => self.update(updates, *force),
            Request::Sync {
                agents,
                scope,
                hold,
                release,
                only,
            } => self.sync(agents, *scope, hold, release, only.as_ref()),
            Request::All { title, requests } => {
                let parts = requests
                    .iter()
                    .map(|request| self.add(request))
                    .collect::<Result<Vec<_>>>()?;
                Ok(match parts.as_slice() {
                    [one] => format!("{title}: {one}"),
                    _ => format!("{title}: {}", count(parts.len(), "decision")),
                })
            }
        }
    }
}
