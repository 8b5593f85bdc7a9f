pub mod faults;

mod edits;
#[cfg(unix)]
mod interruptions;
mod writers;

use super::{Change, Dialect, Key, Step, Writer, journal};
use crate::testing::{self, Home};
use anyhow::Result;

fn key(home: &Home, file: &str, name: &str, state: Option<&str>) -> Step {
    let key = Key::within("skillOverrides", name);
    Step::Key {
        file: home.path(file),
        dialect: Dialect::Settings,
        key,
        value: state.map(Into::into),
    }
}

/// Each of these is one process: it takes the lock, and recovers first.
impl Home {
    fn apply_steps(&self, steps: &[Step], continues: Option<i64>) -> Result<journal::JournalEntry> {
        let change = Change {
            summary: "work".into(),
            steps: steps.to_vec(),
            project: self.path("app"),
        };
        Writer::open(&testing::env(self))?.apply(&change, continues)
    }

    fn undo_latest(&self) -> Result<()> {
        Writer::open(&testing::env(self))?
            .undo(None, &self.path("app"))
            .map(drop)
    }

    fn recover(&self) -> Result<Vec<String>> {
        Ok(Writer::open(&testing::env(self))?.notices)
    }

    fn journal(&self) -> Vec<journal::JournalEntry> {
        journal::entries(&mut Writer::open(&testing::env(self)).unwrap().db).unwrap()
    }
}
