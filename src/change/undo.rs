//! Takes a change back. The undo is a change like any other: rehearsed, journalled, and whole or not at all.

use super::apply::Writer;
use super::journal::{self, JournalEntry};
use super::op::{Mark, Op};
use super::rehearsal::{Rehearsed, rehearse};
use crate::disk::View;
use crate::env::Env;
use crate::error::{hint, refuse};
use crate::store::Db;
use anyhow::{Context, Result};
use std::path::Path;

const SEE_LOG: &str = "`skillshelf log` lists the changes.";

impl Writer<'_> {
    /// Undoes the change `id`, or the latest one to this profile or project. Returns it and its undo.
    pub fn undo(
        &mut self,
        id: Option<i64>,
        project: &Path,
    ) -> Result<(JournalEntry, JournalEntry)> {
        let (target, rehearsed) = plan(self.env, &mut self.db, id, project)?;
        let summary = match target.summary.strip_prefix(journal::UNDO) {
            Some(redone) => redone.to_owned(),
            None => format!("{}{}", journal::UNDO, target.summary),
        };
        let mut entry = self.entry(
            summary,
            rehearsed.ops,
            target.profile.clone(),
            target.project.clone(),
        );
        entry.undoes = Some(target.id);
        Ok((target, self.perform(entry, &[], None)?))
    }

    /// The change that `undo` would take back, its steps in doing so, and the disk afterwards.
    pub fn rehearse_undo(
        env: &Env,
        db: &mut Db,
        id: Option<i64>,
        project: &Path,
    ) -> Result<(JournalEntry, Vec<String>, View)> {
        let (target, rehearsed) = plan(env, db, id, project)?;
        let steps = rehearsed.ops.iter().flat_map(|op| op.tell(env)).collect();
        Ok((target, steps, rehearsed.view))
    }
}

fn plan(
    env: &Env,
    db: &mut Db,
    id: Option<i64>,
    project: &Path,
) -> Result<(JournalEntry, Rehearsed)> {
    let entries = journal::entries(db)?;
    let target = match id {
        Some(id) => entries
            .iter()
            .find(|entry| entry.id == id)
            .ok_or_else(|| refuse(format!("there is no change {id}"), SEE_LOG))?,
        None => journal::latest(&entries, env, project)
            .ok_or_else(|| refuse("there is nothing to undo here", SEE_LOG))?,
    };
    reverse(env, db, &entries, target, id.is_none().then_some(project))
}

/// With a project to `walk` in, a change that cannot be undone is passed over once the user has gone past it.
fn reverse(
    env: &Env,
    db: &mut Db,
    entries: &[JournalEntry],
    target: &JournalEntry,
    walk: Option<&Path>,
) -> Result<(JournalEntry, Rehearsed)> {
    if !target.stands() {
        return Err(refuse(
            format!("change {} is {} already", target.id, target.state()),
            SEE_LOG,
        ));
    }
    let later: Vec<&JournalEntry> = entries
        .iter()
        .filter(|entry| entry.id > target.id)
        .collect();
    let ops = paths_are_unchanged(env, target, &later).and_then(|()| {
        rehearse(
            env,
            db,
            target.ops.iter().rev().map(Op::inverse).collect(),
            &[],
        )
    });
    let ops = ops.with_context(|| format!("cannot undo \"{}\"", target.summary));
    // A change that can no longer be undone must not stand in the way of those before it.
    let earlier =
        walk.and_then(|project| journal::latest(&entries[later.len() + 1..], env, project));
    let is_passed = later
        .iter()
        .any(|entry| entry.is_undo() && entry.undoes < Some(target.id));
    if let Some(earlier) = earlier.filter(|_| ops.is_err() && is_passed) {
        return reverse(env, db, entries, earlier, walk);
    }
    let way_on = |error: anyhow::Error| match (earlier, hint(&error)) {
        (Some(earlier), Some(hint)) => refuse(
            format!("{error:#}"),
            format!("{hint} To pass over it: skillshelf undo {}", earlier.id),
        ),
        _ => error,
    };
    Ok((target.clone(), ops.map_err(way_on)?))
}

/// Refuses if what the change moved has since been moved again, or replaced by something else of that name.
fn paths_are_unchanged(env: &Env, target: &JournalEntry, later: &[&JournalEntry]) -> Result<()> {
    for (at, op) in target.ops.iter().enumerate() {
        let Op::Move { to, arrived, .. } = op else {
            continue;
        };
        let moves = |op: &Op| matches!(op, Op::Move { .. }) && op.paths().contains(&to.as_path());
        let touching: Vec<&&JournalEntry> = later
            .iter()
            .filter(|entry| entry.ops.iter().any(moves))
            .collect();
        if let Some(entry) = touching
            .iter()
            .find(|entry| entry.stands() && !entry.is_undo())
        {
            return Err(refuse(
                format!("{} was moved again by change {}", env.show(to), entry.id),
                format!("Undo that first: `skillshelf undo {}`.", entry.id),
            ));
        }
        // A move between file systems gives a new mark, so a path that skillshelf has touched since proves nothing.
        let untouched = touching.is_empty() && !target.ops[at + 1..].iter().any(moves);
        if untouched && arrived.is_some() && crate::disk::taken(to) && Mark::of(to) != *arrived {
            return Err(refuse(
                format!("{} has been replaced since", env.show(to)),
                "Nothing was changed.",
            ));
        }
    }
    Ok(())
}
