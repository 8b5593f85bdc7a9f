//! Brings installed skills up to what their sources hold now.

use super::draft::Draft;
use super::{Note, Package, PackageNote, Question, Rejection, Summary};
use crate::change::{Content, Step};
use crate::env::parent;
use crate::skill::candidate::SKILL_FILE;
use crate::skill::name_field::NameEdit;
use crate::source::bundle::Swap;
use crate::source::installs::InstallLock;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An installed skill beside what its source holds now.
#[derive(Clone, Debug)]
pub struct Update {
    pub name: String,
    pub package: Package,
    pub copies: Vec<InstalledCopy>,
    pub behind: bool,
    pub diff: String,
    pub lock: Option<Arc<InstallLock>>,
    /// The key of skillshelf's own record of it.
    pub record: Option<String>,
}

/// One of the real folders that hold an installed skill.
#[derive(Clone, Debug)]
pub struct InstalledCopy {
    /// For a command, its file.
    pub folder: PathBuf,
    /// Whether it differs both from what was installed and from the source.
    pub edited: bool,
    /// Whether it equals the source.
    pub current: bool,
    pub has_git: bool,
    /// The files and folders that the user added. They are no edits, and they stay.
    pub added: Vec<String>,
    /// How to update it around those. Without any, the whole folder is replaced.
    pub swap: Option<Swap>,
    /// What gives the source's `SKILL.md` the name that this copy was renamed to.
    pub name_edit: Option<NameEdit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateState {
    Modified,
    Behind,
    Current,
}

/// Why a skill is left as it is, although it is behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateObstacle {
    /// Replacing its folder would take its repository too.
    OwnRepository,
    Modified,
}

impl Update {
    pub fn state(&self) -> UpdateState {
        if self.copies.iter().any(|copy| copy.edited) {
            UpdateState::Modified
        } else if self.behind {
            UpdateState::Behind
        } else {
            UpdateState::Current
        }
    }

    pub fn obstacle(&self, force: bool) -> Option<UpdateObstacle> {
        if self.stale_copies().any(|copy| copy.has_git) {
            Some(UpdateObstacle::OwnRepository)
        } else if !force && self.stale_copies().any(|copy| copy.edited) {
            Some(UpdateObstacle::Modified)
        } else {
            None
        }
    }

    /// What the user added to any of its copies.
    pub fn added(&self) -> BTreeSet<&str> {
        let added = self.copies.iter().flat_map(|copy| &copy.added);
        added.map(String::as_str).collect()
    }

    fn stale_copies(&self) -> impl Iterator<Item = &InstalledCopy> {
        self.copies.iter().filter(|copy| !copy.current)
    }
}

impl Draft<'_> {
    pub fn update(&mut self, updates: &[Update], force: bool) -> Result<Summary, Rejection> {
        let mut names = Vec::new();
        for update in updates {
            // `force` also reverts the edits to a skill whose source has not moved.
            let reverts_edits = force && update.stale_copies().next().is_some();
            if !update.behind && !reverts_edits {
                continue;
            }
            let name = update.name.clone();
            if let Some(obstacle) = update.obstacle(force) {
                self.note(Note::Package(name, PackageNote::NotUpdated(obstacle)));
            } else {
                self.update_skill(update)?;
                names.push(name);
            }
        }
        self.ask(Question::Update(names.clone()));
        Ok(Summary::Update(names))
    }

    fn update_skill(&mut self, update: &Update) -> Result<(), Rejection> {
        let package = &update.package;
        for copy in update.stale_copies() {
            self.replace(copy, package)?;
            if let Some(edit) = &copy.name_edit {
                self.edit_name(&copy.folder.join(SKILL_FILE), edit);
            }
            self.note_body_tokens(update, &copy.folder);
        }
        if let Some(lock) = &update.lock {
            for step in package.lock_steps(self.shelf.env(), lock, &update.name, None) {
                self.push(step);
            }
        }
        if let Some(key) = &update.record {
            self.push(package.record_step(key.clone())?);
        }
        self.note_risks(package);
        Ok(())
    }

    fn replace(&mut self, copy: &InstalledCopy, package: &Package) -> Result<(), Rejection> {
        let content = package.content()?;
        let Some(swap) = &copy.swap else {
            self.trash(&copy.folder);
            let path = copy.folder.clone();
            self.push(Step::Create { path, content });
            return Ok(());
        };
        for path in &swap.outgoing {
            self.trash(&copy.folder.join(path));
        }
        for path in &swap.incoming {
            let from = package.analysis.bundle.folder.join(path);
            self.push(Step::Create {
                path: copy.folder.join(path),
                content: Content::File { from },
            });
        }
        Ok(())
    }

    fn note_body_tokens(&mut self, update: &Update, folder: &Path) {
        let shelf = self.shelf;
        let after = shelf.body_tokens(&update.package.candidate).unwrap_or(0);
        for row in shelf.skills() {
            if row.candidate.real.as_deref().map(parent) == Some(folder) {
                let before = shelf.body_tokens(&row.candidate).unwrap_or(0);
                let note = PackageNote::BodyTokens { before, after };
                self.note(Note::Package(update.name.clone(), note));
            }
        }
    }
}
