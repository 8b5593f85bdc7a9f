//! The four values that `skillOverrides` can give a skill.

use serde::{Deserialize, Serialize};

/// How much of a skill the settings allow, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    On,
    /// Listed without its description.
    NameOnly,
    /// Not listed, but the user can type it.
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
        match self {
            State::On => "on",
            State::NameOnly => "name-only",
            State::UserInvocableOnly => "user-invocable-only",
            State::Off => "off",
        }
    }

    /// The shorter name that the user types and reads.
    pub fn label(self) -> &'static str {
        match self {
            State::UserInvocableOnly => "user-only",
            State::On | State::NameOnly | State::Off => self.as_str(),
        }
    }

    /// One step down, and round again from the top.
    pub fn next(self) -> State {
        match self {
            State::On => State::NameOnly,
            State::NameOnly => State::UserInvocableOnly,
            State::UserInvocableOnly => State::Off,
            State::Off => State::On,
        }
    }
}
