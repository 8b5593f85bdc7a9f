//! The words for one name in two places, and for descriptions that are alike.

use super::Wording;
use crate::check::duplicates::{Clash, DuplicateProblem, Files};
use crate::words::some_of;

pub(super) fn wording(problem: &DuplicateProblem) -> Wording {
    match problem {
        DuplicateProblem::Name { clash, files } => {
            let mut wording = what_runs(clash);
            wording.message += match files {
                Some(Files::Same) => ", and the copies are the same",
                Some(Files::Different) => ", and the copies differ",
                None => "",
            };
            wording
        }
        DuplicateProblem::SimilarDescriptions(names) => Wording::new(
            format!(
                "the descriptions of {} are so alike that the model may pick the wrong one",
                some_of(names)
            ),
            "Say in each what sets it apart, or keep only one.",
        ),
    }
}

fn what_runs(clash: &Clash) -> Wording {
    match clash {
        Clash::Shadowed {
            winner_id,
            loser_id,
        } => Wording::new(
            format!("{winner_id} runs in place of {loser_id}"),
            "If one is enough, archive the other.",
        ),
        Clash::SplitByCaller {
            name,
            typed_id,
            model_id,
        } => Wording::new(
            format!("/{name} runs {typed_id}, but the model runs {model_id}"),
            "If one is enough, archive the other.",
        ),
        Clash::SameName { first_id, other_id } => Wording::new(
            format!("both {first_id} and {other_id} can load"),
            "If one is enough, archive the other.",
        ),
        Clash::Prefixed {
            first_name,
            other_name,
        } => Wording::new(
            format!("both /{first_name} and /{other_name} load"),
            "If one is enough, archive the other or turn its plugin off.",
        ),
    }
}
