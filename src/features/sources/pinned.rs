//! Gets skills from a source as they were when they were installed.

use super::package::Package;
use super::{Fetcher, with_hashes};
use crate::agent::claude::discovery::Reader;
use crate::agent::claude::plugin_skills;
use crate::agent::claude::plugins::Plugin;
use crate::env::{Env, real};
use crate::skill::candidate::{Candidate, Kind};
use crate::source::export_file::{Pin, SkillPath};
use crate::source::fetch::{Checkout, FetchControl, Revision, SourceHistory};
use crate::source::repository::{self, Offer, folder_name, installers_folder_name};
use crate::source::spec::{Host, Source};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

/// A skill to get, with the name that it is to have here.
#[derive(Clone, Debug)]
pub struct PinnedSkill {
    pub name: String,
    pub kind: Kind,
    pub pin: Pin,
}

/// The skills that are to be taken from each checkout.
type Versions<'a> = Vec<(Checkout, Vec<&'a PinnedSkill>)>;

impl PinnedSkill {
    /// Its folder in the source. If the file does not say, it may be anywhere below the top, which
    /// is the empty path.
    fn folder(&self) -> &str {
        self.pin.path.as_ref().map_or("", SkillPath::folder)
    }
}

impl Fetcher {
    /// Adds the `wanted` skills to `packages`, but for those whose version the source does not
    /// have. If it fails, what it has added is good all the same.
    pub fn fetch_pinned(
        &self,
        source: &Source,
        wanted: Vec<&PinnedSkill>,
        control: &FetchControl<'_>,
        packages: &mut Vec<Package>,
    ) -> Result<()> {
        let mut versions = Versions::new();
        let unresolved = match source.host {
            Host::Local => self.take_from_folder(source, wanted, control, &mut versions)?,
            _ => self.fetch_commits(source, wanted, control, &mut versions)?,
        };
        let mut searched = Ok(());
        if !unresolved.is_empty() {
            searched = SourceHistory::search(&self.env, source, control, |history| {
                for (commit, skills) in self.find_commits(history, unresolved)? {
                    versions.push((history.keep(&commit, &folders_of(&skills))?, skills));
                }
                Ok(())
            });
        }
        for (mut checkout, skills) in versions {
            // Updates follow the source's own branch, and not the commit.
            checkout.source = source.clone();
            packages.extend(self.packages_of(&Arc::new(checkout), &skills)?);
        }
        searched
    }

    /// Takes what a folder has now. Returns the skills that have changed, if it has a history.
    fn take_from_folder<'a>(
        &self,
        source: &Source,
        wanted: Vec<&'a PinnedSkill>,
        control: &FetchControl<'_>,
        versions: &mut Versions<'a>,
    ) -> Result<Vec<&'a PinnedSkill>> {
        let checkout = Checkout::fetch(&self.env, source, control)?;
        let has_history = checkout.revision.commit.is_some();
        let mut finder = SkillFinder::new(&self.env, &checkout, &self.reader);
        let (changed, current) = wanted.into_iter().partition(|skill| {
            let is_other_version = match skill.pin.hash {
                Some(_) => !finder.has_version(skill),
                None => skill.pin.commit.is_some(),
            };
            has_history && is_other_version
        });
        versions.push((checkout, current));
        Ok(changed)
    }

    /// Fetches the commits that are known, each once. Returns the skills that need the history.
    fn fetch_commits<'a>(
        &self,
        source: &Source,
        wanted: Vec<&'a PinnedSkill>,
        control: &FetchControl<'_>,
        versions: &mut Versions<'a>,
    ) -> Result<Vec<&'a PinnedSkill>> {
        let mut by_commit: BTreeMap<&str, Vec<&PinnedSkill>> = BTreeMap::new();
        let mut unresolved = Vec::new();
        let mut of_any_version = Vec::new();
        for skill in wanted {
            match (&skill.pin.commit, &skill.pin.hash) {
                (Some(commit), _) => by_commit.entry(commit).or_default().push(skill),
                (None, Some(_)) => unresolved.push(skill),
                (None, None) => of_any_version.push(skill),
            }
        }
        if !of_any_version.is_empty() {
            versions.push((Checkout::fetch(&self.env, source, control)?, of_any_version));
        }
        for (commit, skills) in by_commit {
            let pinned = source.at_commit(commit);
            let mut checkout = Checkout::cached(&self.env, &pinned);
            // Once the history is needed, it serves for the other commits too.
            if checkout.is_none() && unresolved.is_empty() {
                // Some servers give no single commit. Any other cause stops the next fetch as well.
                checkout = Checkout::fetch(&self.env, &pinned, control).ok();
            }
            match checkout {
                Some(checkout) => versions.push((checkout, skills)),
                None => unresolved.extend(skills),
            }
        }
        Ok(unresolved)
    }

    /// For each skill its own commit, or else the newest at which it has its hash.
    fn find_commits<'a>(
        &self,
        history: &SourceHistory<'_>,
        wanted: Vec<&'a PinnedSkill>,
    ) -> Result<BTreeMap<String, Vec<&'a PinnedSkill>>> {
        let mut by_commit: BTreeMap<String, Vec<&PinnedSkill>> = BTreeMap::new();
        let mut sought = Vec::new();
        for skill in wanted {
            match skill.pin.commit.as_deref() {
                Some(commit) if history.has_commit(commit) => {
                    by_commit.entry(commit.to_owned()).or_default().push(skill);
                }
                _ if skill.pin.hash.is_some() => sought.push(skill),
                _ => {}
            }
        }
        if sought.is_empty() {
            return Ok(by_commit);
        }

        let commits = history.commits_changing(&folders_of(&sought))?;
        // Most commits leave most folders as they were, and a version is hashed only once.
        let mut tried = HashSet::new();
        for commit in commits {
            let checkout = history.visit(&commit)?;
            // One path has other bytes at each commit, so nothing that was read may be reused.
            let reader = Reader::default();
            let mut finder = SkillFinder::new(&self.env, &checkout, &reader);
            let found = sought.extract_if(.., |skill| {
                let tree = checkout.revision.trees.get(skill.folder());
                tried.insert((&skill.name, tree.cloned())) && finder.has_version(skill)
            });
            for skill in found {
                by_commit.entry(commit.clone()).or_default().push(skill);
            }
            if sought.is_empty() {
                break;
            }
        }
        Ok(by_commit)
    }

    fn packages_of(
        &self,
        checkout: &Arc<Checkout>,
        wanted: &[&PinnedSkill],
    ) -> Result<Vec<Package>> {
        let mut finder = SkillFinder::new(&self.env, checkout, &self.reader);
        let mut skills = Vec::new();
        for skill in wanted {
            if let Some(mut found) = finder.find(skill) {
                found.name = skill.name.as_str().into();
                skills.push(found);
            }
        }
        let packages = self.packages(checkout, skills, |_| true);
        packages.into_iter().map(with_hashes).collect()
    }

    /// The skill or command `name` as the plugin with this id has it now, on or off.
    pub fn original_in_plugin(&self, id: &str, name: &str, kind: Kind) -> Result<Package> {
        let plugin = self
            .newest_on_disk(id)
            .with_context(|| format!("the plugin {id} is no longer on this machine"))?;
        let folder = real(&plugin.root);
        let checkout = Arc::new(Checkout {
            source: Source::parse(&folder.to_string_lossy(), &self.env, &folder)?,
            folder,
            revision: Revision::default(),
        });
        let mut skills = plugin_skills::all(&plugin, &self.reader);
        for skill in &mut skills {
            skill.name = skill.name.short().into();
        }
        let mut package = self
            .packages(&checkout, skills, |skill| {
                skill.name == name && skill.kind == kind
            })
            .pop()
            .with_context(|| format!("{id} no longer has {name}"))?;
        package.original_in = Some(id.to_owned());
        with_hashes(package)
    }

    /// The marketplace's copy of a plugin, or else the installed one.
    fn newest_on_disk(&self, id: &str) -> Option<Plugin> {
        let offered = self.marketplaces.iter().filter_map(|it| it.copy_of(id));
        let installed = self.plugins.iter().filter(|plugin| plugin.id == id);
        let mut copies = offered.chain(installed.cloned());
        copies.find(|plugin| plugin.fault.is_none() && plugin.root.is_dir())
    }
}

fn folders_of<'a>(skills: &[&'a PinnedSkill]) -> Vec<&'a str> {
    skills.iter().map(|skill| skill.folder()).collect()
}

/// Finds skills in one checkout: by their paths, or by name where no path is known.
struct SkillFinder<'a> {
    env: &'a Env,
    checkout: &'a Checkout,
    reader: &'a Reader,
    /// `None` until a name is asked for.
    by_name: Option<HashMap<String, Candidate>>,
}

impl<'a> SkillFinder<'a> {
    fn new(env: &'a Env, checkout: &'a Checkout, reader: &'a Reader) -> SkillFinder<'a> {
        SkillFinder {
            env,
            checkout,
            reader,
            by_name: None,
        }
    }

    fn find(&mut self, skill: &PinnedSkill) -> Option<Candidate> {
        if let Some(path) = &skill.pin.path {
            let folder = self.checkout.folder.join(path.folder());
            return repository::skill(self.checkout, &folder, self.reader);
        }
        let by_name = self.by_name.get_or_insert_with(|| {
            let mut by_name = HashMap::new();
            for offered in Offer::of(self.env, self.checkout, self.reader).into_all() {
                let installers_name = installers_folder_name(&offered.name);
                by_name.entry(installers_name).or_insert(offered.clone());
                by_name.insert(offered.name.to_string(), offered);
            }
            by_name
        });
        let name = skill.pin.renamed_from.as_deref().unwrap_or(&skill.name);
        let found = by_name.get(name).or(by_name.get(&folder_name(name)));
        found.cloned()
    }

    fn has_version(&mut self, skill: &PinnedSkill) -> bool {
        let Some(found) = self.find(skill) else {
            return false;
        };
        match (found.folder(), &skill.pin.hash) {
            (Some(folder), Some(hash)) => self.checkout.has_version(folder, hash),
            _ => false,
        }
    }
}
