//! What tells skills apart: a key for each file, an identity that outlasts an archive or an update,
//! and what a skill was before.

use super::candidate::{Candidate, Kind, Scope};
use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

/// Picks out one row of the shelf or the archive, and the same one after a reload.
///
/// Copies of one name have different keys, and a skill gets a new key when its file moves. What
/// has to outlast a move is stored under its `Identity`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkillKey(Arc<str>);

impl SkillKey {
    pub fn of(candidate: &Candidate) -> SkillKey {
        SkillKey::new(&candidate.name, candidate.scope, candidate.path.as_deref())
    }

    pub fn new(name: &str, scope: Scope, path: Option<&Path>) -> SkillKey {
        let text = match (path, scope) {
            // Two plugins can share a file.
            (Some(path), Scope::Plugin) => format!("{name} {}", path.display()),
            (Some(path), _) => path.display().to_string(),
            (None, _) => name.to_owned(),
        };
        SkillKey(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SkillKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// An earlier identity of a skill, such as the plugin's skill that it was copied from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Predecessor {
    /// In its stored form.
    pub identity: String,
    /// A later use of that identity is its own: the plugin may be on again by then.
    pub until: Time,
    /// Set if it was this very skill, before a move or a rename.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub former_self: Option<FormerSelf>,
}

/// What can no longer be told of a skill once it has left its place or its name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FormerSelf {
    /// Its name and its alias, unless another copy had taken them.
    pub names: Vec<String>,
    /// The folder in and below which it loaded, if it was a project's.
    pub project: Option<PathBuf>,
    /// The earliest moment at which it is known to have been there.
    pub since: Time,
    /// Its last use, which only Claude Code's counter for the old name may know.
    pub last: Option<Time>,
}

/// For each skill that has any, by its identity's stored form. The oldest comes first.
pub type Lineage = BTreeMap<String, Vec<Predecessor>>;

/// What the skill with this stored identity was before each move and rename.
pub fn former_selves<'a>(lineage: &'a Lineage, identity: &str) -> Vec<&'a FormerSelf> {
    let predecessors = lineage.get(identity).into_iter().flatten();
    predecessors
        .filter_map(|predecessor| predecessor.former_self.as_ref())
        .collect()
}
