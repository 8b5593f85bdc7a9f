//! Compares each installed skill with its source as that is now.

mod installed;

pub use installed::Installed;

use super::catalog::{Checkouts, Fetcher, contents_of};
use crate::disk;
use crate::env::parent;
use crate::plan::{InstalledCopy, Package, Update};
use crate::shelf::survey::{Drift, Survey};
use crate::skill::candidate::Kind;
use crate::source::bundle::{Contents, Installation, Swap};
use crate::source::fetch::FetchControl;
use anyhow::{Context, Result, bail};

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
        let package = match skill.plugin() {
            Some(id) => self.original_in_plugin(id, &skill.name_in_source(), skill.kind)?,
            None => {
                let (source, path) = skill.origin(&self.env)?;
                self.refetch(
                    &source,
                    path,
                    &skill.name,
                    &skill.name_in_source(),
                    checkouts,
                )?
            }
        };
        if let Some(defect) = package.defect() {
            bail!("in its source, {defect}");
        }
        let latest = contents_of(&package)?;
        let installation = Installation {
            hashes: skill.recorded_hashes(),
            files: skill.recorded_files(),
            latest: &package.analysis.bundle,
            latest_contents: &latest,
            name: &skill.name,
            name_in_source: package
                .candidate
                .doc
                .as_ref()
                .and_then(|doc| doc.name.as_deref()),
        };

        let (copies, diff) = compare_copies(skill, &installation)?;
        let source_is_unchanged = match skill.recorded_hashes().first() {
            Some(hash) => is_hash_of(hash, &package, &latest),
            None => false,
        };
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

/// Whether a skill is behind and has to be left as it is.
pub fn is_any_held_back(updates: &[Update], force: bool) -> bool {
    updates
        .iter()
        .any(|update| update.behind && update.obstacle(force).is_some())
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
        let copy = match skill.kind {
            Kind::Skill => installation.examine(folder)?,
            Kind::Command | Kind::Workflow | Kind::Subagent => {
                installation.examine_command(folder)?
            }
        };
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

/// Whether a recorded hash is that of the package. It may be a hash of the source's files, of a
/// copy of them, or git's own hash of the folder.
fn is_hash_of(hash: &str, package: &Package, contents: &Contents) -> bool {
    if contents.matches(hash, None) || contents.copy_hash() == hash {
        return true;
    }
    let skill_path = package.skill_path();
    let folder = parent(skill_path.as_ref()).to_string_lossy();
    let tree = package.checkout.revision.trees.get(&*folder);
    tree.is_some_and(|tree| tree == hash)
}
