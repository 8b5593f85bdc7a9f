//! Looks at one condition for one row. Each is told from what the shelf has already decided.
//!
//! Length is no test: a dozen Chinese characters say as much as a line of English. A description
//! fails only if every word of it is known to be empty, so one in another language never does.

use super::{Calls, Condition, Observation, SentRecord};
use crate::agent::outcome::{State, Status};
use crate::agent::reason::Reason;
use crate::features::check::{Finding, frontmatter};
use crate::shelf::callers::CannotCall;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Candidate, Kind};
use crate::skill::document::Document;

pub(super) fn observe(shelf: &Shelf, row: &Row, condition: Condition) -> Observation {
    let reason = row.outcome.reason.as_ref();
    let obstacle = reason.filter(|_| hindered_condition(row) == Some(condition));
    match (condition, obstacle) {
        (Condition::Described, _) => described(shelf, row, obstacle),
        (_, Some(reason)) => Observation::Hindered(reason.clone()),
        (Condition::Found, _) => Observation::Found {
            scope: row.candidate.scope,
            place: row.candidate.entry.clone(),
        },
        _ if row.outcome.status.is_broken() => Observation::NotReached,
        (Condition::Loads, _) => Observation::Holds,
        (Condition::Wins, _) => wins(shelf, row),
        (Condition::On, _) => state_obstacle(row, State::Off),
        (Condition::ModelMayCall, _) => model_may_call(shelf, row),
        (Condition::Accepted, _) => Observation::Calls(Calls::of(shelf, row)),
        (Condition::WellDescribed, _) => well_described(row),
    }
}

/// The condition that the reason for the row's status is about.
fn hindered_condition(row: &Row) -> Option<Condition> {
    match row.outcome.status {
        Status::Listed => None,
        Status::Broken | Status::Refused | Status::Dormant | Status::Untrusted => {
            Some(Condition::Loads)
        }
        Status::Shadowed | Status::Race => Some(Condition::Wins),
        Status::Off => Some(Condition::On),
        Status::Manual if matches!(row.outcome.reason, Some(Reason::NoDescription)) => {
            Some(Condition::Described)
        }
        Status::Manual => Some(Condition::ModelMayCall),
        Status::NameOnly | Status::Dropped | Status::Cut | Status::LeftOut => {
            Some(Condition::Described)
        }
    }
}

fn wins(shelf: &Shelf, row: &Row) -> Observation {
    let losers = shelf.namesakes(row);
    let losers = losers.filter(|other| other.outcome.status == Status::Shadowed);
    let ids: Vec<String> = losers.map(Row::id).collect();
    if ids.is_empty() {
        return Observation::Holds;
    }
    Observation::WinsOver(ids)
}

/// A row that is shadowed or waiting has a state too, which would hinder it next.
fn state_obstacle(row: &Row, state: State) -> Observation {
    match &row.outcome.state_file {
        Some(file) if row.outcome.state == state => {
            let file = file.clone();
            Observation::Hindered(Reason::Overridden { state, file })
        }
        _ => Observation::Holds,
    }
}

fn model_may_call(shelf: &Shelf, row: &Row) -> Observation {
    match shelf.model_can_call(row) {
        Ok(()) => Observation::Holds,
        Err(CannotCall::UserOnly) => state_obstacle(row, State::UserInvocableOnly),
        Err(obstacle) => Observation::Barred(obstacle),
    }
}

fn described(shelf: &Shelf, row: &Row, obstacle: Option<&Reason>) -> Observation {
    if obstacle.is_none() && row.outcome.status != Status::Listed {
        return Observation::NotReached;
    }
    Observation::Listing {
        obstacle: obstacle.cloned(),
        cut_at: cut_at(shelf, row),
        record: SentRecord::of(shelf, row),
    }
}

/// The cap on descriptions, if this one is longer.
fn cut_at(shelf: &Shelf, row: &Row) -> Option<usize> {
    let cap = shelf.listing.budget.cap;
    let doc = row.candidate.doc.as_ref()?;
    if row.is_subagent() || doc.summary().units <= cap {
        return None;
    }
    Some(cap)
}

fn well_described(row: &Row) -> Observation {
    let candidate = &row.candidate;
    let Some(doc) = &candidate.doc else {
        return Observation::NoText;
    };
    let damaged = |finding: Finding| Observation::Damaged(Box::new(finding.about(candidate)));
    if candidate.kind != Kind::Workflow
        && let Some(finding) = frontmatter::lost(doc)
    {
        return damaged(finding);
    }
    match vagueness(candidate, doc) {
        Some(vagueness) => Observation::Vague(vagueness),
        None => Observation::Holds,
    }
}

/// Words that would fit any skill.
const EMPTY_WORDS: &str = "\
    a about all an and any anything are as assist assistance assistant assists at awesome basic be \
    can code coding common cool custom data default demo describe description different do document \
    documents does doing etc everything example file files fixme for general generic goes good great \
    handle handles handling handy help helper helpers helpful helping helps here i in is it its just \
    kinds lots manage manages many me misc miscellaneous more my n na need needed needs new nice \
    none null of on or other perform performs placeholder process processes provide provides purpose \
    random related simple skill skills some something stuff task tasks tbd that the thing things this \
    to todo tool tools use used useful user utilities utility utils various very when whatever will \
    wip with work working works xxx you your";

/// How the text starts that a template leaves for the author to replace, in lower case.
const PLACEHOLDERS: [&str; 7] = [
    "todo:",
    "[todo",
    "tbd:",
    "fixme:",
    "lorem ipsum",
    "replace with description",
    "replace with a description",
];

const TEMPLATE: &str = include_str!("../../../assets/new-skill.md");

#[derive(Clone, Debug, PartialEq)]
pub enum Vagueness {
    /// There is no description, and the model gets this first line of the body.
    Missing(String),
    Placeholder,
    /// All of this text would fit any skill.
    SaysNothing(String),
    RepeatsName,
}

pub(super) fn vagueness(candidate: &Candidate, doc: &Document) -> Option<Vagueness> {
    // A command's first line is often its prompt, which says well enough what it does.
    if !doc.has_description && doc.when_to_use.is_empty() && candidate.kind == Kind::Skill {
        return Some(Vagueness::Missing(doc.description.clone()));
    }
    judge(candidate.name.short(), &doc.summary().text)
}

fn judge(name: &str, text: &str) -> Option<Vagueness> {
    let lower = text.to_lowercase();
    let is_template = TEMPLATE
        .lines()
        .any(|line| line.strip_prefix("description: ") == Some(text));
    if is_template || PLACEHOLDERS.iter().any(|start| lower.starts_with(start)) {
        return Some(Vagueness::Placeholder);
    }
    let is_empty = |word: &str| EMPTY_WORDS.split(' ').any(|empty| empty == word);
    if words(&lower).all(is_empty) {
        return Some(Vagueness::SaysNothing(text.to_owned()));
    }
    let name = name.to_lowercase();
    let own_words = words(&lower).filter(|word| !matches!(*word, "a" | "the" | "skill"));
    if own_words.eq(words(&name)) {
        return Some(Vagueness::RepeatsName);
    }
    None
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::judge;

    #[test]
    fn a_description_that_fits_any_skill_fails() {
        for text in [
            "Helps with stuff.",
            "A useful skill for various tasks",
            "Does things with files.",
            "Use this when you need help.",
            "TODO: say what it is for",
            "...",
            "The PDF forms skill.",
        ] {
            assert!(judge("pdf-forms", text).is_some(), "{text}");
        }
    }

    #[test]
    fn a_short_description_passes_in_any_language() {
        for text in [
            "Fills in PDF forms.",
            "Helps with Kubernetes.",
            "填写表单",
            "請求書を作る",
            "양식 작성",
            "กรอกแบบฟอร์ม",
            "Заполняет формы",
            "Todo sobre formularios",
            "Formularausfüllhilfe",
        ] {
            assert_eq!(judge("pdf-forms", text), None, "{text}");
        }
    }
}
