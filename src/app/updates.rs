//! Holds what was installed, by skillshelf or by the `skills` installer, against its source.

use super::App;
use super::catalog::{Fetched, Fetcher};
use crate::env::{leaf, parent, real};
use crate::error::refuse;
use crate::plan::{Copy, Update};
use crate::shelf::survey::Survey;
use crate::skill::candidate::{Kind, SKILL_FILE, Scope};
use crate::source::agents::Target;
use crate::source::bundle::Bundle;
use crate::source::fetch::FetchControl;
use crate::source::installs::{InstallLock, InstallRecord, LockEntry};
use crate::source::spec::Source;
use crate::store::decisions::{self, Topic};
use anyhow::{Context, Result, bail};
use indexmap::IndexSet;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Installed {
    name: String,
    scope: Scope,
    lock: Option<Arc<InstallLock>>,
    record: Option<(String, InstallRecord)>,
    /// The real folder behind its entry in `.claude` or the archive, or else in `.agents`.
    folders: IndexSet<PathBuf>,
    /// Folders of that name in other agents' folders. They may be the installer's copies.
    strangers: IndexSet<PathBuf>,
}

impl App {
    /// The installed skills with these names, or all.
    pub fn installed(&self, survey: &Survey, names: &[String]) -> Result<Vec<Installed>> {
        let setup = &self.inputs.setup;
        let records: BTreeMap<String, InstallRecord> =
            decisions::all(&mut self.decisions()?, Topic::Install)?;
        let mut found = Vec::new();
        for (scope, root) in [Scope::User, Scope::Project]
            .into_iter()
            .filter_map(|scope| Some((scope, setup.root_for(scope)?)))
        {
            let (lock, folder) = (
                Arc::new(InstallLock::load(&self.env, scope, setup.project())?),
                root.dir.join(Kind::Skill.folder()),
            );
            let recorded = records
                .keys()
                .map(Path::new)
                .filter(|path| parent(path) == folder)
                .map(leaf);
            for name in recorded
                .chain(lock.entries.iter().map(|entry| entry.name()))
                .collect::<IndexSet<String>>()
            {
                let entry = folder.join(&name);
                let archived = self
                    .inputs
                    .archive
                    .iter()
                    .rfind(|item| item.origin == entry && !item.put_back)
                    .and_then(|item| item.candidate.real.as_deref())
                    .map(|file| parent(file).to_owned());
                let base = if scope == Scope::User {
                    &self.env.home
                } else {
                    setup.project()
                };
                let shared = base.join(".agents").join("skills").join(&name);
                let key = entry.to_string_lossy().into_owned();
                let (mut folders, mut record) = (
                    settle([entry].into_iter().chain(archived)),
                    records.get(&key),
                );
                let mut locked = lock.entry(&name);
                if let (Some(entry), Some(own)) = (locked, record) {
                    let origin = |source: Result<Source>| source.ok().map(|source| source.label());
                    if origin(entry.source(&self.env, &lock)) != origin(own.origin(&self.env)) {
                        // A project's lock is shared, and so the truth. The global one may be left over.
                        match scope == Scope::Project || describes(entry, own, &folders, &shared) {
                            true => record = None,
                            false => locked = None,
                        }
                    }
                }

                let is_synced = |path: &PathBuf| {
                    survey
                        .placements
                        .get(path)
                        .is_some_and(|placed| matches!(placed.target, Target::Ours(_)))
                };
                let others = survey
                    .agents
                    .iter()
                    .filter(|agent| agent.scope == scope)
                    .map(|agent| agent.folder.join(&name));
                let strangers = settle(
                    others
                        .chain([shared.clone()])
                        .filter(|path| locked.is_some() && !is_synced(path)),
                );
                if folders.is_empty() && locked.is_some() {
                    folders = settle([shared]);
                }
                let (record, lock) = (
                    record.map(|record| (key, record.clone())),
                    locked.map(|_| lock.clone()),
                );
                found.push(Installed {
                    name,
                    scope,
                    lock,
                    record,
                    folders,
                    strangers,
                });
            }
        }
        found.retain(|skill| !skill.folders.is_empty());
        let answers = |skill: &Installed, query: &String| {
            *query == skill.name
                || *query == format!("{}/{}", skill.scope.as_str(), skill.name)
                || skill.folders.contains(&real(&self.env.locate(query)))
        };
        if let Some(query) = names
            .iter()
            .find(|query| !found.iter().any(|skill| answers(skill, query)))
        {
            let shelf = self.shelf();
            return Err(
                match shelf
                    .find(query, crate::shelf::lookup::Copies::Winner)
                    .ok()
                    .and_then(|row| row.candidate.plugin.clone())
                    .or(shelf.find_plugin(query).ok())
                {
                    Some(id) => refuse(
                        format!("{query} comes with a plugin, which Claude Code updates"),
                        format!("claude plugin update {id}"),
                    ),
                    None => refuse(
                        format!(
                            "{query} was not installed by skillshelf or by `skills`, so it has no known source"
                        ),
                        "`skillshelf update --dry-run` lists those that were.",
                    ),
                },
            );
        }
        found.retain(|skill| names.is_empty() || names.iter().any(|query| answers(skill, query)));
        Ok(found)
    }
}

/// The real folders behind those of `paths` that hold a skill.
fn settle(paths: impl IntoIterator<Item = PathBuf>) -> IndexSet<PathBuf> {
    paths
        .into_iter()
        .filter(|path| path.join(SKILL_FILE).is_file())
        .map(|path| real(&path))
        .collect()
}

/// Whether what is there now came from the installer: it is not what skillshelf recorded, and it is that tool's `shared`
/// folder or has the entry's hash.
fn describes(
    entry: &LockEntry,
    own: &InstallRecord,
    folders: &IndexSet<PathBuf>,
    shared: &Path,
) -> bool {
    folders.iter().all(|folder| {
        let contents = Bundle::read(folder).contents();
        let has = |hash: &str| {
            contents
                .as_ref()
                .is_ok_and(|contents| contents.matches(hash, None))
        };
        !has(&own.hash) && (*folder == real(shared) || entry.hash().is_some_and(has))
    })
}

impl Fetcher {
    /// Fetches each source once. Returns the skills that could be compared, and why the others could not.
    pub fn updates(
        &self,
        installed: Vec<Installed>,
        watch: &FetchControl<'_>,
    ) -> (Vec<Update>, Vec<String>) {
        let (mut fetched, mut updates, mut failures) = (Fetched::new(), Vec::new(), Vec::new());
        for skill in installed {
            match self
                .compare(&skill, &mut fetched, watch)
                .with_context(|| format!("cannot update {}", skill.name))
            {
                Ok(update) => updates.push(update),
                Err(error) => failures.push(format!("{error:#}")),
            }
        }
        (updates, failures)
    }

    fn compare(
        &self,
        skill: &Installed,
        fetched: &mut Fetched,
        watch: &FetchControl<'_>,
    ) -> Result<Update> {
        let locked = skill
            .lock
            .as_ref()
            .and_then(|lock| Some((lock, lock.entry(&skill.name)?)));
        let (source, path) = match (locked, &skill.record) {
            (Some((lock, entry)), _) => (entry.source(&self.env, lock)?, entry.skill_path()),
            (None, Some((_, record))) => {
                (record.origin(&self.env)?, Some(record.skill_path.as_str()))
            }
            (None, None) => bail!("it has no known source"),
        };
        let package = self.again(&source, path, &skill.name, fetched, watch)?;
        if let Some(flaw) = package
            .candidate
            .fault
            .as_ref()
            .map(|fault| fault.reason())
            .or(package
                .analysis
                .bundle
                .flaw
                .as_ref()
                .map(ToString::to_string))
        {
            bail!("in its source, {flaw}");
        }
        let new = package.analysis.bundle.contents()?;
        let hashes: Vec<&str> = locked
            .and_then(|(_, entry)| entry.hash())
            .into_iter()
            .chain(
                skill
                    .record
                    .as_ref()
                    .map(|(_, record)| record.hash.as_str()),
            )
            .collect();
        let (mut copies, mut diff) = (Vec::new(), String::new());
        for folder in skill.folders.union(&skill.strangers) {
            let bundle = Bundle::read(folder);
            let contents = bundle.contents()?;
            let changes = contents.diff(&new);
            let is_pristine = bundle.flaw.is_none()
                && hashes.iter().any(|hash| contents.matches(hash, Some(&new)));
            if is_pristine || skill.folders.contains(folder) {
                copies.push(Copy {
                    folder: folder.clone(),
                    current: changes.is_empty(),
                    edited: !is_pristine && !changes.is_empty(),
                    has_git: bundle.has_git,
                });
                diff = if diff.is_empty() { changes } else { diff };
            }
        }
        let tree = package
            .checkout
            .revision
            .trees
            .get(&*parent(package.skill_path().as_ref()).to_string_lossy())
            .cloned();
        let is_new = |hash: &&str| {
            new.matches(hash, None) || new.copy_hash() == *hash || tree.as_deref() == Some(hash)
        };
        let behind = !hashes.first().is_some_and(is_new)
            || copies.iter().any(|copy| !copy.current && !copy.edited);
        let (lock, record) = (
            locked.map(|(lock, _)| lock.clone()),
            skill.record.as_ref().map(|(key, _)| key.clone()),
        );
        Ok(Update {
            name: skill.name.clone(),
            package,
            copies,
            behind,
            diff,
            lock,
            record,
        })
    }
}
