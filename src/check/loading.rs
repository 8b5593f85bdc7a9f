//! What does not load at all.

use super::{Finding, Fix, Rearrangement, Rule, Severity, duplicates};
use crate::agent::claude::discovery::Stray;
use crate::disk::{BlindSpot, Blindness};
use crate::env::parent;
use crate::shelf::Shelf;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Candidate, Fault};
use std::collections::HashSet;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub enum LoadingProblem {
    Fault(Fault),
    /// A `skill.md` that loads here, because the disk ignores case.
    CaseIgnored,
    /// Its file is a link to this, checked out as text. It loads, with that path as its body.
    FileLinkAsText(String),
    /// A place that may hold any number of skills.
    BlindSpot(BlindSpot),
    /// It has no name if it is a `SKILL.md` in the skills folder itself.
    LooseFile {
        name: Option<String>,
    },
    /// The skill's folder is inside this one, and not in the skills folder.
    TooDeep {
        inside: PathBuf,
    },
    AgentsOnly,
}

impl LoadingProblem {
    pub(super) fn rule(&self) -> Rule {
        match self {
            Self::Fault(Fault::WrongCase) | Self::CaseIgnored => Rule::WrongCase,
            Self::Fault(Fault::Dangling) => Rule::DanglingLink,
            Self::Fault(Fault::Name(_)) => Rule::RefusedName,
            Self::Fault(Fault::Limit(_)) => Rule::TooLarge,
            Self::Fault(Fault::Unreadable(_) | Fault::Lacks(_)) => Rule::Unreadable,
            Self::Fault(Fault::Meta(_)) => Rule::WorkflowMeta,
            Self::Fault(Fault::LinkAsText(_)) | Self::FileLinkAsText(_) => Rule::LinkAsText,
            Self::BlindSpot(blind_spot) => match blind_spot.cause {
                Blindness::Error(_) => Rule::Unreadable,
                Blindness::MissingTarget(_) => Rule::DanglingLink,
                Blindness::LinkAsText(_) => Rule::LinkAsText,
            },
            Self::LooseFile { .. } => Rule::LooseFile,
            Self::TooDeep { .. } => Rule::TooDeep,
            Self::AgentsOnly => Rule::AgentsOnly,
        }
    }
}

pub(super) fn fault(candidate: &Candidate) -> Option<Finding> {
    let Some(fault) = &candidate.fault else {
        return case_ignored(candidate);
    };
    let mut finding = Finding::new(LoadingProblem::Fault(fault.clone()));
    if candidate.is_own() {
        finding.fix = match fault {
            Fault::WrongCase => candidate.path.clone().map(Fix::Rename),
            Fault::Dangling if leads_to_other_drive(candidate) => None,
            // Only the link goes: a folder whose SKILL.md alone dangles may hold other files.
            Fault::Dangling => candidate.link_at.clone().map(Fix::TrashLink),
            Fault::LinkAsText(_)
            | Fault::Meta(_)
            | Fault::Lacks(_)
            | Fault::Name(_)
            | Fault::Limit(_)
            | Fault::Unreadable(_) => None,
        };
    }
    Some(finding)
}

/// Such a link may be sound, and its drive only not mounted.
fn leads_to_other_drive(candidate: &Candidate) -> bool {
    const MOUNTS: [&str; 6] = ["/mnt", "/media", "/run/media", "/Volumes", "/net", "/nfs"];
    let (Some(target), Some(link)) = (&candidate.link, &candidate.link_at) else {
        return false;
    };
    // On Windows, the first part of an absolute path is its drive.
    if target.is_absolute() && target.components().next() != link.components().next() {
        return true;
    }
    let mut mounts = MOUNTS.iter();
    mounts.any(|mount| target.starts_with(mount) && !link.starts_with(mount))
}

fn case_ignored(candidate: &Candidate) -> Option<Finding> {
    if !candidate.is_in_wrong_case() {
        return None;
    }
    let mut finding = Finding::new(LoadingProblem::CaseIgnored);
    finding.level = Severity::Warning;
    if candidate.scope.is_own() {
        finding.fix = candidate.path.clone().map(Fix::Rename);
    }
    Some(finding)
}

/// Skills in places where Claude Code does not look.
pub fn strays(shelf: &SurveyedShelf) -> Vec<Finding> {
    let loaded: HashSet<&PathBuf> = shelf
        .rows
        .iter()
        .filter_map(|row| row.candidate.real.as_ref())
        .collect();
    let mut found = Vec::new();
    for (stray, candidate) in shelf.survey.strays.iter() {
        let loads_by_link = candidate
            .real
            .as_ref()
            .is_some_and(|real| loaded.contains(real));
        if !loads_by_link && let Some(problem) = stray_problem(shelf, stray, candidate) {
            let mut finding = Finding::new(problem).about(candidate);
            finding.rearrangement = Rearrangement::of_stray(shelf, stray, candidate);
            finding.diff = duplicates::diff_to_namesake(shelf, candidate);
            found.push(finding);
        }
    }
    found
}

fn stray_problem(shelf: &Shelf, stray: &Stray, candidate: &Candidate) -> Option<LoadingProblem> {
    let name = &candidate.name;
    match stray {
        Stray::Loose(_) => {
            let doc = candidate.doc.as_ref()?;
            if name == "SKILL" {
                Some(LoadingProblem::LooseFile { name: None })
            } else if doc.has_description || doc.name.is_some() {
                let name = Some(name.to_string());
                Some(LoadingProblem::LooseFile { name })
            } else {
                // A README is no skill.
                None
            }
        }
        Stray::TooDeep(file) => Some(LoadingProblem::TooDeep {
            inside: parent(parent(file)).to_owned(),
        }),
        // Claude Code has a copy of its own, or the user has put that away.
        Stray::AgentsOnly(_) if shelf.named(name).next().is_some() || shelf.has_archived(name) => {
            None
        }
        Stray::AgentsOnly(_) => Some(LoadingProblem::AgentsOnly),
    }
}
