//! Answers "why does it never fire?" with a checklist of all that must hold before the model can
//! pick a skill. Whether the model then does is not predicted.

pub mod command;
mod remedy;
mod steps;
mod vagueness;

use super::check::named;
use super::command::lookup::lookup;
use crate::agent::outcome::Status;
use crate::app::App;
use crate::shelf::lookup::{Copies, nearest};
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Candidate;
use crate::skill::identity::SkillKey;
use crate::words::{capital, some_of};
use anyhow::Result;
use remedy::{Remedy, Repair};
use serde::Serialize;
use steps::SentRecord;
use strum::IntoEnumIterator;

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display, strum::EnumIter)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
enum Condition {
    Found,
    Loads,
    Wins,
    On,
    ModelMayCall,
    Described,
    Accepted,
    WellDescribed,
}

/// What was seen of one condition.
#[derive(Serialize)]
pub struct Answer {
    #[serde(rename = "step")]
    condition: Condition,
    /// `None` if that cannot be told.
    #[serde(rename = "ok")]
    pub holds: Option<bool>,
    pub detail: String,
    /// What may make it hold, the gentlest first.
    #[serde(skip)]
    remedies: Vec<Remedy>,
}

impl Condition {
    fn holds(self, detail: impl Into<String>) -> Answer {
        self.answer(Some(true), detail.into(), Vec::new())
    }

    fn fails(self, detail: impl Into<String>, remedies: Vec<Remedy>) -> Answer {
        self.answer(Some(false), detail.into(), remedies)
    }

    /// An earlier condition fails, and leaves nothing to look at.
    fn not_reached(self) -> Answer {
        self.answer(None, "not reached".to_owned(), Vec::new())
    }

    fn answer(self, holds: Option<bool>, detail: String, remedies: Vec<Remedy>) -> Answer {
        Answer {
            condition: self,
            holds,
            detail,
            remedies,
        }
    }
}

impl Answer {
    /// `✓ loads`, padded so that the details line up.
    pub fn label(&self) -> String {
        let mark = match self.holds {
            Some(true) => '✓',
            Some(false) => '✗',
            None => '·',
        };
        format!("{mark} {:<16}", self.condition)
    }
}

pub struct Checklist {
    /// The row's id, or else what was asked about.
    pub subject: String,
    row: Option<SkillKey>,
    /// One for each condition, in their order.
    pub answers: Vec<Answer>,
    /// Whether most of the latest sessions lacked its description.
    is_seldom_sent: bool,
}

impl Checklist {
    pub fn of_row(shelf: &Shelf, row: &Row) -> Checklist {
        let sent = SentRecord::of(shelf, row);
        let answers = Condition::iter().map(|condition| steps::answer(shelf, row, condition, sent));
        Checklist {
            subject: row.id(),
            row: Some(row.key.clone()),
            answers: answers.collect(),
            is_seldom_sent: row.outcome.status == Status::Listed && sent.is_seldom(),
        }
    }

    /// The first condition that fails.
    fn cause(&self) -> Option<&Answer> {
        let mut answers = self.answers.iter();
        answers.find(|answer| answer.holds == Some(false))
    }

    /// The one sentence that sums it up.
    pub fn verdict(&self, shelf: &Shelf) -> String {
        let Some(cause) = self.cause() else {
            let opening = if self.is_seldom_sent {
                "Nothing is in its way now, but most of the last sessions lacked its description."
            } else {
                "Nothing is in its way."
            };
            return format!("{opening} Whether the model picks it depends on what you ask.");
        };
        let what = match cause.condition {
            Condition::Found => &format!("{} does not find it here", shelf.agent().title()),
            Condition::Loads => "it does not load at the start of a session",
            Condition::Wins => "another skill runs in its place",
            Condition::On => "it is off",
            Condition::ModelMayCall => "the model may not call it",
            Condition::Described => "the model is not sent its description",
            Condition::Accepted => "it is called, but the calls are refused or fail",
            Condition::WellDescribed => "the model is not told what it is for",
        };
        format!("{}.", capital(what))
    }
}

pub struct Diagnosis {
    pub checklist: Checklist,
    pub repair: Option<Repair>,
}

impl App {
    /// It is an error only if `query` fits several skills, or is a pattern that fits none.
    fn checklist(&self, shelf: &SurveyedShelf, query: &str) -> Result<Checklist> {
        let name = query.trim_start_matches('/');
        let error = match lookup(shelf).find(query, Copies::Winner) {
            Ok(row) => return Ok(Checklist::of_row(shelf, row)),
            Err(error) => error,
        };
        let is_archived = shelf.has_archived(name);
        let is_ambiguous = shelf.skills().iter().any(|row| goes_by(row, name));
        if is_ambiguous || (lookup(shelf).is_pattern(query) && !is_archived) {
            return Err(error);
        }

        let subject = if is_archived { name } else { query };
        let mut answers: Vec<Answer> = Condition::iter().map(Condition::not_reached).collect();
        answers[0] = self.absence(shelf, subject)?;
        Ok(Checklist {
            subject: subject.to_owned(),
            row: None,
            answers,
            is_seldom_sent: false,
        })
    }

    /// Why the agent finds no skill of this name.
    fn absence(&self, shelf: &SurveyedShelf, query: &str) -> Result<Answer> {
        let env = shelf.env();
        let mut remedies = Vec::new();
        let detail = if let Some(finding) = named::one_stray(shelf, query)? {
            remedies.extend(finding.rearrangement.map(Remedy::from));
            let file = finding.path.map(|file| env.show(&file));
            format!("{}: {}", file.unwrap_or_default(), finding.message)
        } else if let Some(newest) = lookup(shelf).matching_archived(query).last() {
            // The name does not do if the archive has it more than once.
            let entry = env.show(&newest.entry);
            remedies.extend([Remedy::restore(query), Remedy::restore(&entry)]);
            format!("it is archived, in {entry}")
        } else if self.restore_request(shelf, &[query.to_owned()]).is_ok() {
            remedies.push(Remedy::restore(query));
            "it was removed, and is in the trash".to_owned()
        } else {
            where_else(shelf, query.rsplit('/').next().unwrap_or(query))
        };
        Ok(Condition::Found.fails(detail, remedies))
    }
}

fn goes_by(row: &Row, name: &str) -> bool {
    row.answers_to(name) || (row.is_from_plugin() && row.candidate.name.short() == name)
}

/// For a name that nothing here has, and that no command here can bring.
fn where_else(shelf: &Shelf, name: &str) -> String {
    let env = shelf.env();
    if let Some(project) = shelf.elsewhere_named(name).find_map(Candidate::project) {
        return format!("it belongs to {}, and loads only there", env.show(project));
    }
    if !shelf.agent().is_main() && shelf.claude().named(name).any(|row| row.candidate.is_own()) {
        let agent = shelf.agent().name();
        return format!("Claude Code has it, and `skillshelf sync {agent}` shares it");
    }

    if let Some(agent) = shelf.other_agent_with(name) {
        return format!("{} has it, so add --agent {}", agent.title(), agent.name());
    }

    let mut text = "no skill here has that name".to_owned();
    let unread = &shelf.setup().blind_spots;
    if !unread.is_empty() {
        let places = some_of(unread.iter().map(|spot| env.show(&spot.path)));
        text += &format!(", unless it is in {places}, which cannot be read");
    }
    let nearest = nearest(name, shelf.skills().iter().map(Row::name));
    if !nearest.is_empty() {
        text += &format!("; did you mean {}?", nearest.join(" or "));
    }
    text
}
