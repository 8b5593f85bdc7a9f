//! Finds the plugins and marketplaces, and says which plugins cannot load.

mod dependencies;
mod installed;
mod manifest;
mod marketplace;
mod plugin;

use super::facts::FACTS;
use super::settings::{Settings, SettingsLevel};
use crate::disk::{BlindSpot, View};
use crate::env::Env;
use crate::skill::pattern;
pub use dependencies::{Unmet, dependents, first_unmet};
pub use installed::{forbidding_skills_folders, tie_top_skills};
pub use marketplace::{Marketplace, catalog_path, marketplace_entries};
pub use plugin::{Plugin, PluginFault, PluginOrigin, manifest_path, paths, within};
use regex::Regex;
use serde_json::Value;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// What the search for plugins reads.
pub struct Finder<'a> {
    pub view: &'a View,
    pub env: &'a Env,
    pub settings: &'a Settings,
    pub store: &'a PluginStore,
    /// Whether the user has told Claude Code to trust the project.
    pub is_trusted: bool,
    pub blind_spots: &'a mut Vec<BlindSpot>,
}

impl Finder<'_> {
    /// Every plugin, on or off, in the order in which Claude Code loads them.
    pub fn plugins(&mut self, marketplaces: &[Marketplace]) -> Vec<Plugin> {
        let mut plugins = self.named_by_variable();
        plugins.extend(self.installed(marketplaces));
        plugins.extend(self.in_skills_folders());
        for index in 0..plugins.len() {
            let (earlier, rest) = plugins.split_at_mut(index);
            let plugin = &mut rest[0];
            if let Some(winner) = earlier.iter().find(|other| self.replaces(other, plugin)) {
                plugin.fault = Some(PluginFault::Replaced(winner.id.clone()));
            }
        }
        dependencies::fault_unmet(&mut plugins, self.settings);
        plugins
    }

    /// Two installed plugins can share a name. But a working copy replaces an installed one, and
    /// one in a skills folder gives way to any other, even to an installed one that is off.
    fn replaces(&self, earlier: &Plugin, later: &Plugin) -> bool {
        if earlier.name != later.name || earlier.fault.is_some() {
            return false;
        }
        match earlier.origin {
            PluginOrigin::Variable => earlier.is_on(self.settings),
            PluginOrigin::Marketplace | PluginOrigin::SkillsFolder => {
                later.origin == PluginOrigin::SkillsFolder
            }
        }
    }

    /// Null if the file is missing or cannot be read.
    fn read_registry(&mut self, path: &Path) -> Value {
        match self.view.json(path) {
            Ok(registry) => registry.unwrap_or_default(),
            Err(error) => {
                self.warn(path, &error);
                Value::Null
            }
        }
    }

    fn warn(&mut self, path: &Path, error: &dyn Display) {
        self.blind_spots.push(BlindSpot::failed(path, error));
    }
}

pub const INSTALLED_FILE: &str = "installed_plugins.json";
pub const MARKETPLACES_FILE: &str = "known_marketplaces.json";

#[derive(Clone, Debug, Default)]
pub struct PluginStore {
    /// `~/.claude/plugins`, unless a variable moves it.
    pub folder: PathBuf,
    /// Read-only folders of the same layout, as a container image brings them.
    pub seeds: Vec<PathBuf>,
}

impl PluginStore {
    pub fn locate(env: &Env, settings: &Settings) -> PluginStore {
        let folder = match variable(env, settings, "CLAUDE_CODE_PLUGIN_CACHE_DIR") {
            Some(folder) => env.locate(folder),
            None if settings.var_is_on(env, "CLAUDE_CODE_USE_COWORK_PLUGINS") => {
                env.claude_dir.join("cowork_plugins")
            }
            None => env.claude_dir.join("plugins"),
        };
        let seeds = listed_folders(env, settings, "CLAUDE_CODE_PLUGIN_SEED_DIR");
        PluginStore { folder, seeds }
    }

    /// Where a path in a registry leads. One that was written in another home, such as a
    /// container's host, is looked for at the same place in this store.
    fn find(&self, view: &View, recorded: &str) -> PathBuf {
        let path = PathBuf::from(recorded);
        if view.exists(&path) {
            return path;
        }
        let portable = recorded.replace('\\', "/");
        let is_absolute = portable.starts_with('/') || portable.get(1..3) == Some(":/");
        for part in ["cache", "marketplaces"] {
            if is_absolute
                && let Some((_, rest)) = portable.rsplit_once(&format!("/plugins/{part}/"))
            {
                return self.folder.join(part).join(rest);
            }
        }
        path
    }

    fn is_seeded(&self, folder: &Path) -> bool {
        self.seeds.iter().any(|seed| folder.starts_with(seed))
    }

    /// A seed's copy of a plugin: of this version, or else of the only version that it has.
    fn seeded(
        &self,
        view: &View,
        marketplace: &str,
        name: &str,
        version: Option<&str>,
    ) -> Option<PathBuf> {
        self.seeds.iter().find_map(|seed| {
            let versions = seed.join("cache").join(marketplace).join(name);
            if let Some(version) = version
                && view.is_dir(&versions.join(version))
            {
                return Some(versions.join(version));
            }
            // Claude Code too passes over a seed that it cannot read.
            match view.children(&versions).as_deref() {
                Ok([only]) => Some(only.clone()),
                _ => None,
            }
        })
    }
}

/// The folders in a variable that is written like `PATH`. Relative ones do not count.
fn listed_folders(env: &Env, settings: &Settings, name: &str) -> Vec<PathBuf> {
    let Some(list) = variable(env, settings, name) else {
        return Vec::new();
    };
    let counts = |path: &Path| path.is_absolute() || path.starts_with("~");
    std::env::split_paths(&list)
        .filter(|path| counts(path))
        .map(|path| env.locate(path))
        .collect()
}

/// A project's settings have no say in where plugins come from.
fn variable(env: &Env, settings: &Settings, name: &str) -> Option<String> {
    let from_settings = settings
        .layers
        .iter()
        .rev()
        .filter(|layer| matches!(layer.level, SettingsLevel::User | SettingsLevel::Managed))
        .find_map(|layer| layer.get(&["env", name])?.as_str());
    match from_settings.or(env.var(name))? {
        "" => None,
        value => Some(value.to_owned()),
    }
}

const ALLOWED: &str = "strictKnownMarketplaces";
const BLOCKED: &str = "blockedMarketplaces";

/// The setting that forbids plugins from a marketplace with this `source`.
pub fn forbidding(settings: &Settings, source: &Value) -> Option<&'static str> {
    let is_named_in = |key: &str| {
        let (rules, _) = settings.managed(&[key])?;
        Some(rules.as_array()?.iter().any(|rule| names(rule, source)))
    };
    if is_named_in(BLOCKED) == Some(true) {
        return Some(BLOCKED);
    }
    if is_named_in(ALLOWED) == Some(false) {
        return Some(ALLOWED);
    }
    None
}

/// Whether a marketplace has a name that is, or looks like, one of Anthropic's, and no right to it.
pub fn poses_as_official(name: &str, source: &Value) -> bool {
    pattern!(LOOK_ALIKE, &FACTS.look_alike_marketplaces);
    let name = name.to_lowercase();
    if !FACTS.official_marketplaces.contains(&name) {
        return LOOK_ALIKE.is_match(&name);
    }
    !github_owner(source).is_some_and(|owner| owner.eq_ignore_ascii_case("anthropics"))
}

fn github_owner(source: &Value) -> Option<&str> {
    let repository = match source["source"].as_str()? {
        "github" => source["repo"].as_str()?,
        "git" if host(source)?.trim_start_matches("www.") == "github.com" => {
            source["url"].as_str()?.split_once("github.com")?.1
        }
        _ => return None,
    };
    repository.trim_start_matches([':', '/']).split('/').next()
}

fn names(rule: &Value, source: &Value) -> bool {
    match rule["source"].as_str() {
        Some("hostPattern") => is_match(&rule["hostPattern"], host(source)),
        Some("pathPattern") if source["source"] == "directory" || source["source"] == "file" => {
            is_match(&rule["pathPattern"], source["path"].as_str())
        }
        _ => ["source", "repo", "url", "path", "ref"]
            .into_iter()
            .all(|key| rule[key] == source[key]),
    }
}

fn is_match(pattern: &Value, text: Option<&str>) -> bool {
    let (Some(pattern), Some(text)) = (pattern.as_str(), text) else {
        return false;
    };
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text))
}

/// The host of `https://user@host/path` or `user@host:path`.
fn host(source: &Value) -> Option<&str> {
    if source["source"] == "github" {
        return Some("github.com");
    }
    let address = source["url"].as_str()?;
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split('/').next()?;
    authority.rsplit('@').next()?.split(':').next()
}

pub fn ids(plugins: &[&Plugin]) -> String {
    let ids: Vec<&str> = plugins.iter().map(|plugin| plugin.id.as_str()).collect();
    ids.join(", ")
}
