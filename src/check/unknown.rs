//! What could not be read, and the findings that may be false because of it.

use super::dangling::{DanglingProblem, Obstacle};
use super::loading::LoadingProblem;
use super::settings::{OverrideTarget, SettingsProblem};
use super::{Finding, Problem, Rule, Severity};
use crate::disk::BlindSpot;
use crate::shelf::survey::SurveyedShelf;

pub(super) fn check(shelf: &SurveyedShelf) -> Vec<Finding> {
    let survey = &shelf.survey;
    let mut found: Vec<Finding> = Vec::new();
    let places = [
        (&shelf.setup().blind_spots, Severity::Error),
        (&survey.mentions.unread, Severity::Error),
        // Claude Code loads nothing from these.
        (&survey.unread_agent_folders, Severity::Warning),
        (&survey.unread_archives, Severity::Warning),
    ];
    for (blind_spots, level) in places {
        for blind_spot in blind_spots {
            let mut known = found.iter().filter_map(|finding| finding.path.as_ref());
            if !known.any(|path| blind_spot.path.starts_with(path)) {
                found.push(finding(blind_spot).with_level(level));
            }
        }
    }
    found
}

pub(super) fn finding(blind_spot: &BlindSpot) -> Finding {
    Finding::new(LoadingProblem::BlindSpot(blind_spot.clone())).in_file(&blind_spot.path)
}

/// Whether it holds only if some skill is nowhere, which a blind spot leaves open.
pub(super) fn rests_on_absence(finding: &Finding) -> bool {
    match &finding.problem {
        Problem::Dangling(
            DanglingProblem::Route { obstacle, .. }
            | DanglingProblem::Command { obstacle, .. }
            | DanglingProblem::Preload { obstacle, .. },
        ) => *obstacle == Obstacle::Absent,
        Problem::Settings(SettingsProblem::UselessOverride { target, .. }) => {
            matches!(target, OverrideTarget::Unknown { .. })
        }
        _ => matches!(
            finding.rule(),
            Rule::LockOrphan | Rule::NotInstalled | Rule::AgentsOnly
        ),
    }
}
