//! Why a request cannot be planned.

use super::targets::Ineligible;
use crate::agent::AgentId;
use crate::agent::claude::settings::SettingsLevel;
use crate::env::{Env, leaf};
use crate::error::refuse;
use crate::features::arrange::ArrangeRejection;
use crate::features::moving::MoveRefusal;
use crate::features::sources::package::PackageDefect;
use crate::features::states::other_agents::SwitchRejection;
use crate::skill::candidate::{Fault, NameRefusal, Scope};
use crate::skill::identity::SkillKey;
use anyhow::anyhow;
use std::path::{Path, PathBuf};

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

impl Rejection {
    pub fn into_error(self, env: &Env) -> anyhow::Error {
        let message = self.message(env);
        match self.hint() {
            Some(hint) => refuse(message, hint),
            None => anyhow!(message),
        }
    }

    fn message(&self, env: &Env) -> String {
        use Rejection::*;
        let show = |path| env.show(path);
        match self {
            Ineligible(row) => row.message(),
            Arrange(rejection) => rejection.message(),
            NotOnShelf(key) => format!("{} is no longer on the shelf", show(key.as_str().as_ref())),
            NotInArchive => "it is no longer in the archive".to_owned(),
            NoFile => "it has no file".to_owned(),
            InvalidSettings { file, cause } => format!("cannot change {}: {cause}", show(file)),
            NoRoot => {
                "it does not lie directly in a skills folder, so it has no archive".to_owned()
            }
            NameNotUtf8 => "its name is not UTF-8, so rename it first".to_owned(),
            NoProject => "there is no project here".to_owned(),
            NoProjectSettings => {
                "there is no project here: this folder's settings are your own".to_owned()
            }
            Overruled {
                key, value, file, ..
            } => format!("{} sets {key} to {value}, and that file wins", show(file)),
            SubagentUserOnly(name) => format!("{name} cannot be typed, so it cannot be user-only"),
            SubagentDenied { rule, file } => {
                format!("the deny rule {rule} in {} keeps it off", show(file))
            }
            PluginNeeded { id, by } => format!("{} would stop loading without {id}", by.join(", ")),

            OriginTaken { name, origin } => {
                format!("cannot restore {name}: {} is there already", show(origin))
            }
            Move(refusal) => refusal.message(env),
            PathTaken(path) => format!("{} is there already", show(path)),
            NameRefused { name, refusal } => format!("cannot create {name}: {refusal}"),
            NotAFolderName(name) => format!("cannot create {name}: it is no plain folder name"),
            WouldNotLoad { name, fault } => {
                format!("Claude Code would not load {name}: {}", fault.reason())
            }
            CannotInstall { name, defect } => format!("cannot install {name}: {defect}"),
            InsideOwnSource { name, path } => format!(
                "cannot install {name}: {} would lie inside its own source",
                show(path)
            ),
            LockDescribesAnother { name, lock, copy } => lock_conflict(env, name, lock, copy),
            UnknownAgent { name, .. } => format!("no agent is named {name}"),
            NotSynced { id, scope } => format!(
                "{id} is not one of the {} skills that are synced",
                scope.as_str()
            ),
            CannotHold {
                name,
                agent,
                folder,
            } => format!(
                "cannot hold {name} back: {agent} reads {} by itself",
                show(folder)
            ),
            Switch(agent, why) => why.message(*agent, env),
            Unrecordable(error) => error.to_string(),
        }
    }

    fn hint(&self) -> Option<String> {
        use Rejection::*;
        let hint = match self {
            NotInArchive | NoFile | NoRoot | NameNotUtf8 | Unrecordable(_) => return None,
            Ineligible(row) => return Some(row.hint()),
            Arrange(rejection) => return Some(rejection.hint()),
            SubagentUserOnly(_) => return Some("A subagent is on, name-only or off.".to_owned()),
            SubagentDenied { .. } => {
                return Some("Name that file with --to, or take the rule out by hand.".to_owned());
            }
            PluginNeeded { by, .. } => {
                return Some(format!(
                    "Turn off what needs it first: skillshelf plugin off {}",
                    by[0]
                ));
            }
            UnknownAgent { known, .. } => {
                let known = known.join(", ");
                return Some(format!("Known are {known}. The config can add one."));
            }
            NotOnShelf(_) | WouldNotLoad { .. } | CannotInstall { .. } => "Nothing was changed.",
            NoProject => "Start in a project's folder, or use --to user.",
            InvalidSettings { .. } => {
                "Claude Code ignores the whole file until this is fixed. Nothing was written."
            }
            NoProjectSettings => "Use --to user or --to local.",
            Overruled { level, .. } if *level == SettingsLevel::Managed => {
                "Only an administrator can change managed settings. Nothing was written."
            }
            Overruled { .. } => {
                "Save it for this project (--to local), or change that file. Nothing was written."
            }
            OriginTaken { .. } => "Archive or remove that one first. Nothing was changed.",
            Move(refusal) => refusal.hint(),
            PathTaken(_) => {
                "Nothing was changed. \
                 Archive or remove that one first, or update it if it was installed."
            }
            NameRefused { .. } | NotAFolderName(_) => "Use lower-case letters, digits and hyphens.",
            InsideOwnSource { .. } => {
                "Install it with --to user, or from another folder. Nothing was changed."
            }
            LockDescribesAnother { .. } => "Update or remove that one first. Nothing was changed.",
            NotSynced { .. } => "--to says whose skills are meant. Nothing was changed.",
            Switch(_, why) => why.hint(),
            CannotHold { .. } => "Turn it off in that agent. Nothing was changed.",
        };
        Some(hint.to_owned())
    }
}

fn lock_conflict(env: &Env, name: &str, lock: &Path, copy: &Path) -> String {
    let lock = leaf(lock);
    let copy = env.show(copy);
    format!("cannot install {name}: {lock} describes another one, in {copy}")
}
