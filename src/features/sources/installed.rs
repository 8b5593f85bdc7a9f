//! Finds the skills that skillshelf or the `skills` installer installed, and where they lie now.

use crate::agent::claude::discovery::command_name;
use crate::app::App;
use crate::env::{Env, leaf, parent, real};
use crate::error::refuse;
use crate::features::command::lookup::lookup;
use crate::shelf::Shelf;
use crate::shelf::lookup::{Copies, is_pattern, unmatched};
use crate::shelf::survey::Survey;
use crate::skill::candidate::{Kind, Root, SKILL_FILE, Scope};
use crate::source::agents::Target;
use crate::source::bundle::Bundle;
use crate::source::installs::{InstallLock, InstallRecord, LockEntry};
use crate::source::spec::Source;
use crate::store::decisions::{self, Topic};
use anyhow::{Result, bail};
use indexmap::IndexSet;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What skillshelf noted when it installed, by the path of each skill's entry.
type InstallRecords = BTreeMap<String, InstallRecord>;

/// A skill whose source is known, from the installer's lock, from skillshelf's record, or both.
pub struct Installed {
    pub name: String,
    scope: Scope,
    /// Only a copy that was made out of a plugin can be a command.
    pub kind: Kind,
    /// Its place in `.claude/skills`, which is empty while it is archived.
    pub entry: PathBuf,
    /// The lock, if that has an entry for it.
    pub lock: Option<Arc<InstallLock>>,
    pub record: Option<InstallRecord>,
    /// The real folders behind its entry and its archived entry, or else the one in `.agents`.
    pub folders: IndexSet<PathBuf>,
    /// Folders of that name in other agents' folders. They may be the installer's copies.
    pub possible_copies: IndexSet<PathBuf>,
}

impl App {
    /// The installed skills with these names, or all.
    pub fn installed(&self, survey: &Survey, queries: &[String]) -> Result<Vec<Installed>> {
        let records = decisions::all(&mut self.decisions()?, Topic::Install)?;
        let mut skills = Vec::new();
        for (root, folder) in self.roots_with_locks() {
            skills.extend(self.installed_in(root, folder, Some(survey), &records)?);
            skills.extend(self.commands_from_plugins(root, &records));
        }
        if queries.is_empty() {
            return Ok(skills);
        }
        let shelf = self.claude_shelf();
        let mut wanted = HashSet::new();
        for query in queries {
            let found = Installed::select(&skills, query, &shelf);
            if found.is_empty() && is_pattern(query) {
                let names = skills.iter().map(|skill| skill.name.as_str());
                return Err(unmatched(query, "skill with a known source", names));
            }
            if found.is_empty() {
                return Err(self.refuse_not_installed(query));
            }
            wanted.extend(found.iter().map(|skill| skill.entry.clone()));
        }
        skills.retain(|skill| wanted.contains(&skill.entry));
        Ok(skills)
    }

    /// The user's own, without their copies in other agents' folders.
    pub fn installed_for_user(&self) -> Result<Vec<Installed>> {
        let Some(root) = self.inputs.setup.root_for(Scope::User) else {
            return Ok(Vec::new());
        };
        let records = decisions::all(&mut self.decisions()?, Topic::Install)?;
        let mut skills = self.installed_in(root, &self.env.home, None, &records)?;
        skills.extend(self.commands_from_plugins(root, &records));
        Ok(skills)
    }

    /// The skills of `root` that the lock or a record names and that are still on disk, if only in
    /// the archive or in `.agents`. `folder` is where the installer would have run to fill `root`.
    fn installed_in(
        &self,
        root: &Root,
        folder: &Path,
        survey: Option<&Survey>,
        records: &InstallRecords,
    ) -> Result<Vec<Installed>> {
        let scope = root.scope;
        let lock = Arc::new(InstallLock::load(&self.env, scope, folder)?);
        let skills_folder = root.dir.join(Kind::Skill.folder());

        let recorded = records.keys().map(Path::new);
        let recorded = recorded.filter(|entry| parent(entry) == skills_folder);
        let mut names: IndexSet<String> = recorded.map(leaf).collect();
        names.extend(lock.entries.iter().map(LockEntry::name));

        let mut skills = Vec::new();
        for name in names {
            let entry = skills_folder.join(&name);
            let mut skill = Installed {
                lock: lock.entry(&name).map(|_| lock.clone()),
                record: records.get(&*entry.to_string_lossy()).cloned(),
                folders: self.folders_behind(&entry),
                possible_copies: IndexSet::new(),
                name,
                scope,
                kind: Kind::Skill,
                entry,
            };
            // The installer keeps a skill here, and links it into each agent's folder.
            let installers_folder = folder.join(".agents").join("skills").join(&skill.name);
            skill.forget_stale_origin(&self.env, &installers_folder);
            if skill.lock.is_some() {
                if let Some(survey) = survey {
                    skill.possible_copies =
                        skill.find_possible_copies(survey, folder, &installers_folder);
                }
                if skill.folders.is_empty() {
                    skill.folders = real_skill_folders([installers_folder]);
                }
            }
            if !skill.folders.is_empty() {
                skills.push(skill);
            }
        }
        Ok(skills)
    }

    fn commands_from_plugins(&self, root: &Root, records: &InstallRecords) -> Vec<Installed> {
        let commands_folder = root.dir.join(Kind::Command.folder());
        let mut commands = Vec::new();
        for (key, record) in records {
            let entry = PathBuf::from(key);
            if let Ok(relative) = entry.strip_prefix(&commands_folder)
                && entry.is_file()
            {
                commands.push(Installed {
                    name: command_name(relative),
                    scope: root.scope,
                    kind: Kind::Command,
                    lock: None,
                    record: Some(record.clone()),
                    folders: IndexSet::from([real(&entry)]),
                    possible_copies: IndexSet::new(),
                    entry,
                });
            }
        }
        commands
    }

    /// The real folders behind an entry, and behind what was last archived from there.
    fn folders_behind(&self, entry: &Path) -> IndexSet<PathBuf> {
        let mut paths = vec![entry.to_owned()];
        let mut archive = self.inputs.archive.iter();
        let archived = archive.rfind(|item| item.origin == entry && !item.put_back);
        if let Some(file) = archived.and_then(|item| item.candidate.real.as_deref()) {
            paths.push(parent(file).to_owned());
        }
        real_skill_folders(paths)
    }

    fn refuse_not_installed(&self, query: &str) -> anyhow::Error {
        let shelf = self.claude_shelf();
        let row = lookup(&shelf).find(query, Copies::Winner).ok();
        let plugin_of_skill = row.and_then(|row| row.candidate.plugin.clone());
        match plugin_of_skill.or_else(|| shelf.find_plugin(query).ok()) {
            Some(id) => refuse(
                format!("{query} comes with a plugin, which Claude Code updates"),
                format!("claude plugin update {id}"),
            ),
            None => refuse(
                format!(
                    "{query} was not installed by skillshelf or by `skills`, \
                     so it has no known source"
                ),
                "`skillshelf update --dry-run` lists those that were.",
            ),
        }
    }
}

impl Installed {
    /// Its source, and the path of its `SKILL.md` there if that is known.
    pub fn origin(&self, env: &Env) -> Result<(Source, Option<&str>)> {
        if let Some((lock, entry)) = self.locked() {
            return Ok((entry.source(env, lock)?, entry.skill_path()));
        }
        let Some(record) = &self.record else {
            bail!("it has no known source");
        };
        Ok((record.origin(env)?, Some(&record.skill_path)))
    }

    /// What it is looked for by in its source or its plugin. It may have been renamed here.
    pub fn name_in_source(&self) -> String {
        match (self.locked(), &self.record) {
            (Some((_, entry)), _) => entry.name_in_source(),
            (None, Some(record)) if record.plugin.is_some() => record.skill_path.clone(),
            (None, Some(record)) => match leaf(parent(record.skill_path.as_ref())) {
                folder if folder.is_empty() => self.name.clone(),
                folder => folder,
            },
            (None, None) => self.name.clone(),
        }
    }

    /// The hashes that it had when it was installed, the lock's first.
    pub fn recorded_hashes(&self) -> Vec<&str> {
        let locked = self.locked().and_then(|(_, entry)| entry.hash());
        let recorded = self.record.as_ref().map(|record| record.hash.as_str());
        locked.into_iter().chain(recorded).collect()
    }

    pub fn recorded_files(&self) -> Option<&[String]> {
        self.record.as_ref()?.files.as_deref()
    }

    /// The id of the plugin that it was copied out of.
    pub fn plugin(&self) -> Option<&str> {
        self.record.as_ref()?.plugin.as_deref()
    }

    /// The key under which skillshelf's record is stored, if there is one.
    pub fn record_key(&self) -> Option<String> {
        self.record.as_ref()?;
        Some(self.entry.to_string_lossy().into_owned())
    }

    fn locked(&self) -> Option<(&InstallLock, &LockEntry)> {
        let lock = self.lock.as_deref()?;
        Some((lock, lock.entry(&self.name)?))
    }

    /// Whether `query` is its name, its scope and name, or its path.
    /// Those of `skills` that `query` stands for, whether they are on the shelf or archived.
    fn select<'a>(skills: &'a [Installed], query: &str, shelf: &Shelf) -> Vec<&'a Installed> {
        let mut entries = HashSet::new();
        if is_pattern(query) {
            let selector = shelf.selector(query);
            let rows = shelf.select(&selector).into_iter();
            entries.extend(rows.filter_map(|row| row.candidate.entry.as_ref()));
            let archived = shelf.select_archived(&selector).into_iter();
            entries.extend(archived.map(|item| &item.origin));
        }
        let is_meant = |skill: &&Installed| {
            entries.contains(&skill.entry) || skill.is_named(query, shelf.env())
        };
        skills.iter().filter(is_meant).collect()
    }

    fn is_named(&self, query: &str, env: &Env) -> bool {
        query == self.name
            || query == format!("{}/{}", self.scope.as_str(), self.name)
            || self.folders.contains(&real(&env.locate(query)))
    }

    /// Its namesakes in other agents' folders, but for those that `sync` looks after.
    fn find_possible_copies(
        &self,
        survey: &Survey,
        base: &Path,
        installers_folder: &Path,
    ) -> IndexSet<PathBuf> {
        let mut paths = Vec::new();
        for agent in survey.agents.iter() {
            // The agents' folders at the top of a project have nothing to do with a lock below it.
            let is_beside_lock = self.scope == Scope::User || agent.folder.starts_with(base);
            if agent.scope == self.scope && is_beside_lock {
                paths.push(agent.folder.join(&self.name));
            }
        }
        paths.push(installers_folder.to_owned());
        paths.retain(|path| !matches!(survey.synced.get(path), Some(Target::Ours(_))));
        real_skill_folders(paths)
    }

    /// Where the lock and the record name different sources, drops the one that is out of date.
    ///
    /// Say `skills` installed `pdf` from one repository, and skillshelf from another. A project's
    /// lock is shared with others, so it is always right. The user's lock may be left over from a
    /// skill that was deleted, so it is right only if the files are the installer's.
    fn forget_stale_origin(&mut self, env: &Env, installers_folder: &Path) {
        let (Some((lock, entry)), Some(record)) = (self.locked(), &self.record) else {
            return;
        };
        let locked_source = entry.source(env, lock).ok().map(|source| source.label());
        let recorded_source = record.origin(env).ok().map(|source| source.label());
        if record.plugin.is_none() && locked_source == recorded_source {
            return;
        }
        let is_installers =
            |folder: &PathBuf| came_from_installer(folder, entry, record, installers_folder);
        if self.scope == Scope::Project || self.folders.iter().all(is_installers) {
            self.record = None;
        } else {
            self.lock = None;
        }
    }
}

/// Whether `folder` holds what the `skills` installer put there, and not what skillshelf did.
fn came_from_installer(
    folder: &Path,
    entry: &LockEntry,
    record: &InstallRecord,
    installers_folder: &Path,
) -> bool {
    let contents = Bundle::read(folder).contents_without_dependencies();
    let has_hash = |hash: &str| match &contents {
        Some(contents) => contents.matches(hash, None),
        None => false,
    };
    if has_hash(&record.hash) {
        return false;
    }
    folder == real(installers_folder) || entry.hash().is_some_and(has_hash)
}

/// The real folders behind those of `paths` that hold a skill.
fn real_skill_folders(paths: impl IntoIterator<Item = PathBuf>) -> IndexSet<PathBuf> {
    paths
        .into_iter()
        .filter(|path| path.join(SKILL_FILE).is_file())
        .map(|path| real(&path))
        .collect()
}
