//! What lies at the place where a sync would put a skill.

use crate::disk;
use crate::env::{parent, real};
use crate::platform;
use crate::skill::candidate::Scope;
use crate::source::bundle::Bundle;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

/// The record of what skillshelf put into an agent's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Synced {
    pub source: PathBuf,
    /// Of a copy. A link has none.
    pub hash: Option<String>,
    /// Where the source was when the link was made, if the home has moved since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub former_source: Option<PathBuf>,
}

/// What is at a path in an agent's folder. A sync writes only where it is `Free` or `Ours`.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Nothing is there.
    Free,
    /// skillshelf put it there, and it is as it was.
    Ours(Synced),
    /// skillshelf put it there, and someone has changed it.
    Changed,
    /// It resolves to the skill itself.
    Source,
    /// Someone else put it there.
    Foreign,
}

impl Target {
    /// What is at `path`, where `source` would go, given skillshelf's record of that path.
    pub fn inspect(path: &Path, source: Option<&Path>, record: Option<&Synced>) -> Target {
        if !disk::taken(path) {
            return Target::Free;
        }
        let Some(record) = record else {
            if source.is_some_and(|source| real(path) == real(source)) {
                return Target::Source;
            }
            return Target::Foreign;
        };
        // The agent's folder has since become a link to the shelf, or the shelf's entry a link to
        // this.
        if !path.is_symlink() && real(path) == real(&record.source) {
            return Target::Source;
        }
        if record.still_describes(path) {
            return Target::Ours(Synced {
                former_source: None,
                ..record.clone()
            });
        }
        // This record differs from the one that a sync would write, so the link is made anew.
        if record.former_source.is_some() && fs::read_link(path).ok() == record.former_source {
            return Target::Ours(record.clone());
        }
        Target::Changed
    }
}

impl Synced {
    fn still_describes(&self, path: &Path) -> bool {
        match (&self.hash, fs::read_link(path)) {
            (None, Ok(target)) => {
                target == self.source || target == relative_link_target(&self.source, path)
            }
            (Some(hash), Err(_)) => is_unchanged_copy(path, hash),
            // A link has become a folder, or a copy a link.
            _ => false,
        }
    }
}

fn is_unchanged_copy(folder: &Path, hash: &str) -> bool {
    let copy = Bundle::read(folder);
    // The hash does not cover a `.git`, nor what could not be listed.
    if copy.flaw.is_some() || copy.has_git || !copy.dead_links.is_empty() {
        return false;
    }
    copy.contents()
        .is_ok_and(|contents| contents.matches(hash, None))
}

/// What a link at `path` to `source` holds. In a project it is relative, so that it works in every
/// clone, unless such a link needs a privilege.
pub fn link_target(source: &Path, path: &Path, scope: Scope) -> PathBuf {
    if scope == Scope::Project && platform::HAS_RELATIVE_LINKS {
        relative_link_target(source, path)
    } else {
        source.to_owned()
    }
}

fn relative_link_target(source: &Path, path: &Path) -> PathBuf {
    pathdiff::diff_paths(source, real(parent(path))).unwrap_or_else(|| source.to_owned())
}
