//! Where each plugin loads from: a marketplace's cache, a skills folder or a variable.

use super::marketplace::Marketplace;
use super::plugin::{Plugin, PluginFault, PluginOrigin, manifest_path};
use super::{Finder, INSTALLED_FILE, manifest};
use crate::agent::claude::plugins;
use crate::agent::claude::settings::Settings;
use crate::env::leaf;
use crate::skill::candidate::{Candidate, Kind, SKILL_FILE};
use crate::time::Time;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

impl Finder<'_> {
    /// Each plugin that is installed, or that the settings name and that needs no installing. They
    /// are in the order of `enabledPlugins`, which is the order in which they load.
    pub(super) fn installed(&mut self, marketplaces: &[Marketplace]) -> Vec<Plugin> {
        let registry = self.read_registry(&self.store.folder.join(INSTALLED_FILE));
        let records_by_id = &registry["plugins"];
        let mut ids: IndexSet<&str> = self.settings.plugins().into_keys().collect();
        if let Value::Object(recorded) = records_by_id {
            ids.extend(recorded.keys().map(String::as_str));
        }

        let mut plugins = Vec::new();
        for id in ids {
            if let Some(record) = record_in_force(&records_by_id[id], &self.env.cwd) {
                plugins.extend(self.open_installed(id, record, marketplaces));
            }
        }
        plugins
    }

    /// `record` is null for a plugin that only the settings name. `None` if it has no folder.
    fn open_installed(
        &self,
        id: &str,
        record: &Value,
        marketplaces: &[Marketplace],
    ) -> Option<Plugin> {
        let (name, marketplace_name) = id.rsplit_once('@')?;
        let marketplace = marketplaces
            .iter()
            .find(|marketplace| marketplace.name == marketplace_name);
        let listed_entry = marketplace.and_then(|marketplace| marketplace.entry(name));

        let mut plugin = if let Some(marketplace) = marketplace
            && marketplace.is_folder
            && let Some(entry) = listed_entry
            && manifest::is_valid_entry(entry)
            && let Some(folder) = marketplace.folder_of(entry)
        {
            Plugin::open_in(self.view, id.to_owned(), folder, entry.clone())
        } else {
            let folder = self.cached_copy(marketplace_name, name, record)?;
            // The record speaks of the user's own copy, and not of a seed's.
            let is_seeded = self.store.is_seeded(&folder);
            let entry =
                entry_as_installed(listed_entry, if is_seeded { &Value::Null } else { record });
            Plugin {
                is_cached: true,
                ..Plugin::open_in(self.view, id.to_owned(), folder, entry)
            }
        };
        plugin.installed = record["installedAt"].as_str().and_then(Time::parse);
        plugin.tagged_version = record["resolvedVersion"].as_str().map(str::to_owned);
        if let Some(version) = record["version"].as_str() {
            plugin.version = Some(version.to_owned());
        }
        // A seed's copy is found through the entry, so one that is not valid leads nowhere.
        let is_seeded = self.store.is_seeded(&plugin.root);
        if listed_entry.is_none_or(|entry| is_seeded && !manifest::is_valid_entry(entry)) {
            plugin.fault.get_or_insert(PluginFault::NotInMarketplace);
        }
        if marketplace.is_some_and(|it| plugins::poses_as_official(&it.name, &it.source)) {
            plugin.fault = Some(PluginFault::ReservedName);
        }
        if let Some(marketplace) = marketplace
            && let Some(key) = plugins::forbidding(self.settings, &marketplace.source)
        {
            plugin.fault = Some(PluginFault::Forbidden(key));
        }
        Some(plugin)
    }

    fn cached_copy(&self, marketplace: &str, name: &str, record: &Value) -> Option<PathBuf> {
        let recorded = record["installPath"].as_str();
        let own = recorded.map(|path| self.store.find(self.view, path));
        if own.as_ref().is_some_and(|folder| self.view.is_dir(folder)) {
            return own;
        }
        let version = record["version"].as_str();
        self.store
            .seeded(self.view, marketplace, name, version)
            .or(own)
    }

    /// The plugins in `CLAUDE_CODE_PLUGIN_DIRS`.
    pub(super) fn named_by_variable(&mut self) -> Vec<Plugin> {
        let mut plugins = Vec::new();
        for folder in plugins::listed_folders(self.env, self.settings, "CLAUDE_CODE_PLUGIN_DIRS") {
            let mut roots = Vec::new();
            if !self.has_plugin_content(&folder) {
                roots = self.plugin_folders_in(&folder);
                roots.sort();
            }
            if roots.is_empty() {
                roots.push(folder);
            }
            for root in roots {
                plugins.push(self.open_loose(root, PluginOrigin::Variable, FROM_VARIABLE));
            }
        }
        plugins
    }

    /// The plugins in the personal skills folder, and then in the current folder's.
    pub(super) fn in_skills_folders(&mut self) -> Vec<Plugin> {
        let personal = self.env.claude_dir.join(Kind::Skill.folder());
        let mut plugins = self.in_skills_folder(&personal);
        let of_project = self.env.cwd.join(".claude").join(Kind::Skill.folder());
        if self.view.real(&of_project) == self.view.real(&personal) {
            return plugins;
        }
        for mut plugin in self.in_skills_folder(&of_project) {
            if !self.is_trusted {
                plugin.fault.get_or_insert(PluginFault::Untrusted);
            }
            plugins.push(plugin);
        }
        plugins
    }

    fn in_skills_folder(&mut self, folder: &Path) -> Vec<Plugin> {
        let forbidding = forbidding_skills_folders(self.settings);
        let mut plugins = Vec::new();
        for root in self.plugin_folders_in(folder) {
            let mut plugin = self.open_loose(root, PluginOrigin::SkillsFolder, IN_SKILLS_FOLDER);
            if let Some(key) = forbidding {
                plugin.fault = Some(PluginFault::Forbidden(key));
            }
            plugins.push(plugin);
        }
        plugins
    }

    fn open_loose(&self, root: PathBuf, origin: PluginOrigin, place: &str) -> Plugin {
        let id = format!("{}@{place}", leaf(&root));
        let mut plugin = Plugin::open_in(self.view, id, root, Value::Null);
        plugin.id = format!("{}@{place}", plugin.name);
        plugin.origin = origin;
        plugin.on_by_default = plugin.manifest["defaultEnabled"] != false;
        plugin
    }

    /// The folders in `folder` that have a manifest, unsorted as Claude Code leaves them.
    fn plugin_folders_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        let folders = match self.view.children_as_stored(folder) {
            Ok(children) => children,
            Err(error) => {
                self.warn(folder, &error);
                return Vec::new();
            }
        };
        let view = self.view;
        let has_manifest = |child: &PathBuf| view.is_file(&manifest_path(child));
        folders.into_par_iter().filter(has_manifest).collect()
    }

    fn has_plugin_content(&self, folder: &Path) -> bool {
        let is_there = |name: &str| self.view.exists(&folder.join(name));
        self.view.is_file(&manifest_path(folder))
            || ["skills", "commands", "agents", "hooks", SKILL_FILE]
                .into_iter()
                .any(is_there)
    }
}

/// A plugin has one record for each place that it was installed for. The first that applies in
/// `cwd` counts, or else the first of all.
fn record_in_force<'a>(records: &'a Value, cwd: &Path) -> Option<&'a Value> {
    // The first format had one record for each plugin, and no list.
    let Value::Array(list) = records else {
        return Some(records);
    };
    let applying = list.iter().find(|record| {
        let project = record["projectPath"].as_str();
        project.is_none_or(|project| cwd.starts_with(project))
    });
    applying.or(list.first())
}

/// What the entry declared when the plugin was installed replaces what it declares today.
fn entry_as_installed(listed_entry: Option<&Value>, record: &Value) -> Value {
    let mut entry = listed_entry.cloned().unwrap_or_else(|| json!({}));
    let Value::Object(declarations) = &record["entryDeclarations"] else {
        return entry;
    };
    entry = json!({ "source": entry["source"] });
    for (key, value) in declarations {
        let key = match key.as_str() {
            "relativeSource" => "source",
            other => other,
        };
        entry[key] = value.clone();
    }
    entry
}

/// What stands in the ids of these plugins where others have their marketplace.
const IN_SKILLS_FOLDER: &str = "skills-dir";
const FROM_VARIABLE: &str = "inline";

/// The skill at the top of a plugin in a skills folder loads as a plain skill, but goes when the
/// plugin is turned off.
pub fn tie_top_skills(plugins: &[Plugin], candidates: &mut [Candidate]) {
    for plugin in plugins {
        if plugin.origin != PluginOrigin::SkillsFolder {
            continue;
        }
        for skill in candidates.iter_mut() {
            if skill.entry.as_ref() == Some(&plugin.root) {
                skill.plugin = Some(plugin.id.clone());
            }
        }
    }
}

/// The managed setting that keeps every plugin in a skills folder from loading.
pub fn forbidding_skills_folders(settings: &Settings) -> Option<&'static str> {
    plugins::forbidding(settings, &json!({ "source": IN_SKILLS_FOLDER }))
}
