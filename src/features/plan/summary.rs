//! What a change does, in one line's worth of data.

use crate::agent::AgentId;
use crate::agent::claude::settings::{FRACTION, SettingsLevel, State};
use crate::env::Env;
use crate::features::arrange::ArrangeSummary;
use crate::features::machines::MachineSummary;
use crate::features::moving::MoveSummary;
use crate::store::step::Step;
use crate::words::{count, some_of};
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

/// How a summary starts, in each tense.
struct Opening {
    order: &'static str,
    done: &'static str,
}

impl Summary {
    /// `archive deploy`. This is what the journal stores.
    pub fn as_order(&self, env: &Env) -> String {
        format!("{} {}", self.opening().order, self.object(env))
    }

    /// `archived deploy`.
    pub fn as_done(&self, env: &Env) -> String {
        format!("{} {}", self.opening().done, self.object(env))
    }

    fn opening(&self) -> Opening {
        let (order, done) = match self {
            Summary::SetState { .. } | Summary::SetFraction { .. } => ("set", "set"),
            Summary::SwitchPlugin { .. } | Summary::SwitchInAgent { .. } => ("turn", "turned"),
            Summary::Keep(_) => ("keep", "kept"),
            Summary::StopKeeping(_) => ("stop keeping", "stopped keeping"),
            Summary::Archive { .. } => ("archive", "archived"),
            Summary::Remove(_) => ("remove", "removed"),
            Summary::Restore(_) => ("restore", "restored"),
            Summary::BringBack(_) => ("bring back", "brought back"),
            Summary::LeaveDown(_) => ("leave", "left"),
            Summary::TakeBack { .. } => ("take back", "took back"),
            Summary::Create { .. } => ("create", "created"),
            Summary::Fix(steps) if steps.len() == 1 => ("fix:", "fix:"),
            Summary::Fix(_) => ("fix", "fixed"),
            Summary::Move(summary) => summary.verbs(),
            Summary::Install { .. } => ("install", "installed"),
            Summary::Update(_) => ("update", "updated"),
            Summary::Sync { .. } => ("sync", "synced"),
            Summary::HoldBack { .. } => ("hold", "held"),
            Summary::Machine(summary) => summary.verbs(),
            Summary::Arrange(summary) => summary.verbs(),
            Summary::Batch(Batch::Review, _) => ("review:", "review:"),
            Summary::Batch(Batch::Fit, _) => ("fit:", "fit:"),
        };
        Opening { order, done }
    }

    /// All that follows the opening.
    fn object(&self, env: &Env) -> String {
        match self {
            Summary::SetState {
                names,
                state,
                reach,
            } => {
                let reach = reach.map_or("", reach_suffix);
                format!("{} to {}{reach}", some_of(names), state.label())
            }
            Summary::SwitchPlugin { id, on, reach } => {
                let position = if *on { "on" } else { "off" };
                format!("the plugin {id} {position}{}", reach_suffix(*reach))
            }
            Summary::SetFraction { fraction, reach } => {
                format!("{FRACTION} to {fraction}{}", reach_suffix(*reach))
            }
            Summary::Keep(names)
            | Summary::StopKeeping(names)
            | Summary::Restore(names)
            | Summary::BringBack(names)
            | Summary::Update(names) => some_of(names),
            Summary::Archive {
                names,
                destinations,
            } => match destinations.as_slice() {
                [only] => format!("{} to {}", some_of(names), env.show(only)),
                _ => some_of(names),
            },
            Summary::LeaveDown(names) => format!("{} turned down", some_of(names)),
            Summary::TakeBack { change, names } => {
                format!("change {change} for {}", some_of(names))
            }
            Summary::Remove(names) => format!("{} to the trash", some_of(names)),
            Summary::Create { name, folder } => format!("{name} in {}", env.show(folder)),
            Summary::Move(summary) => summary.object(env),
            Summary::Fix(steps) => match steps.as_slice() {
                [only] => only.describe(env),
                _ => count(steps.len(), "problem"),
            },
            Summary::Install { names, folder } => {
                format!("{} to {}", some_of(names), env.show(folder))
            }
            Summary::Sync { skill, agents } => {
                format!("{} to {}", one_or_all(skill), some_of(agents))
            }
            Summary::SwitchInAgent {
                agent,
                names,
                on,
                reach,
            } => switched_in_agent(*agent, names, *on, *reach),
            Summary::HoldBack { skill, agents } => {
                format!("{} back from {}", one_or_all(skill), some_of(agents))
            }
            Summary::Machine(summary) => summary.object(env),
            Summary::Arrange(summary) => summary.object(),
            Summary::Batch(_, parts) => match parts.as_slice() {
                [only] => only.as_order(env),
                _ => count(parts.len(), "decision"),
            },
        }
    }
}

fn switched_in_agent(agent: AgentId, names: &[String], on: bool, reach: Reach) -> String {
    let position = if on { "on" } else { "off" };
    let place = match reach {
        Reach::Everywhere => "",
        Reach::ThisProject => ", for this project",
    };
    let names: indexmap::IndexSet<&String> = names.iter().collect();
    format!("{} {position} in {}{place}", some_of(names), agent.title())
}

fn one_or_all(skill: &Option<String>) -> &str {
    skill.as_deref().unwrap_or("skills")
}

fn reach_suffix(reach: Reach) -> &'static str {
    match reach {
        Reach::Everywhere => " everywhere",
        Reach::ThisProject => " in this project",
    }
}
