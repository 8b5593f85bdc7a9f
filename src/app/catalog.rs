//! Skills that could be installed, and the requests that install them.

use super::survey::analyse;
use super::{App, pack};
use crate::agent::claude::discovery::Reader;
use crate::agent::claude::plugin_skills;
use crate::agent::claude::plugins::Marketplace;
use crate::check;
use crate::config::Config;
use crate::env::{Env, leaf, parent, real};
use crate::error::refuse;
use crate::plan::{Package, Request};
use crate::shelf::lookup::nearest;
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::source::fetch::{Checkout, FetchControl};
use crate::source::installs::{InstallLock, LockEntry};
use crate::source::repository::{self, folder_name};
use crate::source::spec::{Host, Source};
use anyhow::{Context, Result};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Catalog {
    pub packages: Vec<Package>,
    /// The sources that have never been fetched.
    pub unfetched: Vec<String>,
    pub warnings: Vec<String>,
}

/// What fetching needs of the app, so that it can run on a thread of its own.
#[derive(Clone)]
pub struct Fetcher {
    pub env: Arc<Env>,
    config: Arc<Config>,
    marketplaces: Arc<[Marketplace]>,
    pub reader: Arc<Reader>,
    /// The names on the shelf, to which a source's routes may lead.
    names: HashSet<String>,
}

impl App {
    pub fn fetcher(&self) -> Fetcher {
        let setup = &self.inputs.setup;
        let names = setup
            .candidates
            .iter()
            .map(|candidate| candidate.name.to_string())
            .collect();
        Fetcher {
            env: self.env.clone(),
            config: self.inputs.config.clone(),
            marketplaces: setup.marketplaces.clone(),
            reader: self.reader.clone(),
            names,
        }
    }

    pub fn install_request(&self, packages: Vec<Package>, scope: Scope) -> Result<Request> {
        let lock = (scope == Scope::Project)
            .then(|| InstallLock::load(&self.env, scope, self.inputs.setup.project()))
            .transpose()?;
        Ok(Request::Install {
            packages: packages.into_iter().map(hashed).collect::<Result<_>>()?,
            scope,
            lock: lock.map(Arc::new),
        })
    }

    /// The skills that the project's lock names and that are not there. Those that only the installer can fetch are passed over.
    pub fn locked_packages(
        &self,
        names: &[String],
        watch: &FetchControl<'_>,
    ) -> Result<Vec<Package>> {
        let (setup, fetcher) = (&self.inputs.setup, self.fetcher());
        let lock = InstallLock::load(&self.env, Scope::Project, setup.project())?;
        if !lock.file.exists() {
            return Err(refuse(
                format!("there is no {}", self.env.show(&lock.file)),
                "Name a source: skillshelf install owner/repo",
            ));
        }
        let names: Vec<String> = names
            .iter()
            .filter(|name| *name != "*")
            .map(|name| folder_name(name))
            .collect();
        if let Some(name) = names.iter().find(|name| lock.entry(name).is_none()) {
            return Err(refuse(
                format!("{} has no skill named {name}", self.env.show(&lock.file)),
                "Name its source: skillshelf install owner/repo",
            ));
        }
        let present = setup
            .candidates
            .iter()
            .chain(self.inputs.archive.iter().map(|item| &item.candidate));
        let present: HashSet<&str> = present
            .filter(|own| {
                own.kind == Kind::Skill && own.root.as_ref() == setup.root_for(Scope::Project)
            })
            .map(|own| own.name.as_str())
            .collect();
        let mut fetched = HashMap::new();
        let wanted = lock.entries.iter().filter(|entry| {
            !present.contains(entry.name().as_str())
                && if names.is_empty() {
                    entry.foreign_type().is_none()
                } else {
                    names.contains(&entry.name())
                }
        });
        let package = |entry: &LockEntry| {
            entry
                .source(&self.env, &lock)
                .and_then(|source| {
                    fetcher.again(
                        &source,
                        entry.skill_path(),
                        &entry.name(),
                        &mut fetched,
                        watch,
                    )
                })
                .with_context(|| format!("cannot restore {}", entry.name()))
        };
        wanted.map(package).collect()
    }
}

/// The checkouts of one run, so that each source is fetched once.
pub type Fetched = HashMap<String, Result<Arc<Checkout>, String>>;

impl Fetcher {
    pub fn limit(&self) -> std::time::Duration {
        std::time::Duration::from_secs(self.config.catalog.timeout_seconds)
    }

    /// With no `watch`, only what is on disk.
    pub fn catalog(&self, watch: Option<&FetchControl<'_>>) -> Catalog {
        let mut catalog = Catalog::default();
        for market in self.marketplaces.iter() {
            catalog.packages.extend(self.in_marketplace(market));
        }
        let defaults = include_str!("../../assets/sources.txt")
            .lines()
            .filter(|_| self.config.catalog.defaults);
        let mut fetched = HashSet::new();
        for spec in self
            .config
            .catalog
            .sources
            .iter()
            .map(String::as_str)
            .chain(defaults)
        {
            let source = Source::parse(spec, &self.env, parent(&self.env.config_file))
                .map_err(|error| catalog.warnings.push(format!("{error:#}")));
            let Ok(source) = source else { continue };
            // A folder needs no fetching, but one that is not there is worth a warning.
            if source.host == Host::Local && Checkout::cached(&self.env, &source).is_none() {
                catalog.warnings.push(format!(
                    "the source {} is not a folder",
                    self.env.show(source.url.as_ref())
                ));
                continue;
            }
            let fresh = watch
                .filter(|_| fetched.insert(source.label()))
                .and_then(|watch| {
                    Checkout::fetch(&self.env, &source, watch)
                        .map_err(|error| catalog.warnings.push(format!("{error:#}")))
                        .ok()
                });
            match fresh
                .or_else(|| Checkout::cached(&self.env, &source))
                .map(Arc::new)
            {
                Some(checkout) => catalog.packages.extend(self.packages(
                    &checkout,
                    repository::skills(&checkout, &self.reader),
                    |skill| {
                        source
                            .skill
                            .as_ref()
                            .is_none_or(|name| answers(skill, &folder_name(name)))
                    },
                )),
                None if catalog.unfetched.contains(&source.label()) => {}
                None => catalog.unfetched.push(source.label()),
            }
        }
        // A repository can be both a marketplace and a source.
        let mut seen = HashSet::new();
        catalog
            .packages
            .retain(|package| seen.insert((package.checkout.source.label(), package.skill_path())));
        catalog
    }

    fn in_marketplace(&self, market: &Marketplace) -> Vec<Package> {
        let location = real(&market.location);
        let Ok(source) = Source::parse(
            market
                .origin
                .as_deref()
                .unwrap_or(&location.to_string_lossy()),
            &self.env,
            &location,
        ) else {
            return Vec::new();
        };
        let checkout = Arc::new(Checkout::of_folder(&self.env, &source, location));
        let mut seen = HashSet::new();
        let skills = market
            .copies()
            .flat_map(|plugin| plugin_skills::all(&plugin, &self.reader))
            .filter_map(|skill| {
                let found = repository::skill(&checkout, skill.folder()?, &self.reader)
                    .filter(|found| seen.insert(found.path.clone()))?;
                Some(Candidate {
                    plugin: skill.plugin,
                    ..found
                })
            });
        self.packages(&checkout, skills.collect(), |_| true)
    }

    fn packages(
        &self,
        checkout: &Arc<Checkout>,
        skills: Vec<Candidate>,
        wanted: impl Fn(&Candidate) -> bool + Sync,
    ) -> Vec<Package> {
        let names: HashSet<String> = skills
            .iter()
            .map(|skill| skill.name.to_string())
            .chain(self.names.iter().cloned())
            .collect();
        pack::with_context(&names, false, |context| {
            let package = |candidate: Candidate| {
                let analysis = analyse(&candidate, None, None);
                Package {
                    findings: check::skill(&candidate, Some(&analysis), context),
                    candidate: Arc::new(candidate),
                    checkout: checkout.clone(),
                    analysis,
                    hashes: None,
                }
            };
            skills
                .into_par_iter()
                .filter(|skill| wanted(skill))
                .map(package)
                .collect()
        })
    }

    /// Fetches a source, and returns the skills with these names, or all.
    pub fn pick(
        &self,
        spec: &str,
        names: &[String],
        watch: &FetchControl<'_>,
    ) -> Result<Vec<Package>> {
        let source = Source::parse(spec, &self.env, &self.env.cwd)?;
        let checkout = Arc::new(Checkout::fetch(&self.env, &source, watch)?);
        let skills = repository::skills(&checkout, &self.reader);
        let names: Vec<String> = names
            .iter()
            .chain(&source.skill)
            .filter(|name| *name != "*")
            .map(|name| folder_name(name))
            .collect();
        if skills.is_empty() {
            return Err(refuse(
                format!("there is no skill in {}", source.label()),
                "A skill is a folder with a SKILL.md, and no link may lead out of it. Nothing was changed.",
            ));
        }
        if let Some(name) = names
            .iter()
            .find(|name| !skills.iter().any(|skill| answers(skill, name)))
        {
            let all = || skills.iter().map(|skill| skill.name.as_str());
            let near = Some(nearest(name, all()))
                .filter(|near| !near.is_empty())
                .unwrap_or_else(|| all().collect());
            return Err(refuse(
                format!("{} has no skill named {name}", source.label()),
                format!("It has {}.", crate::words::some_of(near)),
            ));
        }
        Ok(self.packages(&checkout, skills, |skill| {
            names.is_empty() || names.iter().any(|name| answers(skill, name))
        }))
    }

    /// A skill that was installed before, as its source has it now: at the recorded path, or else by name.
    pub fn again(
        &self,
        source: &Source,
        path: Option<&str>,
        name: &str,
        fetched: &mut Fetched,
        watch: &FetchControl<'_>,
    ) -> Result<Package> {
        let fetch = || {
            Checkout::fetch(&self.env, source, watch)
                .map(Arc::new)
                .map_err(|error| format!("{error:#}"))
        };
        let checkout = fetched
            .entry(source.label())
            .or_insert_with(fetch)
            .clone()
            .map_err(anyhow::Error::msg)?;
        let mut skills = repository::skills(&checkout, &self.reader);
        let at_path = path.and_then(|path| {
            repository::skill(&checkout, parent(&checkout.folder.join(path)), &self.reader)
        });
        if let Some(found) = at_path {
            skills.retain(|skill| skill.name != name);
            skills.push(Candidate {
                name: name.into(),
                ..found
            });
        }
        hashed(
            self.packages(&checkout, skills, |skill| skill.name == name)
                .pop()
                .with_context(|| format!("{} no longer has {name}", source.label()))?,
        )
    }
}

/// Whether a skill goes by `name`, or lies in a folder that does.
fn answers(skill: &Candidate, name: &str) -> bool {
    skill.name == name
        || skill
            .folder()
            .is_some_and(|folder| folder_name(&leaf(folder)) == name)
}

fn hashed(package: Package) -> Result<Package> {
    let contents = package
        .analysis
        .bundle
        .flaw
        .is_none()
        .then(|| package.analysis.bundle.contents())
        .transpose()?;
    Ok(Package {
        hashes: contents.map(|contents| (contents.hash(), contents.copy_hash())),
        ..package
    })
}

#[cfg(all(test, unix))]
mod tests;
