//! Why a skill cannot be copied, or would not load in another agent.

use super::agents::AgentRefusal;
use super::bundle::{BundleFlaw, Omission};
use super::git::{self, GitError};
use super::repository::{SkipReason, Skipped};
use crate::env::Env;
use crate::words::some_of;
use indexmap::IndexMap;
use std::fmt;

const BY_NAME: &str = " --skill NAME installs one all the same.";
const BY_FOLDER: &str = " To install one, give its folder as the source.";

impl fmt::Display for BundleFlaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BundleFlaw::TooLarge => write!(out, "it is over the limit of 200 MB or 10,000 files"),
            BundleFlaw::NameNotUtf8 => write!(out, "a file's name is not UTF-8"),
            BundleFlaw::LinkLeadsOut(path) => {
                write!(out, "{path} is a link that leads out of the skill's folder")
            }
            BundleFlaw::NotAFile(path) => write!(out, "{path} is not a regular file"),
            BundleFlaw::Unreadable(cause) => write!(out, "{cause}"),
        }
    }
}

impl AgentRefusal {
    pub fn text(&self, env: &Env) -> String {
        match self {
            AgentRefusal::NoName => "it has no name field".to_owned(),
            AgentRefusal::LongName { limit } => format!("its name is over {limit} characters"),
            AgentRefusal::LongDescription { limit } => {
                format!("its description is over {limit} characters")
            }
            AgentRefusal::Known(refusal) => refusal.text(env),
        }
    }
}

impl fmt::Display for GitError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = git::TIME_LIMIT.as_secs();
        match self {
            GitError::CannotRun => write!(out, "git cannot be run"),
            GitError::TimedOut => write!(out, "git gave no answer within {limit} seconds"),
            GitError::Failed => write!(out, "git cannot read the repository"),
        }
    }
}

impl std::error::Error for GitError {}

impl fmt::Display for Omission {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, paths) = match self {
            Omission::Ignored(paths) => ("the copy leaves out what git ignores", paths),
            Omission::DeadLinks(paths) => ("the copy leaves out links that lead nowhere", paths),
            Omission::LfsPointers(paths) => (
                "Git LFS files did not arrive, and the copy has only their pointers",
                paths,
            ),
            Omission::Submodules(paths) => ("git submodules did not arrive", paths),
            Omission::Private { error, paths } => {
                write!(out, "{error}, so the copy may hold files that git ignores")?;
                if paths.is_empty() {
                    return Ok(());
                }
                (". It leaves out those that only you can read", paths)
            }
        };
        write!(out, "{what}: {}", some_of(paths))
    }
}

/// One sentence for each reason, which names every skill that is skipped for it.
pub fn skipped_notes(skipped: &[Skipped]) -> Vec<String> {
    let mut by_reason: IndexMap<SkipReason, Vec<&str>> = IndexMap::new();
    for skill in skipped {
        by_reason.entry(skill.reason).or_default().push(&skill.path);
    }
    let mut notes = Vec::new();
    for (reason, paths) in by_reason {
        let (why, way_round) = match reason {
            SkipReason::Internal => ("marked as internal", BY_NAME),
            SkipReason::InstalledBySource => ("installed by the source from elsewhere", BY_NAME),
            SkipReason::Incomplete => ("lacking a name or a description", BY_NAME),
            SkipReason::SameName => ("having the name of another", BY_FOLDER),
            SkipReason::UnusualPlace => ("lying outside the usual folders", BY_FOLDER),
            SkipReason::BadLink => ("a link that is dead or leads outside", ""),
            SkipReason::Submodule => ("a git submodule that did not arrive", ""),
        };
        notes.push(format!(
            "Skipped as {why}: {}.{way_round}",
            paths.join(", ")
        ));
    }
    notes
}
