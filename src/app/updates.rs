//! Holds what was installed, by skillshelf or by the `skills` installer, against its source.

use super::App;
use super::catalog::{Fetched, Shop};
use crate::claude::candidate::{Kind, SKILL_FILE, Scope};
use crate::env::{leaf, parent, real};
use crate::error::refuse;
use crate::plan::{Copy, Update};
use crate::source::bundle::Bundle;
use crate::source::fetch::Watch;
use crate::source::installs::{Lock, Record};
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
    lock: Option<Arc<Lock>>,
    record: Option<(String, Record)>,
    /// The real folders behind its entries in `.claude`, `.agents` and the archive.
    folders: IndexSet<PathBuf>,
    /// Folders of that name in other agents' folders. They may be the installer's copies.
    strangers: IndexSet<PathBuf>,
}

impl App {
    /// The installed skills with these names, or all. It needs the survey.
    pub fn installed(&self, names: &[String]) -> Result<Vec<Installed>> {
        let setup = &self.inputs.setup;
        let records: BTreeMap<String, Record> = decisions::all(&mut self.decisions()?, Topic::Install)?;
        let mut found = Vec::new();
        for (scope, root) in
            [Scope::User, Scope::Project].into_iter().filter_map(|scope| Some((scope, setup.root_for(scope)?)))
        {
            let (lock, folder) =
                (Arc::new(Lock::load(&self.env, scope, setup.project())?), root.dir.join(Kind::Skill.folder()));
            let recorded = records.keys().map(Path::new).filter(|path| parent(path) == folder).map(leaf);
            for name in recorded.chain(lock.entries.iter().map(|entry| entry.name())).collect::<IndexSet<String>>() {
                let entry = folder.join(&name);
                let archived = self
                    .inputs
                    .archive
                    .iter()
                    .rfind(|item| item.origin == entry && !item.put_back)
                    .and_then(|item| item.candidate.real.as_deref())
                    .map(|file| parent(file).to_owned());
                let is_locked = lock.entry(&name).is_some();
                let shared = is_locked.then(|| {
                    if scope == Scope::User { &self.env.home } else { setup.project() }
                        .join(".agents")
                        .join("skills")
                        .join(&name)
                });
                let agents = self
                    .inputs
                    .survey
                    .agents
                    .iter()
                    .filter(|agent| is_locked && agent.scope == scope)
                    .map(|agent| agent.folder.join(&name));
                let settle = |paths: &mut dyn Iterator<Item = PathBuf>| {
                    paths
                        .filter(|path| path.join(SKILL_FILE).is_file())
                        .map(|path| real(&path))
                        .collect::<IndexSet<_>>()
                };
                let key = entry.to_string_lossy().into_owned();
                let is_synced = |path: &PathBuf| {
                    self.inputs
                        .survey
                        .placements
                        .get(path)
                        .is_some_and(|placed| matches!(placed.target, crate::source::agents::Target::Ours(_)))
                };
                found.push(Installed {
                    folders: settle(&mut [Some(entry), archived, shared].into_iter().flatten()),
                    strangers: settle(&mut agents.filter(|path| !is_synced(path))),
                    record: records.get(&key).map(|record| (key, record.clone())),
                    lock: is_locked.then(|| lock.clone()),
                    name,
                    scope,
                });
            }
        }
        found.retain(|skill| !skill.folders.is_empty());
        let answers = |skill: &Installed, query: &String| {
            *query == skill.name
                || *query == format!("{}/{}", skill.scope.as_str(), skill.name)
                || skill.folders.contains(&real(&self.env.locate(query)))
        };
        if let Some(query) = names.iter().find(|query| !found.iter().any(|skill| answers(skill, query))) {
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
                        format!("{query} was not installed by skillshelf or by `skills`, so it has no known source"),
                        "`skillshelf update --dry-run` lists those that were.",
                    ),
                },
            );
        }
        found.retain(|skill| names.is_empty() || names.iter().any(|query| answers(skill, query)));
        Ok(found)
    }
}

impl Shop {
    /// Fetches each source once. Returns the skills that could be compared, and why the others could not.
    pub fn updates(&self, installed: Vec<Installed>, watch: &Watch<'_>) -> (Vec<Update>, Vec<String>) {
        let (mut fetched, mut updates, mut failures) = (Fetched::new(), Vec::new(), Vec::new());
        for skill in installed {
            match self.compare(&skill, &mut fetched, watch).with_context(|| format!("cannot update {}", skill.name)) {
                Ok(update) => updates.push(update),
                Err(error) => failures.push(format!("{error:#}")),
            }
        }
        (updates, failures)
    }

    fn compare(&self, skill: &Installed, fetched: &mut Fetched, watch: &Watch<'_>) -> Result<Update> {
        let locked = skill.lock.as_ref().and_then(|lock| Some((lock, lock.entry(&skill.name)?)));
        // A project's lock is shared, and so the truth. The global one may be left over from an earlier install.
        let locked = locked.filter(|_| skill.scope == Scope::Project || skill.record.is_none());
        let (source, path) = match (locked, &skill.record) {
            (Some((lock, entry)), _) => (entry.source(&self.env, lock)?, entry.skill_path()),
            (None, Some((_, record))) => (
                Source::parse(&record.source, &self.env, &self.env.cwd)?.with_reference(record.reference.clone())?,
                Some(record.skill_path.as_str()),
            ),
            (None, None) => bail!("it has no known source"),
        };
        let package = self.again(&source, path, &skill.name, fetched, watch)?;
        if let Some(flaw) = &package.study.bundle.flaw {
            bail!("in its source, {flaw}");
        }
        let new = package.study.bundle.contents()?;
        let hashes: Vec<&str> = locked
            .and_then(|(_, entry)| entry.hash())
            .into_iter()
            .chain(skill.record.as_ref().map(|(_, record)| record.hash.as_str()))
            .collect();
        let (mut copies, mut diff) = (Vec::new(), String::new());
        for folder in skill.folders.union(&skill.strangers) {
            let bundle = Bundle::read(folder);
            let contents = bundle.contents()?;
            let changes = contents.diff(&new);
            let is_pristine = bundle.flaw.is_none() && hashes.iter().any(|hash| contents.matches(hash, Some(&new)));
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
        let tree =
            package.checkout.revision.trees.get(&*parent(package.skill_path().as_ref()).to_string_lossy()).cloned();
        let is_new = |hash: &&str| new.matches(hash, None) || new.copy_hash() == *hash || tree.as_deref() == Some(hash);
        let behind = !hashes.first().is_some_and(is_new) || copies.iter().any(|copy| !copy.current && !copy.edited);
        let (lock, record) = (locked.map(|(lock, _)| lock.clone()), skill.record.as_ref().map(|(key, _)| key.clone()));
        Ok(Update { name: skill.name.clone(), package, copies, behind, diff, lock, record })
    }
}
