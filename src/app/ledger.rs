//! The usage ledger of one home: which folders to scan, and what to do when it cannot be kept.

use super::App;
use crate::env::Env;
use crate::store::Db;
use crate::store::schema::LEDGER;
use crate::time::Time;
use crate::usage::history::History;
use crate::usage::ledger;
use crate::usage::scan::{self, Folder, ScanProgress};
use anyhow::Result;
use std::sync::Arc;

const DEFAULT_CLEANUP_DAYS: i64 = 30;

pub struct Ledger {
    db: Db,
    env: Arc<Env>,
}

impl App {
    /// The profile's own transcript folder, then those in the config.
    pub fn transcript_folders(&self) -> Vec<Folder> {
        let setup = &self.inputs.setup;
        let keeps_days = setup
            .settings
            .number("cleanupPeriodDays")
            .map_or(DEFAULT_CLEANUP_DAYS, |days| days as i64);
        let own = Folder {
            path: self.env.claude_dir.join("projects"),
            keeps_days,
            first_start: setup.profile.first_start,
            may_be_absent: true,
        };
        let other = |path: &std::path::PathBuf| {
            // A whole profile may be named in place of its `projects`.
            let path = Some(path.join("projects"))
                .filter(|inner| inner.is_dir())
                .unwrap_or_else(|| path.clone());
            Folder {
                path,
                keeps_days: DEFAULT_CLEANUP_DAYS,
                first_start: None,
                may_be_absent: false,
            }
        };
        let others: Vec<Folder> = self
            .inputs
            .config
            .transcripts
            .iter()
            .map(other)
            .filter(|folder| folder.path != own.path)
            .collect();
        [own].into_iter().chain(others).collect()
    }
}

impl Ledger {
    /// With nowhere to keep it, or if it must not be `written`, it lives in memory for this run.
    pub fn open(env: Arc<Env>, written: bool) -> Result<Ledger> {
        let db = match written.then(|| Db::open(&env, &LEDGER)) {
            Some(Ok(db)) => db,
            failure => {
                Db::in_memory(&env, &LEDGER)?.noting(failure.and_then(Result::err).map(unkept))
            }
        };
        Ok(Ledger { db, env })
    }

    /// Returns whether anything changed.
    fn scan(&mut self, folders: &[Folder], meter: &ScanProgress) -> Result<bool> {
        let scanned = scan::scan(&mut self.db, &self.env, folders, meter).or_else(|error| {
            self.db = Db::in_memory(&self.env, &LEDGER)?.noting(Some(unkept(error)));
            scan::scan(&mut self.db, &self.env, folders, meter)
        })?;
        self.db.notices.extend(scanned.warnings);
        Ok(scanned.changed)
    }

    pub fn history(&mut self, folders: &[Folder]) -> Result<Arc<History>> {
        self.db
            .run(|db| History::load(db, &self.env, folders))
            .map(Arc::new)
    }

    pub fn sight(&mut self, skills: &[(String, Time)]) {
        let failure = self.db.run(|db| ledger::sight(db, skills)).err();
        self.db.notices.extend(failure.map(unkept));
    }

    pub fn warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.db.notices)
    }

    /// Scans, and returns the history if it has changed or is `wanted` anyway.
    pub fn refresh(
        &mut self,
        folders: &[Folder],
        meter: &ScanProgress,
        wanted: bool,
    ) -> Result<Option<Arc<History>>> {
        if !self.scan(folders, meter)? && !wanted {
            return Ok(None);
        }
        let history = self.history(folders)?;
        // Damage that shows only now leaves an empty ledger.
        if std::mem::take(&mut self.db.rebuilt) {
            self.refresh(folders, meter, true)
        } else {
            Ok(Some(history))
        }
    }
}

fn unkept(error: anyhow::Error) -> String {
    format!("{error:#}; usage is counted, but not kept")
}
