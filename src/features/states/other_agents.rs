//! Turns skills off or on in another agent, through that agent's own config.

use crate::agent::AgentId;
use crate::agent::claude::settings::State;
use crate::agent::inventory::{AgentSkill, AgentStatus, Inventory};
use crate::agent::switch::{SwitchObstacle, Switching};
use crate::env::Env;
use crate::features::plan::draft::Draft;
use crate::features::plan::{Reach, Rejection, Summary, UNCHANGED};
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::words::some_of;
use indexmap::IndexSet;
use std::collections::HashSet;

#[derive(Clone, Debug)]
pub struct SwitchRequest {
    pub agent: AgentId,
    pub skills: Vec<SkillKey>,
    pub state: State,
    pub reach: Reach,
}

pub const CHANGE_OWN_CONFIG: &str = "Change that in the agent's own config. Nothing was changed.";

impl SwitchRequest {
    /// Off, unless all of `skills` are off already.
    pub fn toggling(agent: AgentId, skills: &[&AgentSkill], reach: Reach) -> SwitchRequest {
        let are_off = skills.iter().all(|skill| is_off(skill));
        SwitchRequest {
            agent,
            skills: skills.iter().map(|skill| skill.key()).collect(),
            state: if are_off { State::On } else { State::Off },
            reach,
        }
    }

    /// The agents' rules are many, so only their result shows whether an edit is enough.
    pub fn require_effect(&self, after: &Inventory, env: &Env) -> Result<(), Rejection> {
        for skill in self.skills_in(after) {
            // Another file of its name, or the project's trust, keeps these from running anyway.
            let is_moot = matches!(
                skill.status,
                AgentStatus::Shadowed(_) | AgentStatus::Untrusted
            );
            if is_off(skill) != (self.state == State::Off) && !is_moot {
                let (position, reason) = match skill.reason(env) {
                    Some(reason) if is_off(skill) => ("off", reason),
                    _ => ("on", after.rules().why_still_on.to_owned()),
                };
                let title = self.agent.title();
                let message = format!("{} would stay {position} in {title}: {reason}", skill.name);
                return Err(Rejection::new(message, CHANGE_OWN_CONFIG));
            }
        }
        Ok(())
    }

    /// The names whose deny it asks to lift.
    pub fn lifted<'a>(&self, inventory: &'a Inventory) -> Vec<&'a str> {
        if self.state != State::On {
            return Vec::new();
        }
        let skills = self.skills_in(inventory).into_iter();
        skills.map(|skill| skill.name.as_str()).collect()
    }

    fn skills_in<'a>(&self, inventory: &'a Inventory) -> Vec<&'a AgentSkill> {
        let keys: HashSet<&SkillKey> = self.skills.iter().collect();
        let skills = inventory.skills.iter();
        skills.filter(|skill| keys.contains(&skill.key())).collect()
    }
}

impl<'a> Draft<'a> {
    pub fn switch_in_agent(&mut self, request: &SwitchRequest) -> Result<Summary, Rejection> {
        let shelf = self.shelf;
        let env = shelf.env();
        let title = request.agent.title();
        let on = match request.state {
            State::On => true,
            State::Off => false,
            other => {
                let state = other.label();
                let message = format!("{title} has no state {state}: its states are on and off");
                return Err(Rejection::new(message, UNCHANGED));
            }
        };
        let (Some(inventory), Some(configs)) = (
            shelf.inputs.inventory(request.agent),
            shelf.survey.agent_configs.get(&request.agent),
        ) else {
            let folder = env.show(&request.agent.folder(env));
            let message = format!("{title} is not installed: {folder} is not there");
            return Err(Rejection::new(message, UNCHANGED));
        };
        let mut skills = request.skills_in(inventory);
        if let [only] = skills[..]
            && only.is_refused()
        {
            let reason = only.reason(env).unwrap_or_default();
            let message = format!("{title} does not load {}: {reason}", only.name);
            return Err(Rejection::new(message, UNCHANGED));
        }
        skills.retain(|skill| !skill.is_refused());
        let names: IndexSet<String> = skills.iter().map(|skill| skill.name.clone()).collect();
        let switched = SwitchRequest {
            skills: skills.iter().map(|skill| skill.key()).collect(),
            ..request.clone()
        };

        skills.retain(|skill| is_off(skill) == on);
        let mut project = None;
        if request.reach == Reach::ThisProject {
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
        let edits = switching.edits();
        for edit in edits.map_err(|obstacle| rejection(title, obstacle))? {
            self.push(edit);
        }
        self.switches.push(switched);
        let position = if on { "on" } else { "off" };
        let mut object = format!("{} {position} in {title}", some_of(names));
        if request.reach == Reach::ThisProject {
            object += ", for this project";
        }
        Ok(Summary::new("turn", "turned", object))
    }

    /// Turns off whatever has one of these names in the agent.
    pub fn switch_off_named(
        &mut self,
        agent: AgentId,
        names: &HashSet<&str>,
    ) -> Result<(), Rejection> {
        let skills = self.named_in(agent, names).into_iter();
        self.switch_in_agent(&SwitchRequest {
            agent,
            skills: skills.map(AgentSkill::key).collect(),
            state: State::Off,
            reach: Reach::Everywhere,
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
        skills.into_iter().any(is_off)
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

fn rejection(title: &str, obstacle: SwitchObstacle) -> Rejection {
    const EVERYWHERE: &str = "Switch it for every project. Nothing was changed.";
    match obstacle {
        SwitchObstacle::OnlyEverywhere => Rejection::new(
            format!("{title} cannot switch a skill for one project"),
            EVERYWHERE,
        ),
        SwitchObstacle::OnlyOnEverywhere => Rejection::new(
            format!("{title} cannot turn a skill on for one project while it is off everywhere"),
            EVERYWHERE,
        ),
        SwitchObstacle::NameIsPattern(name) => Rejection::new(
            format!("{title} would take {name} for a pattern"),
            "Rename the skill. Nothing was changed.",
        ),
    }
}

fn is_off(skill: &AgentSkill) -> bool {
    matches!(skill.status, AgentStatus::Off(_))
}
