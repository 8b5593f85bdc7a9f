//! The folders in which Claude Code keeps installed plugins and its copies of marketplaces.

use crate::agent::claude::settings::{Settings, SettingsLevel};
use crate::disk::View;
use crate::env::Env;
use std::path::{Path, PathBuf};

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
    pub(super) fn find(&self, view: &View, recorded: &str) -> PathBuf {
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

    /// A seed's copy of a plugin: of this version, or else of the only version that it has.
    pub(super) fn seeded(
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
pub(super) fn listed_folders(env: &Env, settings: &Settings, name: &str) -> Vec<PathBuf> {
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
