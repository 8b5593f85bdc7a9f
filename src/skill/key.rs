//! What tells one file of a skill from every other.

use super::candidate::{Candidate, Scope};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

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
