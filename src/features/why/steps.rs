//! Looks at one condition for one row. Each is told from what the shelf has already decided.

use super::{Answer, Condition, remedy, vagueness};
use crate::agent::claude::settings::{OVERRIDES, PLUGINS};
use crate::agent::listing::Mode;
use crate::agent::outcome::{State, Status};
use crate::agent::reason::Reason;
use crate::features::check::frontmatter;
use crate::shelf::callers::CannotCall;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Kind;
use crate::store::step::Key;
use crate::time::Time;
use crate::words::{count, some_of};
use std::cmp::Reverse;

/// How many of the latest sessions are looked at.
const SESSIONS: usize = 40;

pub(super) fn answer(shelf: &Shelf, row: &Row, condition: Condition, sent: SentRecord) -> Answer {
    if let Some(reason) = &row.outcome.reason
        && hindered_condition(row) == Some(condition)
    {
        let mut answer = hindered(shelf, row, condition, reason);
        if condition == Condition::Described {
            answer.detail += &sent.clause();
        }
        return answer;
    }

    match condition {
        Condition::Found => condition.holds(match &row.candidate.entry {
            Some(place) => format!("in {}", shelf.env().show(place)),
            None => format!(
                "a {} skill, with no file here",
                row.candidate.scope.as_str()
            ),
        }),
        _ if row.outcome.status.is_broken() => condition.not_reached(),
        Condition::Loads => condition.holds(format!("{} can load it", shelf.agent().title())),
        Condition::Wins => condition.holds(rivals(shelf, row)),
        Condition::On => match overridden(row, State::Off) {
            Some(reason) => hindered(shelf, row, condition, &reason),
            None => condition.holds("nothing turns it off"),
        },
        Condition::ModelMayCall => model_may_call(shelf, row),
        Condition::Described if row.outcome.status != Status::Listed => condition.not_reached(),
        Condition::Described => condition.holds(how_listed(shelf, row) + &sent.clause()),
        Condition::Accepted => accepted(shelf, row),
        Condition::WellDescribed => well_described(shelf, row),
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

fn hindered(shelf: &Shelf, row: &Row, condition: Condition, reason: &Reason) -> Answer {
    let edit = match condition {
        Condition::Loads => "Take out what keeps it from loading.",
        Condition::ModelMayCall => UNHIDE,
        _ => DESCRIBE,
    };
    let remedies = remedy::for_reason(shelf, row, reason, edit);
    condition.fails(reason.text(shelf.env()), remedies)
}

const UNHIDE: &str = "Take out its disable-model-invocation.";
const DESCRIBE: &str = "Say in its description what it does, and when to use it.";

fn rivals(shelf: &Shelf, row: &Row) -> String {
    let losers = shelf.namesakes(row);
    let losers = losers.filter(|other| other.outcome.status == Status::Shadowed);
    let ids: Vec<String> = losers.map(Row::id).collect();
    if ids.is_empty() {
        return "no other skill takes its place".to_owned();
    }
    format!("it runs in place of {}", some_of(ids))
}

/// A row that is shadowed or waiting has a state too, which would hinder it next.
fn overridden(row: &Row, state: State) -> Option<Reason> {
    let file = row.outcome.state_file.clone()?;
    (row.outcome.state == state).then_some(Reason::Overridden { state, file })
}

fn model_may_call(shelf: &Shelf, row: &Row) -> Answer {
    let condition = Condition::ModelMayCall;
    match shelf.model_can_call(row) {
        Err(CannotCall::UserOnly) => {
            if let Some(reason) = overridden(row, State::UserInvocableOnly) {
                return hindered(shelf, row, condition, &reason);
            }
        }
        Err(obstacle @ CannotCall::HiddenFromModel) => {
            return condition.fails(obstacle.to_string(), remedy::edit(shelf, row, UNHIDE));
        }
        Err(obstacle) => return condition.fails(obstacle.to_string(), Vec::new()),
        Ok(()) => {}
    }
    condition.holds("nothing keeps the model from calling it")
}

fn how_listed(shelf: &Shelf, row: &Row) -> String {
    if shelf.listing.mode == Some(Mode::NamesOnly) {
        let agent = shelf.agent().title();
        return format!("it is listed by name, as {agent} sends no descriptions");
    }
    let cap = shelf.listing.budget.cap;
    match &row.candidate.doc {
        Some(doc) if !row.is_subagent() && doc.summary().units > cap => {
            format!("it is listed, but its description is cut at {cap} characters")
        }
        _ => "it is listed in full".to_owned(),
    }
}

/// The latest sessions that recorded their listing, where the skill loads.
#[derive(Clone, Copy)]
pub(super) struct SentRecord {
    sessions: usize,
    /// Those that were sent its description.
    described: usize,
}

impl SentRecord {
    pub fn of(shelf: &Shelf, row: &Row) -> SentRecord {
        let sessions = shelf.sessions_for(row).into_iter();
        let mut sent = Vec::from_iter(sessions.filter_map(|session| session.listed.as_ref()));
        sent.sort_by_key(|listed| Reverse(listed.at));
        sent.truncate(SESSIONS);

        let sessions = sent.len();
        let mut described = 0;
        for listed in sent {
            let name = shelf.name_at(row, listed.at);
            let mut entries = shelf.inputs.history.listings[listed.listing].entries();
            if entries.any(|entry| entry.described && Some(entry.name) == name) {
                described += 1;
            }
        }
        SentRecord {
            sessions,
            described,
        }
    }

    pub fn is_seldom(self) -> bool {
        self.described * 2 < self.sessions
    }

    fn clause(self) -> String {
        match (self.described, self.sessions) {
            (_, 0) => String::new(),
            (0, 1) => "; its description was not sent in the one recorded session".to_owned(),
            (_, 1) => "; its description was sent in the one recorded session".to_owned(),
            (described, sessions) => {
                format!("; its description was sent in {described} of the last {sessions} sessions")
            }
        }
    }
}

/// A refusal from before the skill was turned on or brought back says nothing of today.
fn accepted(shelf: &Shelf, row: &Row) -> Answer {
    let condition = Condition::Accepted;
    let start = Some(shelf.inputs.window()).max(row.uses.last);
    let start = start.max(last_mended(shelf, row));
    let times = row.uses.failed.iter().map(|call| call.at);
    let failures: Vec<Time> = times.filter(|at| Some(*at) > start).collect();

    let detail = match (failures.iter().max(), row.last) {
        (Some(last), _) => format!(
            "{} refused or failed, the last {}, and it has not run since",
            count(failures.len(), "call"),
            last.ago(shelf.now())
        ),
        (None, Some(last)) => format!("it last ran {}", last.ago(shelf.now())),
        (None, None) => "no call has been refused lately".to_owned(),
    };
    // One failed call may be a slip.
    if failures.len() > 1 {
        return condition.fails(detail, Vec::new());
    }
    condition.holds(detail)
}

/// When skillshelf last wrote the skill's state or its plugin's switch, or put it in its place.
fn last_mended(shelf: &Shelf, row: &Row) -> Option<Time> {
    let changes = &shelf.inputs.recent_changes;
    let candidate = &row.candidate;
    let mut keys = vec![Key::within(OVERRIDES, row.name())];
    keys.extend(candidate.plugin.iter().map(|id| Key::within(PLUGINS, id)));

    let mut last = None;
    for layer in &shelf.setup().settings.layers {
        for key in &keys {
            last = last.max(changes.key_written(&layer.path, key));
        }
    }
    for place in candidate.entry.iter().chain(&candidate.path) {
        last = last.max(changes.moved_to(place));
    }
    last
}

fn well_described(shelf: &Shelf, row: &Row) -> Answer {
    let condition = Condition::WellDescribed;
    let Some(doc) = &row.candidate.doc else {
        let agent = shelf.agent().title();
        return condition.holds(format!("its text is {agent}'s, and is not judged"));
    };
    if row.candidate.kind != Kind::Workflow
        && let Some(finding) = frontmatter::lost(doc)
    {
        let remedies = remedy::edit(shelf, row, "Fix its frontmatter.");
        return condition.fails(finding.message, remedies);
    }
    match vagueness::flaw(&row.candidate, doc) {
        Some(flaw) => condition.fails(flaw, remedy::edit(shelf, row, DESCRIBE)),
        None => condition.holds("nothing is evidently wrong with its description"),
    }
}
