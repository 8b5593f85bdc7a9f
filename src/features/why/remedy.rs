//! What would make a skill fire. A fix is offered only once a preview has shown it to work.

use super::{Answer, Checklist, Diagnosis};
use crate::agent::outcome::{State, Status};
use crate::agent::reason::Reason;
use crate::app::App;
use crate::features::check::{self, Rearrangement, loading};
use crate::features::command::args::shell_word;
use crate::features::moving::Relocation;
use crate::features::plan::preview::Preview;
use crate::features::plan::{Batch, Request};
use crate::features::review::fit;
use crate::features::states;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Inputs, Row, Shelf};
use crate::skill::candidate::{Fault, Scope};
use crate::skill::identity::SkillKey;
use anyhow::Result;
use itertools::Itertools;
use std::slice;
use std::sync::Arc;

pub(super) struct Remedy {
    /// What follows `skillshelf` in the command that does it.
    arguments: String,
    action: Action,
}

enum Action {
    /// Of the skill that this selector names.
    Restore(String),
    Move(Relocation),
    Request(Request),
    TurnOn(SkillKey),
    /// Makes room for the description of this skill.
    Fit {
        spared: SkillKey,
        raise: bool,
    },
    /// Only the skill's author can say what should stand there. This is the advice to them.
    Edit(&'static str),
}

/// The remedies that mend the cause together.
#[derive(Default)]
pub struct Repair {
    /// The arguments of each, in the order in which they are to be run.
    commands: Vec<String>,
    /// What running it does, where the command does not say that itself.
    pub explanation: Option<String>,
    /// All of them as one change. An edit is none.
    pub request: Option<Request>,
}

impl Repair {
    /// `program` is `skillshelf`, with the options that make it see the same shelf.
    pub fn command(&self, program: &str) -> String {
        let commands = self.commands.iter();
        commands.map(|it| format!("{program} {it}")).join(" && ")
    }

    fn followed_by(&self, request: Request) -> Request {
        match &self.request {
            Some(earlier) => Request::all(Batch::Fit, vec![earlier.clone(), request]),
            None => request,
        }
    }
}

impl Remedy {
    fn new(arguments: String, action: Action) -> Remedy {
        Remedy { arguments, action }
    }

    pub fn restore(selector: &str) -> Remedy {
        let arguments = format!("restore {}", shell_word(selector));
        Remedy::new(arguments, Action::Restore(selector.to_owned()))
    }
}

impl From<Rearrangement> for Remedy {
    fn from(rearrangement: Rearrangement) -> Remedy {
        let arguments = rearrangement.arguments();
        let relocation = match rearrangement.name {
            Some(name) => Relocation::rename(rearrangement.key, &name),
            None => Relocation::of(rearrangement.key),
        };
        Remedy::new(arguments, Action::Move(relocation))
    }
}

/// `advice` says what to change, if it takes an edit.
pub(super) fn for_reason(
    shelf: &Shelf,
    row: &Row,
    reason: &Reason,
    advice: &'static str,
) -> Vec<Remedy> {
    let key = row.key.clone();
    let skill = shell_word(&shelf.sole_selector(row));
    let turn_on = Remedy::new(format!("set on {skill}"), Action::TurnOn(key.clone()));
    match reason {
        Reason::Fault(Fault::WrongCase) => {
            let Some(fix) = loading::fault(&row.candidate).and_then(|finding| finding.fix) else {
                return Vec::new();
            };
            let action = Action::Request(check::fix_request(vec![fix]));
            vec![Remedy::new(format!("check {skill} --fix"), action)]
        }
        Reason::Fault(Fault::Name(_)) | Reason::NameTaken(None) => rename(shelf, [row]),
        Reason::SameName(rival) | Reason::NameTaken(Some(rival)) => {
            let rival = rival.entry.as_ref().and_then(|entry| shelf.row_at(entry));
            rename(shelf, [row].into_iter().chain(rival))
        }
        Reason::WaitsForFolder(_) => {
            let mut relocation = Relocation::of(key);
            relocation.to = Some(Scope::Project);
            let arguments = format!("move {skill} --to project");
            vec![Remedy::new(arguments, Action::Move(relocation))]
        }
        Reason::OfAgent(skill) => match skill.status {
            Status::Off => vec![turn_on],
            Status::Refused => edit(shelf, row, advice),
            Status::Manual if skill.is_user_only() || skill.description().is_none() => {
                edit(shelf, row, advice)
            }
            _ => Vec::new(),
        },
        Reason::Overridden { .. } => vec![turn_on],
        Reason::PluginOff { id, .. } | Reason::PluginNotEnabled { id } => {
            let action = Action::Request(states::plugin_request(id.clone(), true, None));
            vec![Remedy::new(format!("plugin on {}", shell_word(id)), action)]
        }
        Reason::OverBudget { .. } => {
            let fit = |flags, raise| {
                let spared = key.clone();
                let arguments = format!("fit --except {skill} {flags}");
                Remedy::new(arguments, Action::Fit { spared, raise })
            };
            vec![fit("--yes", false), fit("--raise --yes", true)]
        }
        Reason::Fault(Fault::Limit(_))
        | Reason::WaitsForPaths(_)
        | Reason::ModelInvocationDisabled => edit(shelf, row, advice),
        _ => Vec::new(),
    }
}

fn rename<'a>(shelf: &Shelf, rows: impl IntoIterator<Item = &'a Row>) -> Vec<Remedy> {
    let rows = rows.into_iter();
    let renames = rows.filter_map(|row| Rearrangement::rename(shelf, row));
    renames.map(Remedy::from).collect()
}

pub(super) fn edit(shelf: &Shelf, row: &Row, advice: &'static str) -> Vec<Remedy> {
    if !row.candidate.is_own() {
        return Vec::new();
    }
    let skill = shell_word(&shelf.sole_selector(row));
    vec![Remedy::new(format!("edit {skill}"), Action::Edit(advice))]
}

impl App {
    pub fn diagnose(&self, shelf: &SurveyedShelf, checklist: Checklist) -> Diagnosis {
        let repair = self.find_repair(shelf, shelf, &checklist, &Repair::default());
        Diagnosis { checklist, repair }
    }

    /// `current` is `shelf` as the remedies `so_far` would leave it, and `checklist` is of that.
    fn find_repair(
        &self,
        shelf: &SurveyedShelf,
        current: &SurveyedShelf,
        checklist: &Checklist,
        so_far: &Repair,
    ) -> Option<Repair> {
        let cause = checklist.cause()?;
        for remedy in &cause.remedies {
            let mut repair = Repair::default();
            repair.commands.clone_from(&so_far.commands);
            repair.commands.push(remedy.arguments.clone());
            if let Action::Edit(advice) = remedy.action {
                repair.explanation = Some(advice.to_owned());
                return Some(repair);
            }

            // One that would be refused is no fix. The checklist says what is in the way.
            let Ok((request, preview)) = self.attempt(shelf, current, so_far, remedy) else {
                continue;
            };
            repair.request = Some(request);
            if let Action::Fit { .. } = remedy.action {
                repair.explanation = Some(format!(
                    "That turns down as many unused skills as it takes: {}. \
                     With --dry-run it lists them, and it can be undone.",
                    preview.effect.sentence()
                ));
            }

            let after = shelf_after(shelf, preview);
            let Some(row) = same_skill(shelf, &after, checklist) else {
                continue;
            };
            let next = Checklist::of_row(&after, row);
            let is_mended = |it: &Answer| it.condition == cause.condition && it.holds == Some(true);
            if next.answers.iter().any(is_mended) {
                return Some(repair);
            }
            // Once it is on, its description may find no room. That takes a second remedy.
            if so_far.commands.is_empty() && matches!(remedy.action, Action::TurnOn(_)) {
                return self.find_repair(shelf, &after, &next, &repair);
            }
        }
        None
    }

    fn attempt(
        &self,
        shelf: &SurveyedShelf,
        current: &SurveyedShelf,
        so_far: &Repair,
        remedy: &Remedy,
    ) -> Result<(Request, Preview)> {
        let request = match &remedy.action {
            Action::Restore(selector) => self.restore_request(shelf, slice::from_ref(selector))?,
            Action::Move(relocation) => self.move_request(shelf, relocation)?,
            Action::Request(request) => request.clone(),
            Action::TurnOn(key) => states::request(vec![key.clone()], State::On, None),
            Action::Fit { spared, raise } => {
                let mut fit = fit::propose(current, None, slice::from_ref(spared));
                if *raise {
                    let lines = so_far.followed_by(fit.request(false));
                    fit.measure(current, &self.preview(shelf, &lines)?);
                }
                fit.request(*raise)
            }
            Action::Edit(_) => anyhow::bail!("an edit cannot be previewed"),
        };
        let request = so_far.followed_by(request);
        let preview = self.preview(shelf, &request)?;
        Ok((request, preview))
    }
}

fn shelf_after(shelf: &SurveyedShelf, preview: Preview) -> SurveyedShelf {
    let inputs = Inputs {
        setup: preview.setup,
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
