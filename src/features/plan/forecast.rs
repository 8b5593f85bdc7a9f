//! What each agent would load after a change, by its real discovery, and the remarks that follow.

use super::effect::Effect;
use super::preview::Preview;
use super::switch::SwitchRequest;
use super::{Advice, Plan};
use crate::agent::claude::discovery::Reader;
use crate::agent::inventory::{AgentSkill, Inventory};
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
use serde::Serialize;
use std::collections::BTreeSet;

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

/// What another agent has after a change.
#[derive(Clone, Debug, Serialize)]
pub struct AgentForecast {
    name: String,
    /// Where a sync puts its skills.
    folder: String,
    /// How many entries its listing has.
    skills: usize,
    /// The number of skills past which the user wants a warning.
    budget: Option<usize>,
    /// This and `over_budget` are `None` for an agent whose rules are not known.
    tokens: Option<usize>,
    over_budget: Option<usize>,
    /// The same in words, and whatever is wrong with it.
    #[serde(skip)]
    pub notes: Vec<String>,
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
            let mut forecast = AgentForecast {
                name: agent.name.clone(),
                folder: agent.folder.to_string_lossy().into_owned(),
                skills: 0,
                budget: agent.budget,
                tokens: None,
                over_budget: None,
                notes: Vec::new(),
            };
            if let Some(before) = agent.rules.and_then(|rules| shelf.inputs.inventory(rules)) {
                let after = before.load_again(&self.env, reader.view());
                let mut switches: Vec<&SwitchRequest> = plan.switches.iter().collect();
                switches.retain(|switch| switch.agent == after.agent);
                for switch in &switches {
                    switch.require_effect(&after, &self.env)?;
                }
                self.require_no_widening(&switches, before, reader.view())?;
                forecast.by_rules(before, &after);
            } else {
                forecast.by_count(Holdings::of_folders(agent, reader).count_names());
            }
            forecasts.push(forecast);
        }
        Ok(forecasts)
    }
}

impl AgentForecast {
    /// For an agent that was never run, of which only the skills in its folders are known.
    fn by_count(&mut self, skills: usize) {
        self.skills = skills;
        let note = format!(
            "{} sees {}, by its documentation.",
            self.name,
            count(skills, "skill")
        );
        self.notes.push(note);
        self.note_users_budget(skills);
    }

    fn by_rules(&mut self, before: &Inventory, after: &Inventory) {
        self.skills = after.listing.entries.len();
        self.tokens = Some(after.listing.cost.tokens);
        self.over_budget = Some(after.over_budget().count());

        let agent = &self.name;
        let notes = &mut self.notes;
        let is_own = |skill: &&AgentSkill| skill.scope == Scope::Bundled;
        let mut skills = count(self.skills, "skill");
        if let own @ 1.. = after.entries().filter(is_own).count() {
            skills += &format!(", with {own} of its own");
        }
        let old_cost = tokens(before.listing.cost.tokens);
        let new_cost = tokens(after.listing.cost.tokens);
        let mut cost = format!("{new_cost} tokens a session");
        if old_cost != new_cost {
            cost += &format!(", from {old_cost}");
        }
        notes.push(format!("{agent} lists {skills}: {cost}."));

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

        let users = after.skills.iter().filter(|skill| !is_own(skill));
        let offered = users.filter(|skill| skill.status.wants_description());
        self.note_users_budget(offered.count());
    }

    fn note_users_budget(&mut self, skills: usize) {
        if let Some(budget) = self.budget
            && skills > budget
        {
            self.notes.push(format!(
                "{} has {}, past its budget of {budget} in your config, \
                 which does not count its own. Some can be held back.",
                self.name,
                count(skills, "skill")
            ));
        }
    }
}
