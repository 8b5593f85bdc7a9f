//! Why a skill is not listed with its description.

use super::outcome::State;
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::plugins::PluginFault;
use crate::agent::claude::settings::Layer;
use crate::agent::claude::states_mod::ModObstacle;
use crate::agent::inventory::AgentSkill;
use crate::env::Env;
use crate::skill::candidate::{Candidate, Fault, NameRefusal, Scope};
use crate::skill::name::SkillName;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// The rule that gave a skill its status. Each `file` is the settings file that decides.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// A rule of another agent, which this skill's status names.
    OfAgent(Arc<AgentSkill>),
    /// Its own file does not load.
    Fault(Fault),
    PluginFault(PluginFault),
    PluginOff {
        id: String,
        file: PathBuf,
    },
    /// An installed plugin is off until a settings file turns it on.
    PluginNotEnabled {
        id: String,
    },
    /// A setting turns off every skill of its kind.
    Setting {
        key: &'static str,
        file: PathBuf,
    },
    /// A setting that its kind needs is false.
    SettingOff {
        key: &'static str,
        file: PathBuf,
    },
    /// It lies in this folder, above the one that the user trusts.
    Untrusted(PathBuf),
    /// The environment variable of this name turns it off.
    Variable(String),
    /// It comes from claude.ai, and whether it is listed depends on the account.
    Synced,
    /// It loads once Claude reads a file below this folder.
    WaitsForFolder(String),
    /// It loads once Claude reads a file that matches one of these patterns.
    WaitsForPaths(Vec<String>),
    /// Another link to the same file loads first.
    SameFile(Rival),
    SameName(Rival),
    /// An added skill's name or alias is taken, and it cannot be qualified by its folder. There is
    /// no rival if only the alias is taken.
    NameTaken(Option<Rival>),
    /// It has an entry in `skillOverrides`.
    Overridden {
        state: State,
        file: PathBuf,
    },
    /// A bundled skill that only the user can call.
    NotOffered,
    /// It is known only from recorded listings, which had no description for it.
    RecordedByName,
    ModelInvocationDisabled,
    /// A plugin's skill is listed only if it says what it is for.
    NoDescription,
    SkillToolDenied {
        file: PathBuf,
    },
    /// Its description needs more columns than were left when its turn came.
    OverBudget {
        needed: usize,
        left: usize,
    },
}

/// The skill that wins over another.
#[derive(Clone, Debug, PartialEq)]
pub struct Rival {
    pub scope: Scope,
    pub name: SkillName,
    pub entry: Option<PathBuf>,
}

impl From<&Candidate> for Rival {
    fn from(candidate: &Candidate) -> Rival {
        Rival {
            scope: candidate.scope,
            name: candidate.name.clone(),
            entry: candidate.entry.clone(),
        }
    }
}

impl Reason {
    pub(super) fn setting(key: &'static str, layer: &Layer) -> Reason {
        let file = layer.path.clone();
        Reason::Setting { key, file }
    }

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

pub const MOD_MISSING: &str = "The mod that turns down plugins' skills and subagents is missing. `skillshelf setup` installs it.";
