//! Reads the trash, and finds there the skills that `restore` is asked for.

use super::App;
use super::lookup::lookup;
use crate::change::journal::{self, JournalEntry};
use crate::change::{Op, archive, trash};
use crate::plan::{Removed, Request};
use crate::shelf::Shelf;
use crate::store::decisions::Topic;
use anyhow::Result;
use indexmap::IndexSet;
use serde_json::Value;
use std::path::Path;

impl App {
    /// Each skill comes from the archive, or if it is not there, from the trash.
    pub fn restore_request(&self, shelf: &Shelf, queries: &[String]) -> Result<Request> {
        let in_trash = self.removed_skills()?;
        let skills: Vec<_> = in_trash.iter().map(|removed| &removed.skill).collect();
        let lookup = lookup(shelf);
        let mut from_archive = Vec::new();
        let mut from_trash = IndexSet::new();
        for query in queries {
            if let Some(index) = lookup.find_removed(query, &skills)? {
                from_trash.insert(index);
            } else {
                from_archive.push(query.clone());
            }
        }
        let removed = from_trash.into_iter().map(|index| in_trash[index].clone());
        Ok(Request::RestoreRemoved {
            archived: lookup.archived_keys(&from_archive)?,
            removed: removed.collect(),
        })
    }

    /// The skills in the trash that belong to the user or this project, the last removed first.
    fn removed_skills(&self) -> Result<Vec<Removed>> {
        let journal = journal::entries(&mut self.decisions()?)?;
        let roots = self.inputs.setup.roots.iter();
        let roots: Vec<_> = roots.filter(|root| root.scope.is_own()).collect();
        let mut found = Vec::new();
        for item in trash::items(&self.env, &journal) {
            if !item.is_whole() {
                continue;
            }
            let mut readings = roots.iter();
            let Some(skill) =
                readings.find_map(|root| archive::read_trashed(root, &self.reader, &item))
            else {
                continue;
            };
            let change = journal.iter().find(|entry| moves_to(entry, &item.path));
            let install = change.and_then(|entry| install_record_before(entry, &skill.origin));
            let when = (change.map(|entry| entry.id), item.at);
            found.push((when, Removed { skill, install }));
        }
        found.sort_by_key(|(when, _)| std::cmp::Reverse(*when));
        Ok(found.into_iter().map(|(_, removed)| removed).collect())
    }
}

fn moves_to(entry: &JournalEntry, slot: &Path) -> bool {
    let mut ops = entry.ops.iter();
    ops.any(|op| matches!(op, Op::Move { to, .. } if to == slot))
}

/// Where the skill in `folder` was installed from, until this change.
fn install_record_before(entry: &JournalEntry, folder: &Path) -> Option<Value> {
    entry.ops.iter().find_map(|op| match op {
        Op::Record {
            topic: Topic::Install,
            key,
            before,
            ..
        } if Path::new(key) == folder => before.clone(),
        _ => None,
    })
}
