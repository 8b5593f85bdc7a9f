//! Turns skills off or on in another agent, through that agent's own config.

use crate::agent::AgentId;
use crate::agent::inventory::AgentSkill;
use crate::agent::outcome::State;
use crate::agent::switch::Switching;
use crate::error::refuse;
use crate::features::plan::draft::Draft;
use crate::features::plan::switch::SwitchRequest;
use crate::features::plan::{SettingScope, Summary, UNCHANGED};
use crate::skill::candidate::Scope;
use crate::words::some_of;
use anyhow::Result;
use indexmap::IndexSet;
use std::collections::HashSet;

impl<'a> Draft<'a> {
    pub fn switch_in_agent(&mut self, request: &SwitchRequest) -> Result<Summary> {
        let shelf = self.shelf;
        let env = shelf.env();
        let title = request.agent.title();
        let on = match request.state {
            State::On => true,
            State::Off => false,
            other => {
                let state = other.label();
                let message = format!("{title} has no state {state}: its states are on and off");
                return Err(refuse(message, UNCHANGED));
            }
        };
        let (Some(inventory), Some(configs)) = (
            shelf.inputs.inventory(request.agent),
            shelf.survey.agent_configs.get(&request.agent),
        ) else {
            let folder = env.show(&request.agent.folder(env));
            let message = format!("{title} is not installed: {folder} is not there");
            return Err(refuse(message, UNCHANGED));
        };
        let mut skills = request.skills_in(inventory);
        if let [only] = skills[..]
            && only.is_refused()
        {
            let reason = only.reason(env).unwrap_or_default();
            let message = format!("{title} does not load {}: {reason}", only.name);
            return Err(refuse(message, UNCHANGED));
        }
        skills.retain(|skill| !skill.is_refused());
        let names: IndexSet<String> = skills.iter().map(|skill| skill.name.clone()).collect();
        let switched = SwitchRequest {
            skills: skills.iter().map(|skill| skill.key()).collect(),
            ..request.clone()
        };

        skills.retain(|skill| skill.is_off() == on);
        let mut project = None;
        if request.extent == SettingScope::ThisProject {
            self.root_for(Scope::Project)?;
            project = Some(shelf.setup().project());
        }
        let switching = Switching {
            env: shelf.env(),
            inventory,
            configs,
            skills: &skills,
            on,
            project,
        };
        for edit in switching.edits()? {
            self.push(edit);
        }
        self.plan.switches.push(switched);
        let position = if on { "on" } else { "off" };
        let mut object = format!("{} {position} in {title}", some_of(names));
        if request.extent == SettingScope::ThisProject {
            object += ", for this project";
        }
        Ok(Summary::new("turn", "turned", object))
    }

    /// Turns off whatever has one of these names in the agent.
    pub fn switch_off_named(&mut self, agent: AgentId, names: &HashSet<&str>) -> Result<()> {
        let skills = self.named_in(agent, names).into_iter();
        self.switch_in_agent(&SwitchRequest {
            agent,
            skills: skills.map(AgentSkill::key).collect(),
            state: State::Off,
            extent: SettingScope::Everywhere,
        })?;
        Ok(())
    }

    /// Takes back what `switch_off_named` wrote. Any other rule that turns them off stays in force.
    pub fn unswitch_named(&mut self, agent: AgentId, names: &HashSet<&str>) {
        let shelf = self.shelf;
        let (Some(inventory), Some(configs)) = (
            shelf.inputs.inventory(agent),
            shelf.survey.agent_configs.get(&agent),
        ) else {
            return;
        };
        let switching = Switching {
            env: shelf.env(),
            inventory,
            configs,
            skills: &self.named_in(agent, names),
            on: true,
            project: None,
        };
        // What cannot be switched on was not switched off either.
        for edit in switching.edits().unwrap_or_default() {
            let file = edit.removes_from();
            if file.is_some_and(|file| file.starts_with(agent.folder(shelf.env()))) {
                self.push(edit);
            }
        }
    }

    /// Whether the agent has a skill of this name that is off.
    pub fn is_off_in(&self, agent: AgentId, name: &str) -> bool {
        let skills = self.named_in(agent, &HashSet::from([name]));
        skills.into_iter().any(AgentSkill::is_off)
    }

    fn named_in(&self, agent: AgentId, names: &HashSet<&str>) -> Vec<&'a AgentSkill> {
        let Some(inventory) = self.shelf.inputs.inventory(agent) else {
            return Vec::new();
        };
        let skills = inventory.skills.iter();
        skills
            .filter(|skill| names.contains(skill.name.as_str()) && !skill.is_refused())
            .collect()
    }
}
