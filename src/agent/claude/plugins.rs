//! Installed plugins and marketplaces: where each plugin loads from, and what else it brings.

use super::settings::Settings;
use crate::disk;
use crate::env::{Env, leaf, tidy};
use crate::skill::candidate::{Candidate, Scope};
use crate::time::Time;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Plugin {
    /// The key in `enabledPlugins`: `entry@marketplace`.
    pub id: String,
    /// What its skills' names start with.
    pub name: String,
    pub version: Option<String>,
    pub root: PathBuf,
    pub installed: Option<Time>,
    pub on_by_default: bool,
    /// Why it does not load even when it is on.
    pub fault: Option<String>,
    pub manifest: Value,
    /// What its entry in the marketplace declares.
    pub entry: Value,
    pub hooks: Vec<String>,
    pub agents: Vec<String>,
    pub servers: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Marketplace {
    pub name: String,
    pub location: PathBuf,
    pub is_folder: bool,
    /// The repository that it is a clone of.
    pub origin: Option<String>,
    pub updated: Option<Time>,
    /// `None` if the copy on disk is missing or damaged.
    pub entries: Option<Vec<Value>>,
}

impl Plugin {
    /// Reads the plugin in `root`. `entry` is its entry in a marketplace, or null.
    pub fn open(id: String, root: PathBuf, entry: Value) -> Plugin {
        let (manifest, fault) = match disk::json::<Value>(&manifest_path(&root)) {
            _ if !root.is_dir() => (Value::Null, Some("its folder is gone".to_owned())),
            Ok(manifest) => (manifest.unwrap_or_default(), None),
            Err(error) => (
                Value::Null,
                Some(format!("its plugin.json cannot be read: {error}")),
            ),
        };
        let declared = |key: &str, file: &str| {
            let inline = [&manifest[key], &entry[key]]
                .into_iter()
                .find(|value| !value.is_null());
            let file = inline.and_then(Value::as_str).unwrap_or(file);
            let map = inline
                .filter(|value| value.is_object())
                .cloned()
                .or_else(|| disk::json::<Value>(&root.join(file)).ok()?);
            let names = map
                .as_ref()
                .and_then(|map| map.get(key).unwrap_or(map).as_object())
                .map(|map| map.keys().cloned().collect());
            // A list of files is not opened: it is enough to know that there is something.
            names
                .or_else(|| {
                    Some(
                        inline?
                            .as_array()?
                            .iter()
                            .map(|item| item.as_str().unwrap_or(key).to_owned())
                            .collect(),
                    )
                })
                .unwrap_or_default()
        };
        let agent_files = disk::children(&root.join("agents"))
            .into_iter()
            .chain(paths(&manifest["agents"]).map(PathBuf::from));
        Plugin {
            name: manifest["name"]
                .as_str()
                .or(id.split('@').next())
                .unwrap_or_default()
                .to_owned(),
            version: manifest["version"]
                .as_str()
                .or(entry["version"].as_str())
                .map(str::to_owned),
            hooks: declared("hooks", "hooks/hooks.json"),
            servers: [
                declared("mcpServers", ".mcp.json"),
                declared("lspServers", ".lsp.json"),
            ]
            .concat(),
            agents: agent_files
                .map(|file| leaf(&file).trim_end_matches(".md").to_owned())
                .collect(),
            id,
            root,
            fault,
            manifest,
            entry,
            ..Plugin::default()
        }
    }

    /// `2 hooks (SessionStart, Stop)` and the like, for whatever it has besides skills.
    pub fn extras(&self) -> Vec<String> {
        let kinds = [
            (&self.hooks, "hook"),
            (&self.agents, "subagent"),
            (&self.servers, "server"),
        ];
        let told = |(names, noun): &(&Vec<String>, &str)| {
            format!(
                "{} ({})",
                crate::words::count(names.len(), noun),
                crate::words::some_of(*names)
            )
        };
        kinds
            .iter()
            .filter(|(names, _)| !names.is_empty())
            .map(told)
            .collect()
    }
}

impl Marketplace {
    fn entry(&self, name: &str) -> Option<&Value> {
        self.entries
            .as_ref()?
            .iter()
            .find(|entry| entry["name"] == name)
    }

    /// The marketplace's own copy of a plugin, if it holds one.
    pub fn copy(&self, entry: &Value) -> Option<Plugin> {
        let root = within(&self.location, entry["source"].as_str()?)?;
        Some(Plugin::open(
            format!("{}@{}", entry["name"].as_str()?, self.name),
            root,
            entry.clone(),
        ))
    }

    pub fn copies(&self) -> impl Iterator<Item = Plugin> {
        self.entries
            .iter()
            .flatten()
            .filter_map(|entry| self.copy(entry))
            .filter(|plugin| plugin.fault.is_none())
    }

    pub fn copy_of(&self, id: &str) -> Option<Plugin> {
        self.copy(self.entry(id.strip_suffix(&self.name)?.strip_suffix('@')?)?)
    }
}

pub fn manifest_path(root: &Path) -> PathBuf {
    root.join(".claude-plugin").join("plugin.json")
}

/// The plugin entries of the marketplace in `folder`.
pub fn marketplace_entries(folder: &Path) -> Option<Vec<Value>> {
    disk::json::<Value>(&folder.join(".claude-plugin").join("marketplace.json")).ok()??["plugins"]
        .as_array()
        .cloned()
}

/// A manifest's path or list of paths.
pub fn paths(value: &Value) -> impl Iterator<Item = &str> {
    value.as_str().into_iter().chain(
        value
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str),
    )
}

/// `relative` from `root`, unless it leads outside.
pub fn within(root: &Path, relative: &str) -> Option<PathBuf> {
    Some(tidy(&root.join(relative))).filter(|path| path.starts_with(tidy(root)))
}

fn registry(env: &Env, file: &str, warnings: &mut Vec<String>) -> Value {
    let path = env.claude_dir.join("plugins").join(file);
    disk::json(&path)
        .map(Option::unwrap_or_default)
        .unwrap_or_else(|error| {
            warnings.push(format!("cannot read {}: {error}", env.show(&path)));
            Value::Null
        })
}

pub fn marketplaces(env: &Env, warnings: &mut Vec<String>) -> Vec<Marketplace> {
    let marketplace = |(name, known): (&String, &Value)| {
        let location = PathBuf::from(known["installLocation"].as_str()?);
        Some(Marketplace {
            name: name.clone(),
            is_folder: known["source"]["source"] == "directory",
            origin: known["source"]["repo"]
                .as_str()
                .or(known["source"]["url"].as_str())
                .map(str::to_owned),
            updated: known["lastUpdated"].as_str().and_then(Time::parse),
            entries: marketplace_entries(&location),
            location,
        })
    };
    registry(env, "known_marketplaces.json", warnings)
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(marketplace)
        .collect()
}

/// Each plugin that is installed, or that the settings name in a folder marketplace.
pub fn installed(
    env: &Env,
    settings: &Settings,
    markets: &[Marketplace],
    warnings: &mut Vec<String>,
) -> Vec<Plugin> {
    let registry = registry(env, "installed_plugins.json", warnings);
    let recorded = registry["plugins"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(id, _)| id.as_str());
    let ids: indexmap::IndexSet<&str> = recorded.chain(settings.plugins().into_keys()).collect();
    let applies = |record: &&Value| {
        record["projectPath"]
            .as_str()
            .is_none_or(|project| env.cwd.starts_with(project))
    };
    let open = |id: &str| {
        // The first format had one record for each plugin, and no list.
        let records = &registry["plugins"][id];
        let record = records.as_array().map_or(Some(records), |list| {
            list.iter().find(applies).or(list.first())
        })?;
        let (name, market) = id.rsplit_once('@')?;
        let market = markets.iter().find(|known| known.name == market);
        let listed = market.and_then(|market| market.entry(name));
        let mut entry = listed.cloned().unwrap_or_else(|| serde_json::json!({}));
        for (key, value) in record["entryDeclarations"]
            .as_object()
            .into_iter()
            .flatten()
        {
            entry[if key == "relativeSource" {
                "source"
            } else {
                key
            }] = value.clone();
        }
        let source = market
            .filter(|market| market.is_folder)
            .and_then(|market| within(&market.location, entry["source"].as_str()?));
        let mut plugin = Plugin::open(
            id.to_owned(),
            source.or(record["installPath"].as_str().map(Into::into))?,
            entry,
        );
        plugin.installed = record["installedAt"].as_str().and_then(Time::parse);
        plugin.version = record["version"]
            .as_str()
            .map(str::to_owned)
            .or(plugin.version);
        plugin.fault = plugin.fault.or_else(|| {
            listed
                .is_none()
                .then(|| "its marketplace is gone, or no longer lists it".to_owned())
        });
        Some(plugin)
    };
    ids.into_iter().filter_map(open).collect()
}

/// Personal skill folders that are plugins too. Such a folder's own skill is tied to the plugin's switch.
pub fn in_skills_folder(env: &Env, own: &mut [Candidate]) -> Vec<Plugin> {
    let mut plugins = Vec::new();
    for folder in disk::children(&env.claude_dir.join("skills"))
        .into_iter()
        .filter(|folder| manifest_path(folder).is_file())
    {
        let mut plugin = Plugin::open(leaf(&folder), folder, Value::Null);
        plugin.id = format!("{}@skills-dir", plugin.name);
        plugin.on_by_default = true;
        for skill in own.iter_mut().filter(|skill| {
            skill.scope == Scope::User && skill.entry.as_ref() == Some(&plugin.root)
        }) {
            skill.plugin = Some(plugin.id.clone());
        }
        plugins.push(plugin);
    }
    plugins
}
