//! Deletes from the trash for good. It writes nothing else, so it works on a full disk.

use super::trash::{self, Item};
use super::{Op, journal, read_decisions, writer};
use crate::disk;
use crate::env::Env;
use anyhow::Result;
use std::collections::HashSet;
use std::io;
use std::path::PathBuf;

#[derive(Default)]
pub struct Purged {
    pub deleted: Vec<Item>,
    pub left: Vec<(Item, Obstacle)>,
}

/// Why an item is still in the trash.
pub enum Obstacle {
    /// A change that was cut short cannot be rolled back without it.
    Unfinished,
    /// What could not be deleted is now at `remains`.
    Failed { remains: PathBuf, error: io::Error },
}

/// Goes on past an item that it cannot delete.
pub fn purge(env: &Env, items: &[Item]) -> Result<Purged> {
    let _lock = writer::take_lock(env)?;
    let needed = needed_for_recovery(env)?;
    let mut purged = Purged::default();
    for item in items.iter().cloned() {
        if needed.contains(&item.path) {
            purged.left.push((item, Obstacle::Unfinished));
            continue;
        }
        match trash::delete(&item.path) {
            Ok(()) => purged.deleted.push(item),
            Err(error) => {
                let mut remains = item.path.clone();
                if !disk::taken(&remains) {
                    remains = trash::doomed_path(&remains);
                }
                purged
                    .left
                    .push((item, Obstacle::Failed { remains, error }));
            }
        }
    }
    Ok(purged)
}

fn needed_for_recovery(env: &Env) -> Result<HashSet<PathBuf>> {
    let mut needed = HashSet::new();
    for entry in journal::pending(&mut read_decisions(env)?)? {
        let begun = entry.ops.iter().take(entry.begun);
        needed.extend(begun.flat_map(Op::paths).map(PathBuf::from));
    }
    Ok(needed)
}
