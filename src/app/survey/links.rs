//! Finds what moving a skill could break or expose: links, shared folders, and files that git
//! ignores.

use crate::agent::claude::profile;
use crate::app::App;
use crate::change::archive;
use crate::disk;
use crate::env::{Env, leaf, parent, real, tidy};
use crate::shelf::survey::{Analyses, Links};
use crate::skill::candidate::{Candidate, Kind};
use crate::skill::identity::SkillKey;
use crate::source::agents;
use crate::source::bundle::Bundle;
use crate::source::git::{self, GitError, GitStatus};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Links can form a circle. Linux too gives up after this many.
const MAX_HOPS: usize = 40;

impl App {
    /// Every link that may lead into a skill, with the paths that it passes through.
    pub(super) fn links(
        &self,
        analyses: &Analyses,
        own_folders: &HashSet<PathBuf>,
        agent_folders: &HashSet<PathBuf>,
    ) -> Links {
        let skills = self.own_candidates().chain(self.inputs.elsewhere.iter());
        let mut paths: Vec<PathBuf> = skills.filter_map(|skill| skill.link_at.clone()).collect();
        // The rest of an analysis takes far longer than to list the files.
        let links_in = |skill: &Candidate| match analyses.get(&SkillKey::of(skill))?.if_read() {
            Some(analysis) => Some(analysis.bundle.links.clone()),
            None => Some(Bundle::read(skill.folder()?).links),
        };
        let own: Vec<_> = self.own_candidates().collect();
        paths.par_extend(
            own.into_par_iter()
                .filter_map(|skill| links_in(skill))
                .flatten_iter(),
        );
        let own_folders: HashSet<PathBuf> = own_folders.iter().map(|own| real(own)).collect();
        for folder in agent_folders {
            if !own_folders.contains(&real(folder)) {
                paths.extend(disk::children(folder));
            }
        }

        // An agent that is not known here most likely keeps its skills as the known ones do.
        let home = &self.env.home;
        for top in [home, &home.join(".config"), self.inputs.setup.project()] {
            for folder in disk::children(top).iter().map(|it| it.join("skills")) {
                if !agent_folders.contains(&folder) && !own_folders.contains(&real(&folder)) {
                    paths.extend(disk::children(&folder));
                }
            }
        }

        let mut links = Links::default();
        for path in paths {
            links.add(&path, hops(&path));
        }
        links
    }

    /// The skills folders that other agents read, but for Claude Code's own.
    pub(super) fn other_agents_folders(&self) -> HashSet<PathBuf> {
        agents::all(&self.env, &self.inputs.config, self.inputs.setup.project())
            .iter()
            .flat_map(|agent| agent.also_reads.iter().chain([&agent.folder]))
            .filter(|folder| !folder.ends_with(".claude/skills"))
            .cloned()
            .collect()
    }

    /// The entry of each of the user's own skills, spelled as a link's hops would spell it.
    pub(super) fn resolved_entries(&self) -> HashMap<PathBuf, PathBuf> {
        self.own_candidates()
            .filter_map(|candidate| candidate.entry.as_ref())
            .map(|entry| (entry.clone(), with_real_parent(entry)))
            .collect()
    }
}

/// For each of `own_folders` that is shared through a link, the other agents' names for it.
pub fn sharers(
    own_folders: &HashSet<PathBuf>,
    agent_folders: &HashSet<PathBuf>,
) -> HashMap<PathBuf, Vec<PathBuf>> {
    let mut sharers: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
    for own in own_folders {
        for other in agent_folders {
            if real(own) == real(other) {
                sharers.entry(own.clone()).or_default().push(other.clone());
            }
        }
    }
    sharers
}

/// Those of `own_folders` whose skills may be in use in a profile that cannot be found.
pub fn open_to_profiles(env: &Env, own_folders: &HashSet<PathBuf>) -> HashSet<PathBuf> {
    own_folders
        .iter()
        .filter(|folder| {
            parent(folder) == env.claude_dir && profile::leads_outside_profiles(folder)
        })
        .cloned()
        .collect()
}

/// `path` with the links above it resolved. If it is a link itself, it stays one.
pub fn with_real_parent(path: &Path) -> PathBuf {
    real(parent(path)).join(leaf(path))
}

/// Every path that a link passes through on the way to its end. Empty if it is no link.
///
/// For `a -> b -> c` these are `b` and `c`, each both as written and with its parent resolved.
fn hops(link: &Path) -> Vec<PathBuf> {
    let mut hops = Vec::new();
    let mut current = link.to_owned();
    for _ in 0..MAX_HOPS {
        let Ok(target) = std::fs::read_link(&current) else {
            break;
        };
        current = tidy(&real(parent(&current)).join(target));
        hops.push(with_real_parent(&current));
        hops.push(current.clone());
    }
    hops
}

impl App {
    /// By the skill's entry. A skill with nothing to expose is left out.
    pub(super) fn exposed_by_archiving(
        &self,
        statuses: &HashMap<PathBuf, GitStatus>,
    ) -> HashMap<PathBuf, Result<Vec<String>, GitError>> {
        let destinations = self.destinations_in_sight(statuses);
        let entries: Vec<PathBuf> = destinations.keys().cloned().collect();
        let mut exposed = HashMap::new();
        // The parts that git ignores by a rule that their skill would leave behind, each with
        // where it would lie in the archive.
        let mut at_risk = Vec::new();
        for (entry, ignored) in git::ignored_within(&self.env, &entries) {
            match ignored {
                Ok(ignored) => {
                    for (part, archived) in ignored.parts_at_risk(&destinations[&entry]) {
                        at_risk.push((entry.clone(), part, archived));
                    }
                }
                Err(error) => _ = exposed.insert(entry, Err(error)),
            }
        }

        let paths: Vec<PathBuf> = at_risk.iter().map(|(_, _, path)| path.clone()).collect();
        let in_archive = git::statuses(&self.env, &paths);
        for (entry, part, archived) in at_risk {
            match in_archive.get(&archived) {
                Some(GitStatus::Visible) => {
                    if let Ok(parts) = exposed.entry(entry).or_insert(Ok(Vec::new())) {
                        parts.push(part);
                    }
                }
                Some(GitStatus::Unknown(error)) => _ = exposed.insert(entry, Err(*error)),
                _ => {}
            }
        }
        exposed
    }

    /// Where each skill's folder would go, if git looks into that archive.
    fn destinations_in_sight(
        &self,
        statuses: &HashMap<PathBuf, GitStatus>,
    ) -> HashMap<PathBuf, PathBuf> {
        let mut destinations = HashMap::new();
        for skill in self.own_candidates() {
            let (Some(entry), Some(root)) = (&skill.entry, &skill.root) else {
                continue;
            };
            let archive = archive::folder(root, skill.kind);
            let is_in_sight =
                statuses.get(&archive.join(archive::PROBE)) == Some(&GitStatus::Visible);
            let is_folder = skill.kind == Kind::Skill && skill.link.is_none();
            // Git does not look into another repository.
            if is_in_sight && is_folder && !disk::taken(&entry.join(".git")) {
                let name = format!("{}-{}", archive::PROBE, leaf(entry));
                destinations.insert(entry.clone(), archive.join(name));
            }
        }
        destinations
    }
}
