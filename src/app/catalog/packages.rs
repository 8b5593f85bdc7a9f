//! Makes checked packages of the skills in a source.

use super::Fetcher;
use crate::app::pack;
use crate::app::survey::analysis::analyse;
use crate::check;
use crate::plan::{Package, PackageHashes};
use crate::skill::candidate::{Candidate, Kind};
use crate::skill::references::{References, linked_skill};
use crate::source::bundle::{Bundle, Contents, Omission, path_from};
use crate::source::fetch::Checkout;
use crate::source::spec::Host;
use crate::source::{git, repository};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Fetcher {
    /// Analyses and checks the wanted skills. Their routes may lead to the unwanted ones too.
    pub(super) fn packages(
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
            folders.extend(
                skills
                    .iter()
                    .filter_map(Candidate::folder)
                    .map(Path::to_owned),
            );
        }
        let ignored = git::ignored_within(&self.env, &folders);

        pack::with_context(&names, false, |context| {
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
        package.omissions.push(Omission::LfsPointers(pointers));
    }
    let mut submodules = Vec::new();
    for folder in repository::missing_submodules(&package.checkout) {
        if package
            .candidate
            .folder()
            .is_some_and(|own| folder.starts_with(own))
        {
            submodules.push(path_from(&bundle.folder, &folder));
        }
    }
    if !submodules.is_empty() {
        package.omissions.push(Omission::Submodules(submodules));
    }
    Ok(package)
}

pub fn contents_of(package: &Package) -> Result<Contents> {
    match &package.candidate.path {
        Some(file) if package.candidate.kind == Kind::Command => Contents::of_command(file),
        _ => package.analysis.bundle.contents(),
    }
}
