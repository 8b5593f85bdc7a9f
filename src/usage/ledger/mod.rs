//! Writes to the ledger. Every write can be repeated without effect, so racing or interrupted scans double nothing.

mod columns;
pub(super) mod files;
pub mod held;
mod news;
mod places;
mod records;
pub mod unread;

use super::scan::Folder;
use crate::agent::transcript::{Flaw, Reading};
use crate::time::Time;
use anyhow::Result;
use files::RecordKeys;
use records::RecordWriter;
use rusqlite::{Connection, TransactionBehavior, params};
use std::path::Path;

/// A file that has just been read.
pub(super) struct ReadFile<'a> {
    pub path: &'a Path,
    pub reading: Reading,
    pub earlier: EarlierRecords<'a>,
}

/// What becomes of the records that a file yielded before this reading.
pub(super) enum EarlierRecords<'a> {
    /// The reading adds to them.
    Continued(&'a RecordKeys),
    /// Another version of the reader found them in the same text, so the reading takes their place.
    Superseded(&'a RecordKeys),
    /// There are none, or the file was rewritten. Then they stay, like those of a file that is gone.
    Unrelated,
}

/// Stores what was found in some files together with how far they were read, in one transaction.
/// Says whether there was news: most lines only show that a session goes on.
pub(super) fn record(db: &mut Connection, folder: &Folder, batch: &[ReadFile<'_>]) -> Result<bool> {
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut writer = RecordWriter::new(&db, folder);
    let mut has_news = false;
    for file in batch {
        has_news = has_news || news::is_news(&db, folder.agent(), &file.reading)?;
        let mut keys = RecordKeys::default();
        match file.earlier {
            EarlierRecords::Continued(earlier) => keys = earlier.clone(),
            EarlierRecords::Superseded(earlier) => writer.withdraw(earlier)?,
            EarlierRecords::Unrelated => {}
        }
        writer.add(&file.reading, &mut keys)?;
        files::save(&db, folder, file.path, &file.reading.bookmark, &keys)?;
        if folder.other_agent().is_some() {
            let is_understood = file.reading.flaw != Some(Flaw::NotUnderstood);
            has_news |= unread::set_understood(&db, folder, file.path, is_understood)?;
        }
    }
    db.commit()?;
    Ok(has_news)
}

/// Notes that skills were there at these moments, unless they are known from earlier.
pub fn record_sightings(db: &mut Connection, skills: &[(String, Time)]) -> Result<()> {
    if skills.is_empty() {
        return Ok(());
    }
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (skill, at) in skills {
        db.prepare_cached(
            "INSERT INTO sightings VALUES (?, ?) ON CONFLICT DO UPDATE SET at = min(at, excluded.at)",
        )?
        .execute(params![skill, at])?;
    }
    db.commit()?;
    Ok(())
}
