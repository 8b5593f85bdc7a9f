//! Words that may be a skill's name: what the user typed as one and the agent may not have known, the paths that a
//! session opened, and what hooks printed.
//!
//! Such a word may as well be a password in the wrong window. It stays in memory until the shelf has been read, and
//! is then stored if it is a skill's name, or else forgotten.

use super::records::RecordWriter;
use crate::agent::AgentId;
use crate::agent::transcript::{Call, Finding, Reading, RecordedListing, Touch};
use crate::store::collect;
use crate::time::Time;
use crate::usage::scan::Folder;
use anyhow::Result;
use rusqlite::{Connection, TransactionBehavior, params};
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, HashSet};

struct HeldCall {
    call: Call,
    session: String,
    cwd: Option<String>,
    folder: Folder,
}

#[derive(Default)]
pub struct Held {
    calls: Vec<HeldCall>,
    /// The last time that each text was seen. Most sessions repeat a few.
    touches: FxHashMap<(Touch, String), Time>,
}

impl Held {
    pub fn add(&mut self, reading: &Reading, folder: &Folder) {
        let session = &reading.session;
        for finding in &reading.findings {
            match finding {
                Finding::UnknownName(call) => self.calls.push(HeldCall {
                    call: call.clone(),
                    session: session.id.clone(),
                    cwd: session.start.as_ref().map(|start| start.cwd.clone()),
                    folder: folder.clone(),
                }),
                Finding::Touch { how, text, at } => self.add_touch(*how, text.clone(), *at),
                _ => {}
            }
        }
    }

    pub fn append(&mut self, other: Held) {
        self.calls.extend(other.calls);
        for ((how, text), at) in other.touches {
            self.add_touch(how, text, at);
        }
    }

    /// The agents besides Claude Code in whose logs a word was typed.
    pub fn other_agents(&self) -> BTreeSet<AgentId> {
        self.calls
            .iter()
            .filter_map(|held| held.folder.other_agent())
            .collect()
    }

    fn add_touch(&mut self, how: Touch, text: String, at: Time) {
        if !text.is_empty() {
            let last = self.touches.entry((how, text)).or_default();
            *last = at.max(*last);
        }
    }

    /// The last time that each of `names` was touched in each way.
    fn touched<'a>(&'a self, names: &HashSet<String>) -> FxHashMap<(&'a str, Touch), Time> {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        let mut touched: FxHashMap<_, Time> = FxHashMap::default();
        for ((how, text), at) in &self.touches {
            for word in text.split(|c| !is_in_word(c)) {
                if names.contains(word) {
                    let last = touched.entry((word, *how)).or_default();
                    *last = (*at).max(*last);
                }
            }
        }
        touched
    }
}

/// Stores what names a skill on the shelf or in the ledger, and says whether that is news.
pub fn admit(db: &mut Connection, held: &Held, on_shelf: &HashSet<String>) -> Result<bool> {
    let touched = held.touched(on_shelf);
    if held.calls.is_empty() && touched.is_empty() {
        return Ok(false);
    }
    let mut in_ledger = HashSet::new();
    if !held.calls.is_empty() {
        in_ledger = skill_names(db)?;
    }

    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut admitted = false;
    for held in &held.calls {
        let name = &held.call.name;
        if on_shelf.contains(name) || in_ledger.contains(name) {
            let place = held.cwd.as_ref().map(|cwd| super::place_id(&db, cwd));
            let mut originals = FxHashMap::default();
            let mut writer = RecordWriter::new(&db, &held.folder, &mut originals);
            writer.add_call(&held.call, false, &held.session, place.transpose()?)?;
            admitted = true;
        }
    }
    for ((name, how), at) in touched {
        let mut upsert = db.prepare_cached(
            "INSERT INTO touches VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET at = excluded.at WHERE excluded.at > at",
        )?;
        admitted |= upsert.execute(params![name, how, at])? > 0;
    }
    db.commit()?;
    Ok(admitted)
}

/// The names that have ever run or been listed.
fn skill_names(db: &Connection) -> Result<HashSet<String>> {
    let sql = "SELECT name FROM calls WHERE ok UNION SELECT name FROM acts";
    let mut names: HashSet<String> = collect(db, sql, [], |row| Ok(row.get(0)?))?;
    let mut listings = db.prepare("SELECT entries FROM listings")?;
    for entries in listings.query_map([], |row| row.get(0))? {
        let listing = RecordedListing(entries?);
        names.extend(listing.entries().map(|entry| entry.name.to_owned()));
    }
    Ok(names)
}
