//! Finds the plugins and marketplaces, and says which plugins cannot load.

mod dependencies;
mod hook_files;
mod installed;
mod loose;
mod manifest;
mod marketplace;
mod plugin;
mod policy;
mod store;
mod versions;

pub use dependencies::{Unmet, dependents, first_unmet};
pub use loose::{forbidding_skills_folders, tie_top_skills};
pub use manifest::{BadField, Expected};
pub use marketplace::{Marketplace, catalog_path, marketplace_entries};
pub use plugin::{DeadPath, Origin, Plugin, PluginFault, manifest_path, paths, within};
pub use store::{INSTALLED_FILE, MARKETPLACES_FILE, PluginStore};

use super::settings::Settings;
use crate::disk::{BlindSpot, View};
use crate::env::Env;
use serde_json::Value;
use std::fmt::Display;
use std::path::Path;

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
            Origin::Variable => earlier.is_on(self.settings),
            Origin::Marketplace | Origin::SkillsFolder => later.origin == Origin::SkillsFolder,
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
