//! The reversible operations that a change's steps come down to. The journal stores them as JSON,
//! so the names of their variants and fields must stay.

use super::edit::{Creator, Edit};
use super::trash;
use crate::disk::configs::Dialect;
use crate::disk::{self, View};
use crate::env::{Env, leaf, parent};
use crate::platform;
use crate::skill::candidate::SKILL_FILE;
use crate::store::Db;
use crate::store::decisions::{self, Topic};
use crate::store::step::{Content, Step};
use crate::time::Time;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

/// Nothing is created or deleted in place. To delete is to move into the trash, and to create is to
/// move out of it, so each has an inverse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    Edit(Edit),
    Move {
        from: PathBuf,
        to: PathBuf,
        /// The folder or link at `to`, once it is there. The first release stored only an inode,
        /// as `arrived`, which is ignored.
        #[serde(default)]
        arrival: Option<Arrival>,
        /// Whether `from` is new content that skillshelf staged.
        #[serde(default)]
        staged: bool,
        /// Of all that came out of the trash. The inverse puts it back only if it is still the same.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        fingerprint: Option<String>,
    },
    MakeFolder(PathBuf),
    /// Only if it is empty.
    DropFolder(PathBuf),
    Record {
        topic: Topic,
        key: String,
        before: Option<Value>,
        after: Option<Value>,
    },
}

impl Op {
    pub(super) fn plain_move(from: &Path, to: &Path) -> Op {
        Op::Move {
            from: from.to_owned(),
            to: to.to_owned(),
            arrival: None,
            staged: false,
            fingerprint: None,
        }
    }

    pub(super) fn inverse(&self) -> Op {
        match self {
            Op::Edit(edit) => Op::Edit(edit.inverse()),
            Op::Move {
                from,
                to,
                fingerprint,
                ..
            } => Op::Move {
                from: to.clone(),
                to: from.clone(),
                arrival: None,
                staged: false,
                fingerprint: fingerprint.clone(),
            },
            Op::MakeFolder(path) => Op::DropFolder(path.clone()),
            Op::DropFolder(path) => Op::MakeFolder(path.clone()),
            Op::Record {
                topic,
                key,
                before,
                after,
            } => Op::Record {
                topic: *topic,
                key: key.clone(),
                before: after.clone(),
                after: before.clone(),
            },
        }
    }

    /// Whether it can be journalled as begun together with the ops before it, none of which has run.
    ///
    /// A rollback tells from the disk which ops of a batch ran, so each must find the disk as it
    /// expects it from the start. To trash `a` and create a new `a` takes two batches: otherwise
    /// the old `a`, still in its place, would look like the new one.
    pub(super) fn can_join_batch(&self) -> bool {
        match self {
            Op::Edit(_) => false,
            Op::Move { from, to, .. } => disk::taken(from) && !disk::taken(to),
            Op::MakeFolder(path) => !disk::taken(path),
            Op::DropFolder(path) => path.is_dir(),
            Op::Record { .. } => true,
        }
    }

    /// The file that it edits, or the two ends of its move.
    pub(super) fn paths(&self) -> Vec<&Path> {
        match self {
            Op::Edit(edit) => vec![&edit.file],
            Op::Move { from, to, .. } => vec![from, to],
            Op::MakeFolder(_) | Op::DropFolder(_) | Op::Record { .. } => Vec::new(),
        }
    }
}

pub struct Compiled<'a> {
    pub ops: Vec<Op>,
    /// To be written before the first op runs.
    pub staged: Vec<Staged<'a>>,
}

/// New content, and the slot in the trash from which an op moves it into place.
pub struct Staged<'a> {
    pub slot: PathBuf,
    pub content: &'a Content,
}

/// The ops for `steps`. What a key or record held before is filled in later, when it is read.
pub fn compile<'a>(env: &Env, steps: &'a [Step]) -> Compiled<'a> {
    let mut ops = Vec::new();
    let mut staged = Vec::new();
    let mut edit_positions = HashMap::new();
    for step in steps {
        match step {
            Step::Key {
                file,
                dialect,
                key,
                value,
            } => {
                edit_of(&mut ops, &mut edit_positions, file, *dialect)
                    .set(key.clone(), value.clone());
            }
            Step::Item {
                file,
                dialect,
                list,
                item,
                present,
            } => {
                let edit = edit_of(&mut ops, &mut edit_positions, file, *dialect);
                edit.set_item(list.clone(), item.clone(), *present);
            }
            Step::Text {
                file,
                offset,
                old,
                new,
            } => {
                let edit = edit_of(&mut ops, &mut edit_positions, file, Dialect::Text);
                edit.replace(*offset, old.clone(), new.clone());
            }
            Step::Move { from, to } => ops.push(Op::plain_move(from, to)),
            Step::Trash { path } => ops.push(Op::plain_move(path, &trash::new_slot(env, path))),
            Step::Create { path, content } => {
                let slot = trash::new_slot(env, path);
                ops.push(Op::Move {
                    from: slot.clone(),
                    to: path.clone(),
                    arrival: None,
                    staged: true,
                    fingerprint: None,
                });
                staged.push(Staged { slot, content });
            }
            Step::Prune { path } => ops.push(Op::DropFolder(path.clone())),
            Step::Record { topic, key, value } => ops.push(Op::Record {
                topic: *topic,
                key: key.clone(),
                before: None,
                after: value.clone(),
            }),
        }
    }
    for op in &mut ops {
        if let Op::Edit(edit) = op {
            edit.drop_overruled_keys();
        }
    }
    Compiled { ops, staged }
}

/// A file has only one edit, so that all its changes are written at once.
fn edit_of<'a>(
    ops: &'a mut Vec<Op>,
    positions: &mut HashMap<PathBuf, usize>,
    file: &Path,
    dialect: Dialect,
) -> &'a mut Edit {
    let position = *positions.entry(file.to_owned()).or_insert_with(|| {
        ops.push(Op::Edit(Edit::new(file.to_owned(), dialect)));
        ops.len() - 1
    });
    match &mut ops[position] {
        Op::Edit(edit) => edit,
        _ => unreachable!("only the positions of edits are noted"),
    }
}

/// A file that has since become a link is the user's, whoever created it.
pub fn creator_of(db: &mut Db, file: &Path) -> Result<Creator> {
    if file.is_symlink() {
        return Ok(Creator::User);
    }
    match decisions::get(db, Topic::Created, &file.to_string_lossy())? {
        Some(_) => Ok(Creator::Skillshelf),
        None => Ok(Creator::User),
    }
}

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

/// What was at the end of a move, just after it, so that an undo can tell if it has been replaced.
///
/// Its text cannot tell, since the user may edit it. Nor can its inode, since a backup, a checkout
/// or a move to another disk gives it a new one. So it counts as replaced only if both are new,
/// while the folder around it is still the same one.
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
