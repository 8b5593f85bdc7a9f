//! What follows from the usage history: the other projects, a newer release's bundled skills, and
//! the corrections to the prediction.

use super::{App, ledger};
use crate::agent::AgentId;
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::{discovery, recorded_listing, roots};
use crate::env::Env;
use crate::repo::Repo;
use crate::skill::candidate::{Bundled, Candidate, Kind, Root};
use crate::skill::identity::Identity;
use crate::time::Time;
use crate::usage::coverage::ClockCheck;
use crate::usage::history::History;
use crate::usage::scan::Folder;
use indexmap::IndexSet;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

impl App {
    pub fn set_history(&mut self, history: Arc<History>) {
        self.inputs.history = history;
        self.inputs.watched_plugins = Arc::new(self.watched_plugins());

        self.heed_unread_logs();
        self.other_roots = self.find_other_roots();
        self.inputs.elsewhere = self.skills_of_other_projects();
        let bundled = self.bundled_skills();
        self.inputs.setup.bundle(bundled);
        let record = self.record();
        self.inputs.setup.correct(Arc::new(record));
    }

    fn watched_plugins(&self) -> HashSet<(String, Kind)> {
        let setup = &self.inputs.setup;
        let mut watched = HashSet::new();
        let sightings = &self.inputs.history.sightings;
        for candidate in setup.skills_and_subagents() {
            if let Some(id) = &candidate.plugin
                && sightings.contains_key(&Identity::of(candidate).to_string())
            {
                watched.insert((id.clone(), candidate.kind));
            }
        }
        watched
    }

    /// The roots of every folder that a session started in, but for those that load here.
    fn find_other_roots(&self) -> Vec<Arc<Root>> {
        let mut folders = IndexSet::new();
        let places = &self.inputs.history.places;
        for place in places.iter().filter(|place| place.exists) {
            folders.insert(&place.folder);
            folders.insert(&place.cwd);
        }
        let loaded_here = self.inputs.setup.roots.iter();
        let mut seen: HashSet<PathBuf> = loaded_here.map(|root| root.dir.clone()).collect();
        let mut roots = Vec::new();
        for folder in folders.into_iter().filter(|folder| folder.is_dir()) {
            let repo = Repo::around(folder);
            for root in roots::of_project(self.reader.view(), &self.env, folder, repo.as_ref()) {
                if seen.insert(root.dir.clone()) {
                    roots.push(Arc::new(root));
                }
            }
        }
        roots
    }

    fn skills_of_other_projects(&self) -> Arc<[Arc<Candidate>]> {
        let mut roots = self.other_roots.clone();
        roots.retain(|root| root.dir.is_dir());

        // A worktree's copy of a skill is the same skill, so each identity counts once.
        let here = self.inputs.setup.candidates.iter();
        let mut known: HashSet<Identity> = here
            .filter(|candidate| candidate.main_checkout().is_some())
            .map(|candidate| Identity::of(candidate))
            .collect();
        let mut found = discovery::in_roots(&roots, &self.reader);
        found.retain(|other| known.insert(Identity::of(other)));
        found.into_iter().map(Arc::new).collect()
    }

    /// The skills here, in the other projects and in the archive.
    fn known_skills(&self) -> impl Iterator<Item = &Arc<Candidate>> {
        let here = self.inputs.setup.candidates.iter();
        let archived = self.inputs.archive.iter().map(|item| &item.candidate);
        here.chain(self.inputs.elsewhere.iter()).chain(archived)
    }

    /// Those that the modelled release ships, corrected by the listings that later releases sent.
    fn bundled_skills(&self) -> Vec<Bundled> {
        let own_names: HashSet<&str> = self
            .known_skills()
            .filter(|candidate| candidate.bundled.is_none() && !candidate.hidden_from_model())
            .map(|candidate| candidate.name.as_str())
            .collect();
        let newer_listings = self.inputs.history.listings_after(&FACTS.version);
        recorded_listing::learn(newer_listings, &|name| own_names.contains(name))
    }

    /// Every name by which a skill here, in another project or in the archive can be typed.
    pub fn skill_names(&self) -> HashSet<String> {
        let mut names = HashSet::new();
        for candidate in self.known_skills() {
            names.insert(candidate.name.to_string());
            names.insert(candidate.name.short().to_owned());
            names.extend(candidate.wanted_alias());
        }
        names
    }

    /// The skills that the ledger has not seen yet, each with the earliest moment at which it is
    /// known to have been there.
    pub fn unsighted(&self) -> Vec<(String, Time)> {
        let now = self.env.now();
        let history = &self.inputs.history;
        let mut unsighted = Vec::new();
        // A sighting is kept for good, so one that is dated too early would age the skill for good.
        let session_ends = history.sessions.iter().map(|session| session.last);
        if ClockCheck::new(now, session_ends).is_behind() {
            return unsighted;
        }
        let setup = &self.inputs.setup;
        for candidate in setup.skills_and_subagents() {
            let identity = Identity::of(candidate).to_string();
            let sighting = history.sightings.get(&identity);
            let is_sighted = sighting.is_some_and(|at| *at <= now);
            let is_from_future = candidate.born.is_some_and(|born| born > now.plus_days(1));
            if !is_sighted && !is_from_future {
                let since = self.inputs.born(candidate).unwrap_or(now).min(now);
                unsighted.push((identity, since));
            }
        }
        unsighted
    }

    /// The projects in the history that are still there, the latest first, each with its number of
    /// sessions and the time of the last.
    pub fn projects(history: &History) -> Vec<(PathBuf, usize, Time)> {
        let mut by_folder: BTreeMap<&PathBuf, (usize, Time)> = BTreeMap::new();
        for session in &history.sessions {
            let place = &history.places[session.place];
            if place.exists {
                let (sessions, last) = by_folder.entry(&place.project).or_default();
                *sessions += 1;
                *last = session.last.max(*last);
            }
        }
        let mut projects: Vec<_> = by_folder
            .into_iter()
            .map(|(folder, (sessions, last))| (folder.clone(), sessions, last))
            .collect();
        projects.sort_by_key(|(_, _, last)| Reverse(*last));
        projects
    }

    pub(super) fn other_agents_logs(&self) -> Vec<Folder> {
        let mut folders = Vec::new();
        for agent in AgentId::others() {
            let logs = agent.logs(&self.env);
            let has_run =
                agent.is_installed(&self.env) || logs.paths.iter().any(|path| path.exists());
            if !has_run {
                continue;
            }
            folders.extend(logs.paths.into_iter().map(|path| Folder {
                format: logs.format,
                path,
                keeps_days: logs.keeps_days,
                // The agent is there now, so a folder with no session yet leaves no gap.
                first_start: Some(self.env.now()),
                may_be_absent: true,
                originals: Some(self.inputs.originals.clone()),
            }));
        }
        folders
    }

    /// Warns once for each agent. The verdicts then depend on which skills it finds.
    fn heed_unread_logs(&mut self) {
        let mut warnings = Vec::new();
        for history in &self.inputs.history.others {
            warnings.extend(ledger::unread_logs(&self.env, history));
            let unreadable = history.unreadable_since(self.inputs.window());
            if unreadable > 0 {
                warnings.push(ledger::unreadable_in(history, unreadable));
            }
            if history.has_deleted_since(self.inputs.window(), self.inputs.now) {
                warnings.push(ledger::deleted_logs(history, self.inputs.config.days()));
            }
        }
        if !warnings.is_empty() {
            self.load_inventories();
        }
        warnings.extend(ledger::unreadable_records(&self.inputs));
        warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.extend(warnings);
    }

    /// A start in each other folder in which any agent has had a session.
    pub fn starts_elsewhere(&self) -> Vec<Env> {
        let places = self.inputs.history.places.iter();
        let mut folders: BTreeSet<&PathBuf> = places.map(|place| &place.cwd).collect();
        folders.retain(|folder| **folder != self.env.cwd && folder.is_dir());
        let start_in = |folder: &PathBuf| self.env.in_folder(folder);
        folders.into_iter().map(start_in).collect()
    }
}
