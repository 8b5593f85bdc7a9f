//! Codex's installed plugins, and the prefix that a plugin's manifest gives to the skills below it.

use super::config::Config;
use crate::agent::claude::plugins::paths;
use crate::agent::codex::CODEX;
use crate::agent::inventory::search::Search;
use crate::agent::inventory::{AgentSkill, OffSwitch, SwitchRule};
use crate::disk::View;
use crate::env::{leaf, parent, tidy};
use rayon::prelude::*;
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The first that a folder has is its manifest.
const MANIFESTS: [&str; 3] = [
    ".codex-plugin/plugin.json",
    ".claude-plugin/plugin.json",
    ".cursor-plugin/plugin.json",
];
/// A `plugin.json` at the top of a plugin comes before those, if its `$schema` starts so.
const PORTABLE_SCHEMAS: &str = "https://agent-plugins.org/schemas/";
const KNOWN_SCHEMA: &str = "1.0.0/plugin.schema.json";
/// Where `codex plugin add` puts the skills that it makes of a Claude Code plugin's commands.
const MIGRATED_COMMANDS: &str = ".codex-plugin/migrated-command-skills";

#[derive(Clone)]
pub struct Plugin {
    /// `PLUGIN@MARKET`.
    pub id: String,
    /// The prefix of its skills' names.
    pub name: String,
    pub market_folder: PathBuf,
    pub skills_folders: Vec<PathBuf>,
    /// Whether its skills lie exactly one folder down, as in a portable plugin.
    pub is_flat: bool,
    /// Set if a config turns it off.
    pub switch: Option<OffSwitch>,
}

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    name: String,
    #[serde(default)]
    skills: serde_json::Value,
}

impl Manifest {
    /// Codex takes a folder whose manifest it cannot read for no plugin.
    fn of(view: &View, folder: &Path) -> Option<Manifest> {
        let mut files = MANIFESTS.iter().map(|name| folder.join(name));
        let file = files.find(|file| view.is_file(file))?;
        let mut manifest: Manifest = view.json(&file).ok()??;
        if manifest.name.trim().is_empty() {
            manifest.name = leaf(folder);
        }
        Some(manifest)
    }

    /// Only a path that starts with `./` and stays in the plugin counts.
    fn skills_folders(&self, plugin: &Path) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for path in paths(&self.skills) {
            if path.starts_with("./") && !path.split('/').any(|part| part == "..") {
                folders.push(tidy(&plugin.join(path)));
            }
        }
        if folders.is_empty() {
            folders.push(plugin.join("skills"));
        }
        folders.push(plugin.join(MIGRATED_COMMANDS));
        folders.sort();
        folders
    }
}

/// A manifest in the Agent Plugins format.
#[derive(Deserialize)]
struct PortableManifest {
    #[serde(rename = "$schema")]
    schema: String,
    #[serde(default)]
    name: String,
}

impl PortableManifest {
    fn of(view: &View, folder: &Path) -> Option<PortableManifest> {
        let manifest: PortableManifest = view.json(&folder.join("plugin.json")).ok()??;
        manifest
            .schema
            .starts_with(PORTABLE_SCHEMAS)
            .then_some(manifest)
    }

    fn is_valid(&self) -> bool {
        let is_in_name = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.');
        self.schema.ends_with(KNOWN_SCHEMA)
            && !self.name.is_empty()
            && self.name.chars().all(is_in_name)
    }
}

/// Those that a config names and the cache holds, by market and then by name.
pub fn installed(search: &mut Search<'_>, config: &Config) -> Vec<Plugin> {
    let cache = CODEX.folder(search.env).join("plugins/cache");
    let mut plugins = Vec::new();
    for (id, off_in) in &config.plugins {
        let Some((name, market)) = id.rsplit_once('@') else {
            continue;
        };
        let market_folder = search.view.real(&cache.join(market));
        let Some(folder) = active_version(search, &market_folder.join(name)) else {
            continue;
        };
        let portable = PortableManifest::of(search.view, &folder);
        let is_flat = portable.is_some();
        let (name, skills_folders) = match (portable, Manifest::of(search.view, &folder)) {
            (Some(portable), _) if portable.is_valid() => {
                (portable.name, vec![folder.join("skills")])
            }
            (None, Some(manifest)) => (manifest.name.clone(), manifest.skills_folders(&folder)),
            _ => continue,
        };
        let off_in = off_in.as_ref().or(config.plugins_off.as_ref());
        plugins.push(Plugin {
            id: id.clone(),
            name,
            market_folder,
            skills_folders,
            is_flat,
            switch: off_in.map(|file| OffSwitch::in_file(file, SwitchRule::Plugin(id.clone()))),
        });
    }
    plugins.sort_by(|a, b| a.skills_folders.cmp(&b.skills_folders));
    plugins
}

/// `local`, or else the highest.
fn active_version(search: &mut Search<'_>, plugin: &Path) -> Option<PathBuf> {
    let mut versions = search.children(plugin);
    versions.retain(|folder| search.view.is_dir(folder));
    versions.into_iter().max_by_key(|folder| {
        let name = leaf(folder);
        (name == "local", semver::Version::parse(&name).ok(), name)
    })
}

/// Finds the nearest manifest above a skill, and looks in each folder only once.
#[derive(Default)]
pub struct Prefixes(HashMap<PathBuf, Option<String>>);

impl Prefixes {
    /// Most of the folders to look into are the skills' own, so that is done in parallel.
    pub fn look_beside(&mut self, view: &View, skills: &[AgentSkill]) {
        let folders = skills
            .par_iter()
            .filter_map(|skill| skill.real.as_deref().map(parent));
        self.0.par_extend(folders.map(|folder| {
            let name = Manifest::of(view, folder).map(|manifest| manifest.name);
            (folder.to_owned(), name)
        }));
    }

    pub fn of(&mut self, view: &View, real_file: &Path) -> Option<String> {
        real_file.ancestors().skip(1).find_map(|folder| {
            let name = self.0.entry(folder.to_owned());
            let name = name.or_insert_with(|| Some(Manifest::of(view, folder)?.name));
            name.clone()
        })
    }
}
