//! What the other agents' logs say of a skill.

use super::credit::others::Original;
use super::credit::{Credits, Tally};
use super::inputs::Inputs;
use super::{Row, Shelf};
use crate::agent::other::OtherAgent;
use crate::skill::candidate::Candidate;
use crate::usage::history::others::{AgentHistory, LogState};
use std::path::Path;
use std::sync::Arc;

/// Another agent's uses of a row's skill, through any link or synced copy.
#[derive(Clone, Debug)]
pub struct OtherUses {
    pub agent: OtherAgent,
    pub tally: Arc<Tally>,
    /// Whether one of them is in the window.
    pub is_recent: bool,
}

/// One for each agent that has ever used the skill.
pub(super) fn of(inputs: &Inputs, credits: &Credits, candidate: &Candidate) -> Vec<OtherUses> {
    let mut found = Vec::new();
    if !credits.others.is_empty()
        && let Some(original) = Original::of(inputs, candidate)
    {
        for &agent in credits.others.keys() {
            let tally = credits.tally_in(agent, &original);
            if let Some(last) = tally.last {
                let is_recent = last >= inputs.window();
                found.push(OtherUses {
                    agent,
                    tally,
                    is_recent,
                });
            }
        }
    }
    found
}

impl Shelf {
    /// The agent's uses of the skill whose `SKILL.md` or folder has this real path. A skill with no path, which is
    /// built in, goes by its name.
    pub fn uses_in(&self, agent: OtherAgent, real_path: Option<&Path>, name: &str) -> Arc<Tally> {
        let original = match real_path {
            Some(path) => Original::at(&self.inputs, path),
            None => Original::Named(name.into()),
        };
        self.credits.tally_in(agent, &original)
    }

    /// `None` if the agent is not installed, and has left no record.
    pub fn history_of(&self, agent: OtherAgent) -> Option<&AgentHistory> {
        let mut others = self.inputs.history.others.iter();
        others.find(|history| history.agent == agent)
    }

    pub fn log_state(&self, agent: OtherAgent) -> LogState {
        self.history_of(agent)
            .map_or(LogState::NoLogs, AgentHistory::state)
    }
}

impl Row {
    /// The other agents that have used it within the window.
    pub fn used_in(&self) -> impl Iterator<Item = OtherAgent> {
        let recent = self.other_uses.iter().filter(|uses| uses.is_recent);
        recent.map(|uses| uses.agent)
    }
}
