//! Fetches a source, and makes checked packages of the skills in it.

use crate::agent::claude::discovery::Reader;
use crate::agent::claude::plugins::Marketplace;
use crate::app::survey::analysis::analyse;
use crate::app::{App, pack};
use crate::check;
use crate::config::Config;
use crate::env::{Env, leaf, parent};
use crate::error::refuse;
use crate::plan::{Package, PackageHashes};
use crate::shelf::lookup::nearest;
use crate::skill::candidate::Candidate;
use crate::source::fetch::{Checkout, FetchControl};
use crate::source::repository::{self, folder_name};
use crate::source::spec::Source;
use crate::words::some_of;
use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

/// What fetching needs of the app, so that it can run on a thread of its own.
#[derive(Clone)]
pub struct Fetcher {
    pub env: Arc<Env>,
    pub reader: Arc<Reader>,
    pub(super) config: Arc<Config>,
    pub(super) marketplaces: Arc<[Marketplace]>,
    /// A fetched skill's routes may lead to these.
    names_on_shelf: HashSet<String>,
}

impl App {
    pub fn fetcher(&self) -> Fetcher {
        let setup = &self.inputs.setup;
        let names = setup.candidates.iter().map(|skill| skill.name.to_string());
        Fetcher {
            env: self.env.clone(),
            reader: self.reader.clone(),
            config: self.inputs.config.clone(),
            marketplaces: setup.marketplaces.clone(),
            names_on_shelf: names.collect(),
        }
    }
}

impl Fetcher {
    /// How long one fetch may take.
    pub fn limit(&self) -> Duration {
        Duration::from_secs(self.config.catalog.timeout_seconds)
    }

    /// Fetches a source, and returns the skills with these names, or all.
    pub fn pick(
        &self,
        spec: &str,
        names: &[String],
        control: &FetchControl<'_>,
    ) -> Result<Vec<Package>> {
        let source = Source::parse(spec, &self.env, &self.env.cwd)?;
        let checkout = Arc::new(Checkout::fetch(&self.env, &source, control)?);
        let skills = repository::skills(&checkout, &self.reader);
        if skills.is_empty() {
            return Err(refuse(
                format!("there is no skill in {}", source.label()),
                "A skill is a folder with a SKILL.md, and no link may lead out of it. \
                 Nothing was changed.",
            ));
        }
        let names = wanted_names(names.iter().chain(&source.skill));
        for name in &names {
            if !skills.iter().any(|skill| is_named(skill, name)) {
                return Err(refuse_unknown_name(&source, name, &skills));
            }
        }
        Ok(self.packages(&checkout, skills, |skill| {
            names.is_empty() || names.iter().any(|name| is_named(skill, name))
        }))
    }

    /// A skill that was installed before, as its source has it now. It is looked for at the
    /// recorded path first, and then by name.
    pub fn refetch(
        &self,
        source: &Source,
        recorded_path: Option<&str>,
        name: &str,
        checkouts: &mut Checkouts<'_>,
    ) -> Result<Package> {
        let checkout = checkouts.get(source)?;
        let mut skills = repository::skills(&checkout, &self.reader);
        if let Some(path) = recorded_path {
            let file = checkout.folder.join(path);
            if let Some(mut skill) = repository::skill(&checkout, parent(&file), &self.reader) {
                // It keeps the name that it was installed under.
                skill.name = name.into();
                skills.retain(|other| other.name != name);
                skills.push(skill);
            }
        }
        let package = self
            .packages(&checkout, skills, |skill| skill.name == name)
            .pop()
            .with_context(|| format!("{} no longer has {name}", source.label()))?;
        with_hashes(package)
    }

    /// Analyses and checks the wanted skills. Their routes may lead to the unwanted ones too.
    pub(super) fn packages(
        &self,
        checkout: &Arc<Checkout>,
        mut skills: Vec<Candidate>,
        is_wanted: impl Fn(&Candidate) -> bool,
    ) -> Vec<Package> {
        let mut names = self.names_on_shelf.clone();
        names.extend(skills.iter().map(|skill| skill.name.to_string()));
        skills.retain(is_wanted);
        pack::with_context(&names, false, |context| {
            let packages = skills.into_par_iter().map(|candidate| {
                let analysis = analyse(&candidate, None, None);
                Package {
                    findings: check::skill(&candidate, Some(&analysis), context),
                    candidate: Arc::new(candidate),
                    checkout: checkout.clone(),
                    analysis,
                    hashes: None,
                }
            });
            packages.collect()
        })
    }
}

/// The checkouts of one run, so that each source is fetched once, even if that fails.
pub struct Checkouts<'a> {
    env: &'a Env,
    control: &'a FetchControl<'a>,
    by_source: HashMap<String, Result<Arc<Checkout>>>,
}

impl<'a> Checkouts<'a> {
    pub fn new(env: &'a Env, control: &'a FetchControl<'a>) -> Checkouts<'a> {
        Checkouts {
            env,
            control,
            by_source: HashMap::new(),
        }
    }

    fn get(&mut self, source: &Source) -> Result<Arc<Checkout>> {
        let fetch = || Checkout::fetch(self.env, source, self.control).map(Arc::new);
        match self.by_source.entry(source.label()).or_insert_with(fetch) {
            Ok(checkout) => Ok(checkout.clone()),
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }
}

/// The names that the user asked for, as folder names. `*` asks for all, as no name does.
pub fn wanted_names<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    names
        .into_iter()
        .filter(|name| *name != "*")
        .map(|name| folder_name(name))
        .collect()
}

/// Whether a skill goes by `name`, or lies in a folder that does.
pub fn is_named(skill: &Candidate, name: &str) -> bool {
    let is_named_folder = |folder| folder_name(&leaf(folder)) == name;
    skill.name == name || skill.folder().is_some_and(is_named_folder)
}

/// Adds the hashes that installing records. They need every file, so the catalog leaves them out.
pub fn with_hashes(mut package: Package) -> Result<Package> {
    let bundle = &package.analysis.bundle;
    if bundle.flaw.is_none() {
        let contents = bundle.contents()?;
        package.hashes = Some(PackageHashes {
            source: contents.hash(),
            copy: contents.copy_hash(),
        });
    }
    Ok(package)
}

fn refuse_unknown_name(source: &Source, name: &str, skills: &[Candidate]) -> anyhow::Error {
    let all_names = skills.iter().map(|skill| skill.name.as_str());
    let mut suggestions = nearest(name, all_names.clone());
    if suggestions.is_empty() {
        suggestions = all_names.collect();
    }
    refuse(
        format!("{} has no skill named {name}", source.label()),
        format!("It has {}.", some_of(suggestions)),
    )
}
