//! What is too heavy: a long body, and a description for which the budget has no room.

use super::{Finding, Rule};
use crate::agent::claude::body::KEPT_BY_COMPACTION;
use crate::agent::outcome::Status;
use crate::shelf::Row;
use crate::skill::document::Document;
use crate::skill::tokens::Tokenizer;
use crate::words::{self, some_of, thousands};

/// The advice for a body's length.
const MAX_LINES: usize = 500;

/// Placed where the body passes the limit.
pub(super) fn long_body(doc: &Document, tokenizer: Tokenizer) -> Option<Finding> {
    let body = doc.body();
    let line_ends = memchr::memchr_iter(b'\n', body.as_bytes()).count();
    let lines = line_ends + usize::from(!body.ends_with('\n'));
    let tokens = tokenizer.estimate(doc.body_counts());
    // If it is past both limits, compaction's is the one that matters.
    let (offset, consequence) = if tokens > KEPT_BY_COMPACTION {
        let offset = tokenizer.passes(body, KEPT_BY_COMPACTION)?;
        (
            offset,
            "compaction keeps only the first 5,000, which end about here",
        )
    } else if lines > MAX_LINES {
        let within_limit = body.split_inclusive('\n').take(MAX_LINES);
        let offset = within_limit.map(str::len).sum();
        (offset, "the advice is to stay under 500 lines")
    } else {
        return None;
    };
    let lines = thousands(lines);
    let tokens = words::tokens(tokens);
    let message = format!("long body: {lines} lines and {tokens} tokens; {consequence}");
    let hint = "Move detail into files beside it, which load only when needed.";
    Some(
        Finding::new(Rule::LongBody, message, hint)
            .at_line(doc.line_at(doc.front.body_start + offset)),
    )
}

pub(super) fn dropped(row: &Row) -> Option<Finding> {
    if row.outcome.status != Status::Dropped {
        return None;
    }

    let message =
        "description dropped: the listing is over budget, so the model sees only the name";
    let finding = Finding::new(Rule::DescriptionDropped, message, MAKE_ROOM);
    Some(finding.about_description(&row.candidate))
}

const MAKE_ROOM: &str = "`skillshelf fit` makes room.";

/// Stands for the `dropped` finding of each of these skills.
pub(super) fn many_dropped(names: &[String]) -> Finding {
    let message = format!(
        "{} descriptions dropped: the listing is over budget, so the model sees only the names of {}",
        thousands(names.len()),
        some_of(names)
    );
    Finding::new(Rule::DescriptionDropped, message, MAKE_ROOM)
}
