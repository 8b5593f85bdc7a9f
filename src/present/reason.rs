//! Why a skill, a plugin or a settings file does not do what it seems to.

use crate::agent::claude::facts::FACTS;
use crate::agent::claude::reason::{Reason, Rival};
use crate::agent::claude::settings::Consequence;
use crate::agent::claude::states_mod::ModObstacle;
use crate::env::Env;
use crate::skill::candidate::NameRefusal;
use std::fmt;

impl Reason {
    /// A clause that can follow the skill's status and a colon.
    pub fn text(&self, env: &Env) -> String {
        match self {
            Reason::OfAgent(skill) => skill.reason(env).unwrap_or_default(),
            Reason::Fault(fault) => fault.reason(),
            Reason::PluginFault(fault) => format!("the plugin does not load: {fault}"),
            Reason::PluginOff { id, file } => {
                format!("the plugin {id} is off in {}", env.show(file))
            }
            Reason::PluginNotEnabled { id } => format!("no settings file turns the plugin {id} on"),
            Reason::Setting { key, file } => format!("{key} is set in {}", env.show(file)),
            Reason::SettingOff { key, file } => format!("{key} is false in {}", env.show(file)),
            Reason::Untrusted(folder) => format!(
                "Claude Code has not been told to trust {}",
                env.show(folder)
            ),
            Reason::Variable(name) => format!("{name} is set"),
            Reason::Synced => SYNCED.to_owned(),
            Reason::WaitsForFolder(folder) => format!("{WAITS} under {folder}/"),
            Reason::WaitsForPaths(patterns) => format!("{WAITS} matching {}", patterns.join(", ")),
            Reason::SameFile(rival) => {
                let rival = rival.text(env);
                format!("it is the same file as {rival}, which loads first")
            }
            Reason::SameName(rival) => {
                format!("{} has the same name and comes first", rival.text(env))
            }
            Reason::NameTaken(Some(rival)) => format!("{} {NAME_TAKEN}", rival.text(env)),
            Reason::NameTaken(None) => format!("another skill {NAME_TAKEN}"),
            Reason::Overridden { state, file } => {
                format!("set to {} in {}", state.as_str(), env.show(file))
            }
            Reason::NotOffered => "Claude Code does not offer it to the model".to_owned(),
            Reason::RecordedByName => "your latest sessions were sent only its name".to_owned(),
            Reason::ModelInvocationDisabled => {
                "its frontmatter has disable-model-invocation".to_owned()
            }
            Reason::NoDescription => {
                "a plugin's skill with no description is left out of the listing".to_owned()
            }
            Reason::SkillToolDenied { file } => {
                format!("the Skill tool is denied in {}", env.show(file))
            }
            Reason::OverBudget { needed, left } => {
                format!("over budget: its description needs {needed} chars, and {left} were left")
            }
        }
    }
}

const SYNCED: &str = "synced from claude.ai; unverified, so it is left out of the cost";
const WAITS: &str = "loads once Claude reads a file";
const NAME_TAKEN: &str = "answers to the same name and comes first";

impl ModObstacle {
    pub fn sentence(&self, env: &Env) -> String {
        let cause = match self {
            ModObstacle::Setting { key, file } => {
                format!("cannot run with {key} as it is set in {}", env.show(file))
            }
            ModObstacle::Variable(name) => format!("cannot run while {name} is set"),
            ModObstacle::OldRelease(release) => format!(
                "needs Claude Code {}, and your latest session ran {release}",
                FACTS.mods_since
            ),
            ModObstacle::DidNotRun => "did not run in your latest session here".to_owned(),
ModObstacle::PromptGuarded => return "Under an organisation's policy, Claude Code lets no mod shorten a subagent, so it is sent in full. It can be turned off.".to_owned(),
        };
        format!(
            "The mod that turns down plugins' skills and subagents {cause}, so they are sent in full."
        )
    }
}

impl Rival {
    /// `user/deploy (~/.claude/skills/deploy)`.
    fn text(&self, env: &Env) -> String {
        let name = format!("{}/{}", self.scope.as_str(), self.name);
        match &self.entry {
            Some(entry) => format!("{name} ({})", env.show(entry)),
            None => name,
        }
    }
}

impl fmt::Display for NameRefusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NameRefusal::Reserved(name) => {
                write!(out, "the name {name} is reserved by Claude Code")
            }
            NameRefusal::PersonalOnly(name) => {
                write!(
                    out,
                    "only a personal or managed skill may take the name {name}"
                )
            }
            NameRefusal::NotUtf8 => out.write_str("its name is not UTF-8"),
            NameRefusal::HiddenCharacter => {
                out.write_str("its name holds <, > or an invisible character")
            }
            NameRefusal::OddSpace => {
                out.write_str("its name has a leading, trailing, doubled or unusual space")
            }
        }
    }
}

impl fmt::Display for Consequence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Consequence::IgnoresFile => "Claude Code ignores the whole file until this is fixed",
            Consequence::IgnoresSetting => "Claude Code ignores that setting",
            Consequence::RefusesToStart => "Claude Code will not start until this is fixed",
        })
    }
}
