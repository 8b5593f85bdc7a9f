//! What Copilot CLI's settings say about skills.

use crate::agent::inventory::search::Search;
use crate::agent::inventory::{Switch, SwitchRule};
use crate::agent::other::OtherAgent;
use crate::disk::configs::TrailingCommas;
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Settings {
    /// By name. The files' lists are joined, so none can turn a skill back on.
    pub disabled: HashMap<String, Switch>,
    /// From `copilot skill add`.
    pub added_folders: Vec<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
struct File {
    disabled_skills: Vec<String>,
    skill_directories: Vec<PathBuf>,
}

/// `config.json`, which Copilot CLI keeps for itself.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
struct State {
    trusted_folders: Vec<PathBuf>,
}

impl Settings {
    /// As the terminal UI has them. A headless run ignores the project's files.
    pub fn load(search: &mut Search<'_>) -> Settings {
        let own = OtherAgent::Copilot.folder(search.env);
        let mut settings = Settings::default();
        settings.added_folders = settings.add(search, &own.join("settings.json"));

        let state: Option<State> = search.json(&own.join("config.json"), TrailingCommas::Allowed);
        if is_trusted(search, &state.unwrap_or_default()) {
            let top = search
                .up_to_git_root()
                .and_then(|mut folders| folders.pop());
            let folder = top.unwrap_or(&search.env.cwd).join(".github/copilot");
            for name in ["settings.json", "settings.local.json"] {
                settings.add(search, &folder.join(name));
            }
        }
        settings
    }

    /// Takes in the skills that a file disables, and returns the folders that it adds.
    fn add(&mut self, search: &mut Search<'_>, path: &Path) -> Vec<PathBuf> {
        let Some(file) = search.json::<File>(path, TrailingCommas::Allowed) else {
            return Vec::new();
        };
        for name in file.disabled_skills {
            let entry = self.disabled.entry(name.clone());
            entry.or_insert(Switch::in_file(path, SwitchRule::Name(name)));
        }
        file.skill_directories
    }
}

fn is_trusted(search: &Search<'_>, state: &State) -> bool {
    let holds_start = |folder: &PathBuf| search.env.cwd.starts_with(search.view.real(folder));
    search.env.var("COPILOT_ALLOW_ALL") == Some("true")
        || state.trusted_folders.iter().any(holds_start)
}
