//! Finds where the user's skills came from: an install source, or a git repository around them.
//!
//! The first frame needs this, so it runs no git and looks at each folder once.

use crate::agent::setup::Setup;
use crate::change::archive::Archived;
use crate::disk;
use crate::env::{Env, leaf, parent};
use crate::repo::Repo;
use crate::shelf::pack::{Origins, Pack, PackKind};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::identity::SkillKey;
use crate::source::installs::{InstallLock, InstallRecord, LockEntry};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// `records` are skillshelf's own, by the folder that each skill was installed in.
pub fn find(
    setup: &Setup,
    archive: &[Archived],
    records: &BTreeMap<String, InstallRecord>,
) -> Origins {
    let mut locked = locked_sources(setup, Scope::User);
    locked.extend(locked_sources(setup, Scope::Project));
    let mut repositories = Repositories::of(setup);

    let mut origins = Origins::default();
    let on_shelf = setup.candidates.iter().map(|it| (it, it.entry.as_ref()));
    // An archived skill is locked and recorded under the place that it came from.
    let archived = archive.iter().map(|it| (&it.candidate, Some(&it.origin)));
    for (candidate, entry) in on_shelf.chain(archived) {
        if !candidate.scope.is_own() {
            continue;
        }
        let source = entry.and_then(|entry| install_source(candidate, entry, &locked, records));
        if let Some(pack) = source.or_else(|| repositories.holding(candidate)) {
            origins.insert(SkillKey::of(candidate), pack);
        }
    }
    origins
}

/// The source of each skill in the `skills` installer's lock, by its place in the skills folder.
fn locked_sources(setup: &Setup, scope: Scope) -> FxHashMap<PathBuf, Arc<Pack>> {
    let mut sources = FxHashMap::default();
    let Some(root) = setup.root_for(scope) else {
        return sources;
    };
    // `check` reports a lock that cannot be read. Without it the skills are only listed apart.
    let Ok(lock) = InstallLock::load(&setup.env, scope, setup.project()) else {
        return sources;
    };
    let skills_folder = root.dir.join(Kind::Skill.folder());
    for entry in &lock.entries {
        if let Some(pack) = locked_source(&setup.env, &lock, entry) {
            sources.insert(skills_folder.join(entry.name()), Arc::new(pack));
        }
    }
    sources
}

fn locked_source(env: &Env, lock: &InstallLock, entry: &LockEntry) -> Option<Pack> {
    let fields = &entry.value;
    let stated = fields["source"].as_str().or(fields["sourceUrl"].as_str())?;
    if fields["sourceType"] == "local" {
        let folder = env.locate_from(parent(&lock.file), stated.as_ref());
        return Some(local_source(&folder));
    }
    remote_source(stated)
}

fn install_source(
    candidate: &Candidate,
    entry: &Path,
    locked: &FxHashMap<PathBuf, Arc<Pack>>,
    records: &BTreeMap<String, InstallRecord>,
) -> Option<Arc<Pack>> {
    let in_lock = locked.get(entry).cloned();
    let Some(record) = records.get(&*entry.to_string_lossy()) else {
        return in_lock;
    };
    // The user's lock can be left over from a deleted skill, unless the installer's link is still there.
    if in_lock.is_some() && (candidate.scope == Scope::Project || candidate.link.is_some()) {
        return in_lock;
    }
    let folder = Path::new(&record.source);
    if folder.is_absolute() {
        return Some(Arc::new(local_source(folder)));
    }
    remote_source(&record.source).map(Arc::new)
}

fn local_source(folder: &Path) -> Pack {
    Pack {
        name: leaf(folder),
        kind: PackKind::Source(folder.display().to_string()),
    }
}

/// Named `owner/repo`, so that every way to spell one repository gives one pack.
fn remote_source(stated: &str) -> Option<Pack> {
    // Credentials stand before an `@` or in the query, and must not become part of a name.
    let address = stated.split(['?', '#']).next()?;
    let is_npm_scope = address.starts_with('@');
    let address = match address.rsplit_once('@') {
        Some((_, after)) if !is_npm_scope => after,
        _ => address,
    };
    let address = address.rsplit("://").next()?;
    let address = address.trim_end_matches('/').trim_end_matches(".git");
    let parts: Vec<&str> = address.split(['/', ':']).collect();
    let name = parts[parts.len().saturating_sub(2)..].join("/");
    if name.is_empty() {
        return None;
    }
    let kind = PackKind::Source(name.clone());
    Some(Pack { name, kind })
}

struct Repositories<'a> {
    setup: &'a Setup,
    by_folder: FxHashMap<&'a Path, Option<Arc<Pack>>>,
    /// The skills' own folders that are no repository.
    plain_folders: FxHashSet<&'a Path>,
}

impl<'a> Repositories<'a> {
    /// Most of the folders to look into are the skills' own, so that is done in parallel.
    fn of(setup: &'a Setup) -> Repositories<'a> {
        let own = setup
            .candidates
            .par_iter()
            .filter(|skill| skill.scope.is_own());
        let folders = own.filter_map(|skill| skill.real.as_deref().map(parent));
        Repositories {
            setup,
            by_folder: FxHashMap::default(),
            plain_folders: folders.filter(|folder| !is_repository(folder)).collect(),
        }
    }

    fn holding(&mut self, candidate: &'a Candidate) -> Option<Arc<Pack>> {
        self.around(parent(candidate.real.as_deref()?))
    }

    /// The pack of the nearest repository at or above `folder`.
    fn around(&mut self, folder: &'a Path) -> Option<Arc<Pack>> {
        // A home that is kept in git does not make one pack of all that is in it.
        if folder == self.setup.env.real_home {
            return None;
        }
        if let Some(known) = self.by_folder.get(folder) {
            return known.clone();
        }
        let pack = if !self.plain_folders.contains(folder) && is_repository(folder) {
            self.unless_project(folder)
        } else {
            self.around(folder.parent()?)
        };
        self.by_folder.insert(folder, pack.clone());
        pack
    }

    fn unless_project(&self, root: &Path) -> Option<Arc<Pack>> {
        let repo = Repo::around(root)?;
        let project = self.setup.repo.as_ref();
        if project.is_some_and(|project| project.main == repo.main) {
            return None;
        }
        Some(Arc::new(Pack {
            name: leaf(root),
            kind: PackKind::Repository(root.to_owned()),
        }))
    }
}

fn is_repository(folder: &Path) -> bool {
    disk::taken(&folder.join(".git"))
}

#[cfg(test)]
mod tests {
    use super::remote_source;

    #[test]
    fn every_spelling_of_a_repository_has_one_name_and_no_secret() {
        for stated in [
            "acme/kit",
            "gitlab:acme/kit",
            "https://github.com/acme/kit.git",
            "https://ann:hunter2@example.invalid/acme/kit/?token=hunter2",
            "git@example.invalid:acme/kit.git#v2",
        ] {
            assert_eq!(remote_source(stated).unwrap().name, "acme/kit", "{stated}");
        }
        let short = remote_source("https://hunter2@example.invalid/kit");
        assert_eq!(short.unwrap().name, "example.invalid/kit");
    }
}
