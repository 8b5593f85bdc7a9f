//! Gathers what an install needs: the packages, their hashes and the project's lock.

use super::fetcher::{Checkouts, Fetcher, Picked, wanted_names};
use super::packages::with_hashes;
use crate::app::App;
use crate::env::parent;
use crate::error::refuse;
use crate::plan::{Package, Request};
use crate::shelf::lookup::expand;
use crate::skill::candidate::{Kind, Root, Scope};
use crate::source::fetch::FetchControl;
use crate::source::installs::{InstallLock, LockEntry};
use anyhow::{Context, Result};
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

/// What `install` was asked for.
pub struct InstallOrder<'a> {
    /// `None` restores the skills of the project's lock.
    source: Option<&'a str>,
    /// Empty for all.
    names: &'a [String],
    pub scope: Scope,
}

impl<'a> InstallOrder<'a> {
    pub fn new(
        source: Option<&'a str>,
        names: &'a [String],
        scope: Option<Scope>,
    ) -> Result<InstallOrder<'a>> {
        let scope = match (source, scope) {
            (Some(_), scope) => scope.unwrap_or(Scope::User),
            (None, None | Some(Scope::Project)) => Scope::Project,
            (None, Some(_)) => {
                return Err(refuse(
                    "with no source, install restores the project's skills-lock.json",
                    "Name a source, or leave out --to.",
                ));
            }
        };
        Ok(InstallOrder {
            source,
            names,
            scope,
        })
    }
}

impl App {
    pub fn fetch_order(
        &self,
        order: &InstallOrder<'_>,
        control: &FetchControl<'_>,
    ) -> Result<Picked> {
        match order.source {
            Some(source) => self.fetcher().pick(source, order.names, control),
            None => Ok(Picked {
                packages: self.fetch_locked(order.names, control)?,
                skipped: Vec::new(),
            }),
        }
    }

    /// The lock's entries that restoring all of it leaves out, since only `skills` can fetch them.
    pub fn passed_over(&self, order: &InstallOrder<'_>) -> Result<Vec<LockEntry>> {
        if order.source.is_some() || !order.names.is_empty() {
            return Ok(Vec::new());
        }
        let mut entries = self.project_lock()?.entries;
        entries.retain(|entry| entry.foreign_type().is_some());
        Ok(entries)
    }

    pub fn install_request(&self, packages: Vec<Package>, scope: Scope) -> Result<Request> {
        let lock = match scope {
            Scope::Project => Some(Arc::new(self.project_lock()?)),
            _ => None,
        };
        let packages = packages.into_iter().map(with_hashes);
        Ok(Request::Install {
            packages: packages.collect::<Result<_>>()?,
            scope,
            lock,
        })
    }

    /// The nearest one, or else a new one at the top of the project.
    fn project_lock(&self) -> Result<InstallLock> {
        for (root, folder) in self.roots_with_locks() {
            if root.scope == Scope::Project
                && InstallLock::file(&self.env, root.scope, folder).exists()
            {
                return InstallLock::load(&self.env, Scope::Project, folder);
            }
        }
        InstallLock::load(&self.env, Scope::Project, self.inputs.setup.project())
    }

    /// The roots that a lock may describe, each with the folder that the installer would have run
    /// in: the user's, and the project's from the current folder up to the top of the repository.
    pub fn roots_with_locks(&self) -> impl Iterator<Item = (&Arc<Root>, &Path)> {
        let setup = &self.inputs.setup;
        let user = setup
            .root_for(Scope::User)
            .map(|root| (root, self.env.home.as_path()));
        let project = setup.roots.iter().filter_map(|root| {
            let folder = root.project.as_deref()?;
            let is_on_the_way =
                folder.starts_with(setup.project()) && self.env.cwd.starts_with(folder);
            (root.scope == Scope::Project && is_on_the_way).then_some((root, folder))
        });
        user.into_iter().chain(project)
    }

    /// The project's locks. `check` tells of one that cannot be read, and `install` refuses it.
    pub fn project_locks(&self) -> Vec<InstallLock> {
        self.roots_with_locks()
            .filter(|(root, _)| root.scope == Scope::Project)
            .filter_map(|(_, folder)| InstallLock::load(&self.env, Scope::Project, folder).ok())
            .collect()
    }

    /// Fetches the skills that the project's lock names and that are not there.
    fn fetch_locked(&self, names: &[String], control: &FetchControl<'_>) -> Result<Vec<Package>> {
        let lock = self.project_lock()?;
        let lock_file = self.env.show(&lock.file);
        // With no lock, all that it names is there. A skill that was asked for by name is not.
        if !lock.file.exists() && !names.is_empty() {
            return Err(refuse(
                format!("there is no {lock_file}"),
                "Name a source: skillshelf install owner/repo",
            ));
        }
        let locked: Vec<String> = lock.entries.iter().map(LockEntry::name).collect();
        let locked: Vec<&str> = locked.iter().map(String::as_str).collect();
        let what = format!("skill in {lock_file}");
        let names = wanted_names(&expand(names, &locked, &self.inputs.config.groups, &what)?);
        if let Some(name) = names.iter().find(|name| lock.entry(name).is_none()) {
            return Err(refuse(
                format!("{lock_file} has no skill named {name}"),
                "Name its source: skillshelf install owner/repo",
            ));
        }

        let present = self.project_skill_names(parent(&lock.file));
        let fetcher = self.fetcher();
        let mut checkouts = Checkouts::new(&self.env, control);
        let mut packages = Vec::new();
        for entry in &lock.entries {
            let name = entry.name();
            let is_wanted = if names.is_empty() {
                entry.foreign_type().is_none()
            } else {
                names.contains(&name)
            };
            if is_wanted && !present.contains(name.as_str()) {
                let package = fetch_entry(&fetcher, &lock, entry, &mut checkouts);
                packages.push(package.with_context(|| format!("cannot restore {name}"))?);
            }
        }
        Ok(packages)
    }

    /// The project's skills. An archived one counts, so that restoring the lock does not undo that.
    fn project_skill_names(&self, project: &Path) -> HashSet<&str> {
        let setup = &self.inputs.setup;
        let archived = self.inputs.archive.iter().map(|item| &item.candidate);
        let candidates = setup.candidates.iter().chain(archived);
        candidates
            .filter(|skill| skill.kind == Kind::Skill && skill.project() == Some(project))
            .map(|skill| skill.name.as_str())
            .collect()
    }
}

fn fetch_entry(
    fetcher: &Fetcher,
    lock: &InstallLock,
    entry: &LockEntry,
    checkouts: &mut Checkouts<'_>,
) -> Result<Package> {
    let source = entry.source(&fetcher.env, lock)?;
    fetcher.refetch(
        &source,
        entry.skill_path(),
        &entry.name(),
        &entry.name_in_source(),
        checkouts,
    )
}
