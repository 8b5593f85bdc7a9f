//! How another agent stands with a skill, and what it has after a change, in words.

use super::Sharing;
use crate::agent::listing;
use crate::env::Env;
use crate::features::plan::forecast::{AgentContents, AgentForecast};
use crate::skill::candidate::Scope;
use crate::words::{count, some_of, tokens};
use std::collections::BTreeSet;

impl Sharing {
    /// To follow the agent's name.
    pub fn text(&self, env: &Env) -> String {
        match self {
            Sharing::Through(folder) => format!("sees it in {}", env.show(folder)),
            Sharing::Synced => "has it".to_owned(),
            Sharing::Missing => "does not have it".to_owned(),
            Sharing::Held => "held back".to_owned(),
            Sharing::Off => "not synced while it is off".to_owned(),
            Sharing::NotChosen => "not among the skills chosen for it".to_owned(),
            Sharing::UserOnly => {
                "not given, because this agent ignores disable-model-invocation".to_owned()
            }
            Sharing::Duplicate(name) => {
                format!("not given, because it has another skill named {name}")
            }
            Sharing::DuplicateElsewhere(file) => format!(
                "not given, because in another project it has {} under that name",
                env.show(file)
            ),
            Sharing::Refused(refusal) => format!("would refuse it: {}", refusal.text(env)),
            Sharing::Uncopyable(flaw) => format!("would refuse it: {flaw}"),
            Sharing::CopyChanged => "its copy was changed there, and is left alone".to_owned(),
            Sharing::NameTaken => {
                "a conflict: it has another of that name, which is left alone".to_owned()
            }
        }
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
                let statuses = after.skills.iter().map(|skill| skill.status.summary());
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
