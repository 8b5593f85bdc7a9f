//! The words for what is too heavy.

use super::Wording;
use crate::check::weight::{BodyLimit, WeightProblem};
use crate::words::{self, thousands};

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
                format!("the body has {lines} lines and {tokens} tokens; {consequence}"),
                "Move detail into files beside it, which load only when needed.",
            )
        }
        WeightProblem::Dropped => over_budget("this skill's name and not its description"),
        WeightProblem::ManyDropped { skills } => {
            over_budget(&format!("only the names of {skills} skills"))
        }
    }
}

fn over_budget(seen: &str) -> Wording {
    Wording::new(
        format!("the listing is over budget, so the model sees {seen}"),
        "`skillshelf fit` makes room.",
    )
}
