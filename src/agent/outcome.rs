//! What comes of one candidate in any agent: the state that it is set to, and its status.

use super::reason::Reason;
use crate::skill::candidate::Candidate;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// What an agent does with a skill. Its `State` is what the settings ask for, and is only one
/// of the things that decide this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    /// The model sees its name and its description.
    #[default]
    Listed,
    /// The model sees only its name, because the settings say so.
    NameOnly,
    /// The model sees only its name, because the description does not fit the budget.
    Dropped,
    /// The user can type it, but the model is not told of it.
    Manual,
    /// It loads later in a session, if at all.
    Dormant,
    /// Another skill takes its place.
    Shadowed,
    Off,
    /// It cannot be loaded.
    Broken,
    /// The budget leaves room for only a part of its description.
    Cut,
    /// The budget leaves no room for it. The user can still ask for it.
    LeftOut,
    /// Several files have its name, and which one is listed can change from run to run.
    Race,
    /// It would load if the user had told the agent to trust the project.
    Untrusted,
    /// The agent finds the file, and will not take it.
    Refused,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    pub fn in_listing(self) -> bool {
        matches!(
            self,
            Status::Listed | Status::NameOnly | Status::Dropped | Status::Cut | Status::Race
        )
    }

    pub fn is_over_budget(self) -> bool {
        matches!(self, Status::Dropped | Status::Cut | Status::LeftOut)
    }

    /// Whether its description is in the listing, or would be if the budget had room.
    pub fn wants_description(self) -> bool {
        self.is_over_budget() || matches!(self, Status::Listed | Status::Race)
    }

    pub fn is_broken(self) -> bool {
        matches!(self, Status::Broken | Status::Refused)
    }

    /// Whether anyone could run it, now or once it wakes.
    pub fn is_live(self) -> bool {
        !self.is_broken() && !matches!(self, Status::Shadowed | Status::Off | Status::Untrusted)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The name that it answers to: `web:deploy` where a clash qualifies it.
    pub name: String,
    /// The folder that qualifies the name.
    pub qualifier: Option<String>,
    /// It is qualified because its alias is taken, though its name is free.
    pub only_alias_clashes: bool,
    /// A second name, from its frontmatter.
    pub alias: Option<String>,
    pub state: State,
    /// The settings file that sets the state, if one does.
    pub state_file: Option<PathBuf>,
    /// Our mod takes its description away before the budget is shared out, and the rest afterwards.
    pub is_trimmed_by_mod: bool,
    pub status: Status,
    /// Why the status is not `Listed`.
    pub reason: Option<Reason>,
    /// The index of the candidate that `/name` runs in its place.
    pub typed_runs: Option<usize>,
    /// Several skills have its name, so that typing it runs none.
    pub is_name_shared: bool,
    /// It is off, but only for the model.
    pub runs_when_typed_though_off: bool,
    /// It loads, and the agent has no way for its model to call what it is not told of.
    pub is_beyond_model: bool,
}

impl Outcome {
    /// Where every candidate starts, before any rule has been applied.
    pub fn listed(candidate: &Candidate) -> Outcome {
        Outcome {
            name: candidate.name.to_string(),
            ..Outcome::default()
        }
    }

    pub(super) fn demote(&mut self, status: Status, reason: Reason) {
        self.status = status;
        self.reason = Some(reason);
    }
}

/// How much of a skill the settings allow, from the most to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    #[default]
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
