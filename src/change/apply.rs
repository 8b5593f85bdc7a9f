//! Applies a change whole or not at all. The journal always knows of an op before the disk does.

use super::edit::Edit;
use super::files::{self, relocate};
use super::journal::{self, JournalEntry, Progress};
use super::op::{self, Arrival, Op, Staged, fingerprint_of};
use super::rehearsal::rehearse;
use super::{Change, Extent, Writer, trash};
use crate::disk::View;
use crate::env::{Env, parent};
use crate::error::{hint, refuse};
use crate::platform;
use crate::store::decisions::{self, Topic};
use crate::store::{Db, is_disk_full};
use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use std::ops::Range;
use std::path::Path;
use std::{fs, mem, slice};

impl Writer<'_> {
    /// Refuses what `apply` would refuse, and writes nothing. Returns the disk as it would be.
    pub fn rehearse(env: &Env, db: &mut Db, change: &Change) -> Result<View> {
        let compiled = op::compile(env, &change.steps);
        let rehearsed = rehearse(env, db, compiled.ops, &compiled.staged)?;
        Ok(rehearsed.view)
    }

    /// Applies a change. If it `continues` the newest entry, the two become one, so that one undo
    /// takes back a run of key presses.
    pub fn apply(&mut self, change: &Change, continues: Option<i64>) -> Result<JournalEntry> {
        let compiled = op::compile(self.env, &change.steps);
        let rehearsed = rehearse(self.env, &mut self.db, compiled.ops, &compiled.staged)?;
        let entry = new_entry(self.env, change, rehearsed.ops);
        let continued = match continues {
            Some(id) => self.newest_entry_if(id)?,
            None => None,
        };
        self.perform(entry, &compiled.staged, continued)
    }

    /// Journals an edit that the user's editor has made already. `change` has no steps.
    pub fn record(&mut self, change: &Change, edit: Edit) -> Result<JournalEntry> {
        let mut entry = new_entry(self.env, change, vec![Op::Edit(edit)]);
        entry.begun = 1;
        self.finish(&entry, None)
    }

    /// The newest entry, if it has this id and still stands.
    fn newest_entry_if(&mut self, id: i64) -> Result<Option<JournalEntry>> {
        let newest = journal::entries(&mut self.db)?.into_iter().next();
        Ok(newest.filter(|entry| entry.id == id && entry.stands()))
    }

    /// Journals an entry and runs its ops. If one fails, those before it are rolled back.
    pub(super) fn perform(
        &mut self,
        mut entry: JournalEntry,
        staged: &[Staged<'_>],
        continued: Option<JournalEntry>,
    ) -> Result<JournalEntry> {
        platform::outlast_terminal();
        journal::save(&mut self.db, &mut entry)
            .context("cannot write the journal, so nothing was changed")
            .map_err(with_way_on)?;
        let outcome = self
            .run_ops(&mut entry, staged)
            .and_then(|()| self.finish(&entry, continued));
        outcome.map_err(|error| self.abandon(&mut entry, &error))
    }

    fn run_ops(&mut self, entry: &mut JournalEntry, staged: &[Staged<'_>]) -> Result<()> {
        for Staged { slot, content } in staged {
            fs::create_dir_all(parent(slot))?;
            files::stage(content, slot).context("cannot prepare the new files")?;
        }
        while entry.begun < entry.ops.len() {
            let next = entry.begun;
            if let Op::Edit(edit) = entry.ops[next].clone() {
                self.run_edit(entry, next, &edit)
                    .with_context(|| format!("cannot change {}", self.env.show(&edit.file)))?;
                continue;
            }
            let later = entry.ops[next + 1..].iter();
            let length = 1 + later.take_while(|op| op.can_join_batch()).count();
            self.run_batch(entry, next..next + length)?;
        }
        Ok(())
    }

    /// Runs ops that are not edits, and waits for the disk once for all of them.
    fn run_batch(&mut self, entry: &mut JournalEntry, batch: Range<usize>) -> Result<()> {
        journal::set_begun(&mut self.db, entry.id, batch.end)?;
        for index in batch.clone() {
            // After a failure, as against a kill, it is known exactly how far the batch got.
            entry.begun = index + 1;
            let op = &mut entry.ops[index];
            if !matches!(op, Op::Record { .. }) {
                self.execute(op)?;
            }
            if let Op::Move {
                from,
                to,
                arrival,
                fingerprint,
                ..
            } = op
            {
                *arrival = Arrival::at(to);
                let is_from_trash = trash::holds(self.env, from);
                *fingerprint = is_from_trash.then(|| fingerprint_of(&View::default(), to));
            }
        }
        self.flush_folders()?;
        self.write_records(&entry.ops[batch])
    }

    /// Reads the file, journals exactly what will change in it, and writes it. If another program
    /// has written it in between, starts again.
    fn run_edit(&mut self, entry: &mut JournalEntry, index: usize, planned: &Edit) -> Result<()> {
        for _ in 0..EDIT_ATTEMPTS {
            let current = files::read_for_edit(self.env, &planned.file)?;
            let mut edit = planned.clone();
            let creator = op::creator_of(&mut self.db, &edit.file)?;
            let new = edit.run(current.as_deref(), creator)?;

            entry.ops[index] = Op::Edit(edit.clone());
            entry.begun = index + 1;
            journal::save(&mut self.db, entry)?;
            if self.write_if_unchanged(&edit, current.as_deref(), new.as_deref())? {
                return Ok(());
            }
        }
        Err(contended())
    }

    /// Journals the entry as done. That is a copy, so that if this fails, the rollback still sees
    /// only the ops of this change.
    fn finish(
        &mut self,
        entry: &JournalEntry,
        continued: Option<JournalEntry>,
    ) -> Result<JournalEntry> {
        let mut done = entry.clone();
        done.progress = Progress::Done;
        let mut replaced = None;
        if let Some(earlier) = continued {
            replaced = Some(earlier.id);
            done.ops.splice(..0, earlier.ops);
            done.profile = done.profile.or(earlier.profile);
            done.project = done.project.or(earlier.project);
            if let Some(saving) = &mut done.saving
                && let Some(first) = earlier.saving
            {
                saving.before = first.before;
            }
        }
        journal::save_replacing(&mut self.db, &mut done, replaced)?;
        Ok(done)
    }

    /// Rolls back a change that failed. Returns its error, with a hint on how that went.
    fn abandon(&mut self, entry: &mut JournalEntry, error: &anyhow::Error) -> anyhow::Error {
        let outcome = match self.roll_back(entry) {
            Ok(exception) => format!("The change was rolled back{exception}."),
            Err(_) => "The change is unfinished. The next one rolls it back first.".to_owned(),
        };
        let hint = match way_on(error) {
            Some(way_on) => format!("{way_on} {outcome}"),
            None => outcome,
        };
        refuse(format!("{error:#}"), hint)
    }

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
    fn write_records(&mut self, ops: &[Op]) -> Result<()> {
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
    fn write_if_unchanged(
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

fn with_way_on(error: anyhow::Error) -> anyhow::Error {
    match way_on(&error) {
        Some(way_on) => refuse(format!("{error:#}"), way_on),
        None => error,
    }
}

/// What the user can do about a failed write, if that is known.
pub(super) fn way_on(error: &anyhow::Error) -> Option<&str> {
    if is_disk_full(error) {
        return Some("The disk is full. `skillshelf purge` frees the space that the trash takes.");
    }
    hint(error)
}

/// The entry for a change. It belongs to the profile, the project or both, by the paths that it
/// touches, and that decides where a plain `undo` finds it.
fn new_entry(env: &Env, change: &Change, ops: Vec<Op>) -> JournalEntry {
    let mut touches_profile = false;
    let mut touches_project = false;
    for path in ops.iter().flat_map(Op::paths) {
        if trash::holds(env, path) {
            continue;
        }
        if belongs_to_profile(env, &change.project, path) {
            touches_profile = true;
        } else {
            touches_project = true;
        }
    }
    let mut entry = JournalEntry::new(env, change.summary.clone(), ops);
    entry.saving = change.saving;
    // A change of records alone touches neither, and counts as the profile's.
    if touches_profile || !touches_project {
        entry.profile = Some(env.claude_dir.clone());
    }
    if touches_project {
        entry.project = Some(change.project.clone());
    }
    entry
}

/// All of the home folder that is not the project's counts, since other agents' folders are there.
fn belongs_to_profile(env: &Env, project: &Path, path: &Path) -> bool {
    path.starts_with(&env.claude_dir)
        || (path.starts_with(&env.home) && !belongs_to_project(env, project, path))
}

fn belongs_to_project(env: &Env, project: &Path, path: &Path) -> bool {
    if project == env.real_home {
        return false;
    }
    // A worktree's `.claude` lies outside the main checkout, but above the working folder.
    let is_claude_folder_in_effect =
        |folder: &Path| folder.ends_with(".claude") && env.cwd.starts_with(parent(folder));
    path.starts_with(project) || path.ancestors().any(is_claude_folder_in_effect)
}

/// How often an edit is planned again because another program wrote the file meanwhile.
const EDIT_ATTEMPTS: usize = 50;

/// The error after the last of those attempts.
fn contended() -> anyhow::Error {
    anyhow!("another program keeps writing it")
}
