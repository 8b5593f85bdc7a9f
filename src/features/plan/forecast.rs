//! What each agent would load after a change, by its real discovery, and the remarks that follow.

use super::effect::Effect;
use super::preview::Preview;
use super::switch::SwitchRequest;
use super::{Advice, Plan};
use crate::agent::claude::discovery::Reader;
use crate::agent::inventory::Inventory;
use crate::agent::listing;
use crate::agent::outcome::Status;
use crate::agent::setup::Setup;
use crate::app::App;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::source::agents::{Holdings, SyncTarget};
use crate::words::{count, some_of, tokens};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

impl Preview {
    /// `reader` has the disk as the change would leave it. The remarks that this adds hold for any
    /// kind of change, an undo too.
    pub fn new(shelf: &SurveyedShelf, mut plan: Plan, reader: &Reader) -> Preview {
        let setup = if reader.view().is_the_disk() {
            shelf.setup().clone()
        } else {
            shelf.setup().find_again(reader)
        };
        let listing = setup.listing(shelf.now());
        let mut effect = Effect::between(&shelf.listing, &listing);
        if let Some((old_name, new_name)) = &plan.renamed {
            effect.allow_for_rename(&shelf.listing, old_name, new_name);
        }
        plan.change.saving = Some(effect.saving());
        let mut preview = Preview {
            plan,
            effect,
            setup,
            listing,
            agents: Vec::new(),
        };
        preview.note_takeovers(shelf);
        if shelf.agent().is_main() {
            preview.advise_running_sessions(shelf);
        }
        preview
    }

    fn advise_running_sessions(&mut self, shelf: &SurveyedShelf) {
        if self.has_new_skills_folder(shelf) {
            self.plan.advice.insert(Advice::ReloadSkills);
        }
        if plugins_differ(shelf.setup(), &self.setup) {
            self.plan.advice.insert(Advice::ReloadPlugins);
        }
        if self.effect.is_gain() && !self.plan.advice.contains(&Advice::ReloadPlugins) {
            self.plan.advice.insert(Advice::TokensLater);
        }
    }

    /// A copy that was shadowed runs once the winner is out of its way.
    fn note_takeovers(&mut self, shelf: &SurveyedShelf) {
        for (candidate, outcome) in self.setup.candidates.iter().zip(&self.listing.outcomes) {
            let was_shadowed = shelf
                .row(&SkillKey::of(candidate))
                .is_some_and(|row| row.outcome.status == Status::Shadowed);
            if was_shadowed && outcome.status.is_live() {
                let id = format!("{}/{}", candidate.scope.as_str(), outcome.name);
                self.plan
                    .notes
                    .push(format!("{id} was shadowed, and now takes over."));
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
                    .filter(|skill| skill.status.wants_description());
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
    ) -> Result<Vec<AgentForecast>> {
        let mut agents: Vec<&SyncTarget> = plan.agents.iter().collect();
        for switch in &plan.switches {
            let is_switched = |agent: &&SyncTarget| agent.rules == Some(switch.agent);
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

impl AgentForecast {
    /// What the agent has after the change, and whatever is wrong with that.
    pub fn notes(&self) -> Vec<String> {
        let agent = &self.name;
        let skills = count(self.skills(), "skill");
        let mut notes = Vec::new();
        match &self.contents {
            AgentContents::Counted(_) => {
                notes.push(format!("{agent} sees {skills}, by its documentation."))
            }
            AgentContents::Known { before, after } => {
                let own = after
                    .entries()
                    .filter(|skill| skill.scope == Scope::Bundled)
                    .count();
                let mut cost = format!("{} tokens a session", tokens(after.listing.cost.tokens));
                if tokens(before.listing.cost.tokens) != tokens(after.listing.cost.tokens) {
                    cost += &format!(", from {}", tokens(before.listing.cost.tokens));
                }
                let own = match own {
                    0 => String::new(),
                    _ => format!(", with {own} of its own"),
                };
                notes.push(format!("{agent} lists {skills}{own}: {cost}."));
                let statuses = after.skills.iter().map(|skill| skill.status);
                let losses = listing::losses(statuses).join(", ");
                if !losses.is_empty() {
                    notes.push(format!(
                        "{agent} is over its budget: {losses}. `--only` gives it fewer."
                    ));
                }
                let shared = after.entries().filter(|skill| skill.shared_name.is_some());
                let shared: BTreeSet<&str> = shared.map(|skill| skill.name.as_str()).collect();
                if !shared.is_empty() {
                    notes.push(format!(
                        "{agent} has several skills named {} here, and typing that name loads none. \
                         `--hold` or `rename` one.",
                        some_of(shared)
                    ));
                }
                // Such as a folder that it stops searching. What was so before is a warning already.
                for warning in after.warnings.difference(&before.warnings) {
                    notes.push(warning.text.clone());
                }
            }
        }
        if let Some((budget, skills)) = self.past_users_budget() {
            notes.push(format!(
                "{agent} has {}, past its budget of {budget} in your config, \
                 which does not count its own. Some can be held back.",
                count(skills, "skill")
            ));
        }
        notes
    }
}
