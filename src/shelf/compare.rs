//! Holds the predicted listing against the newest one that Claude Code sent in this project.

use super::{Inputs, Row, Shelf};
use crate::agent::claude::budget::{Budget, DEFAULT_CAP};
use crate::agent::claude::model::{Model, ModelSource};
use crate::agent::transcript::SessionMode;
use crate::time::Time;
use crate::usage::history::{Listed, Session};
use crate::words::thousands;
use itertools::Itertools;
use std::collections::HashMap;

/// The self-check. A difference that no change since the session explains means that the
/// prediction is wrong.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// When the recorded listing was sent.
    pub session: Time,
    /// Differences that nothing since that session explains. The model is first, if it is one.
    pub differences: Vec<String>,
    /// Whether the session ran a model with another budget.
    pub has_other_model: bool,
    /// How many entries differ because of something that has changed since.
    pub explained: usize,
}

impl Comparison {
    /// `None` if no session of this project recorded its listing.
    pub fn of(shelf: &Shelf) -> Option<Comparison> {
        let (session, listed) = latest_session(&shelf.inputs)?;
        let changes = ChangesSince::of(shelf, session, listed.at);
        let entries = shelf.inputs.history.listings[listed.listing].entries();
        let mut recorded: HashMap<_, _> = entries.map(|entry| (entry.name, entry)).collect();
        let other_model = other_model(shelf, session);
        let mut comparison = Comparison {
            session: listed.at,
            has_other_model: other_model.is_some(),
            differences: Vec::from_iter(other_model),
            explained: 0,
        };

        for predicted in &shelf.listing.entries {
            let row = &shelf.rows[predicted.candidate];
            let name = row.name();
            let is_edited = is_edited_after(row, listed.at);
            let Some(entry) = recorded.remove(name) else {
                comparison.add(format!("{name} was not listed"), changes.setup || is_edited);
                continue;
            };
            let width = predicted.cost().width;
            if entry.described != predicted.described {
                let which = if entry.described { "its" } else { "no" };
                comparison.add(format!("{name} had {which} description"), changes.what_fits);
            } else if entry.width != width {
                // A setting changes an entry's width only through the cap on descriptions.
                let cap_matters = entry.capped || shelf.listing.budget.cap != DEFAULT_CAP;
                let difference = format!("{name} took {} chars, not {width}", entry.width);
                comparison.add(difference, is_edited || (cap_matters && changes.setup));
            }
        }

        for name in recorded.into_keys().sorted() {
            let is_edited_copy = |row: &Row| row.name() == name && is_edited_after(row, listed.at);
            let is_explained = changes.setup
                || shelf.setup().record.gone.contains(name)
                || shelf.skills().iter().any(is_edited_copy);
            comparison.add(format!("{name} was listed too"), is_explained);
        }
        Some(comparison)
    }

    fn add(&mut self, difference: String, is_explained: bool) {
        if is_explained {
            self.explained += 1;
        } else {
            self.differences.push(difference);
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
fn other_model(shelf: &Shelf, session: &Session) -> Option<String> {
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
    Some(format!(
        "it ran {}, whose budget is {} chars and not {}",
        recorded.model,
        thousands(recorded.columns),
        thousands(predicted.columns)
    ))
}

/// What has changed since a session was sent its listing.
struct ChangesSince {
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
            setup,
            what_fits: setup || asks_for_model || any_gone || any_edited || any_used,
        }
    }
}

fn is_edited_after(row: &Row, time: Time) -> bool {
    row.candidate.modified.max(row.candidate.born) > Some(time)
}
