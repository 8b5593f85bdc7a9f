//! Where a skill came from follows it, in skillshelf's record and in the installer's lock, so that
//! `update` still finds it.

use super::{LockTie, MoveNote, MoveRefusal, Route, SourceNote, Ties};
use crate::change::{Key, Step};
use crate::env::{leaf, parent};
use crate::plan::draft::Draft;
use crate::plan::{Note, Rejection};
use crate::source::installs::LockTransfer;
use crate::source::repository::folder_name;
use crate::store::decisions::Topic;
use std::path::Path;

impl Draft<'_> {
    pub(super) fn carry_source(&mut self, route: &Route, ties: &Ties) -> Result<(), Rejection> {
        let new_key = route.new_entry().to_string_lossy();
        let mut record = ties.install.clone();
        if record.is_some() {
            self.forget(Topic::Install, &route.from.to_string_lossy());
        }
        if route.before.kind != route.after.kind && record.take().is_some() {
            self.note_source(route, SourceNote::SourceForgotten);
        }
        // A record that a deleted skill has left at the new place is not this one's.
        if record.is_some() || self.shelf.survey.installs.contains(&*new_key) {
            self.push(Step::Record {
                topic: Topic::Install,
                key: new_key.into_owned(),
                value: record,
            });
        }
        match &ties.lock {
            Some(lock) => self.carry_lock_entry(route, lock),
            None => Ok(()),
        }
    }

    fn carry_lock_entry(&mut self, route: &Route, lock: &LockTie) -> Result<(), Rejection> {
        let name = route.after.name.to_string();
        if lock.entry.has_credentials() {
            self.note_source(route, SourceNote::LockHasSecret(lock.from.file.clone()));
            self.ask_first(route);
            return Ok(());
        }
        if lock.to.entry(&name).is_some() {
            let lock = lock.to.file.clone();
            return Err(MoveRefusal::LockHasName { name, lock }.into());
        }
        let folder = folder_name(&name);
        if route.is_rename() && folder != name {
            return Err(MoveRefusal::NotALockName { name, folder }.into());
        }

        let transfer = LockTransfer {
            entry: &lock.entry,
            to: &lock.to,
            new_name: route.is_rename().then_some(&name),
            stated_name: route.outdated_name_field(),
            hash: lock.hash.as_deref(),
        };
        for step in lock.from.steps_to_transfer(self.shelf.env(), &transfer) {
            self.push(step);
        }
        if lock.to.file != lock.from.file {
            self.note_source(route, SourceNote::ChangesLock(lock.to.file.clone()));
        }
        if route.before.link.is_some()
            && let Some(folder) = route.before.real.as_deref().map(parent)
            && parent(folder).ends_with(".agents/skills")
        {
            self.note_source(route, SourceNote::InstallerCopyStays(folder.to_owned()));
        }
        Ok(())
    }

    /// Takes the skill in `folder` out of its project's lock, or `install` would bring it back.
    pub(in crate::plan) fn drop_from_lock(&mut self, folder: &Path) {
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
                let note = MoveNote::Source(SourceNote::LockHasSecret(lock.file.clone()));
                self.note(Note::Move(name.clone(), note));
            } else {
                self.push(lock.step(Key::within("skills", &entry.key), None));
            }
        }
    }

    fn note_source(&mut self, route: &Route, note: SourceNote) {
        self.note_move(route, MoveNote::Source(note));
    }
}
