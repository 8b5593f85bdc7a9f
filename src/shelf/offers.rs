//! In how many sessions a skill was offered, by the listings that Claude Code recorded.

use super::inputs::Inputs;
use crate::claude::candidate::{Candidate, Scope};
use crate::claude::settings::{Level, PLUGINS};
use crate::claude::setup::Setup;
use crate::time::Time;
use rustc_hash::FxHashMap;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, Default)]
pub struct Offer {
    pub sessions: usize,
    /// Those of them in which it had its description.
    pub described: usize,
    pub first: Option<Time>,
}

impl Offer {
    pub fn mostly_undescribed(&self) -> bool {
        self.described * 2 < self.sessions
    }

    fn add(&mut self, other: Offer) {
        self.sessions += other.sessions;
        self.described += other.described;
        self.first = self.first.into_iter().chain(other.first).min();
    }
}

/// The sessions of one project, or of all.
#[derive(Default)]
struct Reach<'a> {
    offers: FxHashMap<&'a str, Offer>,
    /// The sessions in the window.
    recent: usize,
}

pub struct Offers<'a> {
    inputs: &'a Inputs,
    reaches: FxHashMap<Option<PathBuf>, Reach<'a>>,
}

impl<'a> Offers<'a> {
    pub fn new(inputs: &'a Inputs) -> Offers<'a> {
        Offers { inputs, reaches: FxHashMap::default() }
    }

    /// How often the candidate was offered, and how many sessions in the window could have used it.
    pub fn of(&mut self, candidate: &Candidate, name: &str) -> (Offer, usize) {
        let (inputs, project) = (self.inputs, project_of(&self.inputs.setup, candidate));
        let reach = self.reaches.entry(project).or_insert_with_key(|project| reach(inputs, project.as_ref()));
        let offer = reach.offers.get(name).copied().unwrap_or_default();
        // Nothing but its listing shows that a session had an added folder.
        (offer, if candidate.scope == Scope::Added { reach.recent.min(offer.sessions) } else { reach.recent })
    }
}

/// The project whose sessions alone could use the candidate, if it is not there for all.
pub fn project_of(setup: &Setup, candidate: &Candidate) -> Option<PathBuf> {
    let switch = candidate.plugin.as_ref().and_then(|id| setup.settings.decide(&[PLUGINS, id]));
    if candidate.nested().is_some()
        || switch.is_some_and(|(_, layer)| matches!(layer.level, Level::Project | Level::Local))
    {
        return Some(setup.family());
    }
    candidate.family().filter(|_| candidate.scope == Scope::Project).map(Into::into)
}

fn reach<'a>(inputs: &'a Inputs, project: Option<&PathBuf>) -> Reach<'a> {
    let history = &inputs.history;
    let within: Vec<bool> =
        history.places.iter().map(|place| project.is_none_or(|project| place.folder.starts_with(project))).collect();
    let mut reach = Reach::default();
    let mut listings = vec![Offer::default(); history.listings.len()];
    for session in history.sessions.iter().filter(|session| within[session.place]) {
        reach.recent += usize::from(session.last >= inputs.window());
        if let Some(listed) = &session.listed {
            listings[listed.listing].add(Offer { sessions: 1, described: 1, first: Some(listed.at) });
        }
    }
    for (sent, offer) in history.listings.iter().zip(listings).filter(|(_, offer)| offer.sessions > 0) {
        for entry in sent.entries() {
            reach
                .offers
                .entry(entry.name)
                .or_default()
                .add(Offer { described: if entry.described { offer.sessions } else { 0 }, ..offer });
        }
    }
    reach
}
