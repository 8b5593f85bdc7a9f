//! One plugin: its manifest, and what it brings besides skills.

use crate::disk::View;
use crate::env::{leaf, tidy};
use crate::time::Time;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The files and manifest keys of the parts that work without being called.
const SILENT_PATHS: [&str; 6] = [
    "bin",
    ".lsp.json",
    "monitors",
    "output-styles",
    "settings.json",
    "themes",
];
const SILENT_KEYS: [&str; 6] = [
    "channels",
    "lspServers",
    "monitors",
    "outputStyles",
    "settings",
    "themes",
];

#[derive(Clone, Debug, Default)]
pub struct Plugin {
    /// The key in `enabledPlugins`: `entry@marketplace`.
    pub id: String,
    /// What its skills' names start with.
    pub name: String,
    pub version: Option<String>,
    pub root: PathBuf,
    pub installed: Option<Time>,
    /// Only a plugin in the personal skills folder is on without being named in the settings.
    pub on_by_default: bool,
    pub fault: Option<PluginFault>,
    /// Its `plugin.json`, or null.
    pub manifest: Value,
    /// What its entry in the marketplace declares.
    pub entry: Value,
    /// The events that it has hooks for.
    pub hooks: Vec<String>,
    pub agents: Vec<String>,
    /// Its MCP and language servers.
    pub servers: Vec<String>,
    /// Whether it has something, other than hooks, whose use no transcript shows.
    pub has_unrecorded_parts: bool,
}

/// Why a plugin does not load even when it is on.
#[derive(Clone, Debug, PartialEq)]
pub enum PluginFault {
    FolderGone,
    /// With the system's or the parser's message.
    UnreadableManifest(String),
    NotInMarketplace,
}

impl Plugin {
    /// The plugin in `root` on the disk as it is.
    pub fn open(id: String, root: PathBuf, entry: Value) -> Plugin {
        Plugin::open_in(&View::default(), id, root, entry)
    }

    /// Reads the plugin in `root`. `entry` is its entry in a marketplace, or null.
    pub fn open_in(view: &View, id: String, root: PathBuf, entry: Value) -> Plugin {
        let mut plugin = Plugin {
            id,
            root,
            entry,
            ..Plugin::default()
        };
        match read_manifest(view, &plugin.root) {
            Ok(manifest) => plugin.manifest = manifest,
            Err(fault) => plugin.fault = Some(fault),
        }

        let entry_name = plugin.id.split('@').next().unwrap_or_default();
        let name = plugin.manifest["name"].as_str().unwrap_or(entry_name);
        plugin.name = name.to_owned();
        let version = plugin.manifest["version"].as_str();
        let version = version.or(plugin.entry["version"].as_str());
        plugin.version = version.map(str::to_owned);

        plugin.hooks = plugin.declared_names(view, "hooks", "hooks/hooks.json");
        let mcp_servers = plugin.declared_names(view, "mcpServers", ".mcp.json");
        let language_servers = plugin.declared_names(view, "lspServers", ".lsp.json");
        plugin.has_unrecorded_parts = plugin.has_silent_part(view);
        plugin.servers = [mcp_servers, language_servers].concat();
        plugin.agents = plugin.agent_names(view);
        plugin
    }

    /// Whether it brings anything besides skills and commands.
    pub fn has_extras(&self) -> bool {
        !self.hooks.is_empty() || !self.agents.is_empty() || !self.servers.is_empty()
    }

    /// The places that a declared path or list of paths leads to. None is outside the plugin.
    pub fn resolve_paths(&self, declared: &Value) -> Vec<PathBuf> {
        paths(declared)
            .filter_map(|path| within(&self.root, path))
            .collect()
    }

    /// The names of its hooks or servers. `key`, in the manifest or else in the marketplace's
    /// entry, may hold a map of them, the path of a file with that map, or a list of such files.
    fn declared_names(&self, view: &View, key: &str, default_file: &str) -> Vec<String> {
        let declared = match &self.manifest[key] {
            Value::Null => &self.entry[key],
            in_manifest => in_manifest,
        };
        if declared.is_object() {
            return names_in(declared, key).unwrap_or_default();
        }
        let file = self.root.join(declared.as_str().unwrap_or(default_file));
        if let Ok(Some(map)) = view.json::<Value>(&file)
            && let Some(names) = names_in(&map, key)
        {
            return names;
        }
        // A list of files is not opened: it is enough to know that there is something.
        let Value::Array(files) = declared else {
            return Vec::new();
        };
        files
            .iter()
            .map(|file| file.as_str().unwrap_or(key).to_owned())
            .collect()
    }

    fn has_silent_part(&self, view: &View) -> bool {
        let has_path = |path: &&str| view.taken(&self.root.join(path));
        let declares = |key: &&str| {
            let places = [&self.manifest, &self.manifest["experimental"], &self.entry];
            places.iter().any(|place| place.get(key).is_some())
        };
        SILENT_PATHS.iter().any(has_path) || SILENT_KEYS.iter().any(declares)
    }

    fn agent_names(&self, view: &View) -> Vec<String> {
        let mut files = view.children(&self.root.join("agents")).unwrap_or_default();
        files.extend(paths(&self.manifest["agents"]).map(PathBuf::from));
        files
            .iter()
            .map(|file| leaf(file).trim_end_matches(".md").to_owned())
            .collect()
    }
}

/// A plugin needs no manifest, and then has null for one.
fn read_manifest(view: &View, root: &Path) -> Result<Value, PluginFault> {
    if !view.is_dir(root) {
        return Err(PluginFault::FolderGone);
    }
    match view.json(&manifest_path(root)) {
        Ok(manifest) => Ok(manifest.unwrap_or_default()),
        Err(error) => Err(PluginFault::UnreadableManifest(error.to_string())),
    }
}

/// The keys of `map`, which may be wrapped in `{key: …}`.
fn names_in(map: &Value, key: &str) -> Option<Vec<String>> {
    let map = map.get(key).unwrap_or(map).as_object()?;
    Some(map.keys().cloned().collect())
}

pub fn manifest_path(root: &Path) -> PathBuf {
    root.join(".claude-plugin").join("plugin.json")
}

/// A manifest's path or list of paths.
pub fn paths(value: &Value) -> impl Iterator<Item = &str> {
    let items = match value {
        Value::Array(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    };
    items.iter().filter_map(Value::as_str)
}

/// `relative` from `root`, unless it leads outside.
pub fn within(root: &Path, relative: &str) -> Option<PathBuf> {
    let path = tidy(&root.join(relative));
    if !path.starts_with(tidy(root)) {
        return None;
    }
    Some(path)
}
