//! Turns a request into the steps of a change, with what the user should know about it.
//!
//! Planning is pure: it reads a shelf, and touches no file. Each feature adds its steps and
//! remarks to a [`Draft`].

pub mod draft;
pub mod effect;
pub mod forecast;
pub mod preview;
pub mod refusals;
pub mod request;
pub mod settings;
pub mod steps;

pub mod switch;
pub mod targets;

use crate::agent::claude::settings::SettingsLevel;
use crate::change::Change;
use crate::features::plan::switch::SwitchRequest;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::name::SkillName;
use crate::source::agents::SyncTarget;
use anyhow::Result;
use draft::Draft;
use indexmap::IndexSet;
pub use refusals::{PLAIN_NAME_HINT, UNCHANGED};
pub use request::Request;
pub use settings::default_level;
use std::fmt;
use std::path::PathBuf;

/// A command or the screen may add notes of its own.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// It has no steps if all is as requested already.
    pub change: Change,
    /// The change's summary in the past tense.
    pub done: String,
    /// What else the change affects.
    pub notes: Vec<String>,
    /// What the user must agree to first.
    pub question: Option<String>,
    pub advice: IndexSet<Advice>,
    /// Where the one skill that it moves or renames is afterwards.
    pub moved_to: Option<PathBuf>,
    /// That skill's name before and after.
    pub renamed: Option<(SkillName, SkillName)>,
    /// A new file that is meant to be edited next.
    pub to_edit: Option<PathBuf>,

    /// The other agents whose skills it syncs. The preview says what each will have.
    pub agents: Vec<SyncTarget>,
    /// What it means to turn off or on in other agents, which the preview has to bear out.
    pub switches: Vec<SwitchRequest>,
}

pub fn make(shelf: &SurveyedShelf, request: &Request) -> Result<Plan> {
    let mut draft = Draft::new(shelf);
    let summary = request.add_to(&mut draft)?;
    draft.require_dependencies_stay()?;
    Ok(draft.finish(summary))
}

/// What a change does, in one line.
#[derive(Clone, Debug)]
pub struct Summary {
    /// `archive deploy`. This is what the journal stores.
    pub order: String,
    /// `archived deploy`.
    pub done: String,
}

impl Summary {
    /// Takes the verb as an order and in the past tense, and all that follows it.
    pub fn new(order: &str, done: &str, object: impl fmt::Display) -> Summary {
        Summary {
            order: format!("{order} {object}"),
            done: format!("{done} {object}"),
        }
    }
}

/// The feature that made several decisions into one change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batch {
    Review,
    Fit,
}

/// Where a setting applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingScope {
    Everywhere,
    ThisProject,
}

impl SettingScope {
    pub fn of(level: SettingsLevel) -> SettingScope {
        if level == SettingsLevel::User {
            SettingScope::Everywhere
        } else {
            SettingScope::ThisProject
        }
    }

    /// To end a summary with.
    pub fn suffix(self) -> &'static str {
        match self {
            SettingScope::Everywhere => " everywhere",
            SettingScope::ThisProject => " in this project",
        }
    }
}

/// What to run so that a running Claude Code notices a change, or when it will.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Advice {
    #[strum(to_string = "In a running Claude Code, type /reload-skills.")]
    ReloadSkills,
    #[strum(to_string = "In a running Claude Code, type /reload-plugins.")]
    ReloadPlugins,
    /// The listing that a session was sent stays in its context.
    #[strum(to_string = "A running Claude Code obeys at once, \
                         but gets the tokens back only after /compact or a restart.")]
    TokensLater,
}
