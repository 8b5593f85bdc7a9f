//! The ledger in memory: Claude Code's part, and beside it those of the other agents.

mod load;
pub mod others;
mod successors;

use super::coverage::Coverage;
use super::places::Place;
use crate::agent::claude::facts::is_newer;
use crate::agent::transcript::{PluginCall, RecordedListing, SessionMode, Touch, Who};
use crate::time::Time;
use indexmap::IndexMap;
use others::AgentHistory;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct History {
    pub uses: Vec<Use>,
    /// Calls that were refused or failed.
    pub failures: Vec<Use>,
    /// When the records were written that look like a use and cannot be read.
    pub unreadable: Vec<Time>,
    /// By a skill's name without its prefix, the last time that a session reached it with no call.
    pub touches: FxHashMap<String, (Touch, Time)>,
    /// The last call of each subagent, and of each plugin's server.
    pub plugin_calls: Vec<PluginCall>,
    /// The end of the last session whose transcript was gone before subagents' calls were looked for.
    pub subagent_calls_unread: Option<Time>,
    /// Each once, however many copies of its file there are.
    pub sessions: Vec<Session>,
    pub listings: Vec<RecordedListing>,
    pub places: Vec<Place>,
    pub coverage: Coverage,
    /// For each skill's identity, the earliest moment at which it is known to have been there.
    pub sightings: FxHashMap<String, Time>,
    /// They share `places`, and nothing else.
    pub others: Vec<AgentHistory>,
}

#[derive(Clone, Debug)]
pub struct Use {
    pub name: Arc<str>,
    pub who: Who,
    pub at: Time,
    /// The skill's folder: empty if it ran without one, `None` if that is not known.
    pub base: Option<Arc<str>>,
    /// An index into `History::places`.
    pub place: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Session {
    /// An index into `History::places`.
    pub place: usize,
    pub started: Time,
    pub last: Time,
    pub version: Option<Arc<str>>,
    pub model: Option<Arc<str>>,
    pub listed: Option<Listed>,
    /// An index into `History::listings`.
    pub subagents: Option<usize>,
    /// A `HookText` as JSON, since that of few sessions is ever looked at.
    pub hook_text: Option<Arc<str>>,
    /// `None` if its release did not say.
    pub mode: Option<SessionMode>,
    /// False if it is known to have run without skills, so that it says nothing about any.
    pub had_skills: bool,
    /// From this profile's transcripts, and not from a folder in the config.
    pub in_profile: bool,
    reader_version: u32,
}

/// Which listing a session was sent, when, and by which release.
#[derive(Clone, Debug)]
pub struct Listed {
    /// An index into `History::listings`.
    pub listing: usize,
    pub at: Time,
    pub version: Option<Arc<str>>,
}

impl History {
    /// The moment since which no use was missed: no session went unread, and no record in one.
    pub fn covered(&self, now: Time) -> Option<Time> {
        let scanned = self.coverage.since(now)?;
        Some(self.unreadable.iter().copied().fold(scanned, Time::max))
    }

    /// The time of the oldest record.
    pub fn since(&self) -> Option<Time> {
        let starts = self.sessions.iter().map(|session| session.started);
        let uses = self.uses.iter().map(|used| used.at);
        starts.chain(uses).min()
    }

    /// The release of the agent that this profile ran last.
    pub fn version(&self) -> Option<&str> {
        let latest = self
            .profile_sessions()
            .filter(|session| session.version.is_some())
            .max_by_key(|session| session.last)?;
        latest.version.as_deref()
    }

    /// The listings from releases after `version`, each once, in the order in which they were last sent.
    pub fn listings_after(&self, version: &str) -> impl Iterator<Item = &RecordedListing> {
        // Thousands of sessions share a few releases, so each is compared once.
        let mut newer_releases: FxHashMap<&str, bool> = FxHashMap::default();
        let mut last_sent: FxHashMap<usize, Time> = FxHashMap::default();
        for session in self.profile_sessions() {
            let Some(listed) = &session.listed else {
                continue;
            };
            let Some(release) = listed.version.as_deref() else {
                continue;
            };
            let is_newer_release = *newer_releases
                .entry(release)
                .or_insert_with(|| is_newer(release, version));
            if is_newer_release {
                let last = last_sent.entry(listed.listing).or_insert(listed.at);
                *last = listed.at.max(*last);
            }
        }
        let mut order: Vec<usize> = last_sent.keys().copied().collect();
        order.sort_by_key(|listing| (last_sent[listing], *listing));
        order.into_iter().map(|listing| &self.listings[listing])
    }

    fn profile_sessions(&self) -> impl Iterator<Item = &Session> {
        self.sessions.iter().filter(|session| session.in_profile)
    }
}

/// The sessions by their id and start, which all copies of a file share.
#[derive(Default)]
pub struct Sessions(IndexMap<(String, Time), Session, FxBuildHasher>);

impl Sessions {
    /// Of several copies, the one that goes on longest stands for all.
    pub fn add(&mut self, id: &str, mut copy: Session) {
        let entry = self.0.entry((id.to_owned(), copy.started));
        let known = entry.or_insert_with(|| copy.clone());
        known.in_profile |= copy.in_profile;
        copy.in_profile = known.in_profile;
        if (copy.last, copy.reader_version) > (known.last, known.reader_version) {
            *known = copy;
        }
    }

    pub fn finish(self) -> Vec<Session> {
        let mut sessions: Vec<Session> = self.0.into_values().collect();
        let recording_releases: FxHashSet<Arc<str>> = sessions
            .iter()
            .filter_map(|session| session.listed.as_ref()?.version.clone())
            .collect();
        for session in &mut sessions {
            session.had_skills = had_skills(session, &recording_releases);
        }
        sessions
    }
}

/// Older releases sent a listing and did not record it, so a missing one proves something only for some sessions.
fn had_skills(session: &Session, recording_releases: &FxHashSet<Arc<str>>) -> bool {
    if session.listed.is_some() {
        return true;
    }
    match (session.mode, &session.version) {
        (Some(SessionMode::Headless), _) => false,
        // It was closed before the first prompt, or started with skills switched off.
        (Some(SessionMode::Interactive), Some(release)) => !recording_releases.contains(release),
        _ => true,
    }
}
