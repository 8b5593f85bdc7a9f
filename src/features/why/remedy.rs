//! What would make a skill fire. A fix is offered only once a preview has shown it to work.

use super::wording::{Diagnosis, Repair, TriedChange};
use super::{Absence, Answer, Checklist, Condition, Observation};
use crate::agent::outcome::{State, Status};
use crate::agent::reason::Reason;
use crate::app::App;
use crate::features::check::{self, Fix, Rearrangement, loading, named};
use crate::features::command::lookup::lookup;
use crate::features::moving::Relocation;
use crate::features::plan::preview::Preview;
use crate::features::plan::{Batch, Request};
use crate::features::review::fit;
use crate::features::states;
use crate::shelf::callers::CannotCall;
use crate::shelf::lookup::{Copies, nearest};
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Inputs, Row, Shelf};
use crate::skill::candidate::{Fault, Scope};
use crate::skill::identity::SkillKey;
use anyhow::Result;
use std::slice;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Remedy {
    /// The word that names its skill or plugin on a command line.
    pub selector: String,
    pub action: RemedyAction,
}

#[derive(Clone, Debug)]
pub enum RemedyAction {
    Restore,
    Move {
        key: SkillKey,
        to: Option<Scope>,
    },
    Rename {
        key: SkillKey,
        name: String,
    },
    Fix(Fix),
    TurnOn(SkillKey),
    TurnPluginOn,
    /// Makes room for the description of this skill.
    Fit {
        spared: SkillKey,
        raise: bool,
    },
    /// Only the skill's author can say what should stand there.
    Edit,
}

impl From<Rearrangement> for Remedy {
    fn from(rearrangement: Rearrangement) -> Remedy {
        let Rearrangement {
            key,
            selector,
            name,
        } = rearrangement;
        let action = match name {
            Some(name) => RemedyAction::Rename { key, name },
            None => RemedyAction::Move { key, to: None },
        };
        Remedy { selector, action }
    }
}

impl Checklist {
    /// The gentlest first.
    pub fn remedies(&self, shelf: &Shelf) -> Vec<Remedy> {
        let Some(Answer { observation, .. }) = self.cause() else {
            return Vec::new();
        };
        let row = self.row.as_ref().and_then(|key| shelf.row(key));
        match (observation, row) {
            (Observation::Absent(absence), _) => for_absence(shelf, &self.subject, absence),
            (Observation::Hindered(reason), Some(row)) => for_reason(shelf, row, reason),
            (
                Observation::Listing {
                    obstacle: Some(reason),
                    ..
                },
                Some(row),
            ) => for_reason(shelf, row, reason),
            (
                Observation::Barred(CannotCall::HiddenFromModel)
                | Observation::Damaged(_)
                | Observation::Vague(_),
                Some(row),
            ) => edit(shelf, row),
            _ => Vec::new(),
        }
    }
}

fn for_absence(shelf: &Shelf, query: &str, absence: &Absence) -> Vec<Remedy> {
    let restore = |selector: String| {
        let action = RemedyAction::Restore;
        Remedy { selector, action }
    };
    match absence {
        Absence::Misplaced(finding) => {
            Vec::from_iter(finding.rearrangement.clone().map(Into::into))
        }
        // The name does not do if the archive has it more than once.
        Absence::Archived(entry) => {
            vec![restore(query.to_owned()), restore(shelf.env().show(entry))]
        }
        Absence::InTrash => vec![restore(query.to_owned())],
        Absence::NotSynced | Absence::InProject(_) | Absence::Unknown { .. } => Vec::new(),
    }
}

fn for_reason(shelf: &Shelf, row: &Row, reason: &Reason) -> Vec<Remedy> {
    let key = row.key.clone();
    let remedy = |action| Remedy {
        selector: shelf.sole_selector(row),
        action,
    };
    match reason {
        Reason::Fault(Fault::WrongCase) => {
            let fix = loading::fault(&row.candidate).and_then(|finding| finding.fix);
            Vec::from_iter(fix.map(RemedyAction::Fix).map(remedy))
        }
        Reason::Fault(Fault::Name(_)) | Reason::NameTaken(None) => rename(shelf, [row]),
        Reason::SameName(rival) | Reason::NameTaken(Some(rival)) => {
            let rival = rival.entry.as_ref().and_then(|entry| shelf.row_at(entry));
            rename(shelf, [row].into_iter().chain(rival))
        }
        Reason::WaitsForFolder(_) => {
            let to = Some(Scope::Project);
            vec![remedy(RemedyAction::Move { key, to })]
        }
        Reason::OfAgent(skill) => match skill.status {
            Status::Off => vec![remedy(RemedyAction::TurnOn(key))],
            Status::Refused => edit(shelf, row),
            Status::Manual if skill.is_user_only() || skill.description().is_none() => {
                edit(shelf, row)
            }
            _ => Vec::new(),
        },
        Reason::Overridden { .. } => vec![remedy(RemedyAction::TurnOn(key))],
        Reason::PluginOff { id, .. } | Reason::PluginNotEnabled { id } => vec![Remedy {
            selector: id.clone(),
            action: RemedyAction::TurnPluginOn,
        }],
        Reason::OverBudget { .. } => {
            let fit = |raise| {
                let spared = key.clone();
                remedy(RemedyAction::Fit { spared, raise })
            };
            vec![fit(false), fit(true)]
        }
        Reason::Fault(Fault::Limit(_))
        | Reason::WaitsForPaths(_)
        | Reason::ModelInvocationDisabled => edit(shelf, row),
        _ => Vec::new(),
    }
}

fn rename<'a>(shelf: &Shelf, rows: impl IntoIterator<Item = &'a Row>) -> Vec<Remedy> {
    let renames = rows
        .into_iter()
        .filter_map(|row| Rearrangement::rename(shelf, row));
    renames.map(Remedy::from).collect()
}

fn edit(shelf: &Shelf, row: &Row) -> Vec<Remedy> {
    if !row.candidate.is_own() {
        return Vec::new();
    }
    vec![Remedy {
        selector: shelf.sole_selector(row),
        action: RemedyAction::Edit,
    }]
}

impl App {
    /// It is an error only if `query` fits several skills, or is a pattern that fits none.
    pub fn why(&self, shelf: &SurveyedShelf, query: &str) -> Result<Diagnosis> {
        let name = query.trim_start_matches('/');
        let checklist = match lookup(shelf).find(query, Copies::Winner) {
            Ok(row) => Checklist::of_row(shelf, row),
            Err(error) if lookup(shelf).is_pattern(query) && !shelf.has_archived(name) => {
                return Err(error);
            }
            Err(error) if shelf.skills().iter().any(|row| goes_by(row, name)) => return Err(error),
            Err(_) if shelf.has_archived(name) => {
                Checklist::of_absent(shelf.agent(), name, self.absence(shelf, name)?)
            }
            Err(_) => Checklist::of_absent(shelf.agent(), query, self.absence(shelf, query)?),
        };
        Ok(self.diagnose(shelf, checklist))
    }

    pub fn diagnose(&self, shelf: &SurveyedShelf, checklist: Checklist) -> Diagnosis {
        let repair = self.find_repair(shelf, shelf, &checklist, &Attempt::default());
        Diagnosis { checklist, repair }
    }

    fn absence(&self, shelf: &SurveyedShelf, query: &str) -> Result<Absence> {
        if let Some(finding) = named::one_stray(shelf, query)? {
            return Ok(Absence::Misplaced(Box::new(finding)));
        }
        if let Some(newest) = lookup(shelf).matching_archived(query).last() {
            return Ok(Absence::Archived(newest.entry.clone()));
        }
        if self.restore_request(shelf, &[query.to_owned()]).is_ok() {
            return Ok(Absence::InTrash);
        }
        let name = query.rsplit('/').next().unwrap_or(query);
        if let Some(project) = shelf
            .elsewhere_named(name)
            .find_map(|other| other.project())
        {
            return Ok(Absence::InProject(project.to_owned()));
        }
        if !shelf.agent().is_main() && shelf.claude().named(name).any(|row| row.candidate.is_own())
        {
            return Ok(Absence::NotSynced);
        }
        let nearest = nearest(name, shelf.skills().iter().map(Row::name));
        let blind_spots = shelf.setup().blind_spots.iter();
        Ok(Absence::Unknown {
            nearest: nearest.into_iter().map(str::to_owned).collect(),
            unread: blind_spots.map(|spot| spot.path.clone()).collect(),
        })
    }

    /// `current` is `shelf` as the remedies `so_far` would leave it, and `checklist` is of that.
    fn find_repair(
        &self,
        shelf: &SurveyedShelf,
        current: &SurveyedShelf,
        checklist: &Checklist,
        so_far: &Attempt,
    ) -> Option<Repair> {
        let condition = checklist.cause()?.condition;
        for remedy in checklist.remedies(current) {
            if matches!(remedy.action, RemedyAction::Edit) {
                let mut remedies = so_far.remedies.clone();
                remedies.push(remedy);
                return Some(Repair {
                    remedies,
                    change: None,
                });
            }
            // One that would be refused is no fix. The checklist says what is in the way.
            let Ok((attempt, preview)) = self.attempt(shelf, current, so_far, remedy) else {
                continue;
            };
            let after = shelf_after(shelf, &preview);
            let Some(row) = same_skill(shelf, &after, checklist) else {
                continue;
            };
            let next = Checklist::of_row(&after, row);
            if holds(&next, condition) {
                let change = attempt.request.map(|request| TriedChange {
                    request,
                    effect: preview.effect,
                });
                let remedies = attempt.remedies;
                return Some(Repair { remedies, change });
            }
            // Once it is on, its description may find no room. That takes a second remedy.
            if let [only] = &attempt.remedies[..]
                && matches!(only.action, RemedyAction::TurnOn(_))
            {
                return self.find_repair(shelf, &after, &next, &attempt);
            }
        }
        None
    }

    fn attempt(
        &self,
        shelf: &SurveyedShelf,
        current: &SurveyedShelf,
        so_far: &Attempt,
        remedy: Remedy,
    ) -> Result<(Attempt, Preview)> {
        let selector = &remedy.selector;
        let request = match &remedy.action {
            RemedyAction::Restore => self.restore_request(shelf, slice::from_ref(selector))?.0,
            RemedyAction::Move { key, to } => {
                let relocation = Relocation {
                    to: *to,
                    ..Relocation::of(key.clone())
                };
                self.move_request(shelf, &relocation)?
            }
            RemedyAction::Rename { key, name } => {
                self.move_request(shelf, &Relocation::rename(key.clone(), name))?
            }
            RemedyAction::Fix(fix) => check::fix_request(vec![fix.clone()]),
            RemedyAction::TurnOn(key) => states::request(vec![key.clone()], State::On, None),
            RemedyAction::TurnPluginOn => states::plugin_request(selector.clone(), true, None),
            RemedyAction::Fit { spared, raise } => {
                let mut fit = fit::propose(current, None, slice::from_ref(spared));
                if *raise {
                    let lines = fit.request(false);
                    let without = self.preview(shelf, &so_far.followed_by(lines))?;
                    fit.measure(&without.setup, &without.listing);
                }
                fit.request(*raise)
            }
            RemedyAction::Edit => anyhow::bail!("an edit cannot be previewed"),
        };
        let request = so_far.followed_by(request);
        let preview = self.preview(shelf, &request)?;
        let mut remedies = so_far.remedies.clone();
        remedies.push(remedy);
        let request = Some(request);
        Ok((Attempt { remedies, request }, preview))
    }
}

/// Remedies that are tried together, and the one request that they make.
#[derive(Default)]
struct Attempt {
    remedies: Vec<Remedy>,
    request: Option<Request>,
}

impl Attempt {
    fn followed_by(&self, request: Request) -> Request {
        match &self.request {
            Some(earlier) => Request::all(Batch::Fit, vec![earlier.clone(), request]),
            None => request,
        }
    }
}

fn goes_by(row: &Row, name: &str) -> bool {
    row.answers_to(name) || (row.is_from_plugin() && row.candidate.name.short() == name)
}

fn shelf_after(shelf: &SurveyedShelf, preview: &Preview) -> SurveyedShelf {
    let inputs = Inputs {
        setup: preview.setup.clone(),
        ..shelf.inputs.clone()
    };
    SurveyedShelf {
        shelf: Arc::new(Shelf::build(inputs)),
        survey: shelf.survey.clone(),
    }
}

/// A skill whose file has moved has a key that the shelf did not have before.
fn same_skill<'a>(before: &Shelf, after: &'a Shelf, checklist: &Checklist) -> Option<&'a Row> {
    let unmoved = checklist.row.as_ref().and_then(|key| after.row(key));
    unmoved.or_else(|| after.rows.iter().find(|row| before.row(&row.key).is_none()))
}

fn holds(checklist: &Checklist, condition: Condition) -> bool {
    let mut answers = checklist.answers.iter();
    answers.any(|answer| answer.condition == condition && answer.holds() == Some(true))
}
