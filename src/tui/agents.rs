//! The lines of the Agents page: how each other agent on this machine stands with one skill.

use super::action::Command;
use crate::agent::inventory::AgentSkill;
use crate::features::plan::switch::SwitchRequest;
use crate::features::plan::{Request, SettingScope};
use crate::features::sync::{self, Sharing, sharing};
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Scope;
use crate::source::agents::SyncTarget;
use crate::words::tokens;

pub struct AgentShare<'a> {
    pub agent: &'a SyncTarget,
    /// `None` if `sync` does not deal with this row.
    sharing: Option<Sharing>,
    /// The skill as the agent loads it, if its rules are known.
    loaded: Option<&'a AgentSkill>,
    row: &'a Row,
    shelf: &'a SurveyedShelf,
}

impl<'a> AgentShare<'a> {
    /// One for each agent that is installed, and has this skill or could be given it.
    pub fn all(shelf: &'a SurveyedShelf, row: &'a Row) -> Vec<AgentShare<'a>> {
        let scope = match row.candidate.scope {
            Scope::Project => Scope::Project,
            _ => Scope::User,
        };
        let mut shares = Vec::new();
        for agent in shelf.survey.agents.iter() {
            if !agent.found || agent.scope != scope {
                continue;
            }
            let sharing = sharing::sharing(shelf, row, agent);
            let loaded = sync::as_loaded_by(shelf, row, agent);
            if sharing.is_some() || loaded.is_some() {
                shares.push(AgentShare {
                    agent,
                    sharing,
                    loaded,
                    row,
                    shelf,
                });
            }
        }
        shares
    }

    pub fn is_on(&self) -> bool {
        match self.loaded {
            Some(skill) => skill.status.is_live(),
            None => matches!(self.sharing, Some(Sharing::Synced | Sharing::Through(_))),
        }
    }

    /// Such as "listed, ~40 tokens" or "held back".
    pub fn status(&self) -> String {
        let env = self.shelf.env();
        match (self.loaded, &self.sharing) {
            (Some(skill), _) => match skill.reason(env) {
                Some(_) => skill.status_and_reason(env),
                None => format!("listed, {} tokens", tokens(skill.cost.tokens)),
            },
            (None, Some(sharing)) => sharing.text(env),
            (None, None) => String::new(),
        }
    }

    /// Uses the agent's own switch if it has the skill. Otherwise gives it, or holds it back.
    pub fn toggle(&self) -> Command {
        let request = match (self.agent.rules, self.loaded, &self.sharing) {
            (Some(agent), Some(skill), _) => {
                let switch = SwitchRequest::toggling(agent, &[skill], SettingScope::Everywhere);
                Some(Request::new(move |draft| draft.switch_in_agent(&switch)).about_claude())
            }
            (_, _, Some(sharing)) => crate::features::sync::toggle(self.row, self.agent, sharing),
            (_, _, None) => None,
        };
        let is_user_only = matches!(
            (self.loaded, &self.sharing),
            (None, Some(Sharing::UserOnly))
        );
        match request {
            Some(request) if is_user_only => Command::confirm(request),
            Some(request) => Command::make(request),
            None => Command::say(format!(
                "Nothing to switch for {}: {}.",
                self.agent.name,
                self.status()
            )),
        }
    }
}
