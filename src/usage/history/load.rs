//! Reads the ledger's tables into a `History`, turning row ids into indices.

use super::successors::{self, Traces};
use super::{History, Listed, Session, Sessions, Use};
use crate::agent::AgentId;
use crate::agent::transcript::{PluginCall, RecordedListing, Touch};
use crate::env::Env;
use crate::repo::Repo;
use crate::store::collect;
use crate::time::Time;
use crate::usage::coverage::Coverage;
use crate::usage::places::Place;
use crate::usage::scan::Folder;
use anyhow::Result;
use rusqlite::{Connection, Row};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::PathBuf;
use std::sync::Arc;

/// The first version of the reader that looked for the calls of every subagent.
const READS_SUBAGENTS: u32 = 3;

impl History {
    /// The first of the transcript `folders` is that of Claude Code's profile.
    pub fn load(db: &mut Connection, env: &Env, folders: &[Folder]) -> Result<History> {
        let Some(profile) = folders.first() else {
            return Ok(History::default());
        };
        // One transaction, so that another process's batch is seen whole or not at all.
        let db = db.transaction()?;
        let mut loader = Loader::default();
        let mut own_folders = folders.to_vec();
        own_folders.retain(|folder| folder.agent() == profile.agent());
        loader.history.coverage = Coverage::load(&db, &own_folders, env.now())?;
        loader.load_places(&db, env)?;
        loader.load_listings(&db)?;
        loader.load_sessions(&db, profile)?;
        loader.load_forks(&db, profile.agent())?;
        let calls = loader.load_calls(&db, profile.agent(), &FxHashSet::default())?;
        loader.history.uses = calls.uses;
        loader.history.failures = calls.failures;
        loader.history.unreadable = calls.unreadable;
        loader.history.plugin_calls = load_plugin_calls(&db, profile.agent())?;
        loader.history.touches = load_touches(&db)?;
        loader.history.sightings = load_sightings(&db)?;
        for agent in AgentId::others() {
            let other = loader.load_other(&db, agent, folders, env.now())?;
            loader.history.others.extend(other);
        }
        successors::adopt(&mut loader.history, env, &loader.traces);
        Ok(loader.history)
    }
}

#[derive(Default)]
pub(super) struct Calls {
    pub uses: Vec<Use>,
    pub failures: Vec<Use>,
    pub unreadable: Vec<Time>,
}

#[derive(Default)]
pub(super) struct Loader {
    history: History,
    pub texts: Interner,
    place_by_id: FxHashMap<i64, usize>,
    /// One for each place.
    traces: Vec<Traces>,
    listing_by_id: FxHashMap<i64, usize>,
    place_by_session: FxHashMap<String, usize>,
    /// The folders of the skills that each session forked.
    forks_by_session: FxHashMap<String, Vec<Arc<str>>>,
}

impl Loader {
    /// The index of the place with this row id.
    pub(super) fn place(&self, id: Option<i64>) -> Option<usize> {
        index_of(&self.place_by_id, id)
    }

    fn load_places(&mut self, db: &Connection, env: &Env) -> Result<()> {
        let mut query = db.prepare("SELECT id, cwd, root, main, mark FROM places")?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let root: Option<String> = row.get(2)?;
            let main: Option<String> = row.get(3)?;
            let mark: Option<String> = row.get(4)?;
            self.traces.push(Traces {
                repo: main.as_ref().map(PathBuf::from).zip(mark),
                ..Traces::default()
            });
            let repo = root.zip(main).map(|(root, main)| Repo {
                root: root.into(),
                main: main.into(),
            });
            let places = &mut self.history.places;
            self.place_by_id.insert(row.get(0)?, places.len());
            places.push(Place::find(env, row.get_ref(1)?.as_str()?.into(), repo));
        }
        Ok(())
    }

    fn load_listings(&mut self, db: &Connection) -> Result<()> {
        let sql = "SELECT id, entries FROM listings";
        let rows: Vec<(i64, String)> = collect(db, sql, [], |row| Ok(row.try_into()?))?;
        for (index, (id, entries)) in rows.into_iter().enumerate() {
            self.listing_by_id.insert(id, index);
            self.history.listings.push(RecordedListing(entries));
        }
        Ok(())
    }

    fn load_sessions(&mut self, db: &Connection, profile: &Folder) -> Result<()> {
        let mut query = db.prepare(
            "SELECT id, place, started, last, version, model, listing, listed, listed_version, folder = ?,
                    mode, reader_version, recorded_id, subagents, hook_text
             FROM sessions WHERE agent = ?",
        )?;
        let mut rows = query.query([&profile.key(), profile.agent()])?;
        let mut sessions = Sessions::default();
        while let Some(row) = rows.next()? {
            let Some(place) = self.place(row.get(1)?) else {
                continue;
            };
            let listed = match index_of(&self.listing_by_id, row.get(6)?) {
                Some(listing) => Some(Listed {
                    listing,
                    at: row.get(7)?,
                    version: self.texts.column(row, 8)?,
                }),
                None => None,
            };
            let session = Session {
                place,
                started: row.get(2)?,
                last: row.get(3)?,
                version: self.texts.column(row, 4)?,
                model: self.texts.column(row, 5)?,
                listed,
                subagents: index_of(&self.listing_by_id, row.get(13)?),
                hook_text: self.texts.column(row, 14)?,
                in_profile: row.get(9)?,
                mode: row.get(10)?,
                had_skills: true,
                reader_version: row.get(11)?,
            };

            let id = row.get_ref(0)?.as_str()?;
            let (folder_name, file_name) = id.rsplit_once('/').unwrap_or(("", id));
            if !self.history.places[place].exists {
                let folders = &mut self.traces[place].transcript_folders;
                folders.insert(folder_name.to_owned());
            }
            let recorded_id = row.get_ref(12)?.as_str_or_null()?;
            sessions.add(recorded_id.unwrap_or(file_name), session);
            self.place_by_session.insert(id.to_owned(), place);
        }
        self.history.sessions = sessions.finish();
        let all = self.history.sessions.iter();
        let unread = all.filter(|session| session.reader_version < READS_SUBAGENTS);
        self.history.subagent_calls_unread = unread.map(|session| session.last).max();
        Ok(())
    }

    fn load_forks(&mut self, db: &Connection, agent: &str) -> Result<()> {
        let mut query = db.prepare("SELECT session, base FROM forks WHERE agent = ?")?;
        let mut rows = query.query([agent])?;
        while let Some(row) = rows.next()? {
            let base = self.texts.intern(row.get_ref(1)?.as_str()?);
            let bases = self.forks_by_session.entry(row.get(0)?).or_default();
            bases.push(base);
        }
        Ok(())
    }

    /// A failure is left out if its key is among `answered`.
    pub(super) fn load_calls(
        &mut self,
        db: &Connection,
        agent: &str,
        answered: &FxHashSet<String>,
    ) -> Result<Calls> {
        let mut calls = Calls::default();
        let mut query = db.prepare(
            "SELECT name, who, ok, at, base, session, place, key FROM calls WHERE agent = ?",
        )?;
        let mut rows = query.query([agent])?;
        while let Some(row) = rows.next()? {
            let name = self.texts.intern(row.get_ref(0)?.as_str()?);
            let session = row.get_ref(5)?.as_str()?;
            let base = self.texts.column(row, 4)?;
            // A subagent starts wherever the model has moved to. Its session's start is the project.
            let place = match self.place_by_session.get(session) {
                Some(&place) => Some(place),
                None => self.place(row.get(6)?),
            };
            let call = Use {
                who: row.get(1)?,
                at: row.get(3)?,
                base: base.or_else(|| self.forked_base(session, &name)),
                place,
                name,
            };
            let succeeded: bool = row.get(2)?;
            if succeeded {
                calls.uses.push(call);
            } else if call.name.is_empty() {
                calls.unreadable.push(call.at);
            } else if !answered.contains(row.get_ref(7)?.as_str()?) {
                calls.failures.push(call);
            }
        }
        Ok(calls)
    }

    /// A forked skill's folder is named only in its subagent's transcript, and is matched by its last part.
    fn forked_base(&self, session: &str, name: &str) -> Option<Arc<str>> {
        let bases = self.forks_by_session.get(session)?;
        let folder_name = name.rsplit(':').next();
        let base = bases
            .iter()
            .find(|base| base.rsplit(['/', '\\']).next() == folder_name)?;
        Some(Arc::clone(base))
    }
}

fn load_plugin_calls(db: &Connection, agent: &str) -> Result<Vec<PluginCall>> {
    let sql = "SELECT part, name, at FROM plugin_calls WHERE agent = ?";
    collect(db, sql, [agent], |row| {
        let (part, name, at) = row.try_into()?;
        Ok(PluginCall { part, name, at })
    })
}

fn load_touches(db: &Connection) -> Result<FxHashMap<String, (Touch, Time)>> {
    let sql = "SELECT name, how, at FROM touches ORDER BY at";
    collect(db, sql, [], |row| {
        Ok((row.get(0)?, (row.get(1)?, row.get(2)?)))
    })
}

fn load_sightings(db: &Connection) -> Result<FxHashMap<String, Time>> {
    collect(db, "SELECT skill, at FROM sightings", [], |row| {
        Ok(row.try_into()?)
    })
}

fn index_of(index_by_id: &FxHashMap<i64, usize>, id: Option<i64>) -> Option<usize> {
    index_by_id.get(&id?).copied()
}

/// Shares equal texts. A history repeats a few hundred of them many thousands of times.
#[derive(Default)]
pub(super) struct Interner(FxHashSet<Arc<str>>);

impl Interner {
    pub fn intern(&mut self, text: &str) -> Arc<str> {
        if let Some(known) = self.0.get(text) {
            return Arc::clone(known);
        }
        let new: Arc<str> = text.into();
        self.0.insert(Arc::clone(&new));
        new
    }

    fn column(&mut self, row: &Row<'_>, column: usize) -> Result<Option<Arc<str>>> {
        let text = row.get_ref(column)?.as_str_or_null()?;
        Ok(text.map(|text| self.intern(text)))
    }
}
