//! What is too heavy: a long body, and a description for which the budget has no room.

use super::finding::Wording;
use super::{Finding, Rule};
use crate::agent::claude::body::KEPT_BY_COMPACTION;
use crate::agent::claude::precedence::Status;
use crate::shelf::Row;
use crate::skill::document::Document;
use crate::skill::tokens::Tokenizer;
use crate::words::{self, some_of, thousands};

/// The advice for a body's length.
const MAX_LINES: usize = 500;

#[derive(Clone, Debug)]
pub enum WeightProblem {
    LongBody {
        lines: usize,
        tokens: usize,
        limit: BodyLimit,
    },
    Dropped,
    /// Stands for a `Dropped` of each of these.
    ManyDropped {
        names: Vec<String>,
    },
}

/// The limit that a body is past. If it is past both, compaction's is the one that matters.
#[derive(Clone, Copy, Debug)]
pub enum BodyLimit {
    Compaction,
    Lines,
}

impl WeightProblem {
    pub(super) fn rule(&self) -> Rule {
        match self {
            Self::LongBody { .. } => Rule::LongBody,
            Self::Dropped | Self::ManyDropped { .. } => Rule::DescriptionDropped,
        }
    }
}

/// Placed where the body passes the limit.
pub(super) fn long_body(doc: &Document, tokenizer: Tokenizer) -> Option<Finding> {
    let body = doc.body();
    let lines = body.lines().count();
    let tokens = tokenizer.estimate(doc.body_counts());
    let limit = if tokens > KEPT_BY_COMPACTION {
        BodyLimit::Compaction
    } else if lines > MAX_LINES {
        BodyLimit::Lines
    } else {
        return None;
    };
    let offset = match limit {
        BodyLimit::Compaction => tokenizer.passes(body, KEPT_BY_COMPACTION)?,
        BodyLimit::Lines => body
            .split_inclusive('\n')
            .take(MAX_LINES)
            .map(str::len)
            .sum(),
    };
    let problem = WeightProblem::LongBody {
        lines,
        tokens,
        limit,
    };
    Some(Finding::new(problem).at_line(doc.line_at(doc.front.body_start + offset)))
}

pub(super) fn dropped(row: &Row) -> Option<Finding> {
    let candidate = &row.candidate;
    if row.outcome.status != Status::Dropped {
        return None;
    }
    let line = candidate
        .doc
        .as_ref()
        .and_then(|doc| doc.line_of("description"));
    Some(
        Finding::new(WeightProblem::Dropped)
            .at_line(line)
            .about(candidate),
    )
}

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
