//! In how many sessions a skill was offered, by the listings that Claude Code recorded.

use super::inputs::Inputs;
use super::{Row, Shelf};
use crate::agent::claude::precedence::Outcome;
use crate::agent::claude::settings::{PLUGINS, SettingsLevel};
use crate::agent::claude::setup::Setup;
use crate::skill::candidate::{Candidate, Scope};
use crate::time::Time;
use crate::usage::history::{History, Session};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// The sessions whose recorded listing named a skill.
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
    /// Whether the model mostly saw only its name, and so had little reason to pick it.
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

/// How much a skill was put before the model.
pub(super) struct Exposure {
    pub offered: Offered,
    /// The sessions in the window that could have used it.
    pub chances: usize,
}

/// Counts each project's sessions once, however many skills ask.
pub(super) struct Offers<'a> {
    inputs: &'a Inputs,
    /// `None` stands for all projects.
    by_project: FxHashMap<Option<PathBuf>, SessionCounts<'a>>,
}

impl<'a> Offers<'a> {
    pub fn new(inputs: &'a Inputs) -> Offers<'a> {
        Offers {
            inputs,
            by_project: FxHashMap::default(),
        }
    }

    pub fn exposure(&mut self, candidate: &Candidate, outcome: &Outcome) -> Exposure {
        let inputs = self.inputs;
        let counts = self
            .by_project
            .entry(sole_project(&inputs.setup, candidate))
            .or_insert_with_key(|project| SessionCounts::of(inputs, project.as_deref()));
        let offered = counts
            .by_name
            .get(outcome.name.as_str())
            .copied()
            .unwrap_or_default();
        let chances = match candidate.scope {
            // Nothing but its listing shows that a session had an added folder.
            Scope::Added => offered.recent,
            // Which of its own skills Claude Code lists differs with the release and the account.
            Scope::Bundled => counts.recent,
            // A session whose listing lacks it ran while it was archived, off or not yet there.
            _ if outcome.status.in_listing() => counts.recent_without_listing + offered.recent,
            _ => counts.recent,
        };
        Exposure { offered, chances }
    }
}

/// The sessions of one project, or of all.
#[derive(Default)]
struct SessionCounts<'a> {
    by_name: FxHashMap<&'a str, Offered>,
    /// The sessions in the window.
    recent: usize,
    /// Those of them whose listing is not known.
    recent_without_listing: usize,
}

impl<'a> SessionCounts<'a> {
    fn of(inputs: &'a Inputs, project: Option<&Path>) -> SessionCounts<'a> {
        let history = &inputs.history;
        let window_start = inputs.window();
        let mut counts = SessionCounts::default();

        // Many sessions share one listing, so they are summed before any listing is parsed.
        let mut by_listing = vec![Offered::default(); history.listings.len()];
        for session in sessions_in(history, project) {
            let recent = usize::from(session.last >= window_start);
            counts.recent += recent;
            let Some(listed) = &session.listed else {
                counts.recent_without_listing += recent;
                continue;
            };
            by_listing[listed.listing].add(Offered {
                sessions: 1,
                described: 1,
                first: Some(listed.at),
                recent,
            });
        }

        for (listing, offered) in history.listings.iter().zip(by_listing) {
            if offered.sessions == 0 {
                continue;
            }
            for entry in listing.entries() {
                let described = if entry.described { offered.sessions } else { 0 };
                let total = counts.by_name.entry(entry.name).or_default();
                total.add(Offered {
                    described,
                    ..offered
                });
            }
        }
        counts
    }
}

impl Shelf {
    /// How many sessions since then ran where this skill loads.
    pub fn sessions_since(&self, row: &Row, since: Time) -> usize {
        let project = sole_project(self.setup(), &row.candidate);
        sessions_in(&self.inputs.history, project.as_deref())
            .filter(|session| session.last >= since)
            .count()
    }
}

/// The sessions that had skills, and ran in `project` or below it. With no project, all of them.
fn sessions_in<'a>(
    history: &'a History,
    project: Option<&Path>,
) -> impl Iterator<Item = &'a Session> + use<'a> {
    let is_inside: Vec<bool> = history
        .places
        .iter()
        .map(|place| project.is_none_or(|project| place.folder.starts_with(project)))
        .collect();
    history
        .sessions
        .iter()
        .filter(move |session| session.had_skills && is_inside[session.place])
}

/// The project whose sessions alone could use the candidate, if it is not there for all.
fn sole_project(setup: &Setup, candidate: &Candidate) -> Option<PathBuf> {
    if candidate.nested().is_some() || is_switched_by_project(setup, candidate) {
        return Some(setup.main_checkout());
    }
    if candidate.scope != Scope::Project {
        return None;
    }
    candidate.main_checkout().map(Path::to_owned)
}

/// Whether it is a plugin's skill, and the project's settings decide whether the plugin is on.
fn is_switched_by_project(setup: &Setup, candidate: &Candidate) -> bool {
    let Some(id) = &candidate.plugin else {
        return false;
    };
    let Some((_, layer)) = setup.settings.decide(&[PLUGINS, id]) else {
        return false;
    };
    matches!(layer.level, SettingsLevel::Project | SettingsLevel::Local)
}
