//! The reversible operations that a change's steps come down to. This is what the journal stores.

use super::edit::{Edit, KeyEdit};
use super::{Content, Step, files, tell_record, trash};
use crate::disk;
use crate::env::{Env, parent};
use crate::error::refuse;
use crate::platform;
use crate::store::Db;
use crate::store::decisions::{self, Topic};
use crate::time::Time;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashMap;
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

/// Goes through `ops` without writing, and refuses what would fail. Returns them with the folders that they need.
pub fn rehearse(env: &Env, db: &mut Db, ops: Vec<Op>) -> Result<Vec<Op>> {
    let mut stage = Rehearsal {
        env,
        there: HashMap::new(),
        texts: HashMap::new(),
        ops: Vec::new(),
    };
    for mut op in ops {
        match &mut op {
            Op::Edit(edit) => {
                let ours = is_ours(db, &edit.file)?;
                stage
                    .edit(edit, ours)
                    .with_context(|| format!("cannot change {}", env.show(&edit.file)))?;
            }
            Op::Move {
                from, to, staged, ..
            } => stage.relocate(from, to, *staged)?,
            Op::MakeFolder(path) if stage.exists(path) => continue,
            Op::MakeFolder(path) => {
                stage.make_way(path)?;
                stage.there.insert(path.clone(), true);
            }
            Op::DropFolder(_) => {}
            Op::Record {
                topic, key, before, ..
            } => *before = decisions::get(db, *topic, key)?,
        }
        stage.ops.push(op);
    }
    Ok(stage.ops)
}

pub fn is_ours(db: &mut Db, file: &Path) -> Result<bool> {
    Ok(
        !file.is_symlink()
            && decisions::get(db, Topic::Created, &file.to_string_lossy())?.is_some(),
    )
}

/// The disk as it would be after the ops so far.
struct Rehearsal<'a> {
    env: &'a Env,
    there: HashMap<PathBuf, bool>,
    texts: HashMap<PathBuf, Option<Vec<u8>>>,
    ops: Vec<Op>,
}

impl Rehearsal<'_> {
    fn exists(&self, path: &Path) -> bool {
        let gone_with_its_folder = path
            .ancestors()
            .any(|folder| self.there.get(folder) == Some(&false));
        self.there
            .get(path)
            .copied()
            .unwrap_or_else(|| !gone_with_its_folder && disk::taken(path))
    }

    fn edit(&mut self, edit: &mut Edit, ours: bool) -> Result<()> {
        let current = self
            .texts
            .remove(&edit.file)
            .map_or_else(|| files::read_for_edit(self.env, &edit.file), Ok)?;
        // On a copy: the real run decides for itself whether the file is still as the journal knew it.
        let new = edit.clone().run(current.as_deref(), ours)?;
        if new.is_some() {
            self.make_way(&edit.file)?;
        }
        self.texts.insert(edit.file.clone(), new);
        Ok(())
    }

    fn relocate(&mut self, from: &Path, to: &Path, staged: bool) -> Result<()> {
        let env = self.env;
        if !staged && !self.exists(from) {
            let cause = match from.starts_with(trash::folder(env)) {
                true => format!("{} was purged from the trash", env.show(to)),
                false => format!("{} is no longer there", env.show(from)),
            };
            return Err(refuse(cause, "Nothing was changed."));
        }
        if self.exists(to) {
            return Err(refuse(
                format!("{} is there already", env.show(to)),
                "Nothing was changed. Rename, archive or remove that one first.",
            ));
        }
        if !to.starts_with(trash::folder(env)) {
            self.make_way(to)?;
        }
        self.there
            .extend([(from.to_owned(), false), (to.to_owned(), true)]);
        Ok(())
    }

    /// Adds the folders that `path` needs.
    fn make_way(&mut self, path: &Path) -> Result<()> {
        let folder = parent(path);
        if !self.exists(folder) {
            self.make_way(folder)?;
            self.there.insert(folder.to_owned(), true);
            self.ops.push(Op::MakeFolder(folder.to_owned()));
        } else if !self.there.contains_key(folder) && !folder.is_dir() {
            return Err(refuse(
                format!("{} is not a folder", self.env.show(folder)),
                "Nothing was changed.",
            ));
        }
        Ok(())
    }
}
