//! What a change does, in one line's worth of data.

use super::moving::MoveSummary;
use super::{ArrangeSummary, MachineSummary};
use crate::agent::AgentId;
use crate::agent::claude::settings::{SettingsLevel, State};
use crate::change::Step;
use std::path::PathBuf;

/// A bare `Vec<String>` holds the names of the skills concerned.
#[derive(Clone, Debug)]
pub enum Summary {
    /// `reach` is `None` if it differs from skill to skill.
    SetState {
        names: Vec<String>,
        state: State,
        reach: Option<Reach>,
    },

    SwitchPlugin {
        id: String,
        on: bool,
        reach: Reach,
    },
    SetFraction {
        fraction: f64,
        reach: Reach,
    },
    Keep(Vec<String>),
    StopKeeping(Vec<String>),
    Archive {
        names: Vec<String>,
        destinations: Vec<PathBuf>,
    },
    Remove(Vec<String>),
    Restore(Vec<String>),
    BringBack(Vec<String>),
    LeaveDown(Vec<String>),
    TakeBack {
        change: i64,
        names: Vec<String>,
    },
    Create {
        name: String,
        folder: PathBuf,
    },
    /// One step for each problem.
    Fix(Vec<Step>),
    Move(MoveSummary),
    Install {
        names: Vec<String>,
        folder: PathBuf,
    },
    Update(Vec<String>),
    /// `skill` is `None` for the whole shelf.
    Sync {
        skill: Option<String>,
        agents: Vec<String>,
    },
    SwitchInAgent {
        agent: AgentId,
        names: Vec<String>,
        on: bool,
        reach: Reach,
    },
    HoldBack {
        skill: Option<String>,
        agents: Vec<String>,
    },
    Machine(MachineSummary),
    Arrange(ArrangeSummary),
    Batch(Batch, Vec<Summary>),
}

/// The feature that made several decisions into one change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batch {
    Review,
    Fit,
}

/// Where a setting applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Everywhere,
    ThisProject,
}

impl Reach {
    pub fn of(level: SettingsLevel) -> Reach {
        if level == SettingsLevel::User {
            Reach::Everywhere
        } else {
            Reach::ThisProject
        }
    }
}
