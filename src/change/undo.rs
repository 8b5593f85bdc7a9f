//! Takes a change back. The undo is a change like any other: rehearsed, journalled, and whole or
//! not at all.

use super::Writer;
use super::journal::{self, EntryKind, JournalEntry, Progress, Saving};
use super::moved_home::ChangeOwner;
use super::op::Op;
use super::rehearsal::rehearse;
use crate::disk::View;
use crate::env::Env;
use crate::error::{hint, refuse};
use crate::store::Db;
use anyhow::{Context, Result};
use std::collections::HashMap;
use std::path::Path;

const SEE_LOG: &str = "`skillshelf log` lists the changes.";

/// An undo that is known to be possible.
pub struct RehearsedUndo {
    /// The change that it takes back.
    pub target: JournalEntry,
    /// What the journal will say of the undo itself.
    pub entry: JournalEntry,
    /// The disk afterwards.
    pub view: View,
}

impl Writer<'_> {
    /// Undoes the change `id`, or the latest one to this profile or project. Returns the undo.
    pub fn undo(
        &mut self,
        id: Option<i64>,
        project: &Path,
        saving: Option<Saving>,
    ) -> Result<JournalEntry> {
        let mut undo = Writer::rehearse_undo(self.env, &mut self.db, id, project)?;
        undo.entry.saving = saving;
        self.perform(undo.entry, &[], None)
    }

    /// Refuses what `undo` would refuse, and writes nothing.
    pub fn rehearse_undo(
        env: &Env,
        db: &mut Db,
        id: Option<i64>,
        project: &Path,
    ) -> Result<RehearsedUndo> {
        let entries = journal::entries(db)?;
        let Some(id) = id else {
            return rehearse_latest(env, db, &entries, project);
        };
        let Some(target) = entries.iter().find(|entry| entry.id == id) else {
            return Err(refuse(format!("there is no change {id}"), SEE_LOG));
        };
        require_standing(target)?;
        if let ChangeOwner::OtherHome(home) = target.owner(env) {
            return Err(refuse(
                format!("change {id} was made in another home, {}", home.display()),
                "Undo it there.",
            ));
        }
        rehearse_inverse(env, db, &entries, target)
    }
}

fn require_standing(target: &JournalEntry) -> Result<()> {
    let id = target.id;
    let message = match target.progress {
        Progress::Done if target.stands() => return Ok(()),
        Progress::Done => format!("change {id} is undone already"),
        Progress::Pending => format!("change {id} is unfinished already"),
        Progress::Failed => format!("change {id} is rolled back already"),
    };
    Err(refuse(message, SEE_LOG))
}

/// A change that can no longer be undone must not stand in the way of those before it.
///
/// Say that change 3 trashed a skill, and the trash was purged. A plain `undo` refuses, and its
/// hint names change 2. Once the user has undone 2, the next plain `undo` skips 3 and takes 1.
fn rehearse_latest(
    env: &Env,
    db: &mut Db,
    entries: &[JournalEntry],
    project: &Path,
) -> Result<RehearsedUndo> {
    let Some(mut target) = journal::latest(entries, env, project) else {
        let hint = hint_of_other_machine(env, entries).unwrap_or(SEE_LOG.to_owned());
        return Err(refuse("there is nothing to undo here", hint));
    };
    loop {
        let error = match rehearse_inverse(env, db, entries, target) {
            Ok(undo) => return Ok(undo),
            Err(error) => error,
        };
        let Some(earlier) = journal::latest(older_than(entries, target), env, project) else {
            return Err(error);
        };
        if !user_has_skipped(entries, target) {
            return Err(with_hint_to_skip(error, earlier));
        }
        target = earlier;
    }
}

/// A home that was restored on a new machine looks like one that shares its data folder with the
/// old. Only the user knows which, and says so by naming the change.
fn hint_of_other_machine(env: &Env, entries: &[JournalEntry]) -> Option<String> {
    let newest = entries.iter().find(|it| it.stands() && !it.is_undo())?;
    let ChangeOwner::OtherMachine(machine) = newest.owner(env) else {
        return None;
    };
    let id = newest.id;
    Some(format!(
        "Change {id} was made on the machine {machine}. \
         If this home came from there, `skillshelf undo {id}` takes it back here."
    ))
}

/// Whether, since `target` was made, a change from before it has been undone.
fn user_has_skipped(entries: &[JournalEntry], target: &JournalEntry) -> bool {
    newer_than(entries, target)
        .iter()
        .any(|entry| entry.is_undo() && entry.undoes.is_some_and(|id| id < target.id))
}

fn with_hint_to_skip(error: anyhow::Error, earlier: &JournalEntry) -> anyhow::Error {
    match hint(&error) {
        Some(hint) => refuse(
            format!("{error:#}"),
            format!("{hint} To pass over it: skillshelf undo {}", earlier.id),
        ),
        None => error,
    }
}

fn newer_than<'a>(entries: &'a [JournalEntry], target: &JournalEntry) -> &'a [JournalEntry] {
    &entries[..entries.partition_point(|entry| entry.id > target.id)]
}

fn older_than<'a>(entries: &'a [JournalEntry], target: &JournalEntry) -> &'a [JournalEntry] {
    &entries[entries.partition_point(|entry| entry.id >= target.id)..]
}

fn rehearse_inverse(
    env: &Env,
    db: &mut Db,
    entries: &[JournalEntry],
    target: &JournalEntry,
) -> Result<RehearsedUndo> {
    let context = || format!("cannot undo \"{}\"", target.summary);
    require_moves_intact(env, target, newer_than(entries, target)).with_context(context)?;
    let inverses = target.ops.iter().rev().map(Op::inverse).collect();
    let rehearsed = rehearse(env, db, inverses, &[]).with_context(context)?;
    Ok(RehearsedUndo {
        target: target.clone(),
        entry: undo_entry(env, entries, target, rehearsed.ops),
        view: rehearsed.view,
    })
}

/// A redo is journalled under the summary of the change that it makes again.
fn undo_entry(
    env: &Env,
    entries: &[JournalEntry],
    target: &JournalEntry,
    ops: Vec<Op>,
) -> JournalEntry {
    let kind = EntryKind::of_undoing(target.kind);
    let undone_by_target = entries.iter().find(|entry| Some(entry.id) == target.undoes);
    let summary = match undone_by_target {
        Some(original) if kind == EntryKind::Redo => original.summary.clone(),
        _ => format!("undo: {}", target.summary),
    };
    JournalEntry {
        kind,
        undoes: Some(target.id),
        profile: target.profile.clone(),
        project: target.project.clone(),
        ..JournalEntry::new(env, summary, ops)
    }
}

/// Refuses if what the change moved has since been moved again, edited by another change, or
/// replaced by something else of that name.
fn require_moves_intact(env: &Env, target: &JournalEntry, newer: &[JournalEntry]) -> Result<()> {
    let mut last_moves: HashMap<&Path, usize> = HashMap::new();
    for (index, op) in target.ops.iter().enumerate() {
        last_moves.extend(ends_of_move(op).map(|path| (path, index)));
    }
    let mut later_movers: HashMap<&Path, Vec<&JournalEntry>> = HashMap::new();
    for entry in newer {
        for path in entry.ops.iter().flat_map(ends_of_move) {
            later_movers.entry(path).or_default().push(entry);
        }
        // The later edit could not be undone once its file had gone from under it.
        for op in &entry.ops {
            if let Op::Edit(edit) = op
                && edit.file.ancestors().any(|it| last_moves.contains_key(it))
                && stands_beside(env, entry, target)
            {
                return Err(changed_again(env, &edit.file, "edited", entry));
            }
        }
    }

    for (index, op) in target.ops.iter().enumerate() {
        let Op::Move { to, arrival, .. } = op else {
            continue;
        };
        let mut moved_since = last_moves[to.as_path()] > index;
        for entry in later_movers.get(to.as_path()).into_iter().flatten() {
            if stands_beside(env, entry, target) {
                return Err(changed_again(env, to, "moved again", entry));
            }
            moved_since = true;
        }
        // A move between file systems gives a new inode, so after one that proves nothing.
        if moved_since {
            continue;
        }
        if arrival
            .as_ref()
            .is_some_and(|arrival| arrival.was_replaced(to))
        {
            return Err(refuse(
                format!("{} has been replaced since", env.show(to)),
                "Nothing was changed.",
            ));
        }
    }
    Ok(())
}

fn changed_again(env: &Env, path: &Path, how: &str, by: &JournalEntry) -> anyhow::Error {
    refuse(
        format!("{} was {how} by change {}", env.show(path), by.id),
        format!("Undo that first: `skillshelf undo {}`.", by.id),
    )
}

/// Whether `entry` is a change that stands, in the same home as `target`.
fn stands_beside(env: &Env, entry: &JournalEntry, target: &JournalEntry) -> bool {
    entry.stands() && !entry.is_undo() && entry.owner(env) == target.owner(env)
}

/// Nothing, if it is no move.
fn ends_of_move(op: &Op) -> impl Iterator<Item = &Path> {
    let ends = match op {
        Op::Move { from, to, .. } => Some([from.as_path(), to.as_path()]),
        _ => None,
    };
    ends.into_iter().flatten()
}
