//! What each agent would load after a change, by its real discovery, and the remarks that follow.

use super::effect::Effect;
use super::switch::SwitchRequest;
use super::{Advice, Plan, Rejection, Remarks};
use crate::agent::claude::discovery::Reader;
use crate::agent::inventory::Inventory;
use crate::agent::listing::Listing;
use crate::agent::outcome::Status;
use crate::agent::setup::Setup;
use crate::app::App;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::source::agents::{Agent, Holdings};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Forecast {
    /// What discovery found on the disk as the change would leave it.
    pub setup: Setup,
    pub listing: Listing,
    pub effect: Effect,
}

impl Forecast {
    /// `reader` has the disk as the change would leave it.
    pub fn new(shelf: &SurveyedShelf, reader: &Reader) -> Forecast {
        let setup = if reader.view().is_the_disk() {
            shelf.setup().clone()
        } else {
            shelf.setup().find_again(reader)
        };
        let listing = setup.listing(shelf.now());
        let effect = Effect::between(&shelf.listing, &listing);
        Forecast {
            setup,
            listing,
            effect,
        }
    }

    /// These hold for any kind of change, an undo too.
    pub fn add_remarks(&self, shelf: &SurveyedShelf, remarks: &mut Remarks) {
        self.note_takeovers(shelf, remarks);
        // The advice is about a running Claude Code.
        if !shelf.agent().is_main() {
            return;
        }
        if self.has_new_skills_folder(shelf) {
            remarks.advice.insert(Advice::ReloadSkills);
        }
        if plugins_differ(shelf.setup(), &self.setup) {
            remarks.advice.insert(Advice::ReloadPlugins);
        }
        if self.effect.is_gain() && !remarks.advice.contains(&Advice::ReloadPlugins) {
            remarks.advice.insert(Advice::TokensLater);
        }
    }

    /// A copy that was shadowed runs once the winner is out of its way.
    fn note_takeovers(&self, shelf: &SurveyedShelf, remarks: &mut Remarks) {
        for (candidate, outcome) in self.setup.candidates.iter().zip(&self.listing.outcomes) {
            let was_shadowed = shelf
                .row(&SkillKey::of(candidate))
                .is_some_and(|row| row.outcome.status == Status::Shadowed);
            if was_shadowed && outcome.status.is_live() {
                let id = format!("{}/{}", candidate.scope.as_str(), outcome.name);
                remarks
                    .notes
                    .insert(format!("{id} was shadowed, and now takes over."));
            }
        }
    }

    /// A running Claude Code watches only the skills and commands folders that it found at its start.
    fn has_new_skills_folder(&self, shelf: &SurveyedShelf) -> bool {
        self.setup.candidates.iter().any(|candidate| {
            candidate.root.as_ref().is_some_and(|root| {
                let folder = root.dir.join(candidate.kind.folder());
                !shelf.survey.folders.contains(&folder)
            })
        })
    }
}

fn plugins_differ(before: &Setup, after: &Setup) -> bool {
    // A built-in plugin has a switch, but is not among the installed ones.
    enabled_plugins(before) != enabled_plugins(after)
        || before.settings.plugins() != after.settings.plugins()
}

fn enabled_plugins(setup: &Setup) -> BTreeSet<&str> {
    let enabled = setup.plugins.iter().filter(|plugin| setup.is_on(plugin));
    enabled.map(|plugin| plugin.id.as_str()).collect()
}

#[derive(Clone, Debug)]
pub struct AgentForecast {
    pub name: String,
    /// Where a sync puts its skills.
    pub folder: PathBuf,
    /// The number of skills past which the user wants a warning.
    pub budget: Option<usize>,
    pub contents: AgentContents,
}

#[derive(Clone, Debug)]
pub enum AgentContents {
    /// By the agent's real rules.
    Known {
        before: Arc<Inventory>,
        after: Arc<Inventory>,
    },
    /// The skills in the folders of an agent that was never run.
    Counted(usize),
}

impl AgentForecast {
    /// How many entries its listing has.
    pub fn skills(&self) -> usize {
        match &self.contents {
            AgentContents::Known { after, .. } => after.listing.entries.len(),
            AgentContents::Counted(skills) => *skills,
        }
    }

    /// The user's budget and the number of skills, if that is past it. The agent's own do not count.
    pub fn past_users_budget(&self) -> Option<(usize, usize)> {
        let skills = match &self.contents {
            AgentContents::Known { after, .. } => {
                let offered = after
                    .skills
                    .iter()
                    .filter(|skill| skill.status.summary().wants_description());
                offered
                    .filter(|skill| skill.scope != Scope::Bundled)
                    .count()
            }
            AgentContents::Counted(skills) => *skills,
        };
        let budget = self.budget?;
        (skills > budget).then_some((budget, skills))
    }
}

impl App {
    /// One for each agent that the plan is about. Fails if a switch would have no effect.
    pub fn forecast_agents(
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
                        switch.require_effect(&after, &self.env)?;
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
}
