//! Tells whether the folder or link that a change moved has been replaced by another of its name.
//!
//! Its text cannot tell, since the user may edit it. Nor can its inode, since a backup, a checkout
//! or a move to another disk gives it a new one. So it counts as replaced only if both are new,
//! while the folder around it is still the same one.

use crate::disk::{self, View};
use crate::env::{leaf, parent};
use crate::platform;
use crate::skill::candidate::SKILL_FILE;
use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::fs::{self, Metadata};
use std::path::Path;

/// What appears in a folder that is merely looked at or run.
const LITTER: [&str; 2] = [".DS_Store", "__pycache__"];

/// An inode's number and its time of birth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inode(i64, Option<Time>);

impl Inode {
    pub fn of(meta: &Metadata) -> Inode {
        let born = meta.created().ok().map(Time::from);
        Inode(platform::identity(meta), born)
    }
}

/// What was at the end of a move, just after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrival {
    inode: Inode,
    outer_folder: Inode,
    /// Of a link's target or a folder's `SKILL.md`.
    digest: Option<String>,
}

impl Arrival {
    /// A file has none, because editors save by replacing it.
    pub fn at(path: &Path) -> Option<Arrival> {
        let meta = path.symlink_metadata().ok()?;
        if meta.is_file() {
            return None;
        }
        Some(Arrival {
            inode: Inode::of(&meta),
            outer_folder: Inode::of(&parent(path).metadata().ok()?),
            digest: digest(path),
        })
    }

    pub fn was_replaced(&self, path: &Path) -> bool {
        let Some(now) = Arrival::at(path) else {
            return path.is_file();
        };
        now.outer_folder == self.outer_folder
            && now.inode != self.inode
            && now.digest != self.digest
    }
}

fn digest(path: &Path) -> Option<String> {
    if let Ok(target) = fs::read_link(path) {
        return Some(disk::digest(target.as_os_str().as_encoded_bytes()));
    }
    let text = disk::read(&path.join(SKILL_FILE), disk::JSON_LIMIT).ok()?;
    Some(disk::digest(&text))
}

/// A digest of the names, bytes and links at and below `path`. What cannot be read counts by its
/// name alone.
pub fn fingerprint_of(view: &View, path: &Path) -> String {
    if let Some(target) = view.read_link(path) {
        return disk::digest(target.as_os_str().as_encoded_bytes());
    }
    if !view.is_dir(path) {
        let digest = match view.origin(path) {
            Some(file) => disk::digest_of_file(&file),
            None => view
                .read(path, disk::JSON_LIMIT)
                .map(|it| disk::digest(&it)),
        };
        return digest.unwrap_or_default();
    }
    let mut listing = String::new();
    for child in view.children(path).unwrap_or_default() {
        let name = leaf(&child);
        if !LITTER.contains(&name.as_str()) {
            listing.push_str(&format!("{name}/{}\n", fingerprint_of(view, &child)));
        }
    }
    disk::digest(listing.as_bytes())
}
