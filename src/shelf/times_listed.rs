//! In how many sessions a skill was offered, by the listings that Claude Code recorded.

use super::{Row, Shelf};
use crate::agent::claude::settings::{PLUGINS, SettingsLevel};
use crate::agent::outcome::{Outcome, Status};
use crate::agent::setup::Setup;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::identity::FormerSelf;
use crate::time::Time;
use crate::usage::history::{History, Session};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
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
    pub recently_described: usize,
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
        self.recently_described += other.recently_described;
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
    history: &'a History,
    window_start: Time,
    sessions: SessionsByFolder<'a>,
    /// `None` stands for all projects.
    by_project: FxHashMap<Option<PathBuf>, SessionCounts<'a>>,
}

impl<'a> Offers<'a> {
    pub fn new(history: &'a History, window_start: Time) -> Offers<'a> {
        Offers {
            history,
            window_start,
            sessions: SessionsByFolder::of(history),
            by_project: FxHashMap::default(),
        }
    }

    pub fn exposure(
        &mut self,
        setup: &Setup,
        candidate: &Candidate,
        outcome: &Outcome,
        former_selves: &[&FormerSelf],
    ) -> Exposure {
        let counts = self
            .by_project
            .entry(sole_project(setup, candidate))
            .or_insert_with_key(|project| {
                let sessions = self.sessions.within(project.as_deref());
                SessionCounts::of(self.history, &sessions, self.window_start)
            });
        let mut offered = Offered::default();
        for name in former_names(setup, former_selves).chain([outcome.name.as_str()]) {
            offered.add(counts.by_name.get(name).copied().unwrap_or_default());
        }
        let chances = match candidate.scope {
            // Nothing but its listing shows that a session had an added folder.
            Scope::Added => offered.recent,
            _ if candidate.is_subagent() && outcome.status.in_listing() => {
                counts.recent_without_subagents + offered.recent
            }
            // Which of its own skills Claude Code lists differs with the release and the account.
            Scope::Bundled => counts.recent,
            // A session whose listing lacks it ran while it was archived, off or not yet there.
            _ if outcome.status.in_listing() => counts.recent_without_listing + offered.recent,
            _ => counts.recent,
        };
        Exposure { offered, chances }
    }
}

/// The names that a skill was listed under before it was renamed. One that a skill has today is
/// left out, since the count for it is not this skill's alone.
fn former_names<'a>(
    setup: &Setup,
    former_selves: &[&'a FormerSelf],
) -> impl Iterator<Item = &'a str> {
    let mut names = BTreeSet::new();
    for name in former_selves
        .iter()
        .filter_map(|former| former.names.first())
    {
        if setup
            .candidates
            .iter()
            .all(|other| other.name != name.as_str())
        {
            names.insert(name.as_str());
        }
    }
    names.into_iter()
}

/// The sessions of one project, or of all.
#[derive(Default)]
struct SessionCounts<'a> {
    by_name: FxHashMap<&'a str, Offered>,
    /// The sessions in the window.
    recent: usize,
    /// Those of them whose listing is not known.
    recent_without_listing: usize,
    recent_without_subagents: usize,
}

impl<'a> SessionCounts<'a> {
    fn of(history: &'a History, sessions: &[&Session], window_start: Time) -> SessionCounts<'a> {
        let mut counts = SessionCounts::default();

        // Many sessions share one listing, so they are summed before any listing is parsed.
        let mut by_listing: FxHashMap<usize, Offered> = FxHashMap::default();
        for session in sessions {
            let recent = usize::from(session.last >= window_start);
            counts.recent += recent;
            let offered = |at| Offered {
                sessions: 1,
                described: 1,
                first: Some(at),
                recent,
                recently_described: recent,
            };
            match &session.listed {
                Some(listed) => by_listing
                    .entry(listed.listing)
                    .or_default()
                    .add(offered(listed.at)),
                None => counts.recent_without_listing += recent,
            }
            match session.subagents {
                Some(listing) => by_listing
                    .entry(listing)
                    .or_default()
                    .add(offered(session.started)),
                None => counts.recent_without_subagents += recent,
            }
        }

        for (listing, offered) in by_listing {
            for entry in history.listings[listing].entries() {
                let mut share = offered;
                if !entry.described {
                    share.described = 0;
                    share.recently_described = 0;
                }
                counts.by_name.entry(entry.name).or_default().add(share);
            }
        }
        counts
    }
}

impl Shelf {
    /// How many sessions since then ran where this skill loads.
    pub fn sessions_since(&self, row: &Row, since: Time) -> usize {
        let sessions = self.sessions_for(row);
        sessions
            .iter()
            .filter(|session| session.last >= since)
            .count()
    }

    /// The sessions that ran where this skill loads.
    pub fn sessions_for(&self, row: &Row) -> Vec<&Session> {
        let project = sole_project(self.setup(), &row.candidate);
        SessionsByFolder::of(&self.inputs.history).within(project.as_deref())
    }

    /// The name under which a listing of that time had the skill. `None` if another had taken it.
    pub fn name_at<'a>(&'a self, row: &'a Row, time: Time) -> Option<&'a str> {
        let predecessors = self.inputs.lineage.get(&row.identity.to_string());
        for predecessor in predecessors.into_iter().flatten() {
            if let Some(former) = &predecessor.former_self
                && time <= predecessor.until
            {
                return former.names.first().map(String::as_str);
            }
        }
        if row.outcome.status == Status::Shadowed {
            return None;
        }
        Some(row.name())
    }
}

/// The sessions that had skills, by the folder that each ran in.
struct SessionsByFolder<'a>(BTreeMap<&'a Path, Vec<&'a Session>>);

impl<'a> SessionsByFolder<'a> {
    fn of(history: &'a History) -> SessionsByFolder<'a> {
        let mut by_place = vec![Vec::new(); history.places.len()];
        for session in history.sessions.iter().filter(|session| session.had_skills) {
            by_place[session.place].push(session);
        }
        let mut by_folder: BTreeMap<&Path, Vec<&Session>> = BTreeMap::new();
        for (place, sessions) in history.places.iter().zip(by_place) {
            by_folder.entry(&place.folder).or_default().extend(sessions);
        }
        SessionsByFolder(by_folder)
    }

    /// Those in `project` or below it. With no project, all of them.
    fn within(&self, project: Option<&Path>) -> Vec<&'a Session> {
        // Paths sort part by part, so those below a folder follow it. All start with the empty one.
        let top = project.unwrap_or(Path::new(""));
        self.0
            .range::<Path, _>((Bound::Included(top), Bound::Unbounded))
            .take_while(|(folder, _)| folder.starts_with(top))
            .flat_map(|(_, sessions)| sessions)
            .copied()
            .collect()
    }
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
