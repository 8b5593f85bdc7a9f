//! Moves skills off the shelf, to the archive or the trash, and back.

pub mod commands;
pub mod dependents;
pub mod trash;

use super::plan::Summary;
use super::plan::draft::{Draft, names_of};
use super::plan::targets::{Operation, require_own_entry};
use crate::change::archive::{self, Archived};
use crate::env::{leaf, parent};
use crate::error::refuse;
use crate::features::archive::trash::Removed;
use crate::features::plan::refusals::NO_ROOT;
use crate::shelf::Row;
use crate::skill::identity::{FormerSelf, Identity, Predecessor, SkillKey};
use crate::store::decisions::Topic;
use crate::store::step::{Key, Step};
use crate::words::some_of;
use anyhow::{Context, Result, bail};
use serde_json::json;
use std::collections::HashSet;
use std::path::Path;

impl<'a> Draft<'a> {
    pub fn archive(&mut self, keys: &[SkillKey]) -> Result<Summary> {
        let rows = self.rows(keys)?;
        let date = self.shelf.now().date();
        let leaving = entries_of(&rows);
        let mut destinations = Vec::new();
        for row in &rows {
            let entry = require_own_entry(row, Operation::Archive)?;
            let root = row.candidate.root.as_ref().context(NO_ROOT)?;
            if !entry.starts_with(root.dir.join(row.candidate.kind.folder())) {
                bail!(NO_ROOT);
            }
            let is_taken = |path: &Path| self.is_taken_in_archive(path);
            let destination =
                archive::destination(root, row.candidate.kind, entry, &date, is_taken)
                    .context("its name is not UTF-8, so rename it first")?;
            self.note_exposure_to_git(row, root);
            self.note_dependents(row, entry, &leaving);
            self.push(Step::Move {
                from: entry.to_owned(),
                to: destination.clone(),
            });
            destinations.push(destination);
        }
        let mut object = some_of(names_of(&rows));
        if let [only] = destinations.as_slice() {
            object += &format!(" to {}", self.show(only));
        }
        Ok(Summary::new("archive", "archived", object))
    }

    fn is_taken_in_archive(&self, path: &Path) -> bool {
        self.is_taken(path, self.shelf.archived_at(path).is_some())
    }

    fn archived(&self, key: &SkillKey) -> Option<&'a Archived> {
        let item = self.shelf.archived(key)?;
        if self.is_vacated(&item.entry) {
            return None;
        }
        Some(item)
    }

    pub fn remove(&mut self, keys: &[SkillKey]) -> Result<Summary> {
        let mut rows = Vec::new();
        let mut items = Vec::new();
        for key in keys {
            match self.archived(key) {
                Some(item) => items.push(item),
                None => rows.push(self.row(key)?),
            }
        }
        let mut names = names_of(&rows);
        names.extend(items.iter().map(|item| item.candidate.name.to_string()));
        let object = format!("{} to the trash", some_of(names));
        self.ask(format!("Move {object}?"));

        let leaving = entries_of(&rows);
        let mut freed = Vec::new();
        for row in &rows {
            let entry = require_own_entry(row, Operation::Remove)?;
            self.note_dependents(row, entry, &leaving);
            self.trash(entry);
            freed.push(entry);
        }
        for item in items {
            self.trash(&item.entry);
            if !self.is_taken(&item.origin, item.put_back) {
                freed.push(&item.origin);
            }
        }
        for folder in freed {
            self.forget_source(folder);
            self.drop_from_lock(folder);
        }
        Ok(Summary::new("remove", "removed", object))
    }

    /// A later skill in the same folder is not from the source that this one was installed from.
    fn forget_source(&mut self, folder: &Path) {
        let key = folder.to_string_lossy().into_owned();
        let recorded = self.recorded(Topic::Install, &key);
        if recorded.unwrap_or_else(|| self.shelf.survey.installs.contains(&key)) {
            self.forget(Topic::Install, key);
        }
    }

    pub fn restore(&mut self, keys: &[SkillKey], removed: &[Removed]) -> Result<Summary> {
        let mut names = Vec::new();
        for key in keys {
            let item = self
                .archived(key)
                .context("it is no longer in the archive")?;
            self.restore_item(item)?;
            names.push(item.candidate.name.to_string());
        }
        for removed in removed {
            let skill = &removed.skill;
            self.restore_item(skill)?;
            if let Some(step) = &removed.lock_entry {
                self.push(step.clone());
            }
            if let Some(record) = &removed.install {
                let folder = skill.origin.to_string_lossy();
                self.record(Topic::Install, folder, record.clone());
            }
            names.push(skill.candidate.name.to_string());
        }
        Ok(Summary::new("restore", "restored", some_of(names)))
    }

    fn restore_item(&mut self, item: &Archived) -> Result<()> {
        let root = item.candidate.root.as_ref().context(NO_ROOT)?;
        if self.is_taken(&item.origin, item.put_back) {
            let origin = self.show(&item.origin);
            return Err(refuse(
                format!(
                    "cannot restore {}: {origin} is there already",
                    item.candidate.name
                ),
                "Archive or remove that one first. Nothing was changed.",
            ));
        }
        self.note_arrival(root, &item.candidate);
        self.push(Step::Move {
            from: item.entry.clone(),
            to: item.origin.clone(),
        });
        // The last skill to leave the archive takes the empty folders with it.
        let archive = archive::folder(root, item.candidate.kind);
        for folder in parent(&item.entry).ancestors() {
            if !folder.starts_with(&archive) {
                break;
            }
            self.push(Step::Prune {
                path: folder.to_owned(),
            });
        }
        Ok(())
    }
}

fn entries_of<'a>(rows: &[&'a Row]) -> HashSet<&'a Path> {
    rows.iter()
        .filter_map(|row| row.candidate.entry.as_deref())
        .collect()
}

impl Draft<'_> {
    /// Credentials are never copied.
    pub fn credentials_note(&self, lock: &Path) -> String {
        let lock = self.show(lock);
        format!("Its entry in {lock} holds credentials, and is left as it is. Change that by hand.")
    }

    /// Takes the skill in `folder` out of its project's lock, or `install` would bring it back.
    pub fn drop_from_lock(&mut self, folder: &Path) {
        let name = leaf(folder);
        let shelf = self.shelf;
        for lock in shelf.survey.project_locks.iter() {
            if parent(&lock.file).join(".claude/skills") != parent(folder) {
                continue;
            }
            let Some(entry) = lock.entry(&name) else {
                continue;
            };
            if entry.has_credentials() {
                self.note(self.credentials_note(&lock.file));
            } else {
                self.push(lock.step(Key::within("skills", &entry.key), None));
            }
        }
    }

    /// From now on the uses that `row` has had so far count for `heir`, which is kept if `row` is.
    /// With `former_self`, the heir is the same skill, and gets its age and its record too.
    pub fn pass_on_history(&mut self, row: &Row, heir: &Identity, former_self: Option<FormerSelf>) {
        let identity = row.identity.to_string();
        let inherited = self.shelf.inputs.lineage.get(&identity);
        let mut predecessors = inherited.cloned().unwrap_or_default();
        predecessors.push(Predecessor {
            identity,
            until: self.shelf.now(),
            former_self,
        });
        self.record(Topic::Formerly, heir.to_string(), json!(predecessors));
        if row.kept {
            self.record(Topic::Keep, heir.to_string(), true);
        }
    }
}
