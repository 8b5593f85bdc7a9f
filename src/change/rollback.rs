//! Takes back a change that failed, or that a kill cut short.
//!
//! The journal says which ops may have run, and the disk shows which of them did. Any time may have
//! passed since, so whatever someone else has changed is left alone.

use super::journal::{self, JournalEntry, Progress};
use super::{Extent, Op, Writer, files, trash};
use crate::disk;
use crate::env::real;
use crate::error::hint;
use crate::words::some_of;
use anyhow::{Context, Result};
use std::path::Path;

impl Writer<'_> {
    /// Reverses the ops that may have run, the last first. Returns a clause about the paths that it
    /// left alone, which is empty if there are none.
    pub(super) fn roll_back(&mut self, entry: &mut JournalEntry) -> Result<String> {
        let mut left_alone = Vec::new();
        for index in (0..entry.ops.len()).rev() {
            let op = entry.ops[index].clone();
            if index < entry.begun {
                let extent = self.reverse(&op)?;
                self.flush_folders()?;
                if extent == Extent::Partial
                    && let Some(path) = op.paths().last()
                {
                    left_alone.push(self.env.show(path));
                }
                // Journalled, so that a rollback that is itself cut short reverses nothing twice.
                // If the disk is full, the rollback still goes on.
                entry.begun = index;
                let _ = journal::set_begun(&mut self.db, entry.id, index);
            }
            self.clear_trash_slots(&op)?;
        }
        entry.progress = Progress::Failed;
        journal::save(&mut self.db, entry)?;
        if left_alone.is_empty() {
            return Ok(String::new());
        }
        Ok(format!(
            ", except for {}, changed since",
            some_of(left_alone)
        ))
    }

    fn reverse(&mut self, op: &Op) -> Result<Extent> {
        match op {
            Op::Edit(edit) => self.reverse_edit(op, &edit.file),
            Op::Move { from, to, .. } => self.reverse_move(op, from, to),
            Op::MakeFolder(_) | Op::DropFolder(_) | Op::Record { .. } => {
                self.execute(&op.inverse())
            }
        }
    }

    fn reverse_edit(&mut self, op: &Op, file: &Path) -> Result<Extent> {
        files::discard(&files::temporary_for(&real(file)))?;
        match self.execute(&op.inverse()) {
            Ok(extent) => Ok(extent),
            // A refusal means that the file has since been broken or made read-only.
            Err(error) if hint(&error).is_some() => Ok(Extent::Partial),
            Err(error) => {
                Err(error).with_context(|| format!("cannot change {}", self.env.show(file)))
            }
        }
    }

    fn reverse_move(&mut self, op: &Op, from: &Path, to: &Path) -> Result<Extent> {
        let is_at_start = disk::taken(from);
        let is_at_end = disk::taken(to);
        if !is_at_start && !is_at_end {
            // A temporary copy may be the only one left, so that stays too.
            return Ok(Extent::Partial);
        }
        let temporaries = [files::temporary_for(from), files::temporary_for(to)];
        let mut extent = Extent::Whole;
        if is_at_start && is_at_end {
            let was_copying = temporaries.iter().any(|path| disk::taken(path));
            if was_copying && files::complete_from(to, from)? {
                // A move between file systems was cut short after its copy, or while the original
                // was being deleted.
                files::remove_duplicate(to)?;
            } else {
                // Something else has taken one of the two places.
                extent = Extent::Partial;
            }
        }
        for temporary in &temporaries {
            files::discard(temporary)?;
        }
        if !is_at_start {
            return self.execute(&op.inverse());
        }
        Ok(extent)
    }

    /// Content is staged before any op runs, so this is for the ops that never began too.
    fn clear_trash_slots(&self, op: &Op) -> Result<()> {
        let Op::Move {
            from, to, staged, ..
        } = op
        else {
            return Ok(());
        };
        // Content that reached its place may have been edited there, so it stays in the trash.
        // Moving it back is what opened its slot.
        if *staged && !trash::is_slot_open(from) {
            files::discard(from)?;
        }
        trash::close_if_empty_slot(self.env, from);
        trash::close_if_empty_slot(self.env, to);
        Ok(())
    }
}
