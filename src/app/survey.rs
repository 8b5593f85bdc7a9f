//! Reads what lies around the skills: their other files, who names them, git and other agents.

pub mod analysis;
mod exposure;
mod links;
pub mod mentions;
mod other_agents;
mod placements;
mod trial;

use super::{App, drift};
use crate::agent::claude::blind_spots;
use crate::agent::claude::discovery::{self, Stray};
use crate::agent::claude::memory;
use crate::agent::claude::settings::SettingsLevel;
use crate::change::archive;
use crate::disk::{self, BlindSpot};
use crate::env::{leaf, parent};
use crate::shelf::mentions::Mentions;
use crate::shelf::survey::{OnDemand, PluginCopy};
use crate::shelf::survey::{SkillAnalysis, Survey, SurveyedShelf};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::key::SkillKey;
use crate::source::bundle::Contents;
use crate::source::git;
use crate::source::installs::InstallRecord;
use crate::store::decisions::{self, Topic};
use analysis::analyse;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

type Analyses = HashMap<SkillKey, SkillAnalysis>;

impl App {
    /// Builds the shelf, and reads what lies around it.
    pub fn surveyed_shelf(&mut self) -> Result<SurveyedShelf> {
        Ok(SurveyedShelf {
            survey: self.survey()?,
            shelf: Arc::new(self.shelf()),
        })
    }

    pub fn survey(&mut self) -> Result<Arc<Survey>> {
        self.load_inventories();
        let setup = &self.inputs.setup;
        let mut db = self.decisions()?;
        let synced = decisions::all(&mut db, Topic::Sync)?;
        let holds = decisions::all::<bool>(&mut db, Topic::Hold)?;
        let installs = decisions::all::<InstallRecord>(&mut db, Topic::Install)?;

        let (analyses, git) = rayon::join(
            || self.analyse_all(),
            || git::statuses(&self.env, &self.paths_to_ask_git_about()),
        );
        let agents = self.other_agents();
        let agent_folders = links::other_agents_folders(&agents);
        let folders = self.existing_folders();

        let strays = self.strays();

        let mut survey = Survey {
            mentions: self.mentions(),
            memory: memory::here(setup),
            plugin_copies: self.plugin_copies(&installs, &analyses),
            lone_strays: lone_strays(&strays, &folders),
            strays,
            links: self.links(&analyses, &folders, &agent_folders),
            settled: self.resolved_entries(),
            sharers: links::sharers(&folders, &agent_folders),
            open_to_profiles: links::open_to_profiles(&self.env, &folders),
            placements: self.placements(&agents, &analyses, &synced),
            holds: holds.into_keys().collect(),
            sync_choices: decisions::all(&mut db, Topic::SyncChoice)?,
            agent_configs: self.agent_configs(),
            installs: installs.into_keys().collect(),
            exposed: self.exposed_by_archiving(&git),
            project_locks: self.project_locks(),
            drifts: Vec::new(),
            unread_agent_folders: self.unread(agent_folders.iter().cloned()),
            unread_archives: self.unread(self.archive_folders()),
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

    /// Those of `folders` that cannot be looked into, each once.
    fn unread(&self, folders: impl IntoIterator<Item = PathBuf>) -> Vec<BlindSpot> {
        let mut unread = Vec::new();
        for folder in BTreeSet::from_iter(folders) {
            blind_spots::merge(&mut unread, self.reader.view().look_into(&folder).err());
        }
        unread
    }

    fn archive_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for root in &self.inputs.setup.roots {
            if root.scope.is_own() {
                folders.push(archive::folder(root, Kind::Skill));
                folders.push(archive::folder(root, Kind::Command));
                folders.push(archive::folder(root, Kind::Subagent));
            }
        }
        folders
    }

    /// The skills that are the user's to move or edit.
    fn own_candidates(&self) -> impl Iterator<Item = &Arc<Candidate>> {
        let setup = &self.inputs.setup;
        let candidates = setup.candidates.iter().chain(&setup.subagents);
        candidates.filter(|candidate| candidate.is_own())
    }

    /// Analyses the shelf and the archive, and reuses what the last survey still has right.
    fn analyse_all(&self) -> Analyses {
        let setup = &self.inputs.setup;
        let last_survey = self.last_survey.as_deref();
        let archived = self.inputs.archive.iter().map(|item| &item.candidate);
        let candidates: Vec<_> = setup.candidates.iter().chain(archived).collect();
        candidates
            .into_par_iter()
            .map(|candidate| {
                let key = SkillKey::of(candidate);
                let plugin = candidate.plugin.as_ref().and_then(|id| setup.plugin(id));
                let top = match plugin {
                    Some(plugin) => Some(plugin.root.as_path()),
                    None => candidate.project(),
                };
                let earlier = last_survey.and_then(|survey| survey.analyses.get(&key));
                (key, analyse(candidate, top, earlier))
            })
            .collect()
    }

    /// The paths that a change may move or write, for which it matters whether git sees them.
    fn paths_to_ask_git_about(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        let mut archives = HashSet::new();
        for candidate in self.own_candidates() {
            if let Some(entry) = &candidate.entry {
                paths.push(entry.clone());
            }
            if let Some(root) = &candidate.root {
                archives.insert(archive::folder(root, candidate.kind).join(archive::PROBE));
            }
        }
        paths.extend(archives);
        if let Some(local) = self.inputs.setup.settings.file(SettingsLevel::Local) {
            paths.push(local.path.clone());
        }
        paths
    }

    /// The skills and commands folders that exist.
    fn existing_folders(&self) -> HashSet<PathBuf> {
        let mut folders = HashSet::new();
        for root in self.inputs.setup.roots.iter() {
            for kind in [Kind::Skill, Kind::Command] {
                let folder = root.dir.join(kind.folder());
                if folder.is_dir() {
                    folders.insert(folder);
                }
            }
        }
        folders
    }

    fn mentions(&self) -> OnDemand<Mentions> {
        let setup = self.inputs.setup.clone();
        let other_roots = self.other_roots.clone();
        let cache = self.mention_cache.clone();
        OnDemand::new(move || mentions::search(&setup, &other_roots, &cache))
    }

    fn plugin_copies(
        &self,
        installs: &BTreeMap<String, InstallRecord>,
        analyses: &Analyses,
    ) -> Vec<PluginCopy> {
        let mut copies = Vec::new();
        for candidate in self.own_candidates() {
            let Some(entry) = &candidate.entry else {
                continue;
            };
            let Some(record) = installs.get(&*entry.to_string_lossy()) else {
                continue;
            };
            let Some(plugin) = &record.plugin else {
                continue;
            };
            let key = SkillKey::of(candidate);
            let contents = match (candidate.kind, analyses.get(&key)) {
                (Kind::Skill, Some(analysis)) => analysis.bundle.contents(),
                _ => Contents::of_command(entry),
            };
            copies.push(PluginCopy {
                is_edited: !contents.is_ok_and(|contents| contents.matches(&record.hash, None)),
                plugin: plugin.clone(),
                name: record.skill_path.clone(),
                key,
            });
        }
        copies
    }

    /// The files that look like skills, but lie where Claude Code does not load them.
    fn strays(&self) -> Vec<(Stray, Candidate)> {
        let mut strays = Vec::new();
        for root in self.inputs.setup.roots.iter() {
            if !root.holds(Kind::Skill) {
                continue;
            }
            let base = match root.scope {
                Scope::User => Some(self.env.home.as_path()),
                _ => root.project.as_deref(),
            };
            for stray in discovery::strays(root, base) {
                let candidate = self.read_stray(&stray);
                strays.push((stray, candidate));
            }
        }
        strays
    }

    fn read_stray(&self, stray: &Stray) -> Candidate {
        let (path, name) = match stray {
            Stray::Loose(path) => (path, leaf(path).trim_end_matches(".md").to_owned()),
            Stray::TooDeep(path) | Stray::AgentsOnly(path) => (path, leaf(parent(path))),
        };
        Candidate {
            name: name.into(),
            ..self.reader.read(path, path, Kind::Skill)
        }
    }
}

/// The folders of the strays that are all there is between them and one of the skills `folders`.
fn lone_strays(strays: &[(Stray, Candidate)], folders: &HashSet<PathBuf>) -> HashSet<PathBuf> {
    let mut lone = HashSet::new();
    for (stray, _) in strays {
        let Stray::TooDeep(file) = stray else {
            continue;
        };
        let skill = parent(file);
        let above = parent(skill).ancestors();
        let mut wrappers = above.take_while(|folder| !folders.contains(*folder));
        if wrappers.all(|folder| !folder.is_symlink() && disk::children(folder).len() == 1) {
            lone.insert(skill.to_owned());
        }
    }
    lone
}
