//! The reversible operations that a change's steps come down to. This is what the journal stores.

use super::edit::{Edit, KeyEdit};
use super::{Content, Step, tell_record, trash};
use crate::env::Env;
use crate::platform;
use crate::store::Db;
use crate::store::decisions::{self, Topic};
use crate::time::Time;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    Edit(Edit),
    Move {
        from: PathBuf,
        to: PathBuf,
        /// For a folder or link, what tells it from another of the same name, once it has arrived.
        arrived: Option<Mark>,
        /// Whether `from` is new content that skillshelf staged.
        #[serde(default)]
        staged: bool,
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark(i64, Option<Time>);

impl Mark {
    /// A file has none, because editors save by replacing it.
    pub fn of(path: &Path) -> Option<Mark> {
        let meta = path
            .symlink_metadata()
            .ok()
            .filter(|meta| !meta.is_file())?;
        Some(Mark(
            platform::identity(&meta),
            meta.created().ok().map(Into::into),
        ))
    }
}

impl Op {
    pub fn inverse(&self) -> Op {
        match self.clone() {
            Op::Edit(edit) => Op::Edit(edit.inverse()),
            Op::Move { from, to, .. } => Op::Move {
                from: to,
                to: from,
                arrived: None,
                staged: false,
            },
            Op::MakeFolder(path) => Op::DropFolder(path),
            Op::DropFolder(path) => Op::MakeFolder(path),
            Op::Record {
                topic,
                key,
                before,
                after,
            } => Op::Record {
                topic,
                key,
                before: after,
                after: before,
            },
        }
    }

    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Op::Edit(edit) => vec![&edit.file],
            Op::Move { from, to, .. } => vec![from, to],
            _ => Vec::new(),
        }
    }

    pub fn tell(&self, env: &Env) -> Vec<String> {
        let in_trash = |path: &Path| path.starts_with(trash::folder(env));
        match self {
            Op::Edit(edit) => edit
                .keys
                .iter()
                .map(|key| key.key.tell(key.after.as_ref(), &env.show(&edit.file)))
                .collect(),
            Op::Move {
                to, staged: true, ..
            } => vec![format!("create {}", env.show(to))],
            Op::Move { from, to, .. } if in_trash(from) => {
                vec![format!("bring {} back from the trash", env.show(to))]
            }
            Op::Move { from, to, .. } if in_trash(to) => {
                vec![Step::Trash { path: from.clone() }.tell(env)]
            }
            Op::Move { from, to, .. } => vec![
                Step::Move {
                    from: from.clone(),
                    to: to.clone(),
                }
                .tell(env),
            ],
            Op::Record {
                topic, key, after, ..
            } => vec![tell_record(env, *topic, key, after.is_some())],
            Op::MakeFolder(_) | Op::DropFolder(_) => Vec::new(),
        }
    }
}

/// The ops for `steps`, and the content to stage before they run. All keys of one file are written at once.
pub fn compile<'a>(env: &Env, steps: &'a [Step]) -> (Vec<Op>, Vec<(PathBuf, &'a Content)>) {
    let (mut ops, mut staged) = (Vec::new(), Vec::new());
    for step in steps {
        let op = match step.clone() {
            Step::Key {
                file,
                dialect,
                key,
                value,
            } => {
                let edit = KeyEdit {
                    key,
                    before: None,
                    after: value,
                };
                if let Some(Op::Edit(earlier)) = ops
                    .iter_mut()
                    .find(|op| matches!(op, Op::Edit(edit) if edit.file == file))
                {
                    earlier.keys.retain(|other| other.key != edit.key);
                    earlier.keys.push(edit);
                    continue;
                }
                Op::Edit(Edit {
                    file,
                    dialect,
                    keys: vec![edit],
                    strict: false,
                    exact: None,
                })
            }
            Step::Move { from, to } => Op::Move {
                from,
                to,
                arrived: None,
                staged: false,
            },
            Step::Trash { path } => Op::Move {
                to: trash::slot(env, &path),
                from: path,
                arrived: None,
                staged: false,
            },
            Step::Create { path, .. } => Op::Move {
                from: trash::slot(env, &path),
                to: path,
                arrived: None,
                staged: true,
            },
            Step::Prune { path } => Op::DropFolder(path),
            Step::Record { topic, key, value } => Op::Record {
                topic,
                key,
                before: None,
                after: value,
            },
        };
        if let (Step::Create { content, .. }, Op::Move { from, .. }) = (step, &op) {
            staged.push((from.clone(), content));
        }
        ops.push(op);
    }
    (ops, staged)
}

pub fn is_ours(db: &mut Db, file: &Path) -> Result<bool> {
    Ok(
        !file.is_symlink()
            && decisions::get(db, Topic::Created, &file.to_string_lossy())?.is_some(),
    )
}
