//! Scans of scratch homes into a ledger in memory.

mod coverage;
mod mended_reader;
mod other_agents;
mod plugin_calls;
mod properties;
mod reading;

use super::history::History;
use super::scan::{self, Folder, ScanProgress};
use crate::agent::claude::transcript::ClaudeTranscripts;
use crate::app::ledger;
use crate::env::Env;
use crate::store::Db;
use crate::store::schema::LEDGER;
use crate::testing::{self, Home};
use crate::time::Time;

/// A ledger in memory, and a clock that the test moves.
struct Scanner {
    db: Db,
    env: Env,
    folders: Vec<Folder>,
    today: Time,
    warnings: Vec<String>,
}

impl Scanner {
    fn new(home: &Home) -> Scanner {
        let env = testing::env(home);
        let folder = Folder {
            format: &ClaudeTranscripts,
            path: home.path("~/projects"),
            keeps_days: 30,
            first_start: None,
            may_be_absent: true,
            originals: None,
        };
        let db = Db::in_memory(&env, &LEDGER).unwrap();
        Scanner {
            db,
            today: env.now(),
            env,
            folders: vec![folder],
            warnings: Vec::new(),
        }
    }

    fn day(&self, day: i64) -> Time {
        self.today.plus_days(day)
    }

    fn scan_with(&mut self, progress: &ScanProgress) -> History {
        let reports = scan::scan(&mut self.db, &self.env, &self.folders, None, progress).unwrap();
        self.warnings = ledger::warnings(&self.env, &reports[0]);
        self.db
            .run(|db| History::load(db, &self.env, &self.folders))
            .unwrap()
    }

    fn scan(&mut self) -> History {
        self.scan_with(&ScanProgress::default())
    }

    /// Scans on `day`, and returns the day since which nothing was missed.
    fn covered_on(&mut self, day: i64) -> Option<i64> {
        let since = self.scan_on(day).coverage.since(self.day(day))?;
        let first_day = (since.0 - self.today.0) / crate::time::DAY;
        assert_eq!(since, self.day(first_day));
        Some(first_day)
    }

    fn scan_on(&mut self, day: i64) -> History {
        self.env.frozen = Some(self.day(day));
        self.scan()
    }
}

/// The names of the uses, sorted.
fn used_names(history: &History) -> Vec<&str> {
    let mut names: Vec<&str> = history.uses.iter().map(|used| &*used.name).collect();
    names.sort_unstable();
    names
}
