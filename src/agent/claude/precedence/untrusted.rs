//! What comes of the `.claude` folders above the folder that the user trusts.
//!
//! With `~/code/app` trusted and `~/code` not, the workflows of `~/code` do not load. Its skills
//! and commands do, unless they would take an alias from a trusted skill.

use super::outcome::{Outcome, Status};
use crate::agent::claude::reason::Reason;
use crate::agent::claude::setup::Setup;
use crate::skill::candidate::{Candidate, Kind, Scope};
use std::collections::HashSet;
use std::path::Path;

pub fn hold_back(setup: &Setup, outcomes: &mut [Outcome]) {
    let Some(trusted) = highest_trusted(setup) else {
        return;
    };
    let mut aliases = HashSet::new();
    for (candidate, outcome) in setup.candidates.iter().zip(&*outcomes) {
        let is_trusted = candidate.root.is_some()
            && candidate.scope != Scope::Added
            && folder_above(trusted, candidate).is_none();
        if is_trusted && outcome.status == Status::Listed {
            aliases.extend(candidate.wanted_alias());
        }
    }
    for (candidate, outcome) in setup.candidates.iter().zip(outcomes) {
        let Some(folder) = folder_above(trusted, candidate) else {
            continue;
        };
        let takes_alias = aliases.contains(candidate.name.as_str())
            || candidate
                .wanted_alias()
                .is_some_and(|alias| aliases.contains(&alias));
        if outcome.status == Status::Listed && (candidate.kind == Kind::Workflow || takes_alias) {
            outcome.demote(Status::Off, Reason::Untrusted(folder.to_owned()));
        }
    }
}

/// Trust reaches down, but not into a repository. Where there is none yet, nothing is held back.
fn highest_trusted(setup: &Setup) -> Option<&Path> {
    let mut folders: Vec<&Path> = setup.env.cwd.ancestors().collect();
    if let Some(repo) = &setup.repo {
        if setup.profile.trusts(&repo.main) {
            return None;
        }
        folders.retain(|folder| folder.starts_with(&repo.root));
    }
    folders
        .into_iter()
        .rfind(|folder| setup.profile.trusts(folder))
}

fn folder_above<'a>(trusted: &Path, candidate: &'a Candidate) -> Option<&'a Path> {
    let folder = candidate.project()?;
    let is_above =
        candidate.scope == Scope::Project && folder != trusted && trusted.starts_with(folder);
    is_above.then_some(folder)
}
