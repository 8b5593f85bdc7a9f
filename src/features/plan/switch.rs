//! A switch in another agent's config, and the proof that it has its effect.

use super::SettingScope;
use crate::agent::AgentId;
use crate::agent::inventory::{AgentSkill, Inventory};
use crate::agent::outcome::{State, Status};
use crate::app::App;
use crate::disk::View;
use crate::env::Env;
use crate::error::refuse;
use crate::skill::identity::SkillKey;
use anyhow::Result;
use std::collections::HashSet;

#[derive(Clone, Debug)]
pub struct SwitchRequest {
    pub agent: AgentId,
    pub skills: Vec<SkillKey>,
    pub state: State,
    pub extent: SettingScope,
}

pub const CHANGE_OWN_CONFIG: &str = "Change that in the agent's own config. Nothing was changed.";

impl SwitchRequest {
    /// Off, unless all of `skills` are off already.
    pub fn toggling(agent: AgentId, skills: &[&AgentSkill], extent: SettingScope) -> SwitchRequest {
        let are_off = skills.iter().all(|skill| skill.is_off());
        SwitchRequest {
            agent,
            skills: skills.iter().map(|skill| skill.key()).collect(),
            state: if are_off { State::On } else { State::Off },
            extent,
        }
    }

    /// The agents' rules are many, so only their result shows whether an edit is enough.
    pub fn require_effect(&self, after: &Inventory, env: &Env) -> Result<()> {
        for skill in self.skills_in(after) {
            // Another file of its name, or the project's trust, keeps these from running anyway.
            let is_moot = matches!(skill.status, Status::Shadowed | Status::Untrusted);
            if skill.is_off() != (self.state == State::Off) && !is_moot {
                let (position, reason) = match skill.reason(env) {
                    Some(reason) if skill.is_off() => ("off", reason),
                    _ => ("on", after.rules().why_still_on.to_owned()),
                };
                let title = self.agent.title();
                let message = format!("{} would stay {position} in {title}: {reason}", skill.name);
                return Err(refuse(message, CHANGE_OWN_CONFIG));
            }
        }
        Ok(())
    }

    pub fn skills_in<'a>(&self, inventory: &'a Inventory) -> Vec<&'a AgentSkill> {
        let keys: HashSet<&SkillKey> = self.skills.iter().collect();
        let skills = inventory.skills.iter();
        skills.filter(|skill| keys.contains(&skill.key())).collect()
    }
}

impl App {
    /// The user's config is merged with each project's, so all known projects are tried.
    pub fn require_no_widening(
        &self,
        switches: &[&SwitchRequest],
        inventory: &Inventory,
        after: &View,
    ) -> Result<()> {
        let Some(switch) = switches.first() else {
            return Ok(());
        };
        // The names whose deny they ask to lift.
        let turning_on = switches.iter().filter(|switch| switch.state == State::On);
        let skills = turning_on.flat_map(|switch| switch.skills_in(inventory));
        let lifted: Vec<&str> = skills.map(|skill| skill.name.as_str()).collect();
        for env in [&*self.env].into_iter().chain(&self.starts_elsewhere()) {
            if let Some(name) = inventory.widened(env, self.reader.view(), after, &lifted) {
                let title = switch.agent.title();
                let folder = self.env.show(&env.cwd);
                let message = format!(
                    "{title} would then permit more of \"{name}\" in {folder}, because of how it merges its configs"
                );
                return Err(refuse(message, CHANGE_OWN_CONFIG));
            }
        }
        Ok(())
    }
}
