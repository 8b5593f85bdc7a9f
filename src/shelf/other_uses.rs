//! What the other agents' logs say of a skill.

use super::credit::others::Original;
use super::credit::{Credits, Tally};
use super::{Inputs, Row, Shelf};
use crate::agent::AgentId;
use crate::agent::claude::CLAUDE;
use crate::skill::candidate::Candidate;
use crate::usage::history::others::{AgentHistory, LogState};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Another agent's uses of a row's skill, through any link or synced copy.
#[derive(Clone, Debug)]
pub struct OtherUses {
    pub agent: AgentId,
    pub tally: Arc<Tally>,
    /// Whether one of them is in the window.
    pub is_recent: bool,
}

/// One for each agent that has ever used the skill.
pub(super) fn of(inputs: &Inputs, credits: &Credits, candidate: &Candidate) -> Vec<OtherUses> {
    let mut found = Vec::new();
    if let Some(row) = inputs.claude_row(candidate)
        && let Some(last) = row.last
    {
        // Claude Code's counter may know of a later use than its transcripts.
        let tally = Arc::new(Tally {
            last: Some(last),
            ..Tally::clone(&row.uses)
        });
        found.push(OtherUses {
            agent: CLAUDE,
            tally,
            is_recent: last >= inputs.window(),
        });
    }
    if !credits.others.is_empty()
        && let Some(original) = Original::of(inputs, candidate)
    {
        for &agent in credits.others.keys() {
            let tally = credits.tally_in(agent, &original);
            if let Some(last) = tally.last
                && agent != inputs.setup.agent
            {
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

/// The agents whose logs have not all been read, and what each finds.
pub(super) struct UnreadAgents<'a> {
    inputs: &'a Inputs,
    /// With `None` if its skills have not been looked for.
    agents: Vec<(AgentId, Option<Found<'a>>)>,
}

/// What an agent finds from the current folder.
struct Found<'a> {
    skills: FxHashSet<Original>,
    searched: &'a [PathBuf],
}

impl<'a> UnreadAgents<'a> {
    pub fn of(inputs: &'a Inputs) -> UnreadAgents<'a> {
        let mut agents = Vec::new();
        for history in &inputs.history.others {
            if !history.is_complete_since(inputs.window(), inputs.now) {
                agents.push((history.agent, Found::by(inputs, history.agent)));
            }
        }
        UnreadAgents { inputs, agents }
    }

    /// The first of them that finds the skill, or may.
    pub fn finding(&self, candidate: &Candidate) -> Option<AgentId> {
        if self.agents.is_empty() {
            return None;
        }
        let original = Original::of(self.inputs, candidate)?;
        let may_have =
            |found: &Found<'_>| found.skills.contains(&original) || !found.covers(candidate);
        let mut agents = self.agents.iter();
        let (agent, _) = agents.find(|(_, found)| found.as_ref().is_none_or(may_have))?;
        Some(*agent)
    }
}

impl<'a> Found<'a> {
    fn by(inputs: &'a Inputs, agent: AgentId) -> Option<Found<'a>> {
        let inventory = inputs.inventory(agent)?;
        let files = inventory
            .skills
            .iter()
            .filter_map(|skill| skill.real.as_deref());
        Some(Found {
            skills: files.map(|file| Original::at(inputs, file)).collect(),
            searched: &inventory.folders,
        })
    }

    /// What the agent finds in another project is not known.
    fn covers(&self, candidate: &Candidate) -> bool {
        let was_searched = |project| {
            self.searched
                .iter()
                .any(|folder| folder.starts_with(project))
        };
        candidate.project().is_none_or(was_searched)
    }
}

impl Shelf {
    /// The agent's uses of the skill whose `SKILL.md` or folder has this real path. A skill with no path, which is
    /// built in, goes by its name.
    pub fn uses_in(&self, agent: AgentId, real_path: Option<&Path>, name: &str) -> Arc<Tally> {
        let original = match real_path {
            Some(path) => Original::at(&self.inputs, path),
            None => Original::Named(name.into()),
        };
        self.credits.tally_in(agent, &original)
    }

    /// `None` if the agent is not installed, and has left no record.
    pub fn history_of(&self, agent: AgentId) -> Option<&AgentHistory> {
        let mut others = self.inputs.history.others.iter();
        others.find(|history| history.agent == agent)
    }

    pub fn log_state(&self, agent: AgentId) -> LogState {
        self.history_of(agent)
            .map_or(LogState::NoLogs, AgentHistory::state)
    }
}

impl Row {
    /// The other agents that have used it within the window.
    pub fn used_in(&self) -> impl Iterator<Item = AgentId> {
        let recent = self.other_uses.iter().filter(|uses| uses.is_recent);
        recent.map(|uses| uses.agent)
    }
}
