//! What Copilot CLI's settings say about skills.

use crate::agent::copilot::COPILOT;
use crate::agent::inventory::search::Search;
use crate::agent::inventory::{OffSwitch, SwitchRule};
use crate::disk::configs::TrailingCommas;
use crate::words::capital;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Settings {
    /// By name. The files' lists are joined, so none can turn a skill back on.
    pub disabled: HashMap<String, OffSwitch>,
    /// From `copilot skill add`.
    pub added_folders: Vec<PathBuf>,
    /// Each with its switch, if it is off.
    pub plugins: Vec<(InstalledPlugin, Option<OffSwitch>)>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
struct File {
    disabled_skills: Vec<String>,
    skill_directories: Vec<PathBuf>,
    enabled_plugins: HashMap<String, bool>,
}

/// `config.json`, which Copilot CLI keeps for itself.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
struct State {
    trusted_folders: Vec<PathBuf>,
    installed_plugins: Vec<InstalledPlugin>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub struct InstalledPlugin {
    name: String,
    /// Empty for one that was installed from a folder or a repository.
    marketplace: String,
    enabled: bool,
    pub cache_path: PathBuf,
}

impl InstalledPlugin {
    pub fn id(&self) -> String {
        match self.marketplace.as_str() {
            "" => self.name.clone(),
            market => format!("{}@{market}", self.name),
        }
    }
}

impl Settings {
    /// As the terminal UI has them. A headless run ignores the project's files.
    pub fn load(search: &mut Search<'_>) -> Settings {
        let own = COPILOT.folder(search.env);
        let (user_path, state_path) = (own.join("settings.json"), own.join("config.json"));
        let user: File = read(search, &user_path);
        let state: State = read(search, &state_path);
        let mut settings = Settings {
            added_folders: user.skill_directories,
            ..Settings::default()
        };
        settings.disable(&user_path, user.disabled_skills);

        search.distrusts_project = !is_trusted(search, &state);
        if !search.distrusts_project {
            let top = search
                .up_to_git_root()
                .and_then(|mut folders| folders.pop());
            let folder = top.unwrap_or(&search.env.cwd).join(".github/copilot");
            for name in ["settings.json", "settings.local.json"] {
                let path = folder.join(name);
                settings.disable(&path, read::<File>(search, &path).disabled_skills);
            }
        }

        for mut plugin in state.installed_plugins {
            let (is_on, file) = if plugin.marketplace.is_empty() {
                (plugin.enabled, &state_path)
            } else {
                (
                    user.enabled_plugins.get(&plugin.id()) == Some(&true),
                    &user_path,
                )
            };
            let switch = OffSwitch::in_file(file, SwitchRule::Plugin(plugin.id()));
            plugin.cache_path = own.join(&plugin.cache_path);
            settings.plugins.push((plugin, (!is_on).then_some(switch)));
        }
        settings
    }

    fn disable(&mut self, file: &Path, names: Vec<String>) {
        for name in names {
            let switch = OffSwitch::in_file(file, SwitchRule::Name);
            self.disabled.entry(name).or_insert(switch);
        }
    }
}

fn read<T: DeserializeOwned + Default>(search: &mut Search<'_>, file: &Path) -> T {
    search
        .respelled_json(file, TrailingCommas::Allowed, in_camel_case)
        .unwrap_or_default()
}

/// `disabled_skills` is `disabledSkills`, and of the two the later counts.
fn in_camel_case(object: Map<String, Value>) -> Value {
    let respell = |key: &str| {
        let mut words = key.split('_');
        let first = words.next().unwrap_or_default().to_owned();
        first + &words.map(capital).collect::<String>()
    };
    object
        .into_iter()
        .map(|(key, value)| (respell(&key), value))
        .collect()
}

fn is_trusted(search: &Search<'_>, state: &State) -> bool {
    let holds_start = |folder: &PathBuf| search.env.cwd.starts_with(search.view.real(folder));
    search.env.var("COPILOT_ALLOW_ALL") == Some("true")
        || state.trusted_folders.iter().any(holds_start)
}
