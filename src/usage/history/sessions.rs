//! Decides which of the ledger's sessions count: each once, and only if it had skills to use.

use super::Session;
use crate::agent::transcript::SessionMode;
use crate::time::Time;
use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::sync::Arc;

/// The first version of the reader that looked for the calls of every subagent.
const READS_SUBAGENTS: u32 = 3;

/// A session as one file has it.
pub struct StoredSession {
    pub session: Session,
    pub reader_version: u32,
}

/// The sessions by their id and start, which all copies of a file share.
#[derive(Default)]
pub struct Sessions(IndexMap<(String, Time), StoredSession, FxBuildHasher>);

impl Sessions {
    /// Of several copies, the one that goes on longest stands for all.
    pub fn add(&mut self, id: &str, mut copy: StoredSession) {
        match self.0.entry((id.to_owned(), copy.session.started)) {
            Entry::Vacant(entry) => {
                entry.insert(copy);
            }
            Entry::Occupied(entry) => {
                let known = entry.into_mut();
                let in_profile = known.session.in_profile || copy.session.in_profile;
                known.session.in_profile = in_profile;
                copy.session.in_profile = in_profile;
                if (copy.session.last, copy.reader_version)
                    > (known.session.last, known.reader_version)
                {
                    *known = copy;
                }
            }
        }
    }

    pub fn subagent_calls_unread(&self) -> Option<Time> {
        self.0
            .values()
            .filter(|stored| stored.reader_version < READS_SUBAGENTS)
            .map(|stored| stored.session.last)
            .max()
    }

    pub fn finish(self) -> Vec<Session> {
        let mut sessions: Vec<Session> =
            self.0.into_values().map(|stored| stored.session).collect();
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
