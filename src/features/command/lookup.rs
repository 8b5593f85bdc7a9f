//! Looks up what the user named, with the disk at hand for a name that is a path.

use crate::env::real;
use crate::error::refuse;
use crate::features::plan::draft::Draft;
use crate::features::plan::targets::{Cause, Ineligible, Operation, Targets};
use crate::features::plan::{Request, Summary};
use crate::shelf::Shelf;
use crate::shelf::lookup::{Copies, Lookup};
use crate::skill::identity::SkillKey;
use crate::words::some_of;
use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use std::mem::discriminant;

pub fn lookup(shelf: &Shelf) -> Lookup<'_> {
    Lookup {
        shelf,
        is_same_folder: |a, b| real(a) == real(b),
    }
}

/// What `operation` is to act on. As a key on a pack does, a pattern leaves out the skills that the
/// operation cannot take. One that is named by itself is never left out: planning refuses it.
pub fn targets(shelf: &Shelf, queries: &[String], operation: Operation) -> Result<Targets> {
    let copies = match operation {
        Operation::SetState => Copies::Winner,
        _ => Copies::Distinguish,
    };
    let mut targets = Targets::default();
    let mut taken_names = FxHashSet::default();
    for pick in lookup(shelf).pick(queries, copies)? {
        match operation.check(pick.row) {
            Err(ineligible) if !pick.is_named => targets.left_out.push(ineligible),
            _ => {
                targets.keys.push(pick.row.key.clone());
                taken_names.insert(pick.row.name());
            }
        }
    }
    // A shadowed copy gets the state together with the copy that runs.
    targets.left_out.retain(|row| {
        !matches!(row.cause, Cause::Shadowed) || !taken_names.contains(row.name.as_str())
    });
    Ok(targets)
}

/// Each query is looked for on the shelf, or else in the archive.
pub fn removable(shelf: &Shelf, queries: &[String]) -> Result<Targets> {
    let mut archived = IndexSet::new();
    let mut on_shelf = Vec::new();
    for query in queries {
        let keys = lookup(shelf).keys_only_archived(query)?;
        if keys.is_empty() {
            on_shelf.push(query.clone());
        }
        archived.extend(keys);
    }
    let mut targets = targets(shelf, &on_shelf, Operation::Remove)?;
    targets.keys.extend(archived);
    Ok(targets)
}

/// Every copy that `queries` stand for, here or on the shelves of other projects.
pub fn keys_on_any(
    shelf: &Shelf,
    others: &[Shelf],
    queries: &[String],
) -> Result<FxHashSet<SkillKey>> {
    let mut keys = FxHashSet::default();
    for query in queries {
        let selector = shelf.selector(query);
        let mut rows = shelf.select(&selector);
        rows.extend(others.iter().flat_map(|other| other.select(&selector)));
        // It is a path through a link, or else this gives the error.
        if rows.is_empty() {
            rows.push(lookup(shelf).find(query, Copies::Winner)?);
        }
        keys.extend(rows.iter().map(|row| row.key.clone()));
    }
    Ok(keys)
}

impl Targets {
    /// Applies `rule` to the keys, with a note for each cause of leaving some out. Fails if nothing
    /// is left to act on.
    pub fn request(
        self,
        rule: impl Fn(&mut Draft<'_>, &[SkillKey]) -> Result<Summary> + Send + Sync + 'static,
    ) -> Result<Request> {
        if self.keys.is_empty()
            && let Some(first) = self.left_out.first()
        {
            let mut message = first.message();
            if self.left_out.len() > 1 {
                message += &format!(
                    " (none of the {} that match can be changed this way)",
                    self.left_out.len()
                );
            }
            return Err(refuse(message, first.hint()));
        }
        let mut by_cause: IndexMap<_, Vec<&Ineligible>> = IndexMap::new();
        for row in &self.left_out {
            let cause = discriminant(&row.cause);
            by_cause.entry(cause).or_default().push(row);
        }
        let notes: Vec<String> = by_cause.values().map(|rows| note(rows)).collect();
        Ok(Request::new(move |draft| {
            for note in &notes {
                draft.note(note);
            }
            rule(draft, &self.keys)
        }))
    }
}

/// The first of `rows` explains them all.
fn note(rows: &[&Ineligible]) -> String {
    let names = some_of(rows.iter().map(|row| &row.name));
    let reason = rows[0].message();
    if rows.len() == 1 {
        format!("Left out: {reason}.")
    } else {
        format!("Left out: {names}. For example, {reason}.")
    }
}
