//! The write path under failures, other writers and generated files.

mod configs;
mod edits;
pub mod faults;
#[cfg(unix)]
mod interruptions;
#[cfg(unix)]
mod purges;
mod undos;
mod writers;

use super::{Change, Writer, journal};
use crate::disk::configs::Dialect;
use crate::store::step::{Key, Step};
use crate::testing::{self, Home};
use anyhow::Result;

/// The step that gives a skill a state in a settings file, or takes its state away.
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
            saving: None,
            summary: "work".into(),
            steps: steps.to_vec(),
            project: self.path("app"),
        };
        Writer::open(&testing::env(self))?.apply(&change, continues)
    }

    fn undo_latest(&self) -> Result<()> {
        Writer::open(&testing::env(self))?
            .undo(None, &self.path("app"), None)
            .map(drop)
    }

    fn recover(&self) -> Result<Vec<String>> {
        Ok(Writer::open(&testing::env(self))?.notices())
    }

    fn journal(&self) -> Vec<journal::JournalEntry> {
        let env = testing::env(self);
        let mut writer = Writer::open(&env).unwrap();
        journal::entries(&mut writer.db).unwrap()
    }
}
