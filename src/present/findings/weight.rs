//! The words for what is too heavy.

use super::Wording;
use crate::check::weight::{BodyLimit, WeightProblem};
use crate::words::{self, some_of, thousands};

const MAKE_ROOM: &str = "`skillshelf fit` makes room.";

pub(super) fn wording(problem: &WeightProblem) -> Wording {
    match problem {
        WeightProblem::LongBody {
            lines,
            tokens,
            limit,
        } => {
            let lines = thousands(*lines);
            let tokens = words::tokens(*tokens);
            let consequence = match limit {
                BodyLimit::Compaction => {
                    "compaction keeps only the first 5,000, which end about here"
                }
                BodyLimit::Lines => "the advice is to stay under 500 lines",
            };
            Wording::new(
                format!("long body: {lines} lines and {tokens} tokens; {consequence}"),
                "Move detail into files beside it, which load only when needed.",
            )
        }
        WeightProblem::Dropped => Wording::new(
            "description dropped: the listing is over budget, so the model sees only the name",
            MAKE_ROOM,
        ),
        WeightProblem::ManyDropped { names } => Wording::new(
            format!(
                "{} descriptions dropped: the listing is over budget, so the model sees only the names of {}",
                thousands(names.len()),
                some_of(names)
            ),
            MAKE_ROOM,
        ),
    }
}
