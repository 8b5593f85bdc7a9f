//! Reads Claude Code's setup, and corrects it by what its transcripts show.

use super::discovery::{self, Reader};
use super::main_agent::MainAgent;
use super::plugins::{self, Finder, Plugin, PluginStore};
use super::settings::Settings;
use super::states_mod::{self, StatesMod};
use super::{blind_spots, plugin_skills, roots, subagents, workflows};
use crate::agent::setup::{Observations, Setup};
use crate::env::Env;
use crate::repo::Repo;
use crate::skill::candidate::{Bundled, Candidate, Scope};
use indexmap::IndexMap;
use rayon::prelude::*;
use std::sync::Arc;

impl Setup {
    /// What a start like this one finds in the reader's view, with what the history has added to this one.
    pub(super) fn find_in_claude(&self, reader: &Reader) -> Setup {
        let mut setup = self.load(reader);
        // No change to the disk alters what ships inside Claude Code.
        let bundled = self
            .candidates
            .iter()
            .filter(|it| it.scope == Scope::Bundled);
        setup.candidates.extend(bundled.cloned());
        setup.correct(self.record.clone());
        setup
    }

    /// A start in another project, in which nothing has been found yet. This project's recorded
    /// listing says nothing of that one's.
    pub fn elsewhere(&self, env: Env) -> Setup {
        let mut candidates = self.candidates.clone();
        candidates.retain(|candidate| candidate.scope == Scope::Bundled);
        Setup {
            candidates,
            profile: self.profile.clone(),
            record: Arc::new(Observations {
                model: self.record.model.clone(),
                ..Observations::default()
            }),
            ..Setup::empty(self.agent, Arc::new(env))
        }
    }

    fn load(&self, reader: &Reader) -> Setup {
        let Setup {
            env,
            nested,
            profile,
            ..
        } = self;
        let view = reader.view();
        let repo = Repo::around(&env.cwd);
        let settings = Settings::load(view, env, repo.as_ref());
        let roots = roots::in_order(view, env, repo.as_ref(), nested);
        let mut candidates = discovery::in_roots(&roots, reader);
        candidates.extend(workflows::in_roots(&roots, reader));

        let mut unread_registries = Vec::new();
        let plugin_store = PluginStore::locate(env, &settings);
        let trusted_folder = repo.as_ref().map_or(&env.cwd, |repo| &repo.main);
        let mut finder = Finder {
            view,
            env,
            settings: &settings,
            store: &plugin_store,
            is_trusted: profile.trusts(trusted_folder),
            blind_spots: &mut unread_registries,
        };
        let marketplaces = finder.marketplaces();
        let mut plugins = finder.plugins(&marketplaces);
        let states_mod = StatesMod::take_from(&mut plugins, view, env, &settings);
        plugins::tie_top_skills(&plugins, &mut candidates);
        let plugin_skills = plugins
            .par_iter()
            .flat_map_iter(|plugin| plugin_skills::all(plugin, reader));
        candidates.par_extend(plugin_skills);
        candidates.extend(discovery::synced(&env.claude_dir, reader));

        let mut plugins_on: Vec<&Plugin> = plugins.iter().collect();
        plugins_on.retain(|plugin| plugin.is_on(&settings) && plugin.fault.is_none());
        let mut blind_spots = blind_spots::in_setup(view, env, &roots, &plugins_on);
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
            profile: profile.clone(),
            nested: nested.clone(),
            blind_spots,
            ..Setup::empty(self.agent, env.clone())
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
    pub fn correct(&mut self, record: Arc<Observations>) {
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
    pub fn mod_obstacle(&self) -> Option<&str> {
        let by_settings = self.states_mod.obstacle.as_deref();
        by_settings.or(self.record.mod_obstacle.as_deref())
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
}
