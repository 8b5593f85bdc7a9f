//! In how many sessions a skill was offered, by the listings that Claude Code recorded.

use super::inputs::Inputs;
use crate::agent::claude::precedence::Outcome;
use crate::agent::claude::settings::{PLUGINS, SettingsLevel};
use crate::agent::claude::setup::Setup;
use crate::skill::candidate::{Candidate, Scope};
use crate::time::Time;
use rustc_hash::FxHashMap;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, Default)]
pub struct Offered {
    pub sessions: usize,
    /// Those of them in which it had its description.
    pub described: usize,
    pub first: Option<Time>,
    /// Those of them in the window.
    recent: usize,
}

impl Offered {
    pub fn mostly_undescribed(&self) -> bool {
        self.described * 2 < self.sessions
    }

    fn add(&mut self, other: Offered) {
        self.sessions += other.sessions;
        self.described += other.described;
        self.recent += other.recent;
        self.first = self.first.into_iter().chain(other.first).min();
    }
}

/// The sessions of one project, or of all.
#[derive(Default)]
struct SessionCounts<'a> {
    offers: FxHashMap<&'a str, Offered>,
    /// The sessions in the window, and those of them whose listing is known.
    recent: usize,
    recent_listed: usize,
}

pub struct Offers<'a> {
    inputs: &'a Inputs,
    reaches: FxHashMap<Option<PathBuf>, SessionCounts<'a>>,
}

impl<'a> Offers<'a> {
    pub fn new(inputs: &'a Inputs) -> Offers<'a> {
        Offers {
            inputs,
            reaches: FxHashMap::default(),
        }
    }

    /// How often the candidate was offered, and how many sessions in the window could have used it.
    pub fn of(&mut self, candidate: &Candidate, outcome: &Outcome) -> (Offered, usize) {
        let (inputs, project) = (self.inputs, project_of(&self.inputs.setup, candidate));
        let reach = self
            .reaches
            .entry(project)
            .or_insert_with_key(|project| reach(inputs, project.as_ref()));
        let offer = reach
            .offers
            .get(outcome.name.as_str())
            .copied()
            .unwrap_or_default();
        let sessions = match candidate.scope {
            // Nothing but its listing shows that a session had an added folder.
            Scope::Added => offer.recent,
            // Which of its own skills Claude Code lists differs with the release and the account.
            Scope::Bundled => reach.recent,
            // A session whose listing lacks it ran while it was archived, off or not yet there.
            _ if outcome.status.in_listing() => reach.recent - reach.recent_listed + offer.recent,
            _ => reach.recent,
        };
        (offer, sessions)
    }
}

/// The project whose sessions alone could use the candidate, if it is not there for all.
pub fn project_of(setup: &Setup, candidate: &Candidate) -> Option<PathBuf> {
    let switch = candidate
        .plugin
        .as_ref()
        .and_then(|id| setup.settings.decide(&[PLUGINS, id]));
    if candidate.nested().is_some()
        || switch.is_some_and(|(_, layer)| {
            matches!(layer.level, SettingsLevel::Project | SettingsLevel::Local)
        })
    {
        return Some(setup.main_checkout());
    }
    candidate
        .main_checkout()
        .filter(|_| candidate.scope == Scope::Project)
        .map(Into::into)
}

fn reach<'a>(inputs: &'a Inputs, project: Option<&PathBuf>) -> SessionCounts<'a> {
    let history = &inputs.history;
    let within: Vec<bool> = history
        .places
        .iter()
        .map(|place| project.is_none_or(|project| place.folder.starts_with(project)))
        .collect();
    let mut reach = SessionCounts::default();
    let mut listings = vec![Offered::default(); history.listings.len()];
    for session in history
        .sessions
        .iter()
        .filter(|session| within[session.place])
    {
        let recent = usize::from(session.last >= inputs.window());
        reach.recent += recent;
        if let Some(listed) = &session.listed {
            reach.recent_listed += recent;
            listings[listed.listing].add(Offered {
                sessions: 1,
                described: 1,
                first: Some(listed.at),
                recent,
            });
        }
    }
    for (sent, offer) in history
        .listings
        .iter()
        .zip(listings)
        .filter(|(_, offer)| offer.sessions > 0)
    {
        for entry in sent.entries() {
            reach.offers.entry(entry.name).or_default().add(Offered {
                described: if entry.described { offer.sessions } else { 0 },
                ..offer
            });
        }
    }
    reach
}
