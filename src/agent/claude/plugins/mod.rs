//! Finds the installed plugins and marketplaces, and where each plugin loads from.

mod marketplace;
mod plugin;

pub use marketplace::{Marketplace, marketplace_entries};
pub use plugin::{Plugin, PluginFault, manifest_path, paths, within};

use super::settings::Settings;
use crate::disk::View;
use crate::env::{Env, leaf};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::time::Time;
use indexmap::IndexSet;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Ends the id of a plugin in the personal skills folder, where others have their marketplace.
pub const SKILLS_FOLDER_SUFFIX: &str = "@skills-dir";

pub fn marketplaces(view: &View, env: &Env, warnings: &mut Vec<String>) -> Vec<Marketplace> {
    let registry = read_registry(view, env, "known_marketplaces.json", warnings);
    let Value::Object(records) = registry else {
        return Vec::new();
    };
    records
        .iter()
        .filter_map(|(name, record)| Marketplace::open(view, name, record))
        .collect()
}

/// Each plugin that is installed, or that the settings name in a folder marketplace.
pub fn installed(
    view: &View,
    env: &Env,
    settings: &Settings,
    marketplaces: &[Marketplace],
    warnings: &mut Vec<String>,
) -> Vec<Plugin> {
    let registry = read_registry(view, env, "installed_plugins.json", warnings);
    let records_by_id = &registry["plugins"];
    let mut ids = IndexSet::new();
    if let Value::Object(recorded) = records_by_id {
        ids.extend(recorded.keys().map(String::as_str));
    }
    ids.extend(settings.plugins().into_keys());

    let mut plugins = Vec::new();
    for id in ids {
        if let Some(record) = record_in_force(&records_by_id[id], &env.cwd) {
            plugins.extend(open_installed(view, id, record, marketplaces));
        }
    }
    plugins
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

/// `record` is null for a plugin that only the settings name. `None` if it has no folder.
fn open_installed(
    view: &View,
    id: &str,
    record: &Value,
    marketplaces: &[Marketplace],
) -> Option<Plugin> {
    let (name, marketplace_name) = id.rsplit_once('@')?;
    let marketplace = marketplaces
        .iter()
        .find(|marketplace| marketplace.name == marketplace_name);
    let listed_entry = marketplace.and_then(|marketplace| marketplace.entry(name));
    let entry = entry_as_installed(listed_entry, record);

    let root = if let Some(marketplace) = marketplace
        && marketplace.is_folder
        && let Some(folder) = marketplace.folder_of(&entry)
    {
        folder
    } else {
        PathBuf::from(record["installPath"].as_str()?)
    };
    let mut plugin = Plugin::open_in(view, id.to_owned(), root, entry);
    plugin.installed = record["installedAt"].as_str().and_then(Time::parse);
    if let Some(version) = record["version"].as_str() {
        plugin.version = Some(version.to_owned());
    }
    if plugin.fault.is_none() && listed_entry.is_none() {
        plugin.fault = Some(PluginFault::NotInMarketplace);
    }
    Some(plugin)
}

/// What the entry declared when the plugin was installed beats what it declares today.
fn entry_as_installed(listed_entry: Option<&Value>, record: &Value) -> Value {
    let mut entry = listed_entry.cloned().unwrap_or_else(|| json!({}));
    let Value::Object(declarations) = &record["entryDeclarations"] else {
        return entry;
    };
    for (key, value) in declarations {
        let key = match key.as_str() {
            "relativeSource" => "source",
            other => other,
        };
        entry[key] = value.clone();
    }
    entry
}

/// Personal skill folders that are plugins too. Such a folder's own skill, among `candidates`, is
/// tied to the plugin's switch.
pub fn in_skills_folder(view: &View, env: &Env, candidates: &mut [Candidate]) -> Vec<Plugin> {
    let skills_folder = env.claude_dir.join(Kind::Skill.folder());
    let mut plugins = Vec::new();
    for folder in view.children(&skills_folder).unwrap_or_default() {
        if !view.is_file(&manifest_path(&folder)) {
            continue;
        }
        let mut plugin = Plugin::open_in(view, leaf(&folder), folder, Value::Null);
        plugin.id = format!("{}{SKILLS_FOLDER_SUFFIX}", plugin.name);
        plugin.on_by_default = true;
        for skill in candidates.iter_mut() {
            if skill.scope == Scope::User && skill.entry.as_ref() == Some(&plugin.root) {
                skill.plugin = Some(plugin.id.clone());
            }
        }
        plugins.push(plugin);
    }
    plugins
}

/// One of Claude Code's files in `plugins`. Null if it is missing or cannot be read.
fn read_registry(view: &View, env: &Env, file: &str, warnings: &mut Vec<String>) -> Value {
    let path = env.claude_dir.join("plugins").join(file);
    match view.json(&path) {
        Ok(registry) => registry.unwrap_or_default(),
        Err(error) => {
            warnings.push(format!("cannot read {}: {error}", env.show(&path)));
            Value::Null
        }
    }
}
