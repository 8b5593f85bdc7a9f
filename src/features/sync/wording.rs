//! What a sync or a switch has to say about another agent.

use super::Sharing;
use crate::agent::AgentId;
use crate::agent::inventory::AgentStatus;
use crate::agent::switch::SwitchObstacle;
use crate::env::Env;
use crate::features::plan::forecast::{AgentContents, AgentForecast};
use crate::features::states::other_agents::SwitchRejection;
use crate::skill::candidate::{Fault, Scope};
use crate::source::bundle::Omission;
use crate::words::{count, some_of, tokens};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub enum SyncNote {
    GetsCopies(usize),
    GetsLinks(usize),
    /// Claude Code lacks this many of the project's `.agents/skills` too.
    MoreInProject(usize),
    WouldNotLoad {
        skill: String,
        fault: Fault,
    },
    /// The links and copies of these skills are taken back.
    Loses(Vec<String>),
    /// Of those, it has used these lately.
    LosesUsed(Vec<String>),
    Omitted {
        skill: String,
        omission: Omission,
    },
    /// Git ignores this skill, and may see its copy.
    CopyInSight(String),
    FindsByItself(usize),
    /// It finds this many by itself, which the choice of skills does not reach.
    FindsDespiteChoice(usize),
    /// This many stay, because the skills that they were made from cannot be read.
    KeepsUnseen(usize),
    /// This skill is released, but it was not the hold that turned it off.
    StaysOff(String),
    /// The selectors that the agent's skills are limited to.
    Only(Vec<String>),
    /// These skills are not synced, all for one reason.
    Obstacle {
        skills: Vec<String>,
        sharing: Sharing,
    },
}

impl SyncNote {
    pub fn text(&self, agent: &str, env: &Env) -> String {
        match self {
            SyncNote::GetsCopies(skills) => {
                format!("{agent} gets {}, as copies.", count(*skills, "more skill"))
            }
            SyncNote::GetsLinks(skills) => {
                format!("{agent} gets {}, as links.", count(*skills, "more skill"))
            }
            SyncNote::MoreInProject(skills) => format!(
                "This project's .agents/skills has {} that {agent} lacks. `skillshelf sync {agent} --to project` links those.",
                count(*skills, "skill")
            ),
            SyncNote::WouldNotLoad { skill, fault } => format!(
                "{agent}, {skill}: it would not load, as {}.",
                fault.reason()
            ),
            SyncNote::Loses(skills) => format!(
                "{agent} loses {} that an earlier sync gave it: {}.",
                count(skills.len(), "skill"),
                some_of(skills)
            ),
            SyncNote::LosesUsed(skills) => format!("{agent} has used {} lately.", some_of(skills)),
            SyncNote::FindsDespiteChoice(skills) => format!(
                "{agent} still finds {} by itself, chosen or not. `--hold` turns one off there.",
                count(*skills, "skill")
            ),
            SyncNote::Omitted { skill, omission } => format!("{agent}, {skill}: {omission}."),
            SyncNote::CopyInSight(skill) => format!(
                "{agent}, {skill}: git ignores the skill, but will see its copy. \
                 Add the copy to .gitignore."
            ),
            SyncNote::KeepsUnseen(skills) => format!(
                "{agent} keeps {} that cannot be read just now. `skillshelf check` says why.",
                count(*skills, "skill")
            ),
            SyncNote::FindsByItself(skills) => format!(
                "{agent} finds {} by itself, in a folder that it reads.",
                count(*skills, "skill")
            ),
            SyncNote::StaysOff(skill) => format!(
                "{agent}, {skill}: it is off in that agent's own config, and stays so. \
                 `skillshelf set on {skill} --agent {agent}` turns it on."
            ),
            SyncNote::Only(selectors) => format!(
                "{agent} is given only {}, until `skillshelf sync {agent} --all`.",
                some_of(selectors)
            ),
            SyncNote::Obstacle {
                skills,
                sharing: Sharing::UserOnly,
            } => format!(
                "{agent}, {}: {}. To give it all the same, add `--release {}`.",
                each_of(skills),
                Sharing::UserOnly.text(env),
                skills.first().map_or("", String::as_str)
            ),
            SyncNote::Obstacle { skills, sharing } => {
                format!("{agent}, {}: {}.", each_of(skills), sharing.text(env))
            }
        }
    }
}

fn each_of(skills: &[String]) -> String {
    match skills {
        [skill] => skill.clone(),
        _ => format!("each of {}", skills.join(", ")),
    }
}

impl AgentForecast {
    /// What the agent has after the change, and whatever is wrong with that.
    pub fn notes(&self, env: &Env) -> Vec<String> {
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
                let losses = after.losses().join(", ");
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
                for limit in after
                    .unreadable
                    .iter()
                    .filter(|it| !before.unreadable.contains(it))
                {
                    notes.push(limit.text(env, after.agent));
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

impl SwitchRejection {
    pub fn message(&self, agent: AgentId, env: &Env) -> String {
        let title = agent.title();
        match self {
            SwitchRejection::NoSuchState(state) => format!(
                "{title} has no state {}: its states are on and off",
                state.label()
            ),
            SwitchRejection::NotInstalled => format!(
                "{title} is not installed: {} is not there",
                env.show(&agent.folder(env))
            ),
            SwitchRejection::NotLoaded(skill) => format!(
                "{title} does not load {}: {}",
                skill.name,
                skill.reason(env).unwrap_or_default()
            ),
            SwitchRejection::Obstacle(SwitchObstacle::OnlyEverywhere) => {
                format!("{title} cannot switch a skill for one project")
            }
            SwitchRejection::Obstacle(SwitchObstacle::OnlyOnEverywhere) => {
                format!("{title} cannot turn a skill on for one project while it is off everywhere")
            }
            SwitchRejection::Obstacle(SwitchObstacle::NameIsPattern(name)) => {
                format!("{title} would take {name} for a pattern")
            }
            SwitchRejection::Widens { name, folder } => format!(
                "{title} would then permit more of \"{name}\" in {}, because of how it merges its configs",
                env.show(folder)
            ),
            SwitchRejection::Overruled(skill) => match (&skill.status, skill.reason(env)) {
                (AgentStatus::Off(_), Some(reason)) => {
                    format!("{} would stay off in {title}: {reason}", skill.name)
                }
                _ => format!(
                    "{} would stay on in {title}: {}",
                    skill.name,
                    agent
                        .inventory_rules()
                        .map_or("", |rules| rules.why_still_on)
                ),
            },
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            SwitchRejection::NoSuchState(_)
            | SwitchRejection::NotInstalled
            | SwitchRejection::NotLoaded(_) => "Nothing was changed.",
            SwitchRejection::Obstacle(SwitchObstacle::NameIsPattern(_)) => {
                "Rename the skill. Nothing was changed."
            }
            SwitchRejection::Obstacle(_) => "Switch it for every project. Nothing was changed.",
            SwitchRejection::Overruled(_) | SwitchRejection::Widens { .. } => {
                "Change that in the agent's own config. Nothing was changed."
            }
        }
    }
}
