//! Words that the user typed after a slash, and that the agent did not know.
//!
//! Such a word may be an archived skill, or a password in the wrong window. It stays in memory until the shelf has
//! been read, and is then stored if it is a skill's name, or else forgotten.

use super::records::RecordWriter;
use crate::agent::transcript::listing::RecordedListing;
use crate::agent::transcript::{Call, Finding, Reading};
use crate::usage::scan::Folder;
use anyhow::Result;
use rusqlite::{Connection, TransactionBehavior};
use std::collections::HashSet;

pub struct HeldCall {
    pub(super) call: Call,
    pub(super) session: String,
    pub(super) cwd: Option<String>,
    folder: Folder,
}

impl HeldCall {
    pub fn all_in(reading: &Reading, folder: &Folder) -> Vec<HeldCall> {
        let session = &reading.session;
        let mut held = Vec::new();
        for finding in &reading.findings {
            if let Finding::UnknownName(call) = finding {
                held.push(HeldCall {
                    call: call.clone(),
                    session: session.id.clone(),
                    cwd: session.start.as_ref().map(|start| start.cwd.clone()),
                    folder: folder.clone(),
                });
            }
        }
        held
    }
}

/// Stores the calls whose name is on the shelf or in the ledger, and says whether there were any.
pub fn admit(db: &mut Connection, held: &[HeldCall], on_shelf: &HashSet<String>) -> Result<bool> {
    if held.is_empty() {
        return Ok(false);
    }
    let in_ledger = skill_names(db)?;
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut admitted = false;
    for held in held {
        let name = &held.call.name;
        if on_shelf.contains(name) || in_ledger.contains(name) {
            RecordWriter::new(&db, &held.folder).add_refusal(held)?;
            admitted = true;
        }
    }
    db.commit()?;
    Ok(admitted)
}

/// The names that have ever run or been listed.
fn skill_names(db: &Connection) -> Result<HashSet<String>> {
    let mut names = HashSet::new();
    let mut calls = db.prepare("SELECT DISTINCT name FROM calls WHERE ok")?;
    for name in calls.query_map([], |row| row.get(0))? {
        names.insert(name?);
    }
    let mut listings = db.prepare("SELECT entries FROM listings")?;
    for entries in listings.query_map([], |row| row.get(0))? {
        let listing = RecordedListing(entries?);
        names.extend(listing.entries().map(|entry| entry.name.to_owned()));
    }
    Ok(names)
}
