//! One plugin: its manifest, and what it brings besides skills.

use super::dependencies::{Dependency, Unmet};
use super::manifest;
use crate::agent::claude::settings::{PLUGINS, Settings};
use crate::disk::{self, View};
use crate::env::{leaf, tidy};
use crate::skill::candidate::Kind;
use crate::time::Time;
use crate::words::{count, some_of};
use serde_json::{Value, json};
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Plugin {
    /// The key in `enabledPlugins`: `entry@marketplace`.
    pub id: String,
    /// What its skills' names start with.
    pub name: String,
    pub version: Option<String>,
    /// The version of the git tag that it was installed from.
    pub tagged_version: Option<String>,
    pub origin: PluginOrigin,
    pub root: PathBuf,
    /// Whether `root` is a copy that Claude Code made, and replaces with each update.
    pub is_cached: bool,
    pub installed: Option<Time>,
    /// Only a plugin from no marketplace is on without being named in the settings.
    pub on_by_default: bool,
    pub fault: Option<PluginFault>,
    /// Its `plugin.json`, or null.
    pub manifest: Value,
    /// What its entry in the marketplace declares.
    pub entry: Value,
    /// The events that it has hooks for.
    pub hooks: Vec<String>,
    /// Whether it is a mod: its hooks are a JavaScript module.
    pub has_module: bool,
    /// The digests of its hooks' commands, by which a transcript's text is traced to it.
    pub hook_digests: Vec<String>,
    /// Its MCP and language servers.
    pub servers: Vec<String>,

    pub dependencies: Vec<Dependency>,
    pub dead_paths: Vec<DeadPath>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PluginOrigin {
    #[default]
    Marketplace,
    /// It is a folder among the user's or the project's skills.
    SkillsFolder,
    /// `CLAUDE_CODE_PLUGIN_DIRS` names it.
    Variable,
}

/// A path that a plugin declares, and that leads to nothing inside it. The rest still loads.
#[derive(Clone, Debug)]
pub struct DeadPath {
    pub field: &'static str,
    pub path: String,
    /// It is in the marketplace's entry, and not in the manifest.
    pub in_entry: bool,
}

const PATH_FIELDS: [&str; 10] = [
    "skills",
    "commands",
    "agents",
    "workflows",
    "hooks",
    "mcpServers",
    "lspServers",
    "outputStyles",
    "themes",
    "monitors",
];

/// Why a plugin does not load even when it is on.
#[derive(Clone, Debug, PartialEq)]
pub enum PluginFault {
    FolderGone,
    /// With the system's or the parser's message.
    UnreadableManifest(String),
    NotInMarketplace,
    /// What a field must be, and is not.
    BadManifest(String),
    /// Its entry has `"strict": false` and declares this field, yet it has a manifest.
    TwoManifests(&'static str),
    /// A hook that could refuse a tool call is malformed, at this place in this file.
    BadHook {
        file: PathBuf,
        place: String,
    },
    Dependency {
        id: String,
        unmet: Unmet,
    },
    /// The plugin with this id has its name, and loads in its place.
    Replaced(String),
    /// This managed setting forbids its marketplace.
    Forbidden(&'static str),
    /// Its marketplace has a name that is kept for Anthropic's own.
    ReservedName,
    /// It lies in a project that the user has not told Claude Code to trust.
    Untrusted,
}

impl PluginFault {
    /// Whether something is wrong with the plugin, and it is not just kept out.
    pub fn is_defect(&self) -> bool {
        !matches!(
            self,
            PluginFault::Replaced(_)
                | PluginFault::Forbidden(_)
                | PluginFault::ReservedName
                | PluginFault::Untrusted
        )
    }
}

impl Plugin {
    /// The plugin in `root` on the disk as it is.
    pub fn open(id: String, root: PathBuf, entry: Value) -> Plugin {
        Plugin::open_in(&View::default(), id, root, entry)
    }

    /// Reads the plugin in `root`. `entry` is its entry in a marketplace, or null.
    pub fn open_in(view: &View, id: String, root: PathBuf, entry: Value) -> Plugin {
        let entry = if manifest::is_valid_entry(&entry) {
            entry
        } else {
            json!({ "source": entry["source"] })
        };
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

        let stated = plugin.manifest["name"].as_str();
        let stated = stated.filter(|name| !name.is_empty());
        plugin.name = stated.unwrap_or(plugin.entry_name()).to_owned();
        let version = plugin.manifest["version"].as_str();
        let version = version.or(plugin.entry["version"].as_str());
        plugin.version = version.map(str::to_owned);

        plugin.hooks = plugin.declared_names(view, "hooks", "hooks/hooks.json");
        for hooks in plugin.hook_definitions(view) {
            plugin.has_module |= hooks.get("modules").is_some();
            add_digests(&hooks, &mut plugin.hook_digests);
        }
        let mcp_servers = plugin.declared_names(view, "mcpServers", ".mcp.json");
        let language_servers = plugin.declared_names(view, "lspServers", ".lsp.json");

        plugin.servers = [mcp_servers, language_servers].concat();

        plugin.dependencies = plugin.declared_dependencies();
        if plugin.fault.is_none() {
            plugin.fault = plugin.refusal(view);
            plugin.dead_paths = plugin.find_dead_paths(view);
        }
        plugin
    }

    /// The first part of its id.
    pub fn entry_name(&self) -> &str {
        self.id.rsplit_once('@').map_or(&self.id, |(name, _)| name)
    }

    pub fn marketplace(&self) -> &str {
        self.id
            .rsplit_once('@')
            .map_or("", |(_, marketplace)| marketplace)
    }

    pub fn is_on(&self, settings: &Settings) -> bool {
        match settings.decide(&[PLUGINS, &self.id]) {
            Some((value, _)) => *value == true,
            None => self.on_by_default,
        }
    }

    /// Why Claude Code refuses what the plugin declares.
    fn refusal(&self, view: &View) -> Option<PluginFault> {
        if view.exists(&manifest_path(&self.root)) {
            if let Some((field, expected)) = manifest::bad_field(&self.manifest) {
                let flaw = format!("`{field}` in its plugin.json must be {expected}");
                return Some(PluginFault::BadManifest(flaw));
            }
            if let Some(field) = manifest::conflicting_field(&self.entry) {
                return Some(PluginFault::TwoManifests(field));
            }
        }
        manifest::bad_hook(self, view)
    }

    /// The entry stands in for a manifest only where there is none.
    fn declared_dependencies(&self) -> Vec<Dependency> {
        let declaring = if self.manifest.is_null() {
            &self.entry
        } else {
            &self.manifest
        };
        items(&declaring["dependencies"])
            .iter()
            .filter_map(Dependency::parse)
            .collect()
    }

    fn find_dead_paths(&self, view: &View) -> Vec<DeadPath> {
        let mut dead = Vec::new();
        for (declaring, in_entry) in [(&self.manifest, false), (&self.entry, true)] {
            for field in PATH_FIELDS {
                let mut declared: Vec<&str> = paths(&declaring[field]).collect();
                if field == "commands"
                    && let Value::Object(commands) = &declaring[field]
                {
                    declared.extend(commands.values().filter_map(|it| it["source"].as_str()));
                }
                for path in declared {
                    let is_there = within(&self.root, path).is_some_and(|path| view.exists(&path));
                    if !is_there && !path.contains("://") {
                        dead.push(DeadPath {
                            field,
                            path: path.to_owned(),
                            in_entry,
                        });
                    }
                }
            }
        }
        dead
    }

    /// Whether it brings anything that has no row on the shelf.
    pub fn has_extras(&self) -> bool {
        !self.hooks.is_empty() || !self.servers.is_empty()
    }

    /// Where its manifest says that it has things of this kind, or else their usual folder.
    pub fn places_of(&self, kind: Kind) -> Vec<PathBuf> {
        match &self.manifest[kind.folder()] {
            Value::Null => vec![self.root.join(kind.folder())],
            declared => self.resolve_paths(declared),
        }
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

    /// What it says of hooks in its manifest, in the files named there, and in the usual file.
    fn hook_definitions(&self, view: &View) -> Vec<Value> {
        let mut definitions = vec![self.manifest["hooks"].clone(), self.entry["hooks"].clone()];
        let mut files = self.resolve_paths(&self.manifest["hooks"]);
        files.push(self.root.join("hooks").join("hooks.json"));
        for file in files {
            // `hook_files` reports one that cannot be read.
            if let Ok(Some(hooks)) = view.json(&file) {
                definitions.push(hooks);
            }
        }
        definitions
    }

    /// `2 hooks (SessionStart and Stop)` and the like, for whatever it has besides skills and subagents.
    pub fn extras(&self) -> Vec<String> {
        let mut extras = Vec::new();
        for (names, noun) in [(&self.hooks, "hook"), (&self.servers, "server")] {
            if !names.is_empty() {
                extras.push(format!("{} ({})", count(names.len(), noun), some_of(names)));
            }
        }
        extras
    }
}

fn add_digests(hooks: &Value, digests: &mut Vec<String>) {
    if let Some(command) = hooks["command"].as_str() {
        digests.push(disk::digest(command.as_bytes()));
    }
    let fields = hooks.as_object().into_iter().flat_map(|it| it.values());
    for inner in fields.chain(hooks.as_array().into_iter().flatten()) {
        add_digests(inner, digests);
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
    items(value).iter().filter_map(Value::as_str)
}

/// The items of a list. Anything else stands for a list of itself.
pub(super) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

/// `relative` from `root`, unless it leads outside.
pub fn within(root: &Path, relative: &str) -> Option<PathBuf> {
    let path = tidy(&root.join(relative));
    if !path.starts_with(tidy(root)) {
        return None;
    }
    Some(path)
}

impl fmt::Display for PluginFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use PluginFault::*;
        match self {
            FolderGone => write!(out, "its folder is gone"),
            UnreadableManifest(error) => write!(out, "its plugin.json cannot be read: {error}"),
            NotInMarketplace => write!(out, "its marketplace is gone, or no longer lists it"),
            BadManifest(flaw) => out.write_str(flaw),
            TwoManifests(field) => write!(
                out,
                "it has a plugin.json, but its entry in the marketplace has \"strict\": false \
and `{field}`"
            ),
            BadHook { file, place } => write!(out, "{place} in its {} is malformed", leaf(file)),
            Dependency { id, unmet } => match unmet {
                Unmet::NotInstalled => write!(out, "it needs {id}, which is not installed"),
                Unmet::Off => write!(out, "it needs {id}, which is off"),
                Unmet::Broken => write!(out, "it needs {id}, which does not load"),
                Unmet::Version(range) => write!(out, "it needs version {range} of {id}"),
            },
            Replaced(id) => write!(out, "{id} has the same name and loads in its place"),
            Forbidden(key) => write!(out, "an administrator forbids its source, in {key}"),
            ReservedName => write!(
                out,
                "its marketplace has a name that is kept for Anthropic's own"
            ),
            Untrusted => write!(out, "Claude Code has not been told to trust this project"),
        }
    }
}
