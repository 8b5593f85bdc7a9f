//! The lines of the Agents page: how each other agent on this machine stands with one skill.

use super::command::Command;
use crate::app::jobs::{Confirmation, Job};
use crate::plan::{self, Sharing, toggles};
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::source::agents::Agent;

pub struct AgentShare<'a> {
    pub agent: &'a Agent,
    pub sharing: Sharing,
    row: &'a Row,
    shelf: &'a SurveyedShelf,
}

impl<'a> AgentShare<'a> {
    /// One for each agent that is installed and could be given this skill.
    pub fn all(shelf: &'a SurveyedShelf, row: &'a Row) -> Vec<AgentShare<'a>> {
        let mut shares = Vec::new();
        for agent in shelf.survey.agents.iter().filter(|agent| agent.found) {
            if let Some(sharing) = plan::sharing(shelf, row, agent) {
                shares.push(AgentShare {
                    agent,
                    sharing,
                    row,
                    shelf,
                });
            }
        }
        shares
    }

    /// Such as "has it" or "held back".
    pub fn status(&self) -> String {
        self.sharing.text(self.shelf.env())
    }

    /// Gives the skill to the agent, or holds it back.
    pub fn toggle(&self) -> Command {
        match toggles::sharing(self.row, self.agent, &self.sharing) {
            Some(request) => Command::submit(Job::Make(request, Confirmation::Plain)),
            None => Command::say(format!(
                "Nothing to switch for {}: {}.",
                self.agent.name,
                self.status()
            )),
        }
    }
}
