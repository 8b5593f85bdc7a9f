//! The steps that a change is made of. `change/` carries them out.

use crate::disk::configs::Dialect;
use crate::store::decisions::Topic;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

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

impl Step {
    /// Sets or removes a key in one of Claude Code's settings files.
    pub fn setting(file: &Path, key: Key, value: Option<Value>) -> Step {
        Step::Key {
            file: file.to_owned(),
            dialect: Dialect::Settings,
            key,
            value,
        }
    }

    /// The file that it takes a key or an item out of, if that is what it does.
    pub fn removes_from(&self) -> Option<&Path> {
        match self {
            Step::Key { file, value, .. } if value.is_none() => Some(file),
            Step::Item { file, present, .. } if !present => Some(file),
            _ => None,
        }
    }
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
    /// The last of `path`, in the maps before it.
    pub fn at(path: &[&str]) -> Key {
        let mut maps: Vec<String> = path.iter().map(|name| (*name).to_owned()).collect();
        let name = maps.pop().unwrap_or_default();
        Key { maps, name }
    }

    /// The key `name` at the top of the file.
    pub fn top(name: &str) -> Key {
        Key::at(&[name])
    }

    /// The key `name` in a map at the top of the file.
    pub fn within(map: &str, name: &str) -> Key {
        Key::at(&[map, name])
    }

    /// The key `name` in the map that this key holds.
    pub fn child(&self, name: &str) -> Key {
        let mut path = self.path();
        path.push(name);
        Key::at(&path)
    }

    /// The maps, and then the name.
    pub fn path(&self) -> Vec<&str> {
        let names = self.maps.iter().chain([&self.name]);
        names.map(String::as_str).collect()
    }
}
