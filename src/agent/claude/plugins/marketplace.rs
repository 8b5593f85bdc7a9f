//! A marketplace's copy on the disk, and the plugins that it holds.

use super::plugin::{Plugin, within};
use crate::disk::View;
use crate::time::Time;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Marketplace {
    pub name: String,
    pub location: PathBuf,
    /// A folder of the user's, not a clone. Its plugins load from there, and not from the cache.
    pub is_folder: bool,
    /// The repository that it is a clone of.
    pub origin: Option<String>,
    pub updated: Option<Time>,
    /// `None` if the copy on disk is missing or damaged.
    pub entries: Option<Vec<Value>>,
}

impl Marketplace {
    /// Opens the marketplace of one record in `known_marketplaces.json`.
    pub(super) fn open(view: &View, name: &str, record: &Value) -> Option<Marketplace> {
        let location = PathBuf::from(record["installLocation"].as_str()?);
        let source = &record["source"];
        let origin = source["repo"].as_str().or(source["url"].as_str());
        Some(Marketplace {
            name: name.to_owned(),
            is_folder: source["source"] == "directory",
            origin: origin.map(str::to_owned),
            updated: record["lastUpdated"].as_str().and_then(Time::parse),
            entries: read_entries(view, &location),
            location,
        })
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
        let entries = self.entries.as_deref().unwrap_or_default();
        entries
            .iter()
            .filter_map(|entry| self.copy(entry))
            .filter(|plugin| plugin.fault.is_none())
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
    read_entries(&View::default(), folder)
}

fn read_entries(view: &View, folder: &Path) -> Option<Vec<Value>> {
    let path = folder.join(".claude-plugin").join("marketplace.json");
    let Ok(Some(manifest)) = view.json::<Value>(&path) else {
        return None;
    };
    manifest["plugins"].as_array().cloned()
}
