//! Plugins that come from no marketplace: those in a skills folder, and those that a variable names.

use super::plugin::{Origin, Plugin, PluginFault, manifest_path};
use super::{Finder, policy, store};
use crate::agent::claude::settings::Settings;
use crate::env::leaf;
use crate::skill::candidate::{Candidate, Kind, SKILL_FILE};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// What stands in the ids of these plugins where others have their marketplace.
const IN_SKILLS_FOLDER: &str = "skills-dir";
const FROM_VARIABLE: &str = "inline";

impl Finder<'_> {
    /// The plugins in `CLAUDE_CODE_PLUGIN_DIRS`.
    pub(super) fn named_by_variable(&mut self) -> Vec<Plugin> {
        let mut plugins = Vec::new();
        for folder in store::listed_folders(self.env, self.settings, "CLAUDE_CODE_PLUGIN_DIRS") {
            let mut roots = Vec::new();
            if !self.has_plugin_content(&folder) {
                roots = self.plugin_folders_in(&folder);
                roots.sort();
            }
            if roots.is_empty() {
                roots.push(folder);
            }
            for root in roots {
                plugins.push(self.open_loose(root, Origin::Variable, FROM_VARIABLE));
            }
        }
        plugins
    }

    /// The plugins in the personal skills folder, and then in the current folder's.
    pub(super) fn in_skills_folders(&mut self) -> Vec<Plugin> {
        let personal = self.env.claude_dir.join(Kind::Skill.folder());
        let mut plugins = self.in_skills_folder(&personal);
        let of_project = self.env.cwd.join(".claude").join(Kind::Skill.folder());
        if self.view.real(&of_project) == self.view.real(&personal) {
            return plugins;
        }
        for mut plugin in self.in_skills_folder(&of_project) {
            if !self.is_trusted {
                plugin.fault.get_or_insert(PluginFault::Untrusted);
            }
            plugins.push(plugin);
        }
        plugins
    }

    fn in_skills_folder(&mut self, folder: &Path) -> Vec<Plugin> {
        let forbidding = forbidding_skills_folders(self.settings);
        let mut plugins = Vec::new();
        for root in self.plugin_folders_in(folder) {
            let mut plugin = self.open_loose(root, Origin::SkillsFolder, IN_SKILLS_FOLDER);
            if let Some(key) = forbidding {
                plugin.fault = Some(PluginFault::Forbidden(key));
            }
            plugins.push(plugin);
        }
        plugins
    }

    fn open_loose(&self, root: PathBuf, origin: Origin, place: &str) -> Plugin {
        let id = format!("{}@{place}", leaf(&root));
        let mut plugin = Plugin::open_in(self.view, id, root, Value::Null);
        plugin.id = format!("{}@{place}", plugin.name);
        plugin.origin = origin;
        plugin.on_by_default = plugin.manifest["defaultEnabled"] != false;
        plugin
    }

    /// The folders in `folder` that have a manifest, unsorted as Claude Code leaves them.
    fn plugin_folders_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut folders = match self.view.children_as_stored(folder) {
            Ok(children) => children,
            Err(error) => {
                self.warn(folder, &error);
                return Vec::new();
            }
        };
        folders.retain(|child| self.view.is_file(&manifest_path(child)));
        folders
    }

    fn has_plugin_content(&self, folder: &Path) -> bool {
        let is_there = |name: &str| self.view.exists(&folder.join(name));
        self.view.is_file(&manifest_path(folder))
            || ["skills", "commands", "agents", "hooks", SKILL_FILE]
                .into_iter()
                .any(is_there)
    }
}

/// The skill at the top of a plugin in a skills folder loads as a plain skill, but goes when the
/// plugin is turned off.
pub fn tie_top_skills(plugins: &[Plugin], candidates: &mut [Candidate]) {
    for plugin in plugins {
        if plugin.origin != Origin::SkillsFolder {
            continue;
        }
        for skill in candidates.iter_mut() {
            if skill.entry.as_ref() == Some(&plugin.root) {
                skill.plugin = Some(plugin.id.clone());
            }
        }
    }
}

/// The managed setting that keeps every plugin in a skills folder from loading.
pub fn forbidding_skills_folders(settings: &Settings) -> Option<&'static str> {
    policy::forbidding(settings, &json!({ "source": IN_SKILLS_FOLDER }))
}
