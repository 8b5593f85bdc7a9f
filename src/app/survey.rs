//! Reads what lies around the skills.

use super::{App, drift};
use crate::agent::claude::discovery::{self, Stray};
use crate::agent::claude::referrers::{self, Referrer, Role};
use crate::agent::claude::settings::SettingsLevel;
use crate::change::archive;
use crate::disk;
use crate::env::{leaf, parent, real, tidy};
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::survey::{Placement, SkillAnalysis, Survey};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::key::SkillKey;
use crate::skill::references::{self, Reference, References};
use crate::source::agents::{self, Agent, Synced, Target};
use crate::source::bundle::Bundle;
use crate::source::git;
use crate::store::decisions::{self, Topic};
use anyhow::Result;
use rayon::prelude::*;
use serde::de::IgnoredAny;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const PLUGIN_FOLDER_VAR: &str = "CLAUDE_PLUGIN_";

impl App {
    /// Builds the shelf, and reads what lies around it.
    pub fn surveyed_shelf(&mut self) -> Result<SurveyedShelf> {
        Ok(SurveyedShelf {
            survey: self.survey()?,
            shelf: Arc::new(self.shelf()),
        })
    }

    pub fn survey(&mut self) -> Result<Arc<Survey>> {
        let (setup, earlier) = (&self.inputs.setup, self.last_survey.as_ref());
        let mut db = self.decisions()?;
        let all: Vec<&Arc<Candidate>> = setup
            .candidates
            .iter()
            .chain(self.inputs.archive.iter().map(|item| &item.candidate))
            .collect();
        let one = |candidate: &&Arc<Candidate>| {
            let key = SkillKey::of(candidate);
            let plugin = candidate
                .plugin
                .as_ref()
                .and_then(|id| setup.plugin(id))
                .map(|plugin| plugin.root.as_path());
            let analysis = analyse(
                candidate,
                plugin.or(candidate.project()),
                earlier.and_then(|earlier| earlier.analyses.get(&key)),
            );
            (key, analysis)
        };
        let (analyses, git) = rayon::join(
            || all.par_iter().map(one).collect::<HashMap<_, _>>(),
            || git::statuses(&self.env, &self.git_questions()),
        );
        let agents = agents::all(&self.env, &self.inputs.config, setup.project());
        let own = || {
            setup
                .candidates
                .iter()
                .filter(|candidate| candidate.scope.is_own())
        };
        let folders = setup
            .roots
            .iter()
            .flat_map(|root| [Kind::Skill, Kind::Command].map(|kind| root.dir.join(kind.folder())));
        let agent_folders: HashSet<&PathBuf> = agents
            .iter()
            .flat_map(|agent| agent.also_reads.iter().chain([&agent.folder]))
            .filter(|folder| !folder.ends_with(".claude/skills"))
            .collect();
        let sharers = |folder: &PathBuf| {
            agent_folders
                .iter()
                .filter(|other| real(other) == real(folder))
                .map(|other| (*other).clone())
                .collect::<Vec<_>>()
        };
        let folders: HashSet<PathBuf> = folders.filter(|folder| folder.is_dir()).collect();
        let in_bundles = own()
            .filter_map(|candidate| analyses.get(&SkillKey::of(candidate)))
            .flat_map(|analysis| analysis.bundle.links.clone());
        let in_agents = agent_folders
            .iter()
            .filter(|folder| folders.iter().all(|own| real(own) != real(folder)))
            .flat_map(|folder| disk::children(folder));
        let links = own()
            .chain(self.inputs.elsewhere.iter())
            .filter_map(|candidate| candidate.link_at.clone())
            .chain(in_bundles)
            .chain(in_agents);
        let far = self
            .other_roots
            .iter()
            .flat_map(|root| referrers::elsewhere(&self.env, root, &self.reader));
        let with_words = |found: Referrer| {
            let words = references::mentions(&found.text, found.role == Role::Memory);
            (found, words)
        };
        let mut survey = Survey {
            mentioned: mentioned(&setup.candidates, &analyses),
            referrers: referrers::here(setup, &self.reader)
                .into_iter()
                .map(with_words)
                .collect(),
            referrers_elsewhere: far.map(with_words).collect(),
            strays: self.strays(),
            links: links
                .filter_map(|link| Some((link.clone(), hops(&link)?)))
                .collect(),
            settled: own()
                .filter_map(|candidate| candidate.entry.clone())
                .map(|entry| (entry.clone(), settle(&entry)))
                .collect(),
            sharers: folders
                .iter()
                .map(|folder| (folder.clone(), sharers(folder)))
                .filter(|(_, others)| !others.is_empty())
                .collect(),
            placements: self.placements(&agents, &analyses, &decisions::all(&mut db, Topic::Sync)?),
            holds: decisions::all::<bool>(&mut db, Topic::Hold)?
                .into_keys()
                .collect(),
            installs: decisions::all::<IgnoredAny>(&mut db, Topic::Install)?
                .into_keys()
                .collect(),
            drifts: Vec::new(),
            folders,
            agents,
            analyses,
            git,
        };
        survey.drifts = drift::find(self, &survey);
        let survey = Arc::new(survey);
        self.last_survey = Some(survey.clone());
        Ok(survey)
    }

    /// The paths of which it matters whether git tracks or ignores them.
    fn git_questions(&self) -> Vec<PathBuf> {
        let setup = &self.inputs.setup;
        let own = || {
            setup
                .candidates
                .iter()
                .filter(|candidate| candidate.scope.is_own())
        };
        let archives: HashSet<PathBuf> = own()
            .filter_map(|candidate| {
                Some(archive::folder(candidate.root.as_ref()?, candidate.kind).join(archive::PROBE))
            })
            .collect();
        let local = setup
            .settings
            .file(SettingsLevel::Local)
            .map(|layer| layer.path.clone());
        own()
            .filter_map(|candidate| candidate.entry.clone())
            .chain(archives)
            .chain(local)
            .collect()
    }

    fn strays(&self) -> Vec<(Stray, Candidate)> {
        let roots = self
            .inputs
            .setup
            .roots
            .iter()
            .filter(|root| root.holds(Kind::Skill));
        let found = roots.flat_map(|root| {
            discovery::strays(
                root,
                if root.scope == Scope::User {
                    Some(&self.env.home)
                } else {
                    root.project.as_deref()
                },
            )
        });
        let read = |stray: Stray| {
            let (path, name) = match &stray {
                Stray::Loose(path) => (path, leaf(path).trim_end_matches(".md").to_owned()),
                Stray::TooDeep(path) | Stray::AgentsOnly(path) => (path, leaf(parent(path))),
            };
            let candidate = Candidate {
                name: name.into(),
                ..self.reader.read(path, path, Kind::Skill)
            };
            (stray, candidate)
        };
        found.map(read).collect()
    }

    fn placements(
        &self,
        agents: &[Agent],
        analyses: &HashMap<SkillKey, SkillAnalysis>,
        synced: &BTreeMap<String, Synced>,
    ) -> BTreeMap<PathBuf, Placement> {
        let setup = &self.inputs.setup;
        let mut found = BTreeMap::new();
        for (path, record) in synced {
            found.insert(
                PathBuf::from(path),
                Placement {
                    target: Target::inspect(path.as_ref(), None, Some(record)),
                    hash: None,
                    link: PathBuf::new(),
                },
            );
        }
        for agent in agents
            .iter()
            .filter(|agent| agent.found || self.agents.contains(&agent.name))
        {
            let shared = setup.candidates.iter().filter(|candidate| {
                candidate.kind == Kind::Skill
                    && candidate.scope == agent.scope
                    && candidate.root.as_ref() == setup.root_for(agent.scope)
            });
            for (candidate, entry) in
                shared.filter_map(|candidate| Some((candidate, candidate.entry.as_deref()?)))
            {
                let path = agent.folder.join(candidate.name.as_str());
                let through = agent.sees_through(&candidate.name);
                // What it meets through another agent's link may go in the same sync.
                let may_need = || {
                    through.is_none_or(|folder| {
                        synced.keys().any(|other| {
                            Path::new(other).ends_with(candidate.name.as_str())
                                && real(parent(other.as_ref())) == real(folder)
                        })
                    })
                };
                let copy = analyses
                    .get(&SkillKey::of(candidate))
                    .filter(|_| agent.copies && may_need());
                let placement = Placement {
                    target: found.remove(&path).map_or_else(
                        || Target::inspect(&path, Some(entry), None),
                        |recorded: Placement| recorded.target,
                    ),
                    hash: copy
                        .and_then(|analysis| analysis.bundle.contents().ok())
                        .map(|contents| contents.copy_hash()),
                    link: agents::link_target(entry, &path, agent.scope),
                };
                found.insert(path, placement);
            }
        }
        found
    }
}

/// `around` is the project or plugin, from whose top a skill may also give its paths.
pub fn analyse(
    candidate: &Candidate,
    around: Option<&Path>,
    earlier: Option<&SkillAnalysis>,
) -> SkillAnalysis {
    let Some(doc) = &candidate.doc else {
        return SkillAnalysis::default();
    };
    let earlier = earlier.filter(|earlier| {
        earlier
            .doc
            .as_ref()
            .is_some_and(|was| Arc::ptr_eq(was, doc))
    });
    let references = earlier.map_or_else(
        || Arc::new(References::of(doc)),
        |earlier| earlier.references.clone(),
    );
    // An archived link may not resolve from the archive, so the file that was read is the guide.
    let folder = candidate.folder().map(|folder| {
        if folder.is_dir() {
            folder
        } else {
            candidate.real.as_deref().map_or(folder, parent)
        }
    });
    let bundle = folder.map(Bundle::read).unwrap_or_default();
    let is_plugins = candidate.plugin.is_some()
        || around.is_some_and(|top| crate::agent::claude::plugins::manifest_path(top).is_file());
    // Where a path may lie. Nowhere, if that cannot be known.
    let places = |file: &Reference| -> Vec<PathBuf> {
        if let Some(path) = file.target.strip_prefix(references::PLUGIN_ROOT) {
            return around
                .filter(|_| is_plugins)
                .map(|top| top.join(path))
                .into_iter()
                .collect();
        }
        let others = candidate.real.as_deref().map(parent).into_iter();
        let others = others.chain(around.filter(|_| !file.target.starts_with("../")));
        let bases = folder.map(|folder| [folder].into_iter().chain(others));
        bases
            .into_iter()
            .flatten()
            .map(|base| base.join(&file.target))
            .collect()
    };
    let is_missing = |file: &&Reference| {
        let places = places(file);
        !places.is_empty()
            && !places
                .iter()
                .any(|path| path.exists() || tidy(path).exists())
    };
    let mut missing: Vec<&Reference> = references
        .files
        .iter()
        .chain(&references.skill_links)
        .filter(is_missing)
        .collect();
    // A path that is only named is no example if its folder is there, and so are most of the files named beside it.
    let unsure: Vec<&Reference> = references
        .possible_files
        .iter()
        .filter(is_missing)
        .collect();
    let named =
        references.files.len() + references.skill_links.len() + references.possible_files.len();
    if (missing.len() + unsure.len()) * 3 <= named {
        missing.extend(unsure.into_iter().filter(|file| {
            places(file)
                .first()
                .is_some_and(|path| parent(path).is_dir())
        }));
    }
    let bound = || match folder {
        Some(_) => bundle.file_holding(PLUGIN_FOLDER_VAR).map(str::to_owned),
        None => doc
            .text
            .contains(PLUGIN_FOLDER_VAR)
            .then(|| "its text".to_owned()),
    };
    SkillAnalysis {
        doc: Some(doc.clone()),
        missing: missing.into_iter().cloned().collect(),
        plugin_bound: earlier.map_or_else(
            || candidate.plugin.as_ref().and_then(|_| bound()),
            |earlier| earlier.plugin_bound.clone(),
        ),
        bundle: Arc::new(bundle),
        references,
    }
}

fn mentioned(
    candidates: &[Arc<Candidate>],
    analyses: &HashMap<SkillKey, SkillAnalysis>,
) -> HashMap<String, Vec<SkillKey>> {
    let names = |candidate: &Arc<Candidate>| {
        [
            Some(candidate.name.to_string()),
            candidate.wanted_alias(),
            candidate
                .name
                .split_once(':')
                .map(|(_, short)| short.to_owned()),
        ]
    };
    let mut found: HashMap<String, Vec<SkillKey>> = candidates
        .iter()
        .flat_map(names)
        .flatten()
        .map(|name| (name, Vec::new()))
        .collect();
    for (key, analysis) in analyses {
        for word in &analysis.references.mentions {
            found
                .get_mut(word)
                .into_iter()
                .for_each(|keys| keys.push(key.clone()));
        }
    }
    found
}

/// `path` with the links above it resolved.
fn settle(path: &Path) -> PathBuf {
    real(parent(path)).join(leaf(path))
}

/// Every path that a link passes through on the way to its end. `None` if it is no link.
fn hops(link: &Path) -> Option<Vec<PathBuf>> {
    let step = |at: &PathBuf| Some(tidy(&real(parent(at)).join(std::fs::read_link(at).ok()?)));
    let way: Vec<PathBuf> = std::iter::successors(Some(step(&link.to_owned())?), step)
        .take(40)
        .collect();
    Some(
        way.into_iter()
            .flat_map(|hop| [settle(&hop), hop])
            .collect(),
    )
}
