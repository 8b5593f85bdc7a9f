//! Our mod, which makes the skills of plugins and subagents obey `skillOverrides`: its files, and
//! whether Claude Code will run it.

use super::facts::is_newer;
use super::plugins::{self, Plugin};
use super::profile::Profile;
use super::settings::{PLUGINS, PLUGINS_ONLY, Settings, SettingsLevel};
use crate::disk::{self, View};
use crate::env::Env;
use crate::skill::candidate::Kind;
use std::path::PathBuf;

/// Its folder among the user's skills, from where Claude Code loads it with no further step.
pub const NAME: &str = "skillshelf-states";
pub const ID: &str = "skillshelf-states@skills-dir";
/// The setting that loads a mod before the others, so that it has a say in what they bring.
pub const LOAD_FIRST: &str = "prependPlugins";

const MANIFEST: &str = include_str!("../../../assets/mod/plugin.json");
/// The manifest comes last, so that Claude Code never finds half a mod.
const FILES: [(&str, &str); 3] = [
    (
        "hooks/register.js",
        include_str!("../../../assets/mod/register.js"),
    ),
    (
        "hooks/hooks.json",
        include_str!("../../../assets/mod/hooks.json"),
    ),
    (".claude-plugin/plugin.json", MANIFEST),
];

/// The settings with which neither the user's hooks nor their mods run.
pub const HOOK_SWITCHES: [&str; 2] = ["disableAllHooks", "allowManagedHooksOnly"];

#[derive(Clone, Debug, Default)]
pub struct StatesMod {
    pub folder: PathBuf,
    pub is_installed: bool,
    /// What in the settings keeps it from running, installed or not.
    pub obstacle: Option<String>,
    /// Its files that are missing, or are not those of this release.
    pub outdated: Vec<ModFile>,
}

#[derive(Clone, Debug)]
pub struct ModFile {
    pub path: PathBuf,
    pub text: &'static str,
    pub exists: bool,
}

/// Said where the mod runs, but may not shorten a subagent's entry.
pub const PROMPT_GUARDED: &str = "Under an organisation's policy, Claude Code lets no mod shorten a subagent, so it is sent in full. It can be turned off.";

/// The sentence for a mod that does not run, and `cause` is what it does instead.
pub fn not_running(cause: &str) -> String {
    format!(
        "The mod that turns down plugins' skills and subagents {cause}, so they are sent in full."
    )
}

impl StatesMod {
    /// Takes it out of `plugins`, so that it is no row of the shelf.
    pub fn take_from(
        plugins: &mut Vec<Plugin>,
        view: &View,
        env: &Env,
        settings: &Settings,
    ) -> StatesMod {
        let folder = env.claude_dir.join(Kind::Skill.folder()).join(NAME);
        let installed = plugins.extract_if(.., |plugin| plugin.id == ID).next();
        let version = installed.as_ref().and_then(|it| it.version.as_deref());

        let mut outdated = Vec::new();
        // What a newer skillshelf has written is left alone.
        if version.is_none_or(|version| !is_newer(version, &own_version())) {
            for (name, text) in FILES {
                let path = folder.join(name);
                let found = view.text(&path, disk::JSON_LIMIT);
                if !matches!(&found, Ok(Some(found)) if found == text) {
                    let exists = view.taken(&path);
                    outdated.push(ModFile { path, text, exists });
                }
            }
        }
        let is_whole = outdated.iter().all(|file| file.exists);
        StatesMod {
            folder,
            is_installed: is_whole
                && installed.is_some_and(|plugin| {
                    plugin.fault.as_ref().is_none_or(|fault| !fault.is_defect())
                }),
            obstacle: obstacle(env, settings),
            outdated,
        }
    }
}

/// Claude Code's own guard runs where there are managed settings or an organisation's account,
/// unless those settings name the mods to load first and leave it out.
pub fn is_prompt_guarded(settings: &Settings, profile: &Profile) -> bool {
    if let Some((first, _)) = settings.managed(&[LOAD_FIRST]) {
        let ids = first.as_array().into_iter().flatten();
        let mut ids = ids.filter_map(|id| id.as_str());
        return ids.any(|id| id.ends_with("sec-default@builtin"));
    }
    let mut layers = settings.layers.iter();
    profile.is_in_organisation
        || layers.any(|layer| layer.level == SettingsLevel::Managed && layer.has_keys())
}

fn own_version() -> String {
    let manifest: serde_json::Value =
        serde_json::from_str(MANIFEST).expect("the manifest is valid");
    manifest["version"].as_str().unwrap_or_default().to_owned()
}

fn obstacle(env: &Env, settings: &Settings) -> Option<String> {
    let setting = |key: &str, file: &PathBuf| {
        let cause = format!("cannot run with {key} as it is set in {}", env.show(file));
        Some(not_running(&cause))
    };
    for key in HOOK_SWITCHES {
        if let Some(layer) = settings.flag(key) {
            return setting(key, &layer.path);
        }
    }
    if let Some(layer) = settings.plugins_only(Kind::Skill) {
        return setting(PLUGINS_ONLY, &layer.path);
    }
    if let Some(key) = plugins::forbidding_skills_folders(settings) {
        let (_, layer) = settings.decide(&[key])?;
        return setting(key, &layer.path);
    }
    if let Some((value, layer)) = settings.decide(&[PLUGINS, ID])
        && *value != true
    {
        return setting(PLUGINS, &layer.path);
    }
    let mut variables = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"].into_iter();
    let variable = variables.find(|name| settings.var_is_on(env, name))?;
    Some(not_running(&format!("cannot run while {variable} is set")))
}
