//! Finds why a skill does not fire, and a fix that a preview has shown to mend that.

use super::App;
use super::lookup::lookup;
use super::named_check;
use crate::agent::claude::settings::State;
use crate::check::why::{Absence, Checklist, Condition, Remedy, RemedyAction};
use crate::plan::moving::Relocation;
use crate::plan::{Batch, Request, fit};
use crate::present::preview::Preview;
use crate::present::why::{Diagnosis, Mend, TriedChange};
use crate::shelf::inputs::Inputs;
use crate::shelf::lookup::{Copies, nearest};
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use anyhow::Result;
use std::slice;
use std::sync::Arc;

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
        let mend = self.find_mend(shelf, shelf, &checklist, &Attempt::default());
        Diagnosis { checklist, mend }
    }

    fn absence(&self, shelf: &SurveyedShelf, query: &str) -> Result<Absence> {
        if let Some(finding) = named_check::one_stray(shelf, query)? {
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
        if shelf.inventory().is_some()
            && shelf.claude().named(name).any(|row| row.candidate.is_own())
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
    fn find_mend(
        &self,
        shelf: &SurveyedShelf,
        current: &SurveyedShelf,
        checklist: &Checklist,
        so_far: &Attempt,
    ) -> Option<Mend> {
        let condition = checklist.cause()?.condition;
        for remedy in checklist.remedies(current) {
            if matches!(remedy.action, RemedyAction::Edit) {
                let mut remedies = so_far.remedies.clone();
                remedies.push(remedy);
                return Some(Mend {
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
                return Some(Mend { remedies, change });
            }
            // Once it is on, its description may find no room. That takes a second remedy.
            if matches!(attempt.request, Some(Request::State { .. })) {
                return self.find_mend(shelf, &after, &next, &attempt);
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
            RemedyAction::Fix(fix) => Request::Fix(vec![fix.clone()]),
            RemedyAction::TurnOn(key) => Request::State {
                keys: vec![key.clone()],
                state: State::On,
                to: None,
            },
            RemedyAction::TurnPluginOn => Request::Plugin {
                id: selector.clone(),
                on: true,
                to: None,
            },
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
        let Some(earlier) = &self.request else {
            return request;
        };
        let mut requests = vec![earlier.clone()];
        match request {
            Request::All {
                requests: parts, ..
            } => requests.extend(parts),
            single => requests.push(single),
        }
        let batch = Batch::Fit;
        Request::All { batch, requests }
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
