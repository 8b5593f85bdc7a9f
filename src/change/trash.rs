//! skillshelf's own trash. Each item has a slot, `trash/<date>-<random>/<name>`, and a note of its
//! origin in `trash/<date>-<random>.json`.
//!
//! New content is staged in a slot too and then moved into place, so undoing a creation is a move
//! back.

use super::journal::{self, JournalEntry};
use super::{Op, files, read_decisions, writer};
use crate::disk::{self, BlindSpot, View};
use crate::env::{Env, leaf, parent};
use crate::time::Time;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
struct Note {
    origin: PathBuf,
    at: String,
}

/// What the trash holds, as far as it could be read.
#[derive(Debug, Default)]
pub struct Trash {
    pub items: Vec<TrashItem>,
    /// Its folders that could not be read. They may hold more items.
    pub blind_spots: Vec<BlindSpot>,
}

impl Trash {
    /// Returns what the folder is known to hold.
    fn look_into(&mut self, folder: &Path) -> Vec<PathBuf> {
        let children = View::default().look_into(folder);
        children.unwrap_or_else(|blind_spot| {
            self.blind_spots.push(blind_spot);
            Vec::new()
        })
    }
}

/// Something in the trash. Without its note, it has no origin and no time.
#[derive(Clone, Debug)]
pub struct TrashItem {
    pub path: PathBuf,
    pub origin: Option<PathBuf>,
    /// When it was put there.
    pub at: Option<Time>,
}

impl TrashItem {
    /// False for what a purge has left of it.
    pub fn is_whole(&self) -> bool {
        self.path != doomed_path(&self.path)
    }
}

pub fn folder(env: &Env) -> PathBuf {
    env.data_dir.join("trash")
}

/// Whether `path` lies in the trash.
pub fn holds(env: &Env, path: &Path) -> bool {
    path.starts_with(folder(env))
}

/// The data folder that `path` lies in, if it has the form of a slot.
pub(super) fn data_dir_of_slot(path: &Path) -> Option<&Path> {
    let name = leaf(parent(path));
    let (date, _random) = name.rsplit_once('-')?;
    Time::parse(&format!("{date}T00:00:00Z"))?;
    let trash = parent(parent(path));
    trash.ends_with("trash").then(|| parent(trash))
}

/// A note still names the old home after a move, so what the `journal` says comes first.
pub fn read(env: &Env, journal: &[JournalEntry]) -> Trash {
    let mut origins = HashMap::new();
    for op in journal.iter().rev().flat_map(|entry| &entry.ops) {
        if let Op::Move { from, to, .. } = op {
            origins.insert(to, from);
        }
    }
    let mut trash = Trash::default();
    for slot_folder in trash.look_into(&folder(env)) {
        // A purge must not follow a link out of the trash.
        if slot_folder.is_symlink() || slot_folder.is_file() {
            continue;
        }
        for slot in trash.look_into(&slot_folder) {
            let mut item = read_item(slot);
            if let Some(origin) = origins.get(&item.path) {
                item.origin = Some(origin.to_path_buf());
            }
            trash.items.push(item);
        }
    }
    trash
}

fn read_item(slot: PathBuf) -> TrashItem {
    let note = disk::json::<Note>(&note_file(&slot)).ok().flatten();
    TrashItem {
        path: slot,
        at: note.as_ref().and_then(|note| Time::parse(&note.at)),
        origin: note.map(|note| note.origin),
    }
}

/// Deletes what is in a slot for good. The slot is renamed first, so that if only a part goes, no
/// undo finds the rest.
pub(super) fn delete(slot: &Path) -> io::Result<()> {
    let doomed = doomed_path(slot);
    if doomed != slot && disk::taken(slot) {
        files::checkpoint()?;
        match fs::rename(parent(slot), parent(&doomed)) {
            // On overlayfs a folder of the image cannot be renamed.
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                files::discard(slot)?;
                close_slot(slot);
            }
            renamed => renamed?,
        }
    }
    files::checkpoint()?;
    files::discard(&doomed)?;
    close_slot(&doomed);
    Ok(())
}

/// Where a slot lies once a purge has begun on it.
fn doomed_path(slot: &Path) -> PathBuf {
    let name = slot.file_name().unwrap_or_default();
    parent(slot).with_extension("purged").join(name)
}

/// A fresh place for what is, or will be, at `origin`. Nothing is created yet.
pub(super) fn new_slot(env: &Env, origin: &Path) -> PathBuf {
    let random = RandomState::new().hash_one(origin) >> 16;
    let date = env.now().date();
    let name = origin.file_name().unwrap_or_default();
    folder(env).join(format!("{date}-{random:012x}")).join(name)
}

/// Makes a slot ready to take what is at `origin`, and writes its note, which it returns unflushed.
pub(super) fn open_slot(env: &Env, slot: &Path, origin: &Path) -> Result<fs::File> {
    fs::create_dir_all(parent(slot))?;
    let note = Note {
        origin: origin.to_owned(),
        at: env.now().rfc3339(),
    };
    let mut file = fs::File::create(note_file(slot))?;
    let text = serde_json::to_string_pretty(&note)? + "\n";
    file.write_all(text.as_bytes())?;
    Ok(file)
}

pub(super) fn is_slot_open(slot: &Path) -> bool {
    note_file(slot).exists()
}

/// Clears away the slot at `path`, if that is in the trash and holds nothing.
pub(super) fn close_if_empty_slot(env: &Env, path: &Path) {
    if holds(env, path) {
        close_slot(path);
    }
}

fn close_slot(slot: &Path) {
    // Removing the folder fails unless it is empty. A slot for new content has no note.
    if fs::remove_dir(parent(slot)).is_ok() {
        let _ = fs::remove_file(note_file(slot));
    }
}

fn note_file(slot: &Path) -> PathBuf {
    parent(slot).with_extension("json")
}

#[derive(Default)]
pub struct Purged {
    pub deleted: usize,
    /// For each item that is still there, why.
    pub left: Vec<String>,
}

/// Goes on past an item that it cannot delete.
pub fn purge(env: &Env, items: &[TrashItem]) -> Result<Purged> {
    let _lock = writer::take_lock(env)?;
    let needed = needed_for_recovery(env)?;
    let mut purged = Purged::default();
    for item in items {
        let cause = if needed.contains(&item.path) {
            "a change that was cut short still needs it".to_owned()
        } else if let Err(error) = delete(&item.path) {
            let mut remains = item.path.clone();
            if !disk::taken(&remains) {
                remains = doomed_path(&remains);
            }
            format!("{error}. What is left of it is in {}", env.show(&remains))
        } else {
            purged.deleted += 1;
            continue;
        };
        let name = env.show(item.origin.as_ref().unwrap_or(&item.path));
        let reason = format!("cannot delete {name} from the trash: {cause}");
        purged.left.push(reason);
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
