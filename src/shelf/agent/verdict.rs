//! When a skill on another agent's shelf may be called unused: by the rule for Claude Code's, held
//! against that agent's sessions.

use super::row::OtherUsers;
use crate::agent::AgentId;
use crate::agent::inventory::AgentSkill;
use crate::shelf::Shelf;
use crate::shelf::credit::Tally;
use crate::shelf::verdict::{Evidence, Verdict};
use crate::skill::candidate::Scope;
use crate::time::Time;

pub struct Judge<'a> {
    shelf: &'a Shelf,
    /// The moment since which no use was missed.
    covered: Option<Time>,
    /// The agent's sessions in the window.
    sessions: usize,
    sessions_here: usize,
}

impl<'a> Judge<'a> {
    pub fn new(shelf: &'a Shelf, agent: AgentId) -> Judge<'a> {
        let mut judge = Judge {
            shelf,
            covered: shelf.covered_in(agent),
            sessions: 0,
            sessions_here: 0,
        };
        let project = shelf.setup().main_checkout();
        let starts = shelf.history_of(agent).map(|history| &history.starts);
        for &(started, place) in starts.into_iter().flatten() {
            if started >= shelf.inputs.window() {
                let place = place.map(|place| &shelf.inputs.history.places[place]);
                let is_here = place.is_some_and(|place| place.project == *project);
                judge.sessions += 1;
                judge.sessions_here += usize::from(is_here);
            }
        }
        judge
    }

    pub fn verdict(&self, skill: &AgentSkill, uses: &Tally, others: &OtherUsers) -> Verdict {
        let window = self.shelf.inputs.window();
        if uses.last >= Some(window) || !others.is_empty() {
            return Verdict::Used;
        }
        if !skill.status.is_live() {
            return Verdict::NotLoaded;
        }
        let signs = [skill.born, uses.first].into_iter().flatten();
        let evidence = Evidence {
            since: signs.min().unwrap_or(self.shelf.now()),
            sessions: match skill.scope {
                Scope::Project => self.sessions_here,
                _ => self.sessions,
            },
            last: uses.last,
            gone_copy_used: None,
        };
        let lack = evidence.lack(self.covered, window);
        lack.unwrap_or(Verdict::Unused)
    }
}

impl Shelf {
    /// The moment since which none of the agent's sessions was missed. `None` while the logs of
    /// any agent are unread, since a use may be in those.
    pub fn covered_in(&self, agent: AgentId) -> Option<Time> {
        let mut histories = self.inputs.history.others.iter();
        if !histories.all(|history| history.is_complete_since(self.inputs.window(), self.now())) {
            return None;
        }
        self.history_of(agent)?.covered(self.now())
    }
}

pub fn other_users(shelf: &Shelf, agent: AgentId, skill: &AgentSkill) -> OtherUsers {
    let window = Some(shelf.inputs.window());
    let mut users = OtherUsers::default();
    let Some(real) = &skill.real else {
        return users;
    };
    let claude_row = shelf.claude_row(skill);
    users.claude = claude_row.is_some_and(|row| row.last >= window);
    for history in &shelf.inputs.history.others {
        let other = history.agent;
        if other != agent && shelf.uses_in(other, Some(real), &skill.name).last >= window {
            users.agents.push(other);
        }
    }
    users
}
