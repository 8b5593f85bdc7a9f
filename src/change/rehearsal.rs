//! Plays a change on a view of the disk: what would fail is refused before anything is written.

use super::edit::{Creator, Edit};
use super::op::{self, Op, Staged, fingerprint_of};
use super::{files, trash};
use crate::disk::{JSON_LIMIT, View};
use crate::env::{Env, leaf, parent, real};
use crate::error::refuse;
use crate::store::step::Content;
use crate::store::{Db, decisions};
use anyhow::{Context, Result};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

pub struct Rehearsed {
    /// The ops that were asked for, with those that make the folders they need.
    pub ops: Vec<Op>,
    /// The disk as they would leave it.
    pub view: View,
}

/// Also fills in what each record holds now, which its undo will need.
pub fn rehearse(env: &Env, db: &mut Db, ops: Vec<Op>, staged: &[Staged<'_>]) -> Result<Rehearsed> {
    let mut rehearsal = Rehearsal {
        env,
        view: View::default(),
        edited: HashMap::new(),
        pruned: BTreeSet::new(),
        vacated: HashSet::new(),
        ops: Vec::new(),
    };
    for Staged { slot, content } in staged {
        rehearsal
            .stage(slot, content)
            .context("cannot prepare the new files")?;
    }
    for op in ops {
        rehearsal.play(db, op)?;
    }
    rehearsal.prune()?;
    Ok(Rehearsed {
        ops: rehearsal.ops,
        view: rehearsal.view,
    })
}

struct Rehearsal<'a> {
    env: &'a Env,
    view: View,
    /// What each edited file holds so far. `None` once it is deleted.
    edited: HashMap<PathBuf, Option<Vec<u8>>>,
    /// The folders to remove if they end up empty.
    pruned: BTreeSet<PathBuf>,
    /// The paths that something has moved away from, in lower case.
    vacated: HashSet<String>,
    ops: Vec<Op>,
}

impl Rehearsal<'_> {
    fn stage(&mut self, slot: &Path, content: &Content) -> io::Result<()> {
        match content {
            Content::Link { target } => self.view.link(slot, target),
            Content::Folder { file, text } => self.view.write(&slot.join(file), text.as_bytes()),
            Content::Text { text } => self.view.write(slot, text.as_bytes()),
            Content::File { from } => self.view.copy_file(from, slot),
            Content::Copy { from, files } => {
                self.view.make_folder(slot)?;
                for file in files {
                    self.view.copy_file(&from.join(file), &slot.join(file))?;
                }
                Ok(())
            }
        }
    }

    fn play(&mut self, db: &mut Db, mut op: Op) -> Result<()> {
        match &mut op {
            Op::Edit(edit) => {
                let creator = op::creator_of(db, &edit.file)?;
                self.edit(edit, creator)
                    .with_context(|| format!("cannot change {}", self.env.show(&edit.file)))?;
            }
            Op::Move { from, to, .. } if self.is_same_file(from, to) => {
                let halfway = to.with_file_name(format!("{}.renaming", leaf(to)));
                self.play(db, Op::plain_move(from, &halfway))?;
                return self.play(db, Op::plain_move(&halfway, to));
            }
            Op::Move {
                from,
                to,
                fingerprint,
                ..
            } => {
                if let Some(fingerprint) = fingerprint {
                    self.require_unedited(from, fingerprint)?;
                }
                self.relocate(from, to)?;
            }
            Op::MakeFolder(path) => {
                if self.view.taken(path) {
                    self.revive(path);
                    return Ok(());
                }
                self.make_folders_above(path)?;
                self.view.make_folder(path)?;
            }
            Op::DropFolder(path) => {
                self.pruned.insert(path.clone());
            }
            Op::Record {
                topic, key, before, ..
            } => *before = decisions::get(db, *topic, key)?,
        }
        self.ops.push(op);
        Ok(())
    }

    fn edit(&mut self, edit: &Edit, creator: Creator) -> Result<()> {
        let current = match self.edited.remove(&edit.file) {
            Some(edited) => edited,
            None => self.read_for_edit(&edit.file)?,
        };
        // On a copy: the real run sees for itself whether the file is as the journal knew it.
        let new = edit.clone().run(current.as_deref(), creator)?;
        match &new {
            Some(bytes) => {
                self.make_folders_above(&edit.file)?;
                self.view.write(&edit.file, bytes)?;
            }
            None => self.view.remove(&edit.file)?,
        }
        self.edited.insert(edit.file.clone(), new);
        Ok(())
    }

    /// An earlier op may have moved the file to where it is edited, or made it.
    fn read_for_edit(&self, file: &Path) -> Result<Option<Vec<u8>>> {
        match self.view.origin(file) {
            Some(origin) if real(&origin) != real(file) && origin.exists() => {
                files::read_for_edit(self.env, &origin)
            }
            None if self.view.is_file(file) => Ok(Some(self.view.read(file, JSON_LIMIT)?)),
            _ => files::read_for_edit(self.env, file),
        }
    }

    /// An undo must not throw into the trash what the user has written since.
    fn require_unedited(&self, path: &Path, fingerprint: &str) -> Result<()> {
        if !self.view.taken(path) || fingerprint_of(&self.view, path) == fingerprint {
            return Ok(());
        }
        Err(refuse(
            format!("{} has been edited since", self.env.show(path)),
            "Nothing was changed. To give up the edit too, use `skillshelf remove`.",
        ))
    }

    fn relocate(&mut self, from: &Path, to: &Path) -> Result<()> {
        let env = self.env;
        if !self.view.taken(from) {
            let cause = if trash::holds(env, from) {
                format!("{} was purged from the trash", env.show(to))
            } else {
                format!("{} is no longer there", env.show(from))
            };
            return Err(refuse(cause, "Nothing was changed."));
        }
        if self.is_taken(to) {
            return Err(refuse(
                format!("{} is there already", env.show(to)),
                "Nothing was changed. Rename, archive or remove that one first.",
            ));
        }
        // The trash makes its own folders, which are no part of the change.
        if !trash::holds(env, to) {
            self.make_folders_above(to)?;
        }
        self.vacated.insert(lower_case(from));
        Ok(self.view.rename(from, to)?)
    }

    /// Whether these are two spellings of one name, on a disk that ignores case. Such a move goes
    /// by way of a third name, since a rollback could not tell its two ends apart.
    fn is_same_file(&self, from: &Path, to: &Path) -> bool {
        lower_case(from) == lower_case(to) && self.view.taken(to) && !self.is_spelled_so(to)
    }

    /// A disk that ignores case still finds `SKILL.md` after the view has moved `skill.md` away.
    fn is_taken(&self, path: &Path) -> bool {
        if !self.view.taken(path) {
            return false;
        }
        !self.vacated.contains(&lower_case(path)) || self.is_spelled_so(path)
    }

    fn is_spelled_so(&self, path: &Path) -> bool {
        match self.view.children(parent(path)) {
            Ok(children) => children.iter().any(|child| child == path),
            Err(_) => true,
        }
    }

    fn make_folders_above(&mut self, path: &Path) -> Result<()> {
        let folder = parent(path);
        if self.view.is_dir(folder) {
            self.revive(folder);
            return Ok(());
        }
        if self.view.taken(folder) {
            return Err(refuse(
                format!("{} is not a folder", self.env.show(folder)),
                "Nothing was changed.",
            ));
        }
        self.make_folders_above(folder)?;
        self.view.make_folder(folder)?;
        self.ops.push(Op::MakeFolder(folder.to_owned()));
        Ok(())
    }

    /// Makes a folder again that an earlier op may have pruned, although the view still has it. A
    /// restore can empty the archive, for example, before the same change archives another skill.
    fn revive(&mut self, folder: &Path) {
        if self.pruned.remove(folder) {
            self.ops.push(Op::MakeFolder(folder.to_owned()));
        }
    }

    /// Done last and once for each folder, since restoring a thousand skills prunes one folder a
    /// thousand times. The innermost go first.
    fn prune(&mut self) -> io::Result<()> {
        for folder in self.pruned.iter().rev() {
            let is_empty = self.view.children(folder).is_ok_and(|all| all.is_empty());
            if is_empty && self.view.is_dir(folder) && !self.view.is_link(folder) {
                self.view.remove(folder)?;
            }
        }
        Ok(())
    }
}

fn lower_case(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}
