//! Answers "why does it never fire?" with a checklist of all that must hold before the model can
//! pick a skill. Whether the model then does is not predicted.

mod description;
mod record;
mod remedy;
mod steps;

pub use description::Vagueness;
pub use record::{Calls, SentRecord};
pub use remedy::{Remedy, RemedyAction};

use super::Finding;
use crate::agent::AgentId;
use crate::agent::claude::reason::Reason;
use crate::shelf::Row;
use crate::shelf::callers::CannotCall;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Scope;
use crate::skill::key::SkillKey;
use std::path::PathBuf;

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
