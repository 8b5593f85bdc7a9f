//! What stays the same about a skill through an archive, an update, a worktree or a moved home.

use super::candidate::{Candidate, Kind, Scope};
use std::fmt;
use std::path::PathBuf;

/// Whose skill it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Owner {
    Scope(Scope),
    /// The folder that holds its `.claude`, in the main checkout.
    Project(PathBuf),
    /// For a use that fits no skill.
    Unknown,
}

/// What uses and decisions are stored under. It holds no path to the file, so the copies of a
/// project's skill in two worktrees are one skill.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity {
    pub name: String,
    pub owner: Owner,
    pub kind: Kind,
}

impl Identity {
    pub fn of(candidate: &Candidate) -> Identity {
        let owner = match candidate.main_checkout() {
            Some(folder) => Owner::Project(folder.to_owned()),
            None => Owner::Scope(candidate.scope),
        };
        Identity {
            name: candidate.name.to_string(),
            owner,
            kind: candidate.kind,
        }
    }
}

/// The form in which keeps and sightings are stored: `user/skills/deploy`, `/code/app/commands/lint`.
impl fmt::Display for Identity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.owner {
            Owner::Scope(scope) => out.write_str(scope.as_str())?,
            Owner::Project(folder) => write!(out, "{}", folder.display())?,
            Owner::Unknown => {}
        }
        write!(out, "/{}/{}", self.kind.folder(), self.name)
    }
}
