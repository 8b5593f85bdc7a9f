//! Why a request cannot be planned.

use super::SwitchRejection;
use super::moving::MoveRefusal;
use super::targets::Ineligible;
use super::{ArrangeRejection, PackageDefect};
use crate::agent::AgentId;
use crate::agent::claude::settings::SettingsLevel;
use crate::skill::candidate::{Fault, NameRefusal, Scope};
use crate::skill::key::SkillKey;
use std::path::PathBuf;

/// `name` is always the skill's.
#[derive(Debug)]
pub enum Rejection {
    Ineligible(Ineligible),
    Arrange(ArrangeRejection),
    NotOnShelf(SkillKey),
    NotInArchive,
    NoFile,
    NoRoot,
    NameNotUtf8,
    NoProject,
    /// In the home folder, the project's settings file would be the user's own.
    NoProjectSettings,
    /// Claude Code ignores this settings file, so what it holds is not known.
    InvalidSettings {
        file: PathBuf,
        cause: String,
    },
    /// A higher settings file gives the key another value.
    Overruled {
        key: String,
        value: String,
        file: PathBuf,
        level: SettingsLevel,
    },
    SubagentUserOnly(String),
    /// This rule denies more than the one subagent, or is not in a file that the change may write.
    SubagentDenied {
        rule: String,
        file: PathBuf,
    },
    /// The plugins `by` are on, and would stop loading.
    PluginNeeded {
        id: String,
        by: Vec<String>,
    },

    /// Something has taken an archived skill's old place.
    OriginTaken {
        name: String,
        origin: PathBuf,
    },
    PathTaken(PathBuf),
    Move(MoveRefusal),
    NameRefused {
        name: String,
        refusal: NameRefusal,
    },
    NotAFolderName(String),
    WouldNotLoad {
        name: String,
        fault: Fault,
    },
    CannotInstall {
        name: String,
        defect: PackageDefect,
    },
    InsideOwnSource {
        name: String,
        path: PathBuf,
    },
    /// The lock's entry is that of the installer's own `copy`, which is another version.
    LockDescribesAnother {
        name: String,
        lock: PathBuf,
        copy: PathBuf,
    },
    UnknownAgent {
        name: String,
        known: Vec<String>,
    },
    /// The row with this id is not a skill of the scope that is synced.
    NotSynced {
        id: String,
        scope: Scope,
    },
    /// The agent finds the skill in `folder`, without skillshelf's help.
    CannotHold {
        name: String,
        agent: String,
        folder: PathBuf,
    },
    Switch(AgentId, SwitchRejection),
    /// A record cannot be stored, as when a path in it is not UTF-8.
    Unrecordable(serde_json::Error),
}

impl From<Ineligible> for Rejection {
    fn from(ineligible: Ineligible) -> Rejection {
        Rejection::Ineligible(ineligible)
    }
}

impl From<serde_json::Error> for Rejection {
    fn from(error: serde_json::Error) -> Rejection {
        Rejection::Unrecordable(error)
    }
}
