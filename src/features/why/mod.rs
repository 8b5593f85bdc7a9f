//! Answers "why does it never fire?" with a checklist of all that must hold before the model can
//! pick a skill. Whether the model then does is not predicted.

pub mod command;
mod remedy;
mod steps;
pub mod wording;

use super::check::Finding;
use crate::agent::AgentId;
use crate::agent::claude::settings::{OVERRIDES, PLUGINS};
use crate::agent::reason::Reason;
use crate::shelf::callers::CannotCall;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::store::step::Key;
use crate::time::Time;
use std::cmp::Reverse;
use std::path::PathBuf;

pub use remedy::{Remedy, RemedyAction};
pub use steps::Vagueness;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Found,
    Loads,
    Wins,
    On,
    ModelMayCall,
    Described,
    Accepted,
    WellDescribed,
}

impl Condition {
    pub const ALL: [Condition; 8] = [
        Condition::Found,
        Condition::Loads,
        Condition::Wins,
        Condition::On,
        Condition::ModelMayCall,
        Condition::Described,
        Condition::Accepted,
        Condition::WellDescribed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Condition::Found => "found",
            Condition::Loads => "loads",
            Condition::Wins => "wins",
            Condition::On => "on",
            Condition::ModelMayCall => "model-may-call",
            Condition::Described => "described",
            Condition::Accepted => "accepted",
            Condition::WellDescribed => "well-described",
        }
    }
}

/// Why the agent finds no skill of the name that was asked about.
#[derive(Clone, Debug)]
pub enum Absence {
    /// It lies loose, too deep, or in a folder that only other agents read.
    Misplaced(Box<Finding>),
    Archived(PathBuf),
    InTrash,
    /// It is Claude Code's, and has not been synced.
    NotSynced,
    InProject(PathBuf),
    /// `unread` are the places that could not be read, and may hold it.
    Unknown {
        nearest: Vec<String>,
        unread: Vec<PathBuf>,
    },
}

/// What was seen of one condition.
#[derive(Clone, Debug)]
pub enum Observation {
    Absent(Absence),
    /// Only a skill with a file has a `place`.
    Found {
        scope: Scope,
        place: Option<PathBuf>,
    },
    Holds,
    /// It comes before the rows with these ids.
    WinsOver(Vec<String>),
    Hindered(Reason),
    Barred(CannotCall),
    /// With no `obstacle`, the description is in the listing now.
    Listing {
        obstacle: Option<Reason>,
        cut_at: Option<usize>,
        record: SentRecord,
    },
    Calls(Calls),
    /// Its frontmatter is not read as it was written.
    Damaged(Box<Finding>),
    Vague(Vagueness),
    /// Claude Code has its text, and there is no file to read it from.
    NoText,
    /// An earlier condition fails, and leaves nothing to look at.
    NotReached,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub condition: Condition,
    pub observation: Observation,
}

impl Answer {
    /// `None` if that cannot be told.
    pub fn holds(&self) -> Option<bool> {
        use Observation::*;
        match &self.observation {
            Found { .. } | Holds | WinsOver(_) | NoText => Some(true),
            Absent(_) | Hindered(_) | Barred(_) | Damaged(_) | Vague(_) => Some(false),
            Listing { obstacle, .. } => Some(obstacle.is_none()),
            Calls(calls) => Some(!calls.keep_failing()),
            NotReached => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Checklist {
    pub agent: AgentId,
    /// The row's id, or else what was asked about.
    pub subject: String,
    pub row: Option<SkillKey>,
    /// One for each condition, in their order.
    pub answers: Vec<Answer>,
}

impl Checklist {
    pub fn of_row(shelf: &SurveyedShelf, row: &Row) -> Checklist {
        let answers = Condition::ALL.map(|condition| Answer {
            condition,
            observation: steps::observe(shelf, row, condition),
        });
        Checklist {
            agent: shelf.agent(),
            subject: row.id(),
            row: Some(row.key.clone()),
            answers: answers.into(),
        }
    }

    pub fn of_absent(agent: AgentId, query: &str, absence: Absence) -> Checklist {
        let mut answers = Condition::ALL.map(|condition| Answer {
            condition,
            observation: Observation::NotReached,
        });
        answers[0].observation = Observation::Absent(absence);
        Checklist {
            agent,
            subject: query.to_owned(),
            row: None,
            answers: answers.into(),
        }
    }

    /// The first condition that fails.
    pub fn cause(&self) -> Option<&Answer> {
        let mut answers = self.answers.iter();
        answers.find(|answer| answer.holds() == Some(false))
    }
}

/// How many of the latest sessions are looked at.
const SESSIONS: usize = 40;

/// The latest sessions that recorded their listing, where the skill loads.
#[derive(Clone, Copy, Debug, Default)]
pub struct SentRecord {
    pub sessions: usize,
    /// Those that were sent its description.
    pub described: usize,
}

impl SentRecord {
    fn of(shelf: &Shelf, row: &Row) -> SentRecord {
        let sessions = shelf.sessions_for(row).into_iter();
        let mut sent: Vec<_> = sessions
            .filter_map(|session| session.listed.as_ref())
            .collect();
        sent.sort_by_key(|listed| Reverse(listed.at));
        sent.truncate(SESSIONS);

        let mut described = 0;
        for listed in &sent {
            let name = shelf.name_at(row, listed.at);
            let mut entries = shelf.inputs.history.listings[listed.listing].entries();
            if entries.any(|entry| entry.described && Some(entry.name) == name) {
                described += 1;
            }
        }
        SentRecord {
            sessions: sent.len(),
            described,
        }
    }

    pub fn is_seldom(self) -> bool {
        self.described * 2 < self.sessions
    }
}

/// The calls that were refused or failed since the skill last ran.
#[derive(Clone, Copy, Debug)]
pub struct Calls {
    pub failed: usize,
    pub last_failure: Option<Time>,
    pub last_use: Option<Time>,
}

impl Calls {
    /// A refusal from before the skill was turned on or brought back says nothing of today.
    fn of(shelf: &Shelf, row: &Row) -> Calls {
        let start = Some(shelf.inputs.window())
            .max(row.uses.last)
            .max(last_mended(shelf, row));
        let times = row.uses.failed.iter().map(|call| call.at);
        let recent: Vec<Time> = times.filter(|at| Some(*at) > start).collect();
        Calls {
            failed: recent.len(),
            last_failure: recent.into_iter().max(),
            last_use: row.last,
        }
    }

    /// One failed call may be a slip.
    fn keep_failing(self) -> bool {
        self.failed > 1
    }
}

/// When skillshelf last wrote the skill's state or its plugin's switch, or put it in its place.
fn last_mended(shelf: &Shelf, row: &Row) -> Option<Time> {
    let changes = &shelf.inputs.recent_changes;
    let mut keys = vec![Key::within(OVERRIDES, row.name())];
    keys.extend(
        row.candidate
            .plugin
            .iter()
            .map(|id| Key::within(PLUGINS, id)),
    );
    let layers = shelf.setup().settings.layers.iter();
    let written = layers.flat_map(|layer| {
        keys.iter()
            .filter_map(|key| changes.key_written(&layer.path, key))
    });
    let places = [&row.candidate.entry, &row.candidate.path]
        .into_iter()
        .flatten();
    let moved = places.filter_map(|place| changes.moved_to(place));
    written.chain(moved).max()
}
