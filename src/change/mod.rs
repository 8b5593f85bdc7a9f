//! The only code that writes a user's files. A `Change` is applied whole or not at all, journalled, and can be undone.

mod apply;
pub mod archive;
mod edit;
mod files;
pub mod journal;
mod op;
mod rehearsal;
mod splice;
pub mod trash;
mod undo;

#[cfg(test)]
mod tests;

pub use apply::Writer;
pub use edit::Dialect;

use crate::env::Env;
use crate::store::decisions::Topic;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::PathBuf;

/// One undoable step that the user asked for, however many files it touches.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub summary: String,
    pub steps: Vec<Step>,
    /// The project that it was made in. In a worktree, this is the main checkout.
    pub project: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Sets a JSON key, or removes it.
    Key {
        file: PathBuf,
        dialect: Dialect,
        key: Key,
        value: Option<Value>,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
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
    Record {
        topic: Topic,
        key: String,
        value: Option<Value>,
    },
}

/// A key in a JSON file, with the maps that lead to it from the top.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    pub maps: Vec<String>,
    pub name: String,
}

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
    File {
        from: PathBuf,
    },
    Link {
        target: PathBuf,
    },
}

impl Key {
    pub fn within(map: &str, name: &str) -> Key {
        Key {
            maps: vec![map.to_owned()],
            name: name.to_owned(),
        }
    }

    /// The key `name` in the map that this key holds.
    pub fn child(&self, name: &str) -> Key {
        Key {
            maps: self.path().into_iter().map(str::to_owned).collect(),
            name: name.to_owned(),
        }
    }

    pub fn path(&self) -> Vec<&str> {
        self.maps
            .iter()
            .chain([&self.name])
            .map(String::as_str)
            .collect()
    }

    fn tell(&self, value: Option<&Value>, file: &str) -> String {
        let key = self.path().join(".");
        match value {
            Some(Value::Object(_)) => format!("write {key} in {file}"),
            Some(value) => format!("set {key} to {value} in {file}"),
            None => format!("remove {key} from {file}"),
        }
    }
}

impl Step {
    pub fn describe(&self, env: &Env) -> String {
        self.tell(env)
    }

    pub fn tell(&self, env: &Env) -> String {
        match self {
            Step::Key {
                file, key, value, ..
            } => key.tell(value.as_ref(), &env.show(file)),
            Step::Move { from, to } => format!("move {} to {}", env.show(from), env.show(to)),
            Step::Trash { path } => format!("move {} to the trash", env.show(path)),
            Step::Create {
                path,
                content: Content::Link { target },
            } => {
                format!("link {} to {}", env.show(path), env.show(target))
            }
            Step::Create { path, .. } => format!("create {}", env.show(path)),
            Step::Prune { path } => format!("remove the folder {} if it is empty", env.show(path)),
            Step::Record { topic, key, value } => tell_record(env, *topic, key, value.is_some()),
        }
    }
}

fn tell_record(env: &Env, topic: Topic, key: &str, set: bool) -> String {
    let key = env.show(key.as_ref());
    let what = match topic {
        Topic::Keep => format!("that {key} is kept"),
        Topic::Install => format!("where {key} came from"),
        Topic::Sync | Topic::Created => format!("that skillshelf made {key}"),
        Topic::Hold => format!("that {key} is held back"),
    };
    format!("{} {what}", if set { "remember" } else { "forget" })
}
