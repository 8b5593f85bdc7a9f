//! Everything that an agent reads when it starts in a folder.

use super::AgentId;
use super::claude::discovery::Reader;
use super::claude::main_agent::MainAgent;
use super::claude::plugins::{Marketplace, Plugin, PluginStore};
use super::claude::profile::Profile;
use super::claude::settings::Settings;
use super::claude::states_mod::StatesMod;
use super::inventory::Inventory;
use super::listing::Listing;
use crate::disk::BlindSpot;
use crate::env::Env;
use crate::repo::Repo;
use crate::skill::candidate::{Bundled, Candidate, Root, Scope};
use crate::time::Time;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What was found, before any rule decides what loads. An agent leaves empty what it does not have.
#[derive(Clone, Debug)]
pub struct Setup {
    pub agent: AgentId,
    pub env: Arc<Env>,
    /// The folders below the current one that have skills of their own.
    pub nested: Vec<PathBuf>,
    pub repo: Option<Repo>,
    /// In order of precedence.
    pub roots: Vec<Arc<Root>>,
    pub settings: Settings,
    /// Skills root by root, then commands, workflows, plugins, synced, bundled and recorded skills.
    pub candidates: Vec<Arc<Candidate>>,
    /// In order of precedence.
    pub subagents: Vec<Arc<Candidate>>,
    pub states_mod: StatesMod,
    /// In the order in which they load.
    pub plugins: Arc<[Plugin]>,
    pub plugin_store: PluginStore,
    pub marketplaces: Arc<[Marketplace]>,
    pub profile: Arc<Profile>,
    pub main_agent: Option<MainAgent>,
    pub record: Arc<Observations>,
    /// What could not be read, and may hold more skills or settings.
    pub blind_spots: Vec<BlindSpot>,
    /// The agent ignores the project's switches, until the user trusts the project.
    pub distrusts_project: bool,
    /// What the candidates were made from, in an `InventoryAgent`.
    pub inventory: Option<Arc<Inventory>>,
}

impl Setup {
    /// What the same agent finds from the same folder, in the reader's view.
    pub fn find_again(&self, reader: &Reader) -> Setup {
        self.agent.find(self, reader)
    }

    pub fn listing(&self, now: Time) -> Listing {
        self.agent.list(self, now)
    }

    pub fn empty(agent: AgentId, env: Arc<Env>) -> Setup {
        Setup {
            agent,
            env,
            nested: Vec::new(),
            repo: None,
            roots: Vec::new(),
            settings: Settings::default(),
            candidates: Vec::new(),
            subagents: Vec::new(),
            states_mod: StatesMod::default(),
            plugins: Arc::default(),
            plugin_store: PluginStore::default(),
            marketplaces: Arc::default(),
            profile: Arc::default(),
            main_agent: None,
            record: Arc::default(),
            blind_spots: Vec::new(),
            distrusts_project: false,
            inventory: None,
        }
    }

    pub fn skills_and_subagents(&self) -> impl Iterator<Item = &Arc<Candidate>> {
        self.candidates.iter().chain(&self.subagents)
    }

    /// Whether it has any besides those that come with it.
    pub fn has_users_skills(&self) -> bool {
        let mut candidates = self.candidates.iter();
        candidates.any(|candidate| candidate.scope != Scope::Bundled)
    }

    /// The repository's root, or else the current folder. A repository of all HOME does not count.
    pub fn project(&self) -> &Path {
        match &self.repo {
            Some(repo) if repo.root != self.env.real_home => &repo.root,
            _ => &self.env.cwd,
        }
    }

    /// `project`, as a place in the main checkout.
    pub fn main_checkout(&self) -> PathBuf {
        match &self.repo {
            Some(repo) => repo.in_main(self.project()),
            None => self.env.cwd.clone(),
        }
    }

    /// The root that new skills of this scope go to.
    pub fn root_for(&self, scope: Scope) -> Option<&Arc<Root>> {
        let mut roots = self.roots.iter().filter(|root| root.scope == scope);
        if scope == Scope::User {
            return roots.next();
        }
        roots.find(|root| root.project.as_deref() == Some(self.project()))
    }
}

/// What the user's transcripts show of Claude Code that no file on the disk does.
#[derive(Clone, Debug, Default)]
pub struct Observations {
    /// The model of the user's recent interactive sessions.
    pub model: Option<String>,
    /// The entries of the project's latest listing that no known source explains.
    pub entries: Vec<Bundled>,
    /// Its other entries that have no file now, and may have been deleted since.
    pub gone: HashSet<String>,
    /// The synced skills that it had.
    pub synced: HashSet<String>,
    /// Why our mod did not run, as a sentence.
    pub mod_obstacle: Option<String>,
}
