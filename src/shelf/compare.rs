//! Holds the predicted listing against the newest one that Claude Code sent in this project.

use super::{Row, Shelf};
use crate::agent::claude::budget::DEFAULT_CAP;
use crate::agent::claude::listing::ListingEntry;
use crate::agent::transcript::listing::RecordedEntry;
use crate::time::Time;
use crate::usage::history::{Listed, Session};
use std::collections::HashMap;

/// The self-check. A difference that no change since the session explains means that the
/// prediction is wrong.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// When the recorded listing was sent.
    pub session: Time,
    /// Differences that nothing since that session explains.
    pub differences: Vec<Difference>,
    /// How many entries differ because of something that has changed since.
    pub explained: usize,
}

/// An entry that the session had otherwise than predicted.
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
    Width { recorded: usize, predicted: usize },
}

impl Comparison {
    /// `None` if no session of this project recorded its listing.
    pub fn of(shelf: &Shelf) -> Option<Comparison> {
        let (session, listed) = session_to_compare(shelf)?;
        let changes = ChangesSince::of(shelf, session, listed.at);
        let mut recorded: HashMap<&str, RecordedEntry<'_>> = shelf.inputs.history.listings
            [listed.listing]
            .entries()
            .map(|entry| (entry.name, entry))
            .collect();
        let mut comparison = Comparison {
            session: listed.at,
            differences: Vec::new(),
            explained: 0,
        };

        for predicted in &shelf.listing.entries {
            let row = &shelf.rows[predicted.candidate];
            let recorded = recorded.remove(row.name());
            let Some(kind) = difference(predicted, recorded.as_ref()) else {
                continue;
            };
            let was_capped = recorded.is_some_and(|entry| entry.capped);
            let is_explained = match kind {
                DifferenceKind::NotListed | DifferenceKind::ListedToo => {
                    changes.setup || changes.edited(row)
                }
                DifferenceKind::HadDescription | DifferenceKind::HadNoDescription => {
                    changes.what_fits
                }
                DifferenceKind::Width { .. } => {
                    // A setting changes an entry's width only through the cap on descriptions.
                    let cap_matters = was_capped || shelf.listing.budget.cap != DEFAULT_CAP;
                    changes.edited(row) || (cap_matters && changes.setup)
                }
            };
            comparison.add(row.name(), kind, is_explained);
        }

        let mut unpredicted: Vec<&str> = recorded.into_keys().collect();
        unpredicted.sort_unstable();
        for name in unpredicted {
            let is_edited_copy = |row: &Row| row.name() == name && changes.edited(row);
            let is_explained = changes.setup || shelf.rows.iter().any(is_edited_copy);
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

/// The project's newest session with a listing. One in another folder of the project has other
/// roots and settings, so one from this folder is preferred.
fn session_to_compare(shelf: &Shelf) -> Option<(&Session, &Listed)> {
    let history = &shelf.inputs.history;
    let project = shelf.setup().main_checkout();
    history
        .sessions
        .iter()
        .filter(|session| session.in_profile && history.places[session.place].project == project)
        .filter_map(|session| Some((session, session.listed.as_ref()?)))
        .max_by_key(|(session, listed)| (ran_in_this_folder(shelf, session), listed.at))
}

fn ran_in_this_folder(shelf: &Shelf, session: &Session) -> bool {
    shelf.inputs.history.places[session.place].cwd == shelf.env().cwd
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
    /// Other descriptions may fit the budget now. That depends on all the others, on the model
    /// and on each use.
    what_fits: bool,
}

impl ChangesSince {
    fn of(shelf: &Shelf, session: &Session, sent: Time) -> ChangesSince {
        let setup = shelf.inputs.changed > Some(sent) || !ran_in_this_folder(shelf, session);
        let model = &shelf.listing.budget.model;
        let other_model = session.model.as_deref().is_some_and(|then| then != model);
        let any_edited = shelf.rows.iter().any(|row| is_edited_after(row, sent));
        let counters = &shelf.setup().profile.counters;
        let any_used = counters.values().any(|counter| counter.last > sent);
        ChangesSince {
            sent,
            setup,
            what_fits: setup || other_model || any_edited || any_used,
        }
    }

    fn edited(&self, row: &Row) -> bool {
        is_edited_after(row, self.sent)
    }
}

fn is_edited_after(row: &Row, time: Time) -> bool {
    row.candidate.modified.max(row.candidate.born) > Some(time)
}
