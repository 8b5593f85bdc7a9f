//! Finds the skills that `restore` is asked for, in the archive or else in the trash.

use crate::app::App;
use crate::change::Op;
use crate::change::archive::{self, Archived};
use crate::change::journal::{self, JournalEntry};
use crate::change::trash::{self, Purged, Trash};
use crate::env::{Env, leaf, parent};
use crate::error::refuse;
use crate::features::command::lookup::lookup;
use crate::features::plan::Request;
use crate::shelf::Shelf;
use crate::shelf::lookup::{is_pattern, unmatched};
use crate::skill::candidate::Root;
use crate::skill::identity::SkillKey;
use crate::source::repository::{folder_name, installers_folder_name};
use crate::store::decisions::Topic;
use crate::store::step::Step;
use crate::words::{count, some_of};
use anyhow::{Error, Result};
use indexmap::IndexSet;
use serde_json::Value;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

/// What the queries have come to so far.
#[derive(Default)]
struct Restorable {
    archived: IndexSet<SkillKey>,
    /// Places in the list of the trash.
    in_trash: IndexSet<usize>,
    /// The archived skills that a pattern leaves out, because their places are taken.
    left_out: IndexSet<String>,
}

impl Restorable {
    /// Of several skills from one place, the last archived comes back, or else the last removed.
    fn add_matches(&mut self, shelf: &Shelf, pattern: &str, trash: &[&Archived]) -> Result<()> {
        let selector = shelf.selector(pattern);
        let mut places = HashSet::new();
        let mut archived = shelf.select_archived(&selector);
        archived.sort_by_key(|item| Reverse(&item.date));
        for item in &archived {
            if item.put_back {
                self.left_out.insert(item.candidate.name.to_string());
            } else if places.insert(&item.origin) {
                self.archived.insert(SkillKey::of(&item.candidate));
            }
        }
        for (index, item) in trash.iter().enumerate() {
            // The trash also holds the versions that an update has replaced.
            let is_free = shelf.row_at(&item.origin).is_none();
            if is_free
                && shelf.fits_off_shelf(&selector, &item.candidate)
                && places.insert(&item.origin)
            {
                self.in_trash.insert(index);
            }
        }
        if archived.is_empty() && places.is_empty() {
            let items = shelf.inputs.archive.iter().chain(trash.iter().copied());
            let names = items.map(|item| item.candidate.name.as_str());
            return Err(unmatched(
                pattern,
                "skill in the archive or the trash",
                names,
            ));
        }
        Ok(())
    }
}

impl App {
    /// Each skill comes from the archive, or if it is not there, from the trash.
    pub fn restore_request(&self, shelf: &Shelf, queries: &[String]) -> Result<Request> {
        let journal = journal::entries(&mut self.decisions()?)?;
        let trash = trash::read(&self.env, &journal);
        let in_trash = self.removed_skills(&trash.items, &journal);
        let skills: Vec<_> = in_trash.iter().map(|removed| &removed.skill).collect();
        let lookup = lookup(shelf);
        let mut found = Restorable::default();
        for query in queries {
            if let Some(index) = lookup.find_removed(query, &skills)? {
                found.in_trash.insert(index);
            } else if is_pattern(query) && !shelf.has_archived(query) {
                let added = found.add_matches(shelf, query, &skills);
                added.map_err(|error| self.with_unread_trash(error, &trash))?;
            } else {
                let key = lookup.archived_key(query);
                let key = key.map_err(|error| self.with_unread_trash(error, &trash))?;
                found.archived.insert(key);
            }
        }
        let archived = Vec::from_iter(found.archived);
        let places = found.in_trash.into_iter();
        let removed: Vec<Removed> = places.map(|index| in_trash[index].clone()).collect();
        Ok(Request::new(move |draft| {
            if !found.left_out.is_empty() {
                let names = some_of(&found.left_out);
                draft.note(format!(
                    "Left out, since something else has its place: {names}."
                ));
            }
            draft.restore(&archived, &removed)
        }))
    }

    /// A skill that was not found may lie in a part of the trash that could not be read.
    fn with_unread_trash(&self, error: Error, trash: &Trash) -> Error {
        match trash.unreadable(&self.env) {
            Some(cause) => refuse(
                format!("{error:#}\n{cause}"),
                "It may be in the trash. Fix the cause and restore again.",
            ),
            None => error,
        }
    }

    /// The skills in the trash that belong to the user or this project, the last removed first.
    fn removed_skills(&self, items: &[trash::TrashItem], journal: &[JournalEntry]) -> Vec<Removed> {
        let roots = self.setups().flat_map(|setup| &setup.roots);
        let roots: Vec<_> = roots.filter(|root| root.scope.is_own()).collect();
        let mut found = Vec::new();
        for item in items.iter().filter(|item| item.is_whole()) {
            let read = |root: &&Arc<Root>| archive::read_trashed(root, &self.reader, item);
            let Some(skill) = roots.iter().find_map(read) else {
                continue;
            };
            let change = journal.iter().find(|entry| moves_to(entry, &item.path));
            let removed = Removed {
                install: change.and_then(|entry| install_record_before(entry, &skill.origin)),
                lock_entry: change.and_then(|entry| lock_entry_before(entry, &skill.origin)),
                skill,
            };
            found.push(((change.map(|entry| entry.id), item.at), removed));
        }
        found.sort_by_key(|(when, _)| Reverse(*when));
        found.into_iter().map(|(_, removed)| removed).collect()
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

/// What the lock said of the skill in `folder` until this change, as the step that says it again.
fn lock_entry_before(entry: &JournalEntry, folder: &Path) -> Option<Step> {
    let name = leaf(folder);
    for op in &entry.ops {
        if let Op::Edit(edit) = op
            && parent(&edit.file).join(".claude/skills") == parent(folder)
        {
            for (key, step) in edit.lock_entries_taken_out() {
                if folder_name(key) == name || installers_folder_name(key) == name {
                    return Some(step);
                }
            }
        }
    }
    None
}

/// A skill in the trash.
#[derive(Clone, Debug)]
pub struct Removed {
    pub skill: Archived,
    /// The record of where it was installed from, which went with it.
    pub install: Option<serde_json::Value>,
    /// The step that puts it back into the lock that it was taken out of.
    pub lock_entry: Option<Step>,
}

/// What is asked before the trash is emptied.
pub fn purge_question(items: usize) -> String {
    let items = count(items, "item");
    format!("Delete {items} from the trash for good? This cannot be undone.")
}

impl Trash {
    /// What could not be read, a line for each folder. `None` if all of it could.
    pub fn unreadable(&self, env: &Env) -> Option<String> {
        if self.blind_spots.is_empty() {
            return None;
        }
        let blind_spots = self.blind_spots.iter();
        let lines: Vec<String> = blind_spots.map(|blind_spot| blind_spot.text(env)).collect();
        Some(lines.join("\n"))
    }
}

impl Purged {
    pub fn outcome(&self) -> String {
        format!("Deleted {} for good", count(self.deleted, "item"))
    }

    /// The error that names what is left, if anything is.
    pub fn failure(&self) -> Option<anyhow::Error> {
        if self.left.is_empty() {
            return None;
        }

        let hint = format!(
            "{}. Delete the rest by hand, or fix the cause and purge again.",
            self.outcome()
        );
        Some(refuse(self.left.join("\n"), hint))
    }
}
