//! Holds the predicted listing against the newest one that Claude Code sent in this project.

use super::{Inputs, Row, Shelf};
use crate::agent::claude::budget::{Budget, DEFAULT_CAP};
use crate::agent::claude::model::{Model, ModelSource};
use crate::agent::listing::ListingEntry;
use crate::agent::transcript::{RecordedEntry, SessionMode};
use crate::time::Time;
use crate::usage::history::{Listed, Session};
use std::collections::HashMap;

/// The self-check. A difference that no change since the session explains means that the
/// prediction is wrong.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// When the recorded listing was sent.
    pub session: Time,
    /// Differences that nothing since that session explains. The model is first, if it is one.
    pub differences: Vec<Difference>,
    /// How many entries differ because of something that has changed since.
    pub explained: usize,
}

/// An entry, or the model, that the session had otherwise than predicted.
#[derive(Clone, Debug)]
pub struct Difference {
    pub name: String,
    pub kind: DifferenceKind,
}

/// What the session had.
#[derive(Clone, Copy, Debug)]
pub enum DifferenceKind {
    NotListed,
    ListedToo,
    HadDescription,
    HadNoDescription,
    Width {
        recorded: usize,
        predicted: usize,
    },
    /// A model with another budget, in columns.
    Model {
        recorded: usize,
        predicted: usize,
    },
}

impl Comparison {
    /// `None` if no session of this project recorded its listing.
    pub fn of(shelf: &Shelf) -> Option<Comparison> {
        let (session, listed) = latest_session(&shelf.inputs)?;
        let changes = ChangesSince::of(shelf, session, listed.at);
        let mut recorded: HashMap<&str, RecordedEntry<'_>> = shelf.inputs.history.listings
            [listed.listing]
            .entries()
            .map(|entry| (entry.name, entry))
            .collect();
        let mut comparison = Comparison {
            session: listed.at,
            differences: Vec::from_iter(other_model(shelf, session)),
            explained: 0,
        };

        for predicted in &shelf.listing.entries {
            let row = &shelf.rows[predicted.candidate];
            let recorded = recorded.remove(row.name());
            let Some(kind) = difference(predicted, recorded.as_ref()) else {
                continue;
            };
            let was_capped = recorded.is_some_and(|entry| entry.capped);
            let is_explained = changes.explain(shelf, row, kind, was_capped);
            comparison.add(row.name(), kind, is_explained);
        }

        let mut unpredicted: Vec<&str> = recorded.into_keys().collect();
        unpredicted.sort_unstable();
        for name in unpredicted {
            let is_edited_copy = |row: &Row| row.name() == name && changes.edited(row);
            let is_explained = changes.setup
                || shelf.setup().record.gone.contains(name)
                || shelf.skills().iter().any(is_edited_copy);
            comparison.add(name, DifferenceKind::ListedToo, is_explained);
        }
        Some(comparison)
    }

    fn add(&mut self, name: &str, kind: DifferenceKind, is_explained: bool) {
        if is_explained {
            self.explained += 1;
        } else {
            let name = name.to_owned();
            self.differences.push(Difference { name, kind });
        }
    }
}

/// The project's newest session with a listing. One in another folder of the project has other roots
/// and settings, and a script may pass flags of its own, so those come second.
pub fn latest_session(inputs: &Inputs) -> Option<(&Session, &Listed)> {
    let history = &inputs.history;
    let project = inputs.setup.main_checkout();
    history
        .sessions
        .iter()
        .filter(|session| session.in_profile && history.places[session.place].project == project)
        .filter_map(|session| Some((session, session.listed.as_ref()?)))
        .max_by_key(|(session, listed)| {
            let is_recent = listed.at >= inputs.window();
            let is_usual = is_recent && session.mode != Some(SessionMode::Headless);
            let is_here = ran_in_this_folder(inputs, session);
            (is_recent, is_here, is_usual, listed.at)
        })
}

fn ran_in_this_folder(inputs: &Inputs, session: &Session) -> bool {
    inputs.history.places[session.place].cwd == inputs.setup.env.cwd
}

/// No change since explains this away: a model that was chosen anew looks just like a wrong guess.
fn other_model(shelf: &Shelf, session: &Session) -> Option<Difference> {
    let predicted = &shelf.listing.budget;
    if predicted.model_source == ModelSource::Flag {
        return None;
    }
    let model = Model {
        id: session.model.as_deref()?.to_owned(),
        source: ModelSource::Sessions,
    };
    let recorded = Budget::for_model(model, shelf.env(), &shelf.setup().settings);
    if recorded.columns == predicted.columns {
        return None;
    }
    Some(Difference {
        name: recorded.model,
        kind: DifferenceKind::Model {
            recorded: recorded.columns,
            predicted: predicted.columns,
        },
    })
}

fn difference(
    predicted: &ListingEntry,
    recorded: Option<&RecordedEntry<'_>>,
) -> Option<DifferenceKind> {
    let Some(recorded) = recorded else {
        return Some(DifferenceKind::NotListed);
    };
    let width = predicted.cost().width;
    if recorded.described && !predicted.described {
        Some(DifferenceKind::HadDescription)
    } else if predicted.described && !recorded.described {
        Some(DifferenceKind::HadNoDescription)
    } else if recorded.width != width {
        Some(DifferenceKind::Width {
            recorded: recorded.width,
            predicted: width,
        })
    } else {
        None
    }
}

/// What has changed since a session was sent its listing.
struct ChangesSince {
    sent: Time,
    /// A skills folder or a settings file was written, or the session ran in another folder.
    setup: bool,
    /// Other descriptions may fit the budget now. That depends on all the others, and on each use.
    what_fits: bool,
}

impl ChangesSince {
    fn of(shelf: &Shelf, session: &Session, sent: Time) -> ChangesSince {
        let inputs = &shelf.inputs;
        let setup = inputs.changed > Some(sent) || !ran_in_this_folder(inputs, session);
        let asks_for_model = shelf.listing.budget.model_source == ModelSource::Flag;
        let any_gone = !inputs.setup.record.gone.is_empty();
        let any_edited = shelf.skills().iter().any(|row| is_edited_after(row, sent));
        // Uses decide which descriptions are dropped, but not whether any is.
        let counters = &inputs.setup.profile.counters;
        let any_used = counters.values().any(|counter| counter.last > sent)
            && shelf.listing.dropped().next().is_some();
        ChangesSince {
            sent,
            setup,
            what_fits: setup || asks_for_model || any_gone || any_edited || any_used,
        }
    }

    fn explain(&self, shelf: &Shelf, row: &Row, kind: DifferenceKind, was_capped: bool) -> bool {
        match kind {
            DifferenceKind::NotListed | DifferenceKind::ListedToo => self.setup || self.edited(row),
            DifferenceKind::HadDescription | DifferenceKind::HadNoDescription => self.what_fits,
            DifferenceKind::Width { .. } => {
                // A setting changes an entry's width only through the cap on descriptions.
                let cap_matters = was_capped || shelf.listing.budget.cap != DEFAULT_CAP;
                self.edited(row) || (cap_matters && self.setup)
            }
            DifferenceKind::Model { .. } => false,
        }
    }

    fn edited(&self, row: &Row) -> bool {
        is_edited_after(row, self.sent)
    }
}

fn is_edited_after(row: &Row, time: Time) -> bool {
    row.candidate.modified.max(row.candidate.born) > Some(time)
}
