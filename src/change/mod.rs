//! The only code that writes a user's files. A `Change` is applied whole or not at all, journalled,
//! and can be undone.
//!
//! A change goes through these stages:
//!
//! 1. `op` compiles its steps into operations that each have an inverse.
//! 2. `rehearsal` plays them on a view of the disk, and refuses what would fail.
//! 3. `apply` writes them into the `journal`, and then runs them one by one with `execute`.
//! 4. If that fails, or the process dies, `rollback` reverses those that ran.
//!
//! An `undo` is a new change, made of the inverses.

mod apply;
pub mod archive;
mod arrival;
mod edit;
mod execute;
mod files;
pub mod journal;
mod moved_home;
mod op;
pub mod purge;
mod reading;
pub mod recent;
mod rehearsal;
mod rollback;
mod splice;
pub mod trash;
mod undo;
mod writer;

#[cfg(test)]
mod tests;

pub use edit::{Dialect, Edit};
pub use journal::Saving;
pub use op::Op;
pub use reading::read_decisions;
pub use writer::{Recovery, Writer};

use crate::store::decisions::Topic;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::PathBuf;

/// One undoable thing that the user asked for, however many files it touches.
#[derive(Clone, Debug, Default)]
pub struct Change {
    /// What the journal calls it.
    pub summary: String,
    pub steps: Vec<Step>,
    /// The project that it was made in. In a worktree, this is the main checkout.
    pub project: PathBuf,
    /// What it does to that project's listing, once a preview has shown it.
    pub saving: Option<Saving>,
}

/// No step overwrites or deletes a user's file: what is in the way makes the change a refusal.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Sets a key of a JSON or TOML file, or removes it.
    Key {
        file: PathBuf,
        dialect: Dialect,
        key: Key,
        value: Option<Value>,
    },
    /// Appends an item to a list that lacks it, or takes out all that equal it. The list is made
    /// if it is missing, and goes with its last item. In TOML, an item that is added just after one
    /// of its shape was taken out gets that one's place, and so its comments.
    Item {
        file: PathBuf,
        dialect: Dialect,
        list: Key,
        item: Value,
        present: bool,
    },
    /// Replaces `old`, which starts at this byte of the file.
    Text {
        file: PathBuf,
        offset: usize,
        old: String,
        new: String,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    /// Moves something to skillshelf's trash.
    Trash {
        path: PathBuf,
    },
    Create {
        path: PathBuf,
        content: Content,
    },
    /// Removes a folder if it is empty.
    Prune {
        path: PathBuf,
    },
    /// Sets one of skillshelf's own records, or removes it.
    Record {
        topic: Topic,
        key: String,
        value: Option<Value>,
    },
}

/// What a `Step::Create` makes.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// A folder with one file of this name and text.
    Folder {
        file: String,
        text: String,
    },
    /// A folder with these files of another.
    Copy {
        from: PathBuf,
        files: Vec<PathBuf>,
    },
    /// A file with this text.
    Text {
        text: String,
    },
    /// A copy of one file.
    File {
        from: PathBuf,
    },
    Link {
        target: PathBuf,
    },
}

/// A key in a JSON or TOML file, with the maps that lead to it from the top. In JSON, a
/// list on the way is followed by the place of a map in it: `hooks.SessionEnd.0.hooks`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    pub maps: Vec<String>,
    pub name: String,
}

impl Key {
    /// The key `name` at the top of the file.
    pub fn top(name: &str) -> Key {
        Key {
            maps: Vec::new(),
            name: name.to_owned(),
        }
    }

    /// The key `name` in a map at the top of the file.
    pub fn within(map: &str, name: &str) -> Key {
        Key {
            maps: vec![map.to_owned()],
            name: name.to_owned(),
        }
    }

    /// The key `name` in the map that this key holds.
    pub fn child(&self, name: &str) -> Key {
        let mut maps = self.maps.clone();
        maps.push(self.name.clone());
        Key {
            maps,
            name: name.to_owned(),
        }
    }

    /// The maps, and then the name.
    pub fn path(&self) -> Vec<&str> {
        self.maps
            .iter()
            .chain([&self.name])
            .map(String::as_str)
            .collect()
    }
}

/// Whether all of an operation was carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extent {
    Whole,
    /// Something was left alone, because someone else has changed it since.
    Partial,
}
