//! Brings installed skills up to what their sources hold now.

use super::installed::Installed;
use super::package::Package;
use super::{Checkouts, Fetcher, contents_of};
use crate::disk;
use crate::env::parent;
use crate::features::plan::Summary;
use crate::features::plan::draft::Draft;
use crate::shelf::survey::{Drift, Survey};
use crate::skill::candidate::SKILL_FILE;
use crate::skill::name_field::NameEdit;
use crate::source::bundle::{Installation, Swap};
use crate::source::fetch::FetchControl;
use crate::source::installs::InstallLock;
use crate::store::step::{Content, Step};
use crate::words::{some_of, tokens};
use anyhow::{Context, Result, bail};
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

impl Update {
    /// How it stands, in the list and in its JSON.
    pub fn state(&self) -> &'static str {
        if self.copies.iter().any(|copy| copy.edited) {
            "modified"
        } else if self.behind {
            "behind"
        } else {
            "current"
        }
    }

    /// Why it is left as it is, even if it is behind.
    pub fn obstacle(&self, force: bool) -> Option<&'static str> {
        if self.stale_copies().any(|copy| copy.has_git) {
            // Replacing its folder would take its repository too.
            Some("its folder has its own .git, so update it with git")
        } else if !force && self.stale_copies().any(|copy| copy.edited) {
            Some("it was modified here; --force replaces it, and undo brings it back")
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
    pub fn update(&mut self, updates: &[Update], force: bool) -> Result<Summary> {
        let mut names = Vec::new();
        for update in updates {
            // `force` also reverts the edits to a skill whose source has not moved.
            let reverts_edits = force && update.stale_copies().next().is_some();
            if !update.behind && !reverts_edits {
                continue;
            }
            let name = update.name.clone();
            if let Some(obstacle) = update.obstacle(force) {
                self.note(format!("{name} is left as it is: {obstacle}."));
            } else {
                self.update_skill(update)?;
                names.push(name);
            }
        }
        let names = some_of(names);
        self.ask(format!("Update {names}?"));
        Ok(Summary::new("update", "updated", names))
    }

    fn update_skill(&mut self, update: &Update) -> Result<()> {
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

    fn replace(&mut self, copy: &InstalledCopy, package: &Package) -> Result<()> {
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
        let after = tokens(shelf.body_tokens(&update.package.candidate).unwrap_or(0));
        for row in shelf.skills() {
            if row.candidate.real.as_deref().map(parent) == Some(folder) {
                let before = tokens(shelf.body_tokens(&row.candidate).unwrap_or(0));
                // A change may be too small to show in rounded figures.
                if before != after {
                    self.note(format!(
                        "{} goes from {before} to {after} tokens when run.",
                        update.name
                    ));
                }
            }
        }
    }
}

impl Fetcher {
    /// Returns the skills that could be compared, and why the others could not.
    pub fn updates(
        &self,
        installed: Vec<Installed>,
        control: &FetchControl<'_>,
    ) -> (Vec<Update>, Vec<String>) {
        let mut checkouts = Checkouts::new(&self.env, control);
        let mut updates = Vec::new();
        let mut failures = Vec::new();
        for skill in installed {
            let update = self.update_of(&skill, &mut checkouts);
            match update.with_context(|| format!("cannot update {}", skill.name)) {
                Ok(update) => updates.push(update),
                Err(error) => failures.push(format!("{error:#}")),
            }
        }
        (updates, failures)
    }

    fn update_of(&self, skill: &Installed, checkouts: &mut Checkouts<'_>) -> Result<Update> {
        let name_in_source = skill.name_in_source();
        let package = match skill.plugin() {
            Some(id) => self.original_in_plugin(id, &name_in_source, skill.kind)?,
            None => {
                let (source, path) = skill.origin(&self.env)?;
                self.refetch(&source, path, &skill.name, &name_in_source, checkouts)?
            }
        };
        if let Some(defect) = package.defect() {
            bail!("in its source, {defect}");
        }
        let latest = contents_of(&package)?;
        let doc = package.candidate.doc.as_ref();
        let installation = Installation {
            hashes: skill.recorded_hashes(),
            files: skill.recorded_files(),
            latest: &package.analysis.bundle,
            latest_contents: &latest,
            name: &skill.name,
            name_in_source: doc.and_then(|doc| doc.name.as_deref()),
        };

        let (copies, diff) = compare_copies(skill, &installation)?;
        // The hash may be of the source's files, of a copy of them, or git's own of the folder.
        let source_is_unchanged = skill.recorded_hashes().first().is_some_and(|&hash| {
            latest.matches(hash, None)
                || latest.copy_hash() == hash
                || package.tree_id() == Some(hash)
        });
        let has_stale_copy = copies.iter().any(|copy| !copy.current && !copy.edited);
        Ok(Update {
            name: skill.name.clone(),
            package,
            copies,
            behind: !source_is_unchanged || has_stale_copy,
            diff,
            lock: skill.lock.clone(),
            record: skill.record_key(),
        })
    }
}

/// The ids of the plugins that are behind. Only Claude Code can update them.
pub fn plugins_behind(survey: &Survey) -> Vec<&str> {
    let mut ids = Vec::new();
    for drift in survey.drifts.iter() {
        if let Drift::Behind { id, .. } = drift {
            ids.push(id.as_str());
        }
    }
    ids
}

/// The folders that an update would replace, and the diff of the first one that differs.
fn compare_copies(
    skill: &Installed,
    installation: &Installation<'_>,
) -> Result<(Vec<InstalledCopy>, String)> {
    let mut copies = Vec::new();
    let mut first_diff = String::new();
    for folder in skill.folders.union(&skill.possible_copies) {
        let copy = installation.examine(skill.kind, folder)?;
        // In another agent's folder, only the hash shows that this is the same skill.
        if !copy.is_unedited && !skill.folders.contains(folder) {
            continue;
        }
        let diff = copy.contents.diff(installation.latest_contents);
        let current = diff.is_empty();
        let mut swap = None;
        if !current && !copy.added.is_empty() {
            swap = Some(Swap::plan(folder, &copy.added, installation.latest)?);
        }
        let mut name_edit = None;
        if copy.is_renamed {
            name_edit = installation.latest_contents.name_edit(&skill.name);
        }
        copies.push(InstalledCopy {
            folder: folder.clone(),
            current,
            edited: !copy.is_unedited && !current,
            has_git: disk::taken(&folder.join(".git")),
            added: copy.added,
            name_edit,
            swap,
        });
        if first_diff.is_empty() {
            first_diff = diff;
        }
    }
    Ok((copies, first_diff))
}
