//! A marketplace's copy on the disk, and the plugins that it holds.

use super::plugin::{Plugin, within};
use super::{Finder, MARKETPLACES_FILE};
use crate::agent::claude::settings::SettingsLevel;
use crate::disk::View;
use crate::env::{leaf, parent};
use crate::time::Time;
use serde_json::{Map, Value};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Marketplace {
    pub name: String,
    pub location: PathBuf,
    /// A folder of the user's, not a clone. Its plugins load from there, and not from the cache.
    pub is_folder: bool,
    /// The repository that it is a clone of.
    pub origin: Option<String>,
    /// Where it comes from, as the registry has it.
    pub source: Value,
    pub updated: Option<Time>,
    /// `None` if the copy on disk is missing or damaged.
    pub entries: Option<Vec<Value>>,
}

impl Finder<'_> {
    /// The marketplaces of the seeds, of the user's registry, and the folders that the settings name.
    /// Of one name, the first counts.
    pub fn marketplaces(&mut self) -> Vec<Marketplace> {
        let store = self.store;
        let mut found = Vec::new();
        for seed in &store.seeds {
            for (name, record) in self.registered_in(seed) {
                let location = seed.join("marketplaces").join(&name);
                found.push(Marketplace::open(self.view, name, &record, location));
            }
        }
        for (name, record) in self.registered_in(&store.folder) {
            if let Some(recorded) = record["installLocation"].as_str() {
                let location = store.find(self.view, recorded);
                found.push(Marketplace::open(self.view, name, &record, location));
            }
        }
        found.extend(self.declared_folders());
        let mut names = HashSet::new();
        found.retain(|marketplace| names.insert(marketplace.name.clone()));
        found
    }

    fn registered_in(&mut self, store: &Path) -> Map<String, Value> {
        match self.read_registry(&store.join(MARKETPLACES_FILE)) {
            Value::Object(records) => records,
            _ => Map::new(),
        }
    }

    /// A folder in `extraKnownMarketplaces` needs no fetching, so it counts before it is registered.
    fn declared_folders(&self) -> Vec<Marketplace> {
        let mut found = Vec::new();
        for layer in self.settings.layers.iter().rev() {
            let is_projects = matches!(layer.level, SettingsLevel::Project | SettingsLevel::Local);
            if is_projects && !self.is_trusted {
                continue;
            }
            let Some(Value::Object(records)) = layer.get(&["extraKnownMarketplaces"]) else {
                continue;
            };
            for (name, record) in records {
                let Some(path) = record["source"]["path"].as_str() else {
                    continue;
                };
                let path = self.env.locate(path);
                let location = match record["source"]["source"].as_str() {
                    Some("directory") => path,
                    Some("file") => parent(parent(&path)).to_owned(),
                    _ => continue,
                };
                found.push(Marketplace::open(self.view, name.clone(), record, location));
            }
        }
        found
    }
}

impl Marketplace {
    /// `record` is as in `known_marketplaces.json`.
    fn open(view: &View, name: String, record: &Value, location: PathBuf) -> Marketplace {
        let source = &record["source"];
        let origin = source["repo"].as_str().or(source["url"].as_str());
        Marketplace {
            name,
            is_folder: source["source"] == "directory" || source["source"] == "file",
            origin: origin.map(str::to_owned),
            source: source.clone(),
            updated: record["lastUpdated"].as_str().and_then(Time::parse),
            entries: read_catalog(view, &location).and_then(rooted_entries),
            location,
        }
    }

    /// The marketplace that an author keeps in `folder`.
    pub fn in_folder(folder: &Path) -> Marketplace {
        let view = View::default();
        Marketplace::open(&view, leaf(folder), &Value::Null, folder.to_owned())
    }

    /// The plugins that it holds itself, whether or not they would load.
    pub fn all_copies(&self) -> impl Iterator<Item = Plugin> {
        let entries = self.entries.as_deref().unwrap_or_default();
        entries.iter().filter_map(|entry| self.copy(entry))
    }

    pub(super) fn entry(&self, name: &str) -> Option<&Value> {
        let entries = self.entries.as_ref()?;
        entries.iter().find(|entry| entry["name"] == name)
    }

    /// The folder that an entry names. `None` if the plugin comes from somewhere else.
    pub(super) fn folder_of(&self, entry: &Value) -> Option<PathBuf> {
        within(&self.location, entry["source"].as_str()?)
    }

    /// The plugins that it holds itself and that would load.
    pub fn copies(&self) -> impl Iterator<Item = Plugin> {
        self.all_copies().filter(|plugin| plugin.fault.is_none())
    }

    /// Its own copy of the plugin `name@marketplace`, which may be newer than the installed one.
    pub fn copy_of(&self, id: &str) -> Option<Plugin> {
        let name = id.strip_suffix(&self.name)?.strip_suffix('@')?;
        self.copy(self.entry(name)?)
    }

    fn copy(&self, entry: &Value) -> Option<Plugin> {
        let id = format!("{}@{}", entry["name"].as_str()?, self.name);
        Some(Plugin::open(id, self.folder_of(entry)?, entry.clone()))
    }
}

/// The plugin entries of the marketplace in `folder`, on the disk as it is.
pub fn marketplace_entries(folder: &Path) -> Option<Vec<Value>> {
    rooted_entries(read_catalog(&View::default(), folder)?)
}

/// A marketplace that was added by its address is kept as that one file.
fn read_catalog(view: &View, location: &Path) -> Option<Value> {
    let file = if view.is_file(location) {
        location.to_owned()
    } else {
        catalog_path(location)
    };
    // Each of its plugins is reported as not loading.
    view.json(&file).ok()?
}

pub fn catalog_path(folder: &Path) -> PathBuf {
    folder.join(".claude-plugin").join("marketplace.json")
}

/// A source that is a bare name lies in the marketplace's `pluginRoot`.
fn rooted_entries(catalog: Value) -> Option<Vec<Value>> {
    let mut entries = catalog["plugins"].as_array()?.clone();
    let Some(root) = catalog["metadata"]["pluginRoot"].as_str() else {
        return Some(entries);
    };
    for entry in &mut entries {
        if let Some(source) = entry["source"].as_str()
            && !source.starts_with('.')
        {
            entry["source"] = format!("{}/{source}", root.trim_end_matches('/')).into();
        }
    }
    Some(entries)
}
