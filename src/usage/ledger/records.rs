//! Stores a reading's session, calls, forks and listing.
//!
//! A record can be found many times: in a copy of its file, or when the file is read again. It is then merged
//! with the stored one, unless an older reader wrote that. In that case it replaces it.

use super::files::{ForkKey, RecordKeys};
use crate::agent::transcript::{Act, Call, Finding, Reading, RecordedListing, SessionInfo, Who};
use crate::disk;
use crate::time::Time;
use crate::usage::ledger::{self, KnownOriginals};
use crate::usage::scan::Folder;
use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, Params, ToSql, params};
use rustc_hash::FxHashMap;

// These two change no row if the stored one is an older reader's.
const MERGE_SESSION: &str = "
    INSERT INTO sessions (agent, id, reader_version, folder, place, started, last, version, model, recorded_id, mode)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET
        last = max(last, excluded.last),
        version = coalesce(excluded.version, version),
        model = coalesce(model, excluded.model)
    WHERE reader_version >= excluded.reader_version";
const MERGE_CALL: &str = "
    INSERT INTO calls (agent, key, reader_version, name, who, ok, at, base, session, place)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET
        base = coalesce(base, excluded.base),
        ok = max(ok, excluded.ok),
        place = coalesce(place, excluded.place)
    WHERE reader_version >= excluded.reader_version";

/// Writes the records of one batch of files, inside the caller's transaction.
pub struct RecordWriter<'a> {
    db: &'a Connection,
    folder: &'a Folder,
    agent: &'static str,
    reader_version: u32,
    listing_ids: FxHashMap<&'a RecordedListing, i64>,
    originals: &'a mut KnownOriginals,
}

impl<'a> RecordWriter<'a> {
    pub fn new(
        db: &'a Connection,
        folder: &'a Folder,
        originals: &'a mut KnownOriginals,
    ) -> RecordWriter<'a> {
        RecordWriter {
            db,
            folder,
            agent: folder.agent(),
            reader_version: folder.format.reader_version(),
            listing_ids: FxHashMap::default(),
            originals,
        }
    }

    /// Deletes these records, but for those that the current reader has already found in another file.
    pub fn withdraw(&self, keys: &RecordKeys) -> Result<()> {
        let delete = |table: &str, column: &str, key: &String| {
            let sql = format!(
                "DELETE FROM {table} WHERE agent = ? AND {column} = ? AND reader_version < ?"
            );
            self.execute(&sql, params![self.agent, key, self.reader_version])
        };
        if let Some(id) = &keys.session {
            delete("sessions", "id", id)?;
        }
        for key in &keys.calls {
            delete("calls", "key", key)?;
        }
        for turn in &keys.turns {
            delete("acts", "turn", turn)?;
        }
        for fork in &keys.forks {
            self.execute(
                "DELETE FROM forks WHERE agent = ? AND session = ? AND base = ? AND reader_version < ?",
                params![self.agent, fork.session, fork.base, self.reader_version],
            )?;
        }
        Ok(())
    }

    /// Stores the reading's records, and adds their keys to `keys`.
    pub fn add(&mut self, reading: &'a Reading, keys: &mut RecordKeys) -> Result<()> {
        let mut session = &reading.session;
        let mut place = self.enter(session, keys)?;
        for finding in &reading.findings {
            match finding {
                Finding::Session(next) => {
                    session = next;
                    place = self.enter(session, keys)?;
                }
                Finding::Act(act) => {
                    self.add_act(act, place)?;
                    keys.turns.insert(act.turn.clone());
                }
                Finding::Use(call) | Finding::Failure(call) => {
                    let succeeded = matches!(finding, Finding::Use(_));
                    self.add_call(call, succeeded, &session.id, place)?;
                    keys.calls.insert(call.key.clone());
                }
                Finding::Unreadable { key, at } => {
                    let call = Call::new(key, "", Who::Model, *at);
                    self.add_call(&call, false, &session.id, place)?;
                    keys.calls.insert(call.key);
                }
                // The scan holds these back, until it is known which are skills.
                Finding::UnknownName(_) | Finding::Touch { .. } => {}
                Finding::Subagents(listing) => {
                    let id = self.listing_id(listing)?;
                    self.execute(
                        "UPDATE sessions SET subagents = ? WHERE agent = ? AND id = ?",
                        params![id, self.agent, session.id],
                    )?;
                }
                Finding::HookText(sizes) => {
                    self.execute(
                        "UPDATE sessions SET hook_text = ? WHERE agent = ? AND id = ?",
                        params![serde_json::to_string(sizes)?, self.agent, session.id],
                    )?;
                }
                Finding::PluginCall(call) => self.execute(
                    "INSERT INTO plugin_calls (agent, part, name, at) VALUES (?, ?, ?, ?)
                     ON CONFLICT DO UPDATE SET at = excluded.at WHERE excluded.at > at",
                    params![self.agent, call.part, call.name, call.at],
                )?,
                Finding::Base { key, base } => self.set_base(key, base)?,
                Finding::Fork { base } => {
                    let values = params![self.agent, session.id, base, self.reader_version];
                    self.execute("REPLACE INTO forks VALUES (?, ?, ?, ?)", values)?;
                    keys.forks.insert(ForkKey {
                        session: session.id.clone(),
                        base: base.clone(),
                    });
                }
                Finding::Listing {
                    listing,
                    at,
                    version,
                } => {
                    let id = self.listing_id(listing)?;
                    let sql = "UPDATE sessions SET listing = ?, listed = ?, listed_version = ?
                               WHERE agent = ? AND id = ?";
                    self.execute(sql, params![id, at, version, self.agent, session.id])?;
                }
            }
        }
        Ok(())
    }

    /// Stores the session, unless it is a subagent's, and returns its place.
    fn enter(&self, session: &SessionInfo, keys: &mut RecordKeys) -> Result<Option<i64>> {
        let Some(start) = &session.start else {
            return Ok(None);
        };
        let place = ledger::place_id(self.db, &start.cwd)?;
        if !session.is_subagent {
            self.add_session(session, start.at, place)?;
            keys.session = Some(session.id.clone());
        }
        Ok(Some(place))
    }

    fn add_session(&self, session: &SessionInfo, started: Time, place: i64) -> Result<()> {
        let last_active = session.last_active.unwrap_or_default().max(started);
        let values = params![
            self.agent,
            session.id,
            self.reader_version,
            self.folder.key(),
            place,
            started,
            last_active,
            session.version,
            session.model,
            session.recorded_id,
            session.mode,
        ];
        self.upsert(MERGE_SESSION, values)
    }

    /// The folder that a use counts for.
    fn original_of(&mut self, logged: &str) -> String {
        let Some(originals) = &self.folder.originals else {
            return logged.to_owned();
        };
        let known = self.originals.entry(logged.to_owned());
        known.or_insert_with(|| originals.of_logged(logged)).clone()
    }

    pub fn add_call(
        &mut self,
        call: &Call,
        succeeded: bool,
        session: &str,
        place: Option<i64>,
    ) -> Result<()> {
        let base = call.base.as_deref().map(|base| self.original_of(base));
        let values = params![
            self.agent,
            call.key,
            self.reader_version,
            call.name,
            call.who,
            succeeded,
            call.at,
            base,
            session,
            place,
        ];
        self.upsert(MERGE_CALL, values)
    }

    /// A subagent's copy of a record has a later time.
    fn add_act(&mut self, act: &Act, place: Option<i64>) -> Result<()> {
        let original = self.original_of(&act.folder);
        let values = params![
            self.agent,
            act.turn,
            act.folder,
            act.kind,
            act.name,
            original,
            act.at,
            place,
            self.reader_version,
        ];
        self.execute(
            "INSERT INTO acts (agent, turn, folder, kind, name, original, at, place, reader_version)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET at = min(at, excluded.at), reader_version = excluded.reader_version",
            values, )
    }

    /// A body that names no folder does not erase a folder that is known.
    fn set_base(&self, key: &str, base: &str) -> Result<()> {
        self.execute(
            "UPDATE calls SET base = ?3 WHERE agent = ?1 AND key = ?2 AND (?3 != '' OR base IS NULL)",
            [self.agent, key, base], )
    }

    /// Equal listings are stored once.
    fn listing_id(&mut self, listing: &'a RecordedListing) -> Result<i64> {
        if let Some(&id) = self.listing_ids.get(listing) {
            return Ok(id);
        }
        let digest = disk::digest(listing.0.as_bytes());
        let mut query = self
            .db
            .prepare_cached("SELECT id FROM listings WHERE digest = ?")?;
        let id = match query.query_row([&digest], |row| row.get(0)).optional()? {
            Some(id) => id,
            None => {
                self.execute(
                    "INSERT INTO listings (digest, entries) VALUES (?, ?)",
                    [&digest, &listing.0],
                )?;
                self.db.last_insert_rowid()
            }
        };
        self.listing_ids.insert(listing, id);
        Ok(id)
    }

    /// Where `merge` changes nothing, its first part, the plain insertion, replaces the row.
    fn upsert(&self, merge: &str, values: &[&dyn ToSql]) -> Result<()> {
        if self.db.prepare_cached(merge)?.execute(values)? == 0 {
            let (insert, _) = merge.split_once("ON CONFLICT").expect("it is an upsert");
            self.execute(&insert.replace("INSERT", "REPLACE"), values)?;
        }
        Ok(())
    }

    fn execute(&self, sql: &str, values: impl Params) -> Result<()> {
        self.db.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }
}
