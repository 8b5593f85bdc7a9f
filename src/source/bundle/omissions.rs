//! What a copy of a skill lacks: what may be secret, and what its source could not deliver. Also the
//! words for why a skill cannot be copied, installed or synced.

use super::{Bundle, File};
use crate::env::{Env, real};
use crate::source::agents::AgentRefusal;
use crate::source::git::{self, GitError, Ignored};
use crate::source::repository::{SkipReason, Skipped};
use crate::words::some_of;
use indexmap::IndexMap;
use std::fmt;
use std::path::Path;

const LFS_POINTER_START: &[u8] = b"version https://git-lfs.github.com/spec/";
const MAX_LFS_POINTER_BYTES: u64 = 1024;

/// The paths are from the skill's folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Omission {
    Ignored(Vec<String>),
    /// Git could not say what it ignores, so the files that only their owner can read stay behind.
    Private {
        error: GitError,
        paths: Vec<String>,
    },
    DeadLinks(Vec<String>),
    LfsPointers(Vec<String>),
    Submodules(Vec<String>),
}

impl Bundle {
    /// Lists what a copy of `folder` gets, given what git ignores there. That is `None` outside a
    /// repository.
    pub fn for_copy(folder: &Path, ignored: Option<&Result<Ignored, GitError>>) -> Bundle {
        let paths: Vec<String> = match ignored {
            None => return Bundle::read(folder),
            Some(Ok(Ignored::Parts(parts))) => parts.iter().map(|part| part.path.clone()).collect(),
            // Git does not tell the secrets from the rest here, so the modes have to.
            Some(Ok(Ignored::Whole) | Err(_)) => private_files(folder),
        };
        let mut bundle = Bundle::read_without(folder, &paths);
        let paths = bundle.withhold_links_into(paths);
        if let Some(&Err(error)) = ignored {
            bundle.withheld = Some(Omission::Private { error, paths });
        } else if !paths.is_empty() {
            bundle.withheld = Some(Omission::Ignored(paths));
        }
        bundle
    }

    /// A link is copied as a file, so one to a secret stays behind too. Returns `paths` with those.
    fn withhold_links_into(&mut self, mut paths: Vec<String>) -> Vec<String> {
        let folder = real(&self.folder);
        let leads_into_paths = |file: &mut File| {
            if !file.linked {
                return false;
            }
            let target = real(&folder.join(&file.path));
            paths
                .iter()
                .any(|path| target.starts_with(folder.join(path)))
        };
        let links: Vec<File> = self.files.extract_if(.., leads_into_paths).collect();
        paths.extend(links.into_iter().map(|link| link.path));
        paths
    }

    /// What the folder has, and `files` does not.
    pub fn omissions(&self) -> Vec<Omission> {
        let mut omissions = Vec::from_iter(self.withheld.clone());
        if !self.dead_links.is_empty() {
            omissions.push(Omission::DeadLinks(self.dead_links.clone()));
        }
        omissions
    }

    pub fn withheld_paths(&self) -> &[String] {
        match &self.withheld {
            Some(Omission::Ignored(paths) | Omission::Private { paths, .. }) => paths,
            _ => &[],
        }
    }

    /// The files that only say where Git LFS keeps the real ones.
    pub fn lfs_pointers(&self) -> Vec<String> {
        let is_pointer = |bytes: &[u8]| bytes.starts_with(LFS_POINTER_START);
        let pointers = self.files_where(MAX_LFS_POINTER_BYTES, is_pointer);
        pointers.map(str::to_owned).collect()
    }
}

fn private_files(folder: &Path) -> Vec<String> {
    let mut bundle = Bundle::read(folder);
    bundle.files.retain(|file| file.private);
    bundle.names()
}

const BY_NAME: &str = " --skill NAME installs one all the same.";
const BY_FOLDER: &str = " To install one, give its folder as the source.";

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
