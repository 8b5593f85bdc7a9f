//! Looks at one condition for one row. Each is told from what the shelf has already decided.

use super::{Calls, Condition, Observation, SentRecord, description};
use crate::agent::claude::precedence::Status;
use crate::agent::claude::reason::Reason;
use crate::agent::claude::settings::State;
use crate::check::{Finding, frontmatter};
use crate::shelf::callers::CannotCall;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Kind;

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
        Status::Manual if row.outcome.reason == Some(Reason::NoDescription) => {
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
    match description::vagueness(candidate, doc) {
        Some(vagueness) => Observation::Vague(vagueness),
        None => Observation::Holds,
    }
}
