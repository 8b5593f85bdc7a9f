//! What the transcripts show of a skill: how it was listed, and how its calls ended.

use crate::agent::claude::settings::{OVERRIDES, PLUGINS};
use crate::change::Key;
use crate::shelf::{Row, Shelf};
use crate::time::Time;
use std::cmp::Reverse;

/// How many of the latest sessions are looked at.
const SESSIONS: usize = 40;

/// The latest sessions that recorded their listing, where the skill loads.
#[derive(Clone, Copy, Debug, Default)]
pub struct SentRecord {
    pub sessions: usize,
    /// Those that were sent its description.
    pub described: usize,
}

impl SentRecord {
    pub(super) fn of(shelf: &Shelf, row: &Row) -> SentRecord {
        let sessions = shelf.sessions_for(row).into_iter();
        let mut sent: Vec<_> = sessions
            .filter_map(|session| session.listed.as_ref())
            .collect();
        sent.sort_by_key(|listed| Reverse(listed.at));
        sent.truncate(SESSIONS);

        let mut described = 0;
        for listed in &sent {
            let name = shelf.name_at(row, listed.at);
            let mut entries = shelf.inputs.history.listings[listed.listing].entries();
            if entries.any(|entry| entry.described && Some(entry.name) == name) {
                described += 1;
            }
        }
        SentRecord {
            sessions: sent.len(),
            described,
        }
    }

    pub fn is_seldom(self) -> bool {
        self.described * 2 < self.sessions
    }
}

/// The calls that were refused or failed since the skill last ran.
#[derive(Clone, Copy, Debug)]
pub struct Calls {
    pub failed: usize,
    pub last_failure: Option<Time>,
    pub last_use: Option<Time>,
}

impl Calls {
    /// A refusal from before the skill was turned on or brought back says nothing of today.
    pub(super) fn of(shelf: &Shelf, row: &Row) -> Calls {
        let start = Some(shelf.inputs.window())
            .max(row.uses.last)
            .max(last_mended(shelf, row));
        let times = row.uses.failed.iter().map(|call| call.at);
        let recent: Vec<Time> = times.filter(|at| Some(*at) > start).collect();
        Calls {
            failed: recent.len(),
            last_failure: recent.into_iter().max(),
            last_use: row.last,
        }
    }

    /// One failed call may be a slip.
    pub fn keep_failing(self) -> bool {
        self.failed > 1
    }
}

/// When skillshelf last wrote the skill's state or its plugin's switch, or put it in its place.
fn last_mended(shelf: &Shelf, row: &Row) -> Option<Time> {
    let changes = &shelf.inputs.recent_changes;
    let mut keys = vec![Key::within(OVERRIDES, row.name())];
    keys.extend(
        row.candidate
            .plugin
            .iter()
            .map(|id| Key::within(PLUGINS, id)),
    );
    let layers = shelf.setup().settings.layers.iter();
    let written = layers.flat_map(|layer| {
        keys.iter()
            .filter_map(|key| changes.key_written(&layer.path, key))
    });
    let places = [&row.candidate.entry, &row.candidate.path]
        .into_iter()
        .flatten();
    let moved = places.filter_map(|place| changes.moved_to(place));
    written.chain(moved).max()
}
