//! The other agents' parts of the ledger. None of it counts as Claude Code's sessions, coverage or listings.

use super::load::Loader;
use super::{History, Session, Use};
use crate::agent::transcript::{Act, ActKind, Who};
use crate::agent::{AgentId, CENTURY_IN_DAYS};
use crate::store::collect;
use crate::time::Time;
use crate::usage::coverage::Coverage;
use crate::usage::ledger::{self, UnreadLog};
use crate::usage::scan::Folder;
use anyhow::Result;
use indexmap::IndexMap;
use rusqlite::Connection;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct AgentHistory {
    pub agent: AgentId,
    /// The `base` of each is the original's real folder.
    pub uses: Vec<Use>,
    /// Calls that were refused or failed.
    pub failures: Vec<Use>,
    /// Those of their folders that are still there.
    pub existing: FxHashSet<Arc<str>>,

    /// When each session started, and its position in the history's places.
    pub starts: Vec<(Time, Option<usize>)>,
    /// The time of the oldest record.
    pub since: Option<Time>,
    pub coverage: Coverage,
    pub unread: Vec<UnreadLog>,
    /// When the records were written that look like a use and cannot be read.
    pub unreadable: Vec<Time>,
    /// For how long it keeps a log.
    pub keeps_days: i64,
    /// Whether each place with its logs has been through a whole scan.
    is_scanned: bool,
}

/// Whether the absence of a use in an agent's logs means anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogState {
    Read,
    /// It has recorded no session.
    NoLogs,
    /// The first scan has not ended.
    NotReadYet,
    /// Some cannot be read, or are not understood. The uses in the rest are counted.
    Unread,
}

impl LogState {
    pub fn is_complete(self) -> bool {
        matches!(self, LogState::Read | LogState::NoLogs)
    }
}

impl AgentHistory {
    /// Whether it may have deleted a log from after `window` before any scan saw it.
    pub fn has_deleted_since(&self, window: Time, now: Time) -> bool {
        let is_watched = self
            .coverage
            .since(now)
            .is_some_and(|since| since <= window);
        // An agent that keeps nothing leaves no sign that it has run.
        let may_have_run = self.since.is_some() || self.keeps_days == 0;
        may_have_run && now.plus_days(-self.keeps_days) > window && !is_watched
    }

    /// Whether a skill with no use after `window` in these logs had none.
    pub fn is_complete_since(&self, window: Time, now: Time) -> bool {
        self.is_read() && self.unreadable_since(window) == 0 && !self.has_deleted_since(window, now)
    }

    pub fn unreadable_since(&self, window: Time) -> usize {
        self.unreadable.iter().filter(|at| **at >= window).count()
    }

    /// The moment since which no use was missed: no session went unread, and no record in one.
    pub fn covered(&self, now: Time) -> Option<Time> {
        if !self.is_read() {
            return None;
        }
        let scanned = self.coverage.since(now)?;
        Some(self.unreadable.iter().copied().fold(scanned, Time::max))
    }

    fn is_read(&self) -> bool {
        self.is_scanned && self.unread.is_empty()
    }

    pub fn state(&self) -> LogState {
        if !self.unread.is_empty() || !self.unreadable.is_empty() {
            LogState::Unread
        } else if !self.is_scanned {
            LogState::NotReadYet
        } else if self.since.is_none() {
            LogState::NoLogs
        } else {
            LogState::Read
        }
    }
}

impl History {
    /// With this agent's sessions and failed calls in place of Claude Code's.
    pub fn of_agent(&self, agent: AgentId) -> History {
        let mut history = History {
            places: self.places.clone(),
            others: self.others.clone(),
            ..History::default()
        };
        let Some(own) = self.others.iter().find(|other| other.agent == agent) else {
            return history;
        };
        history.failures.clone_from(&own.failures);
        history.coverage = own.coverage.clone();
        for &(started, place) in &own.starts {
            let Some(place) = place else {
                continue;
            };
            history.sessions.push(Session {
                place,
                started,
                last: started,
                had_skills: true,
                in_profile: true,
                ..Session::default()
            });
        }
        history
    }
}

/// What one turn did with one skill.
struct Turn {
    /// The earliest act, as a use.
    used: Use,
    has_run: bool,
    has_edited: bool,
}

impl Loader {
    /// `None` if the agent is not installed and has left no record.
    pub(super) fn load_other(
        &mut self,
        db: &Connection,
        agent: AgentId,
        folders: &[Folder],
        now: Time,
    ) -> Result<Option<AgentHistory>> {
        let mut folders = folders.to_vec();
        folders.retain(|folder| folder.other_agent() == Some(agent));
        let sql = "SELECT started, place FROM sessions WHERE agent = ?";
        let starts: Vec<_> = collect(db, sql, [agent.name()], |row| {
            Ok((row.get(0)?, self.place(row.get(1)?)))
        })?;
        if folders.is_empty() && starts.is_empty() {
            return Ok(None);
        }

        let (turns, answered) = self.load_turns(db, agent)?;
        let calls = self.load_calls(db, agent.name(), &answered)?;
        let mut uses = calls.uses;
        uses.extend(turns);
        let first_start = starts.iter().map(|(started, _)| *started).min();
        let mut existing: FxHashSet<Arc<str>> =
            uses.iter().filter_map(|used| used.base.clone()).collect();
        existing.retain(|folder| Path::new(&**folder).exists());
        let mut unread = Vec::new();
        for folder in &folders {
            unread.extend(ledger::unread_logs(db, folder)?);
        }
        let coverage = Coverage::load(db, &folders, now)?;
        let shortest_keep = folders.iter().map(|folder| folder.keeps_days).min();
        Ok(Some(AgentHistory {
            agent,
            starts,
            since: uses.iter().map(|used| used.at).chain(first_start).min(),
            is_scanned: coverage.0.iter().all(|spans| !spans.is_empty()),
            coverage,
            unread,
            unreadable: calls.unreadable,
            failures: calls.failures,
            keeps_days: shortest_keep.unwrap_or(CENTURY_IN_DAYS),
            uses,
            existing,
        }))
    }

    /// One use for each skill of each turn: the user's if the prompt mentioned it. A turn that only reads and
    /// writes a skill is editing it. With them come the keys of the requests that an act has answered.
    fn load_turns(
        &mut self,
        db: &Connection,
        agent: AgentId,
    ) -> Result<(Vec<Use>, FxHashSet<String>)> {
        let mut answered = FxHashSet::default();
        let mut query = db.prepare(
            "SELECT turn, original, kind, name, at, place FROM acts WHERE agent = ? ORDER BY at",
        )?;
        let mut rows = query.query([agent.name()])?;
        let mut turns: IndexMap<(String, Arc<str>), Turn, FxBuildHasher> = IndexMap::default();
        while let Some(row) = rows.next()? {
            let original = self.texts.intern(row.get_ref(1)?.as_str()?);
            let used = Use {
                name: self.texts.intern(row.get_ref(3)?.as_str()?),
                who: Who::Model,
                at: row.get(4)?,
                base: Some(original.clone()),
                place: self.place(row.get(5)?),
            };
            let name = used.name.clone();
            answered.insert(Act::request_key(row.get_ref(0)?.as_str()?, &name));
            let turn = turns.entry((row.get(0)?, original)).or_insert(Turn {
                used,
                has_run: false,
                has_edited: false,
            });
            match row.get(2)? {
                ActKind::Mention => {
                    turn.used.who = Who::User;
                    // The other acts know only the folder's name.
                    turn.used.name = name;
                }
                ActKind::Read => {}
                ActKind::Run => turn.has_run = true,
                ActKind::Edit => turn.has_edited = true,
            }
        }
        turns.retain(|_, turn| turn.used.who == Who::User || turn.has_run || !turn.has_edited);
        let uses = turns.into_values().map(|turn| turn.used).collect();
        Ok((uses, answered))
    }
}
