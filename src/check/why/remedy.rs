//! What might mend the first condition that fails. `app/why.rs` tries each, and offers one that does.

use super::{Absence, Answer, Checklist, Observation};
use crate::agent::claude::reason::Reason;
use crate::agent::inventory::{AgentStatus, Hiding};
use crate::check::{Fix, Rearrangement, loading};
use crate::shelf::callers::CannotCall;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Fault, Scope};
use crate::skill::key::SkillKey;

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
            AgentStatus::Off(_) => vec![remedy(RemedyAction::TurnOn(key))],
            AgentStatus::Refused(_)
            | AgentStatus::Hidden(Hiding::Frontmatter | Hiding::NoDescription) => edit(shelf, row),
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
