//! The words for references that lead nowhere.

use super::Wording;
use crate::check::dangling::{DanglingProblem, Obstacle};

pub(super) fn wording(problem: &DanglingProblem) -> Wording {
    match problem {
        DanglingProblem::Route { name, obstacle } => Wording::new(
            format!(
                "{name} {}, yet the model is sent to that skill",
                state(*obstacle)
            ),
            remedy(name, *obstacle),
        ),
        DanglingProblem::File {
            path,
            is_made_later,
        } => Wording::new(
            format!("{path} is missing, yet the model is sent to it"),
            if *is_made_later {
                "Git ignores it, or the repository's set-up seems to make it. Run that set-up."
            } else {
                "Add the file, or correct the path."
            },
        ),
        DanglingProblem::Command { name, obstacle } => Wording::new(
            format!("/{name} {}, yet this file advertises it", state(*obstacle)),
            remedy(name, *obstacle),
        ),
        DanglingProblem::Preload {
            subagent,
            name,
            obstacle,
        } => Wording::new(
            format!(
                "{name} {}, so the subagent {subagent} runs without preloading it",
                state(*obstacle)
            ),
            remedy(name, *obstacle),
        ),
    }
}

fn state(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Absent => "cannot be found",
        Obstacle::Archived => "is archived",
        Obstacle::Off => "is off",
        Obstacle::UserOnly => "is set to user-only",
        Obstacle::HiddenFromModel => "is closed to the model",
    }
}

fn remedy(name: &str, obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::Absent => "Install it, correct the name, or remove the mention.".to_owned(),
        Obstacle::Archived => {
            format!("Bring it back (`skillshelf restore {name}`), or remove the mention.")
        }
        Obstacle::Off => "Turn it on, or remove the mention.".to_owned(),
        Obstacle::UserOnly => "Set it to name-only, which still preloads.".to_owned(),
        Obstacle::HiddenFromModel => "Remove its disable-model-invocation.".to_owned(),
    }
}
