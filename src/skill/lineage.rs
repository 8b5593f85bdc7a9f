//! What a skill was before it became what it is, so that its history follows it.

use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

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
