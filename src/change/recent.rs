//! When the changes that still stand wrote each key and moved each skill.

use super::Op;
use super::journal::JournalEntry;
use crate::store::step::Key;
use crate::time::Time;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub struct RecentChanges {
    keys_by_file: FxHashMap<PathBuf, FxHashMap<Key, Time>>,
    arrivals: FxHashMap<PathBuf, Time>,
}

impl RecentChanges {
    /// `entries` has the newest first. An undo only puts back what was there, so it has no say.
    pub fn of(entries: Vec<JournalEntry>) -> RecentChanges {
        let mut recent = RecentChanges::default();
        for entry in entries {
            if entry.stands() && !entry.is_undo() {
                for op in entry.ops {
                    recent.add(op, entry.at);
                }
            }
        }
        recent
    }

    fn add(&mut self, op: Op, time: Time) {
        match op {
            Op::Edit(edit) => {
                let keys = self.keys_by_file.entry(edit.file).or_default();
                for changed in edit.keys {
                    keys.entry(changed.key).or_insert(time);
                }
            }
            Op::Move { to, .. } => {
                self.arrivals.entry(to).or_insert(time);
            }
            _ => {}
        }
    }

    pub fn key_written(&self, file: &Path, key: &Key) -> Option<Time> {
        self.keys_by_file.get(file)?.get(key).copied()
    }

    pub fn has_edited(&self, file: &Path) -> bool {
        self.keys_by_file.contains_key(file)
    }

    pub fn moved_to(&self, path: &Path) -> Option<Time> {
        self.arrivals.get(path).copied()
    }
}
