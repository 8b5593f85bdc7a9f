//! Why a request cannot be planned.

use super::targets::Ineligible;
use crate::env::Env;
use crate::error::refuse;
use crate::skill::candidate::{Fault, Scope};
use crate::skill::identity::SkillKey;
use anyhow::anyhow;
use std::path::PathBuf;

pub const UNCHANGED: &str = "Nothing was changed.";
pub const PLAIN_NAME_HINT: &str = "Use lower-case letters, digits and hyphens.";

/// The reasons that several rules share have a variant each. `name` is always the skill's.
#[derive(Debug)]
pub enum Rejection {
    /// A reason that one rule has, and words itself.
    Worded {
        message: String,
        hint: String,
    },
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
    /// Something has taken an archived skill's old place.
    OriginTaken {
        name: String,
        origin: PathBuf,
    },
    PathTaken(PathBuf),
    WouldNotLoad {
        name: String,
        fault: Fault,
    },
    /// The row with this id is not a skill of the scope that is synced.
    NotSynced {
        id: String,
        scope: Scope,
    },
    /// A record cannot be stored, as when a path in it is not UTF-8.
    Unrecordable(serde_json::Error),
}

impl From<Ineligible> for Rejection {
    fn from(ineligible: Ineligible) -> Rejection {
        Rejection::new(ineligible.message(), ineligible.hint())
    }
}

impl From<serde_json::Error> for Rejection {
    fn from(error: serde_json::Error) -> Rejection {
        Rejection::Unrecordable(error)
    }
}

impl Rejection {
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> Rejection {
        Rejection::Worded {
            message: message.into(),
            hint: hint.into(),
        }
    }

    pub fn into_error(self, env: &Env) -> anyhow::Error {
        use Rejection::*;
        match self {
            Worded { message, hint } => refuse(message, hint),
            NotOnShelf(key) => refuse(
                format!(
                    "{} is no longer on the shelf",
                    env.show(key.as_str().as_ref())
                ),
                UNCHANGED,
            ),
            NotInArchive => anyhow!("it is no longer in the archive"),
            NoFile => anyhow!("it has no file"),
            NoRoot => anyhow!("it does not lie directly in a skills folder, so it has no archive"),
            NameNotUtf8 => anyhow!("its name is not UTF-8, so rename it first"),
            NoProject => refuse(
                "there is no project here",
                "Start in a project's folder, or use --to user.",
            ),
            NoProjectSettings => refuse(
                "there is no project here: this folder's settings are your own",
                "Use --to user or --to local.",
            ),
            InvalidSettings { file, cause } => refuse(
                format!("cannot change {}: {cause}", env.show(&file)),
                "Claude Code ignores the whole file until this is fixed. Nothing was written.",
            ),
            OriginTaken { name, origin } => refuse(
                format!(
                    "cannot restore {name}: {} is there already",
                    env.show(&origin)
                ),
                "Archive or remove that one first. Nothing was changed.",
            ),
            PathTaken(path) => refuse(
                format!("{} is there already", env.show(&path)),
                "Nothing was changed. Archive or remove that one first, or update it if it was installed.",
            ),
            WouldNotLoad { name, fault } => refuse(
                format!("Claude Code would not load {name}: {}", fault.reason()),
                UNCHANGED,
            ),
            NotSynced { id, scope } => refuse(
                format!(
                    "{id} is not one of the {} skills that are synced",
                    scope.as_str()
                ),
                "--to says whose skills are meant. Nothing was changed.",
            ),
            Unrecordable(error) => anyhow!(error.to_string()),
        }
    }
}
