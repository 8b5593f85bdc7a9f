//! Everything that Claude Code reads when it starts in a folder.

use super::budget::MainAgent;
use super::discovery::{self, Reader};
use super::plugins::{self, Finder, Marketplace, Plugin, PluginStore};
use super::profile::Profile;
use super::record::Record;
use super::settings::Settings;
use super::states_mod::{self, ModObstacle, StatesMod};
use super::{blind_spots, plugin_skills, roots, subagents, workflows};
use crate::agent::AgentId;
use crate::agent::inventory::Inventory;
use crate::disk::BlindSpot;
use crate::env::Env;
use crate::repo::Repo;
use crate::skill::candidate::{Bundled, Candidate, Root, Scope};
use indexmap::IndexMap;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What was found, before any rule decides what loads.
#[derive(Clone, Debug)]
pub struct Setup {
    pub env: Arc<Env>,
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
    pub record: Arc<Record>,
    /// What could not be read, and may hold more skills or settings.
    pub blind_spots: Vec<BlindSpot>,
    /// Set if this is another agent's setup, which has only roots and candidates.
    pub inventory: Option<Arc<Inventory>>,
}

impl Setup {
    pub fn empty(env: Arc<Env>) -> Setup {
        Setup {
            env,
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
            inventory: None,
        }
    }

    /// Finds everything in the reader's view but the bundled skills, which `bundle` adds.
    ///
    /// `nested` are the folders below the current one that have a `.claude/skills`.
    pub fn load(
        env: Arc<Env>,
        nested: &[PathBuf],
        profile: Arc<Profile>,
        reader: &Reader,
    ) -> Setup {
        let view = reader.view();
        let repo = Repo::around(&env.cwd);
        let settings = Settings::load(view, &env, repo.as_ref());
        let roots = roots::in_order(view, &env, repo.as_ref(), nested);
        let mut candidates = discovery::in_roots(&roots, reader);
        candidates.extend(workflows::in_roots(&roots, reader));

        let mut unread_registries = Vec::new();
        let plugin_store = PluginStore::locate(&env, &settings);
        let trusted_folder = repo.as_ref().map_or(&env.cwd, |repo| &repo.main);
        let mut finder = Finder {
            view,
            env: &env,
            settings: &settings,
            store: &plugin_store,
            is_trusted: profile.trusts(trusted_folder),
            blind_spots: &mut unread_registries,
        };
        let marketplaces = finder.marketplaces();
        let mut plugins = finder.plugins(&marketplaces);
        let states_mod = StatesMod::take_from(&mut plugins, view, &env, &settings);
        plugins::tie_top_skills(&plugins, &mut candidates);
        let plugin_skills = plugins
            .par_iter()
            .flat_map_iter(|plugin| plugin_skills::all(plugin, reader));
        candidates.par_extend(plugin_skills);
        candidates.extend(discovery::synced(&env.claude_dir, reader));

        let mut plugins_on: Vec<&Plugin> = plugins.iter().collect();
        plugins_on.retain(|plugin| plugin.is_on(&settings) && plugin.fault.is_none());
        let mut blind_spots = blind_spots::in_setup(view, &env, &roots, &plugins_on);
        blind_spots::merge(&mut blind_spots, unread_registries);

        let subagents = subagents::find(&roots, &plugins, reader);
        Setup {
            main_agent: MainAgent::find(&settings, &subagents, &plugins_on, reader),
            subagents: subagents.into_iter().map(Arc::new).collect(),
            states_mod,
            repo,
            roots,
            settings,
            candidates: candidates.into_iter().map(Arc::new).collect(),
            plugins: plugins.into(),
            plugin_store,
            marketplaces: marketplaces.into(),
            profile,
            blind_spots,
            ..Setup::empty(env)
        }
    }

    /// Replaces the bundled skills, and takes away the rows that `correct` added.
    pub fn bundle(&mut self, skills: Vec<Bundled>) {
        self.candidates
            .retain(|candidate| candidate.bundled.is_none());
        for bundled in skills {
            self.candidates.push(bundled.candidate(Scope::Bundled));
        }
    }

    /// Adds what only the transcripts show. After `bundle`.
    ///
    /// The record is of the shelf as it was, and this setup may be the preview of a change. So an
    /// entry is left out if a file now has its name, or if its plugin is now off.
    pub fn correct(&mut self, record: Arc<Record>) {
        self.record = record.clone();
        if record.entries.is_empty() {
            return;
        }
        let mut entries: IndexMap<&str, &Bundled> = IndexMap::new();
        for entry in &record.entries {
            if !self.is_of_plugin_that_is_off(&entry.name) {
                entries.insert(&entry.name, entry);
            }
        }
        self.candidates.retain(|candidate| {
            let name = candidate.name.as_str();
            // Some accounts are offered a bundled skill that others can only type.
            if candidate.scope == Scope::Bundled && candidate.hidden_from_model() {
                return !entries.contains_key(name);
            }
            entries.shift_remove(name);
            true
        });
        for entry in entries.into_values() {
            self.candidates.push(entry.candidate(Scope::Recorded));
        }
    }

    fn is_of_plugin_that_is_off(&self, name: &str) -> bool {
        let Some((prefix, _)) = name.split_once(':') else {
            return false;
        };
        let mut installed = self
            .plugins
            .iter()
            .filter(|it| it.name == prefix)
            .peekable();
        if installed.peek().is_some() {
            return !installed.any(|plugin| self.is_on(plugin) && plugin.fault.is_none());
        }
        let mut switches = self.settings.plugins();
        switches.retain(|id, _| id.split('@').next() == Some(prefix));
        !switches.is_empty() && switches.values().all(|is_on| !is_on)
    }

    /// Why our mod would not run, whether or not it is installed.
    pub fn mod_obstacle(&self) -> Option<&ModObstacle> {
        let by_settings = self.states_mod.obstacle.as_ref();
        by_settings.or(self.record.mod_obstacle.as_ref())
    }

    pub fn agent(&self) -> AgentId {
        self.inventory
            .as_ref()
            .map_or(super::CLAUDE, |inventory| inventory.agent)
    }

    /// Whether Claude Code keeps the user's mods from rewriting a finished listing. Ours can still
    /// empty a skill's description and refuse a call, but the name stays, and a subagent stays whole.
    pub fn is_prompt_guarded(&self) -> bool {
        states_mod::is_prompt_guarded(&self.settings, &self.profile)
    }

    pub fn is_mod_running(&self) -> bool {
        self.states_mod.is_installed && self.mod_obstacle().is_none()
    }

    pub fn plugin(&self, id: &str) -> Option<&Plugin> {
        self.plugins.iter().find(|plugin| plugin.id == id)
    }

    /// The plugin whose switch governs a candidate. Two folders can hold plugins of one id.
    pub fn plugin_of(&self, candidate: &Candidate) -> Option<&Plugin> {
        let id = candidate.plugin.as_deref()?;
        let path = candidate.path.as_deref()?;
        let mut plugins = self.plugins.iter();
        plugins.find(|plugin| plugin.id == id && path.starts_with(&plugin.root))
    }

    pub fn is_on(&self, plugin: &Plugin) -> bool {
        plugin.is_on(&self.settings)
    }

    /// The plugins that load now, and would not without the one with this id.
    pub fn dependents(&self, id: &str) -> Vec<&Plugin> {
        let mut dependents = plugins::dependents(id, &self.plugins);
        dependents.retain(|plugin| self.is_on(plugin) && plugin.fault.is_none());
        dependents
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
