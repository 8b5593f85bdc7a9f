//! Reads what lies around the skills: their other files, who names them, git and other agents.

pub mod analysis;
mod links;
pub mod mentions;
mod placements;

use super::{App, drift};
use crate::agent::claude::discovery::{self, Stray};
use crate::agent::claude::settings::SettingsLevel;
use crate::agent::claude::{blind_spots, memory};
use crate::agent::setup::Setup;
use crate::change::archive;
use crate::disk::{self, BlindSpot};
use crate::env::{leaf, parent};
use crate::shelf::survey::{Analyses, OnDemand, PluginCopy, Survey, SurveyedShelf};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::identity::SkillKey;
use crate::source::bundle::Contents;
use crate::source::git;
use crate::source::installs::InstallRecord;
use analysis::analyse;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl App {
    /// Builds the shelf, and reads what lies around it.
    pub fn surveyed_shelf(&mut self) -> Result<SurveyedShelf> {
        Ok(SurveyedShelf {
            survey: self.survey()?,
            shelf: Arc::new(self.shelf()),
        })
    }

    /// The same for a command that is sure to ask what mentions a skill. That is searched for meanwhile.
    pub fn shelf_with_mentions(&mut self) -> Result<SurveyedShelf> {
        let survey = self.survey()?;
        let (_, shelf) = rayon::join(|| &*survey.mentions, || Arc::new(self.shelf()));
        Ok(SurveyedShelf { survey, shelf })
    }

    pub fn survey(&mut self) -> Result<Arc<Survey>> {
        self.load_inventories();
        let records = self.records()?;
        let folders = self.existing_folders();
        self.last_survey = None;
        let app = Arc::new(self.clone());
        let analyses = later(&app, (), |app, ()| app.analyses());
        let git = later(&app, (), |app, ()| {
            git::statuses(&app.env, &app.paths_to_ask_git_about())
        });
        let agents = later(&app, (), |app, ()| app.other_agents());
        let agent_folders = later(&app, (), |app, ()| app.other_agents_folders());
        let strays = later(&app, (), |app, ()| app.strays());
        let synced = later(&app, records.clone(), |_, records| {
            placements::inspect_synced(&records.synced)
        });

        let survey = Arc::new(Survey {
            mentions: later(&app, (), |app, ()| mentions::search(app)),
            memory: later(&app, (), |app, ()| memory::here(&app.inputs.setup)),
            installs: records.installs.keys().cloned().collect(),
            plugin_copies: later(
                &app,
                (records.clone(), analyses.clone()),
                |app, (records, analyses)| app.plugin_copies(&records.installs, &analyses),
            ),
            lone_strays: later(&app, strays.clone(), |app, strays| {
                lone_strays(&strays, &app.existing_folders())
            }),
            links: later(
                &app,
                (analyses.clone(), agent_folders.clone()),
                |app, (analyses, others)| app.links(&analyses, &app.existing_folders(), &others),
            ),
            resolved_entries: later(&app, (), |app, ()| app.resolved_entries()),
            sharers: later(&app, agent_folders.clone(), |app, others| {
                links::sharers(&app.existing_folders(), &others)
            }),
            open_to_profiles: links::open_to_profiles(&self.env, &folders),
            placements: later(
                &app,
                (agents.clone(), analyses.clone(), synced.clone()),
                |app, (agents, analyses, synced)| app.placements(&agents, &analyses, &synced),
            ),
            holds: records.holds.clone(),
            sync_choices: records.sync_choices.clone(),
            agent_configs: later(&app, (), |app, ()| app.agent_configs()),
            exposed: later(&app, git.clone(), |app, git| app.exposed_by_archiving(&git)),
            project_locks: later(&app, (), |app, ()| app.project_locks()),
            drifts: later(&app, analyses.clone(), |app, analyses| {
                drift::find(app, &analyses)
            }),
            unread_agent_folders: later(&app, agent_folders, |app, others| {
                app.unread(others.iter().cloned())
            }),
            unread_archives: later(&app, (), |app, ()| app.unread(app.archive_folders())),
            synced,
            strays,
            folders,
            agents,
            analyses,
            git,
        });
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
        let candidates = self.setups().flat_map(Setup::skills_and_subagents);
        candidates.filter(|candidate| candidate.is_own())
    }

    /// Of the shelf and the archive.
    fn analyses(&self) -> Analyses {
        let setup = &self.inputs.setup;
        let archived = self.inputs.archive.iter().map(|item| &item.candidate);
        let mut analyses = Analyses::new();
        let shown = self.shown.iter().flat_map(|shown| &shown.setup.candidates);
        for candidate in shown.chain(&setup.candidates).chain(archived) {
            let key = SkillKey::of(candidate);
            let top = match setup.plugin_of(candidate) {
                Some(plugin) => Some(plugin.root.clone()),
                None => candidate.project().map(Path::to_owned),
            };
            let candidate = candidate.clone();
            let env = self.env.clone();
            let known = self.reference_cache.clone();
            let read = move || analyse(&candidate, top.as_deref(), Some((&known, &env)));
            analyses.insert(key, OnDemand::new(read));
        }
        analyses
    }

    /// The paths that a change may move or write, for which it matters whether git sees them.
    fn paths_to_ask_git_about(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        let mut archives = HashSet::new();
        for candidate in self.own_candidates() {
            paths.extend(candidate.entry.clone());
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

/// A part of the survey, read from `app` and the other parts that it `needs`.
fn later<T, Needs: Send + 'static>(
    app: &Arc<App>,
    needs: Needs,
    read: impl FnOnce(&App, Needs) -> T + Send + 'static,
) -> OnDemand<T> {
    let app = app.clone();
    OnDemand::new(move || read(&app, needs))
}

/// Reads every part, so that the screen's thread never waits for the disk.
pub fn read_all(survey: &Survey) {
    survey
        .analyses
        .par_iter()
        .for_each(|(_, analysis)| _ = analysis.deref());
    _ = &*survey.mentions;
    _ = &*survey.memory;
    _ = &*survey.plugin_copies;
    _ = &*survey.lone_strays;
    _ = &*survey.exposed;
    _ = &*survey.links;
    _ = &*survey.resolved_entries;
    _ = &*survey.sharers;
    _ = &*survey.synced;
    _ = &*survey.placements;
    _ = &*survey.agent_configs;
    _ = &*survey.project_locks;
    _ = &*survey.drifts;
    _ = &*survey.unread_agent_folders;
    _ = &*survey.unread_archives;
}
