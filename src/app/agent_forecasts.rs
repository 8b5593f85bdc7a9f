//! Runs the discovery of other agents over the disk as a change would leave it.

use super::App;
use crate::agent::claude::discovery::Reader;
use crate::agent::inventory::Inventory;
use crate::disk::View;
use crate::plan::agent_forecast::{AgentContents, AgentForecast};
use crate::plan::{Plan, Rejection, SwitchRejection, SwitchRequest};
use crate::shelf::survey::SurveyedShelf;
use crate::source::agents::{Agent, Holdings};
use std::sync::Arc;

impl App {
    /// One for each agent that the plan is about. Fails if a switch would have no effect.
    pub(super) fn forecast_agents(
        &self,
        shelf: &SurveyedShelf,
        plan: &Plan,
        reader: &Reader,
    ) -> Result<Vec<AgentForecast>, Rejection> {
        let mut agents: Vec<&Agent> = plan.agents.iter().collect();
        for switch in &plan.switches {
            let is_switched = |agent: &&Agent| agent.rules == Some(switch.agent);
            if !agents.iter().any(is_switched) {
                agents.extend(shelf.survey.agents.iter().find(is_switched));
            }
        }

        let mut forecasts = Vec::new();
        for agent in agents {
            let inventory = agent.rules.and_then(|rules| shelf.inputs.inventory(rules));
            let contents = match inventory.cloned() {
                Some(before) => {
                    let after = before.load_again(&self.env, reader.view());
                    let mut switches: Vec<&SwitchRequest> = plan.switches.iter().collect();
                    switches.retain(|switch| switch.agent == after.agent);
                    for switch in &switches {
                        switch.require_effect(&after)?;
                    }
                    self.require_no_widening(&switches, &before, reader.view())?;
                    AgentContents::Known {
                        before,
                        after: Arc::new(after),
                    }
                }
                None => AgentContents::Counted(Holdings::of_folders(agent, reader).count_names()),
            };
            forecasts.push(AgentForecast {
                name: agent.name.clone(),
                folder: agent.folder.clone(),
                budget: agent.budget,
                contents,
            });
        }
        Ok(forecasts)
    }

    /// The user's config is merged with each project's, so all known projects are tried.
    fn require_no_widening(
        &self,
        switches: &[&SwitchRequest],
        inventory: &Inventory,
        after: &View,
    ) -> Result<(), Rejection> {
        let Some(switch) = switches.first() else {
            return Ok(());
        };
        let lifted: Vec<&str> = switches
            .iter()
            .flat_map(|switch| switch.lifted(inventory))
            .collect();
        for env in [&*self.env].into_iter().chain(&self.starts_elsewhere()) {
            if let Some(name) = inventory.widened(env, self.reader.view(), after, &lifted) {
                let folder = env.cwd.clone();
                return Err(switch.reject(SwitchRejection::Widens { name, folder }));
            }
        }
        Ok(())
    }
}
