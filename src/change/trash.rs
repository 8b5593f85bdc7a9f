//! skillshelf's own trash: `trash/<date>-<random>/<name>`, with a note of its origin in `trash/<date>-<random>.json`.
//!
//! New content is staged here too and then moved into place, so undoing a creation is a move back.

use super::files;
use crate::disk;
use crate::env::{Env, parent};
use crate::time::Time;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
struct Note {
    origin: PathBuf,
    at: String,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub path: PathBuf,
    pub origin: Option<PathBuf>,
    pub at: Option<Time>,
}

pub fn folder(env: &Env) -> PathBuf {
    env.data_dir.join("trash")
}

/// A fresh place for what is, or will be, at `origin`. Nothing is created yet.
pub(super) fn slot(env: &Env, origin: &Path) -> PathBuf {
    let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), origin);
    folder(env)
        .join(format!("{}-{:012x}", env.now().date(), random >> 16))
        .join(origin.file_name().unwrap_or_default())
}

/// Makes a slot ready to take something.
pub(super) fn open(env: &Env, slot: &Path, origin: &Path) -> Result<()> {
    fs::create_dir_all(parent(slot))?;
    let mut file = fs::File::create(note(parent(slot)))?;
    writeln!(
        file,
        "{}",
        serde_json::to_string_pretty(&Note {
            origin: origin.to_owned(),
            at: env.now().rfc3339()
        })?
    )?;
    Ok(file.sync_all()?)
}

pub(super) fn is_open(slot: &Path) -> bool {
    note(parent(slot)).exists()
}

/// Clears away a slot if it is empty.
pub(super) fn close(slot: &Path) {
    if fs::remove_dir(parent(slot)).is_ok() {
        drop(fs::remove_file(note(parent(slot))));
    }
}

fn note(holder: &Path) -> PathBuf {
    holder.with_extension("json")
}

pub fn items(env: &Env) -> Vec<Item> {
    let item = |path: PathBuf| {
        let note: Option<Note> = disk::json(&note(parent(&path))).ok().flatten();
        Item {
            at: note.as_ref().and_then(|note| Time::parse(&note.at)),
            origin: note.map(|note| note.origin),
            path,
        }
    };
    disk::children(&folder(env))
        .iter()
        .filter(|holder| !holder.is_symlink())
        .flat_map(|holder| disk::children(holder))
        .map(item)
        .collect()
}

/// Deletes these items for good.
pub(super) fn purge(items: &[Item]) -> Result<()> {
    for item in items {
        files::discard(&item.path)?;
        close(&item.path);
    }
    Ok(())
}
