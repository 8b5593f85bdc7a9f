//! The plugins that were installed from a marketplace, and where each loads from.

use super::marketplace::Marketplace;
use super::plugin::{Plugin, PluginFault};
use super::store::INSTALLED_FILE;
use super::{Finder, manifest, policy};
use crate::time::Time;
use indexmap::IndexSet;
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
            let is_seeded = self.store.seeds.iter().any(|seed| folder.starts_with(seed));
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
        let is_seeded = self
            .store
            .seeds
            .iter()
            .any(|seed| plugin.root.starts_with(seed));
        if listed_entry.is_none_or(|entry| is_seeded && !manifest::is_valid_entry(entry)) {
            plugin.fault.get_or_insert(PluginFault::NotInMarketplace);
        }
        if marketplace.is_some_and(|it| policy::poses_as_official(&it.name, &it.source)) {
            plugin.fault = Some(PluginFault::ReservedName);
        }
        if let Some(marketplace) = marketplace
            && let Some(key) = policy::forbidding(self.settings, &marketplace.source)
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
