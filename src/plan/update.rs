//! Brings installed skills up to what their sources hold now.

use super::draft::Draft;
use super::install::Package;
use crate::change::Step;
use crate::env::parent;
use crate::source::installs::InstallLock;
use crate::words::{some_of, tokens};
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;

/// An installed skill beside what its source holds now.
#[derive(Clone, Debug)]
pub struct Update {
    pub name: String,
    pub package: Package,
    /// The real folders that hold it.
    pub copies: Vec<Copy>,
    pub behind: bool,
    pub diff: String,
    pub lock: Option<Arc<InstallLock>>,
    /// The key of skillshelf's own record of it.
    pub record: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Copy {
    pub folder: PathBuf,
    pub edited: bool,
    pub current: bool,
    pub has_git: bool,
}

impl Update {
    pub fn state(&self) -> &'static str {
        match (self.copies.iter().any(|copy| copy.edited), self.behind) {
            (true, _) => "modified",
            (false, true) => "behind",
            (false, false) => "current",
        }
    }

    /// Why it is left as it is, although it is behind.
    pub fn obstacle(&self, force: bool) -> Option<&'static str> {
        let stale = || self.copies.iter().filter(|copy| !copy.current);
        match (
            stale().any(|copy| copy.has_git),
            stale().any(|copy| copy.edited) && !force,
        ) {
            (true, _) => Some("its folder has its own .git, so update it with git"),
            (false, true) => {
                Some("it was modified here; --force replaces it, and undo brings it back")
            }
            (false, false) => None,
        }
    }
}

impl Draft<'_> {
    pub fn update(&mut self, updates: &[Update], force: bool) -> Result<String> {
        let mut names = Vec::new();
        for update in updates.iter().filter(|update| {
            update.behind || (force && update.copies.iter().any(|copy| !copy.current))
        }) {
            let (package, name) = (&update.package, &update.name);
            if let Some(why) = update.obstacle(force) {
                self.note(format!("{name} is left as it is: {why}."));
                continue;
            }
            for copy in update.copies.iter().filter(|copy| !copy.current) {
                self.steps.extend([
                    Step::Trash {
                        path: copy.folder.clone(),
                    },
                    Step::Create {
                        path: copy.folder.clone(),
                        content: package.content()?,
                    },
                ]);
                for candidate in self.shelf.setup().candidates.iter().filter(|candidate| {
                    candidate
                        .real
                        .as_ref()
                        .is_some_and(|real| parent(real) == copy.folder)
                }) {
                    let [was, is] = [candidate, &package.candidate]
                        .map(|side| tokens(self.shelf.body_tokens(side).unwrap_or(0)));
                    self.notes.extend(
                        (was != is)
                            .then(|| format!("{name} goes from {was} to {is} tokens when run.")),
                    );
                }
            }
            let entry = update
                .lock
                .as_ref()
                .map(|lock| package.lock_entry(self, lock, name, false));
            self.steps.extend(
                entry.into_iter().flatten().chain(
                    update
                        .record
                        .clone()
                        .map(|key| package.record(key))
                        .transpose()?,
                ),
            );
            self.introduce(package);
            names.push(name);
        }
        self.ask(format!("Update {}?", some_of(&names)));
        Ok(format!("update {}", some_of(names)))
    }
}
