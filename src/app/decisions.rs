//! The user's decisions, read from their store once for each load.

use anyhow::Result;

use super::App;
use crate::change::journal::{self, RecentChanges};
use crate::change::{self, Writer};
use crate::source::agents::{SyncChoice, Synced};
use crate::source::installs::InstallRecord;
use crate::store::Db;
use crate::store::decisions::{self, Topic};
use crate::usage::places::Originals;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What `install` and `sync` have recorded. A key is a path.
#[derive(Debug)]
pub struct Records {
    pub installs: BTreeMap<String, InstallRecord>,
    pub synced: BTreeMap<String, Synced>,
    pub holds: BTreeSet<String>,
    pub sync_choices: BTreeMap<String, SyncChoice>,
}

impl Records {
    fn read(db: &mut Db) -> Result<Records> {
        Ok(Records {
            installs: decisions::all(db, Topic::Install)?,
            synced: decisions::all(db, Topic::Sync)?,
            holds: keys(db, Topic::Hold)?,
            sync_choices: decisions::all(db, Topic::SyncChoice)?,
        })
    }
}

fn keys(db: &mut Db, topic: Topic) -> Result<BTreeSet<String>> {
    Ok(decisions::all::<bool>(db, topic)?.into_keys().collect())
}

impl App {
    /// Their store, for reading. It creates nothing.
    pub fn decisions(&self) -> Result<Db> {
        change::read_decisions(&self.env)
    }

    /// As of the last load. If that could not read them, this says why.
    pub fn records(&self) -> Result<Arc<Records>> {
        match &self.records {
            Some(records) => Ok(records.clone()),
            None => Ok(Arc::new(Records::read(&mut self.decisions()?)?)),
        }
    }

    pub(super) fn load_decisions(&mut self) -> Result<()> {
        self.records = None;
        let mut db = self.decisions()?;
        let inputs = &mut self.inputs;
        inputs.keeps = Arc::new(keys(&mut db, Topic::Keep)?);
        inputs.lineage = Arc::new(decisions::all(&mut db, Topic::Formerly)?);
        inputs.left_down = Arc::new(decisions::all(&mut db, Topic::LeftDown)?);
        inputs.reviews = Arc::new(decisions::all(&mut db, Topic::Reviewed)?);
        inputs.focuses = Arc::new(decisions::all(&mut db, Topic::Focus)?);
        let recent = journal::since(&mut db, inputs.window())?;
        inputs.recent_changes = Arc::new(RecentChanges::of(recent));
        self.records = Some(Arc::new(Records::read(&mut db)?));

        for entry in Writer::unfinished(&self.env, &mut db)? {
            self.warnings.push(format!(
                "the change \"{}\" was cut short; the next change rolls it back first",
                entry.summary
            ));
        }
        self.warnings.append(&mut db.notices);
        Ok(())
    }

    /// Which skill each copy that `sync` has made counts for. While the store cannot be read, of
    /// which the load warns, a copy counts for itself.
    pub(super) fn load_originals(&mut self) {
        let mut copies = Vec::new();
        for (copy, record) in self.records().iter().flat_map(|records| &records.synced) {
            if record.hash.is_some() {
                copies.push((copy.into(), record.source.clone()));
            }
        }
        let originals = Originals::new(&self.env.claude_dir, copies.into_iter());
        self.inputs.originals = Arc::new(originals);
    }
}
