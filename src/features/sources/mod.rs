//! The skills that could be installed: those in marketplaces and in the configured sources.

mod choose;
pub mod commands;
pub mod fetcher;
mod install;
pub mod installed;
pub mod package;
mod pinned;
#[cfg(all(test, unix))]
mod tests;
pub mod update;

use super::check::{self, named};
use crate::agent::claude::plugin_skills;
use crate::agent::claude::plugins::Marketplace;
use crate::app::survey::analysis::analyse;
use crate::env::{Env, parent, real};
use crate::features::overview::filter::Filter;
use crate::skill::candidate::{Candidate, Kind};
use crate::skill::references::{References, linked_skill};
use crate::source::bundle::{Bundle, Contents, path_from};
use crate::source::fetch::{Checkout, FetchControl};
use crate::source::git;
use crate::source::repository::{self, Offer, folder_name};
use crate::source::spec::{Host, Source};
use crate::words::some_of;
use anyhow::{Context, Result};
use fetcher::is_named;
pub use fetcher::{Checkouts, Fetcher};
use package::{Package, PackageHashes};
pub use pinned::PinnedSkill;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const DEFAULT_SOURCES: &str = include_str!("../../../assets/sources.txt");

#[derive(Debug, Default)]
pub struct Catalog {
    pub packages: Vec<Package>,
    /// The sources that have never been fetched.
    pub unfetched: Vec<String>,
    pub warnings: Vec<String>,
}

impl Catalog {
    /// The packages that match, the best first.
    pub fn search(&self, filter: &Filter) -> Vec<&Package> {
        let mut matches = Vec::new();
        for package in &self.packages {
            if let Some(rank) = filter.rank_candidate(&package.candidate) {
                matches.push((rank, package));
            }
        }
        matches.sort_by_key(|(rank, _)| *rank);
        matches.into_iter().map(|(_, package)| package).collect()
    }

    /// The source of some package, if `name` is one that the catalog shows for it.
    pub fn source_named(&self, name: &str, env: &Env) -> Option<String> {
        let mut sources = self.packages.iter().flat_map(Package::sources);
        sources.find(|source| source == name || env.show(source.as_ref()) == name)
    }

    /// Takes the skills of a source that was opened, in place of those that it had of it.
    pub fn add(&mut self, opened: &OpenedSource) {
        // A marketplace's skills stay, since they know their plugins.
        self.packages.retain(|package| {
            package.candidate.plugin.is_some() || !package.is_from(&opened.label)
        });
        self.packages.extend_from_slice(&opened.packages);
        self.unfetched.retain(|label| *label != opened.label);
        self.drop_repeats();
    }

    /// A repository can be both a marketplace and a source.
    fn drop_repeats(&mut self) {
        let mut seen = HashSet::new();
        self.packages
            .retain(|package| seen.insert((package.checkout.source.label(), package.skill_path())));
    }
}

/// A source that the user has named, with its skills.
#[derive(Debug)]
pub struct OpenedSource {
    pub label: String,
    pub packages: Vec<Package>,
}

impl Fetcher {
    /// With no `control`, it fetches nothing and lists what is on disk.
    pub fn catalog(&self, control: Option<&FetchControl<'_>>) -> Catalog {
        let mut catalog = Catalog::default();
        for marketplace in self.marketplaces.iter() {
            catalog.packages.extend(self.in_marketplace(marketplace));
        }

        let mut fetched = HashSet::new();
        for spec in self.source_specs() {
            let Some(source) = self.usable_source(spec, &mut catalog.warnings) else {
                continue;
            };
            let mut fresh = None;
            if let Some(control) = control
                && fetched.insert(source.label())
            {
                match Checkout::fetch(&self.env, &source, control) {
                    Ok(checkout) => fresh = Some(checkout),
                    Err(error) => catalog.warnings.push(format!("{error:#}")),
                }
            }
            if let Some(checkout) = fresh.or_else(|| Checkout::cached(&self.env, &source)) {
                catalog.packages.extend(self.in_source(&source, checkout));
            } else if !catalog.unfetched.contains(&source.label()) {
                catalog.unfetched.push(source.label());
            }
        }

        catalog.drop_repeats();
        catalog
    }

    /// Fetches any source, whether or not the config names it.
    pub fn open_source(&self, spec: &str, control: &FetchControl<'_>) -> Result<OpenedSource> {
        let picked = self.pick(spec, &[], control)?;
        let first = picked.packages.first().context("the source has no skill")?;
        Ok(OpenedSource {
            label: first.checkout.source.label(),
            packages: picked.packages,
        })
    }

    fn source_specs(&self) -> Vec<&str> {
        let config = &self.config.catalog;
        let mut specs: Vec<&str> = config.sources.iter().map(String::as_str).collect();
        if config.defaults {
            specs.extend(DEFAULT_SOURCES.lines());
        }
        specs
    }

    /// The source that `spec` names. If there is none, `warnings` says why.
    fn usable_source(&self, spec: &str, warnings: &mut Vec<String>) -> Option<Source> {
        let source = match Source::parse(spec, &self.env, parent(&self.env.config_file)) {
            Ok(source) => source,
            Err(error) => {
                warnings.push(format!("{error:#}"));
                return None;
            }
        };
        // A folder needs no fetching, but one that is not there is worth a warning.
        if source.host == Host::Local && Checkout::cached(&self.env, &source).is_none() {
            let folder = self.env.show(source.url.as_ref());
            warnings.push(format!("the source {folder} is not a folder"));
            return None;
        }
        Some(source)
    }

    fn in_source(&self, source: &Source, checkout: Checkout) -> Vec<Package> {
        let offer = Offer::of(&self.env, &checkout, &self.reader);
        let checkout = Arc::new(checkout);
        if let Some(name) = source.skill.as_deref().map(folder_name) {
            return self.packages(&checkout, offer.into_all(), |skill| is_named(skill, &name));
        }
        let skills = offer.skills.iter().chain(offer.incomplete());
        self.packages(&checkout, skills.cloned().collect(), |_| true)
    }

    fn in_marketplace(&self, marketplace: &Marketplace) -> Vec<Package> {
        let location = real(&marketplace.location);
        let spec = match &marketplace.origin {
            Some(origin) => origin.clone(),
            None => location.to_string_lossy().into_owned(),
        };
        let Ok(source) = Source::parse(&spec, &self.env, &location) else {
            return Vec::new();
        };
        let checkout = Arc::new(Checkout::of_folder(&self.env, &source, location));

        let mut skills = Vec::new();
        // Several plugins can list the same folder.
        let mut seen = HashSet::new();
        for plugin in marketplace.copies() {
            for in_plugin in plugin_skills::all(&plugin, &self.reader) {
                let Some(folder) = in_plugin.folder() else {
                    continue;
                };
                let Some(standalone) = repository::skill(&checkout, folder, &self.reader) else {
                    continue;
                };
                if seen.insert(standalone.path.clone()) {
                    skills.push(Candidate {
                        plugin: in_plugin.plugin,
                        ..standalone
                    });
                }
            }
        }
        self.packages(&checkout, skills, |_| true)
    }

    /// Analyses and checks the wanted skills. Their routes may lead to the unwanted ones too.
    fn packages(
        &self,
        checkout: &Arc<Checkout>,
        mut skills: Vec<Candidate>,
        is_wanted: impl Fn(&Candidate) -> bool,
    ) -> Vec<Package> {
        let mut names = self.names_on_shelf.clone();
        let mut left_behind = HashSet::new();
        for skill in &skills {
            let is_new = names.insert(skill.name.to_string());
            if is_new && !is_wanted(skill) {
                left_behind.insert(skill.name.to_string());
            }
        }
        skills.retain(is_wanted);

        // What was fetched is all tracked, so only a folder can hold what git ignores.
        let mut folders: Vec<PathBuf> = Vec::new();
        if checkout.source.host == Host::Local {
            let with_folder = skills.iter().filter_map(Candidate::folder);
            folders.extend(with_folder.map(Path::to_owned));
        }
        let ignored = git::ignored_within(&self.env, &folders);

        named::with_context(&names, false, |context| {
            let packages = skills.into_par_iter().map(|candidate| {
                let mut analysis = analyse(&candidate, None, None);
                if let Some(ignored) = ignored.get(&analysis.bundle.folder) {
                    analysis.bundle =
                        Bundle::for_copy(&analysis.bundle.folder, Some(ignored)).into();
                }
                Package {
                    findings: check::skill(&candidate, Some(&analysis), context),
                    candidate: Arc::new(candidate),
                    checkout: checkout.clone(),
                    omissions: analysis.bundle.omissions(),
                    companions: called_among(&analysis.references, &left_behind),
                    analysis,
                    hashes: None,
                    original_in: None,
                }
            });
            packages.collect()
        })
    }
}

/// Those of `names` that a skill sends its reader to.
fn called_among(references: &References, names: &HashSet<String>) -> Vec<String> {
    let routes = references.routes.iter().chain(&references.possible_routes);
    // In a plugin, `kit:pdf` calls what is installed as `pdf`.
    let routes = routes.filter_map(|route| route.target.rsplit(':').next());
    let links = references
        .skill_links
        .iter()
        .filter_map(|link| linked_skill(&link.target));
    let called: BTreeSet<&str> = routes
        .chain(links)
        .filter(|name| names.contains(*name))
        .collect();
    called.into_iter().map(str::to_owned).collect()
}

/// Adds the hashes that installing records, and what did not arrive. That takes reading every file,
/// so the catalog leaves it out.
pub fn with_hashes(mut package: Package) -> Result<Package> {
    let bundle = package.analysis.bundle.clone();
    if bundle.flaw.is_some() || package.hashes.is_some() {
        return Ok(package);
    }
    let contents = contents_of(&package)?;
    package.hashes = Some(PackageHashes {
        source: contents.hash(),
        copy: contents.copy_hash(),
    });

    let pointers = bundle.lfs_pointers();
    if !pointers.is_empty() {
        let lack = "Git LFS files did not arrive, and the copy has only their pointers";
        package
            .omissions
            .push(format!("{lack}: {}", some_of(pointers)));
    }
    let mut submodules = Vec::new();
    let own_folder = package.candidate.folder();
    for folder in repository::missing_submodules(&package.checkout) {
        if own_folder.is_some_and(|own| folder.starts_with(own)) {
            submodules.push(path_from(&bundle.folder, &folder));
        }
    }
    if !submodules.is_empty() {
        let lack = format!("git submodules did not arrive: {}", some_of(submodules));
        package.omissions.push(lack);
    }
    Ok(package)
}

pub fn contents_of(package: &Package) -> Result<Contents> {
    match &package.candidate.path {
        Some(file) if package.candidate.kind == Kind::Command => Contents::of_command(file),
        _ => package.analysis.bundle.contents(),
    }
}
