//! The ledger's contents, read into memory.

use super::coverage::Coverage;
use super::ledger::WHO;
use super::places::Place;
use super::scan::Folder;
use crate::agent::claude::facts::is_newer;
use crate::agent::claude::recorded_listing::RecordedListing;
use crate::agent::claude::uses::Who;
use crate::env::Env;
use crate::repo::Repo;
use crate::time::Time;
use anyhow::Result;
use rusqlite::{Connection, Row};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct History {
    pub uses: Vec<Use>,
    pub failures: Vec<Use>,
    pub sessions: Vec<Session>,
    pub listings: Vec<RecordedListing>,
    pub places: Vec<Place>,
    pub coverage: Coverage,
    pub sightings: FxHashMap<String, Time>,
}

#[derive(Clone, Debug)]
pub struct Use {
    pub name: Arc<str>,
    pub who: Who,
    pub at: Time,
    /// The skill's folder: empty if it ran without one, `None` if that is not known.
    pub base: Option<Arc<str>>,
    pub place: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Session {
    pub place: usize,
    pub started: Time,
    pub last: Time,
    pub version: Option<Arc<str>>,
    pub model: Option<Arc<str>>,
    pub listed: Option<Listed>,
    /// From this profile's own transcripts, and not from a folder in the config.
    pub own: bool,
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub listing: usize,
    pub at: Time,
    pub version: Option<Arc<str>>,
}

/// A history repeats a few hundred texts many thousands of times.
#[derive(Default)]
struct Texts(FxHashSet<Arc<str>>);

impl Texts {
    fn get(&mut self, row: &Row<'_>, column: usize) -> Result<Option<Arc<str>>> {
        let Some(text) = row.get_ref(column)?.as_str_or_null()? else {
            return Ok(None);
        };
        if !self.0.contains(text) {
            self.0.insert(text.into());
        }
        Ok(self.0.get(text).cloned())
    }
}

fn each(db: &Connection, sql: &str, mut visit: impl FnMut(&Row<'_>) -> Result<()>) -> Result<()> {
    db.prepare(sql)?
        .query_and_then([], |row| visit(row))?
        .collect()
}

impl History {
    pub fn load(db: &mut Connection, env: &Env, folders: &[Folder]) -> Result<History> {
        // One transaction, so that another process's scan is seen whole or not at all.
        let db = db.transaction()?;
        let mut history = History {
            coverage: Coverage::load(&db, folders)?,
            ..History::default()
        };
        let mut texts = Texts::default();
        let (mut places, mut listings): (FxHashMap<i64, usize>, FxHashMap<i64, usize>) =
            Default::default();
        each(&db, "SELECT id, cwd, root, main FROM places", |row| {
            let then = row
                .get::<_, Option<String>>(2)?
                .zip(row.get::<_, Option<String>>(3)?);
            places.insert(row.get(0)?, history.places.len());
            history.places.push(Place::find(
                env,
                row.get::<_, String>(1)?.into(),
                then.map(|(root, main)| Repo {
                    root: root.into(),
                    main: main.into(),
                }),
            ));
            Ok(())
        })?;
        each(&db, "SELECT id, entries FROM listings", |row| {
            listings.insert(row.get(0)?, history.listings.len());
            history.listings.push(RecordedListing(row.get(1)?));
            Ok(())
        })?;
        let own = folders
            .first()
            .map(|folder| folder.path.to_string_lossy())
            .unwrap_or_default();
        let mut session_places: FxHashMap<String, usize> = FxHashMap::default();
        each(
            &db,
            "SELECT id, place, started, last, version, model, listing, listed, listed_version, folder FROM sessions",
            |row| {
                let Some(&place) = places.get(&row.get(1)?) else {
                    return Ok(());
                };
                let listed = match row
                    .get::<_, Option<i64>>(6)?
                    .and_then(|id| listings.get(&id))
                {
                    Some(&listing) => Some(Listed {
                        listing,
                        at: Time(row.get(7)?),
                        version: texts.get(row, 8)?,
                    }),
                    None => None,
                };
                session_places.insert(row.get(0)?, place);
                let (started, last, own) = (
                    Time(row.get(2)?),
                    Time(row.get(3)?),
                    row.get_ref(9)?.as_str()? == own,
                );
                history.sessions.push(Session {
                    place,
                    started,
                    last,
                    version: texts.get(row, 4)?,
                    model: texts.get(row, 5)?,
                    listed,
                    own,
                });
                Ok(())
            },
        )?;
        let mut forks: FxHashMap<String, Vec<Arc<str>>> = FxHashMap::default();
        each(&db, "SELECT session, base FROM forks", |row| {
            forks
                .entry(row.get(0)?)
                .or_default()
                .extend(texts.get(row, 1)?);
            Ok(())
        })?;
        each(
            &db,
            "SELECT name, who, ok, at, base, session, place FROM calls",
            |row| {
                let (name, who, session) = (
                    texts.get(row, 0)?.unwrap_or_default(),
                    row.get_ref(1)?.as_str()?,
                    row.get_ref(5)?.as_str()?,
                );
                // A forked skill's folder is named only in its subagent's transcript.
                let forked = || {
                    forks
                        .get(session)?
                        .iter()
                        .find(|base| base.rsplit(['/', '\\']).next() == name.rsplit(':').next())
                        .cloned()
                };
                let call = Use {
                    who: WHO
                        .iter()
                        .find(|(_, stored)| *stored == who)
                        .map_or(Who::Model, |(who, _)| *who),
                    at: Time(row.get(3)?),
                    base: texts.get(row, 4)?.or_else(forked),
                    // A subagent starts wherever the model has moved to. Its session's start is the project.
                    place: session_places
                        .get(session)
                        .or(row.get::<_, Option<i64>>(6)?.and_then(|id| places.get(&id)))
                        .copied(),
                    name,
                };
                if row.get(2)? {
                    &mut history.uses
                } else {
                    &mut history.failures
                }
                .push(call);
                Ok(())
            },
        )?;
        each(&db, "SELECT skill, at FROM sightings", |row| {
            history.sightings.insert(row.get(0)?, Time(row.get(1)?));
            Ok(())
        })?;
        Ok(history)
    }

    /// The oldest record.
    pub fn since(&self) -> Option<Time> {
        self.sessions
            .iter()
            .map(|session| session.started)
            .chain(self.uses.iter().map(|used| used.at))
            .min()
    }

    /// The version of Claude Code that this profile ran last.
    pub fn version(&self) -> Option<&str> {
        self.sessions
            .iter()
            .filter(|session| session.own && session.version.is_some())
            .max_by_key(|session| session.last)?
            .version
            .as_deref()
    }

    /// The listings from releases after `version`, each once, in the order in which they were last sent.
    pub fn listings_after(&self, version: &str) -> impl Iterator<Item = &RecordedListing> {
        let (mut last, mut newer): (FxHashMap<usize, Time>, FxHashMap<&str, bool>) =
            Default::default();
        for listed in self
            .sessions
            .iter()
            .filter(|session| session.own)
            .filter_map(|session| session.listed.as_ref())
        {
            if listed
                .version
                .as_deref()
                .is_some_and(|sent| *newer.entry(sent).or_insert_with(|| is_newer(sent, version)))
            {
                last.entry(listed.listing)
                    .and_modify(|at| *at = listed.at.max(*at))
                    .or_insert(listed.at);
            }
        }
        let mut order: Vec<(usize, Time)> = last.into_iter().collect();
        order.sort_by_key(|(listing, at)| (*at, *listing));
        order
            .into_iter()
            .map(|(listing, _)| &self.listings[listing])
    }
}
