//! Carries out one op on the disk or in the store. The journal is the caller's business.

use super::edit::Edit;
use super::files::{self, relocate};
use super::op::{self, Op};
use super::{Extent, Writer, trash};
use crate::env::parent;
use crate::platform;
use crate::store::decisions::{self, Topic};
use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use std::path::Path;
use std::{fs, mem, slice};

/// How often an edit is planned again because another program wrote the file meanwhile.
pub const EDIT_ATTEMPTS: usize = 50;

/// The error after the last of those attempts.
pub fn contended() -> anyhow::Error {
    anyhow!("another program keeps writing it")
}

impl Writer<'_> {
    /// Only an edit can be partial. It comes here in a rollback, which must not overwrite what
    /// someone else has set since.
    pub(super) fn execute(&mut self, op: &Op) -> Result<Extent> {
        files::checkpoint()?;
        match op {
            Op::Edit(edit) => return self.edit_unchanged_keys(edit),
            Op::Move { from, to, .. } => self.relocate(from, to)?,
            Op::MakeFolder(path) => fs::create_dir_all(path)
                .with_context(|| format!("cannot create {}", self.env.show(path)))?,
            Op::DropFolder(path) => {
                // This fails if the folder is not empty, and then it is meant to stay.
                let _ = fs::remove_dir(path);
            }
            Op::Record { .. } => self.write_records(slice::from_ref(op))?,
        }
        Ok(Extent::Whole)
    }

    /// Carries out the records among `ops`, in one transaction.
    pub(super) fn write_records(&mut self, ops: &[Op]) -> Result<()> {
        let mut records = Vec::new();
        for op in ops {
            if let Op::Record {
                topic, key, after, ..
            } = op
            {
                records.push((*topic, key.as_str(), after.as_ref()));
            }
        }
        files::checkpoint()?;
        decisions::set_all(&mut self.db, &records)
    }

    /// Makes the moves so far outlast a power cut. It must come before the journal says more.
    pub(super) fn flush_folders(&mut self) -> Result<()> {
        for folder in mem::take(&mut self.unflushed) {
            platform::sync_folder(&folder)
                .with_context(|| format!("cannot write {}", self.env.show(&folder)))?;
        }
        Ok(())
    }

    fn relocate(&mut self, from: &Path, to: &Path) -> Result<()> {
        let env = self.env;
        let is_to_trash = trash::holds(env, to);
        // A slot takes two flushes of its own. A link holds nothing that is worth them.
        let is_expendable = is_to_trash && from.is_symlink();
        if is_to_trash {
            let note = trash::open_slot(env, to, from)?;
            if !is_expendable {
                note.sync_all()?;
            }
        }
        relocate::relocate(from, to)
            .with_context(|| format!("cannot move {} to {}", env.show(from), env.show(to)))?;
        trash::close_if_empty_slot(env, from);
        self.unflushed.insert(parent(from).to_owned());
        if !is_expendable {
            self.unflushed.insert(parent(to).to_owned());
        }
        Ok(())
    }

    fn edit_unchanged_keys(&mut self, planned: &Edit) -> Result<Extent> {
        for _ in 0..EDIT_ATTEMPTS {
            let current = files::read_for_edit(self.env, &planned.file)?;
            let mut edit = planned.clone();
            let extent = edit.drop_changed_keys(current.as_deref())?;
            let creator = op::creator_of(&mut self.db, &edit.file)?;
            let new = edit.run(current.as_deref(), creator)?;
            if self.write_if_unchanged(&edit, current.as_deref(), new.as_deref())? {
                return Ok(extent);
            }
        }
        Err(contended())
    }

    /// Takes the edit's file from `current` to `new`, where `None` is no file, and remembers
    /// whether skillshelf created it. False, with nothing done, if it no longer holds `current`.
    pub(super) fn write_if_unchanged(
        &mut self,
        edit: &Edit,
        current: Option<&[u8]>,
        new: Option<&[u8]>,
    ) -> Result<bool> {
        if new != current && !files::compare_and_swap(&edit.file, current, new)? {
            return Ok(false);
        }
        let key = edit.file.to_string_lossy();
        if new.is_none() {
            decisions::set(&mut self.db, Topic::Created, &key, None)?;
        } else if edit.creates_file() {
            decisions::set(&mut self.db, Topic::Created, &key, Some(&Value::Bool(true)))?;
        }
        Ok(true)
    }
}
