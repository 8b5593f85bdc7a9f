//! What the user is told of a change, beside its steps: its summary, notes, question and advice.

use crate::agent::claude::settings::SettingsLevel;
use std::fmt;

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
