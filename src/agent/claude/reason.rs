//! Why a skill is not listed with its description.

use super::plugins::PluginFault;
use super::settings::State;
use crate::agent::inventory::AgentSkill;
use crate::skill::candidate::{Candidate, Fault, Scope};
use crate::skill::name::SkillName;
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
