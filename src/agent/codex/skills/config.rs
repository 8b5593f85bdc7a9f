//! What Codex's `config.toml` files say about skills.

use crate::agent::codex::CODEX;
use crate::agent::inventory::search::Search;
use crate::agent::inventory::{AgentSkill, OffSwitch, SwitchRule};
use crate::disk::JSON_LIMIT;
use crate::disk::configs::parse_toml;
use crate::env::leaf;
use crate::platform::Platform;
use crate::repo::Repo;
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

const CONFIG_FILE: &str = "config.toml";
const MANAGED_FILE: &str = "managed_config.toml";

/// The administrator's defaults, the user's file, those of a trusted project and the
/// administrator's managed file, each over the last.
#[derive(Default)]
pub struct Config {
    pub model: Option<String>,
    pub window: Option<usize>,
    pub max_tokens: Option<usize>,
    pub omit_descriptions: Option<bool>,
    /// The file that turns the bundled skills off.
    pub bundled_off: Option<PathBuf>,
    /// The file that turns the listing off.
    pub listing_off: Option<PathBuf>,
    /// By `PLUGIN@MARKET`, with the file that turns it off if one does.
    pub plugins: BTreeMap<String, Option<PathBuf>>,
    /// The file that turns all plugins off.
    pub plugins_off: Option<PathBuf>,
    pub switches: Switches,
    /// The project's `.codex` folders, nearest first.
    pub project_dirs: Vec<PathBuf>,
    /// What marks the top of a project.
    pub markers: Vec<String>,
    /// Whether each folder that has been asked about is trusted.
    trust: HashMap<PathBuf, bool>,
}

#[derive(Deserialize)]
struct File {
    model: Option<String>,
    model_context_window: Option<usize>,
    project_root_markers: Option<Vec<String>>,
    #[serde(default)]
    features: Features,
    #[serde(default)]
    skills: Skills,
    #[serde(default)]
    plugins: BTreeMap<String, Enabled>,
    #[serde(default)]
    projects: HashMap<PathBuf, Project>,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "a table")]
struct Features {
    omit_skill_descriptions: Option<bool>,
    plugins: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a table")]
struct Skills {
    max_context_tokens: Option<usize>,
    include_instructions: Option<bool>,
    bundled: Enabled,
    config: Vec<SkillEntry>,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "a table")]
struct Enabled {
    enabled: Option<bool>,
}

#[derive(Deserialize)]
#[serde(expecting = "a table")]
struct SkillEntry {
    name: Option<String>,
    path: Option<PathBuf>,
    enabled: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "a table")]
struct Project {
    trust_level: Option<String>,
}

impl Config {
    pub fn load(search: &mut Search<'_>) -> Config {
        let mut config = Config {
            markers: vec![".git".to_owned()],
            ..Config::default()
        };
        let admin_file = CODEX.admin_folder(search.env).join(CONFIG_FILE);
        let user_file = CODEX.folder(search.env).join(CONFIG_FILE);
        for path in [&admin_file, &user_file] {
            let Some(file) = search.toml::<File>(path) else {
                continue;
            };
            if *path == user_file {
                config.switches = Switches::new(search, path, &file.skills.config);
            }
            config.take_projects(search, &file);
            config.take(path, file);
        }

        let folders = config.project_folders(search);
        let user_dir = search.view.real(&CODEX.folder(search.env));
        for folder in folders.iter().rev() {
            let dir = folder.join(".codex");
            if search.view.real(&dir) == user_dir {
                continue;
            }
            let path = dir.join(CONFIG_FILE);
            if config.trusts(folder, folders[folders.len() - 1])
                && let Some(file) = search.toml(&path)
            {
                config.take(&path, file);
            }
            config.project_dirs.insert(0, dir);
        }

        let managed = match search.env.platform {
            Platform::Windows => user_file.with_file_name(MANAGED_FILE),
            Platform::Linux | Platform::MacOs => admin_file.with_file_name(MANAGED_FILE),
        };
        if let Some(file) = search.toml(&managed) {
            config.take(&managed, file);
        }
        note_profiles(search);
        config
    }

    /// What a project's own file cannot say.
    fn take_projects(&mut self, search: &Search<'_>, file: &File) {
        if let Some(markers) = &file.project_root_markers {
            self.markers.clone_from(markers);
        }
        for (folder, project) in &file.projects {
            if let Some(level) = &project.trust_level {
                let folder = search.view.real(folder);
                self.trust.insert(folder, level == "trusted");
            }
        }
    }

    fn take(&mut self, path: &Path, file: File) {
        let off_here = |is_on: bool| (!is_on).then(|| path.to_owned());
        self.model = file.model.or(self.model.take());
        self.window = file.model_context_window.or(self.window);
        self.max_tokens = file.skills.max_context_tokens.or(self.max_tokens);
        let omit = file.features.omit_skill_descriptions;
        self.omit_descriptions = omit.or(self.omit_descriptions);
        if let Some(is_on) = file.skills.bundled.enabled {
            self.bundled_off = off_here(is_on);
        }
        if let Some(is_on) = file.skills.include_instructions {
            self.listing_off = off_here(is_on);
        }
        if let Some(is_on) = file.features.plugins {
            self.plugins_off = off_here(is_on);
        }
        for (id, plugin) in file.plugins {
            let off = self.plugins.entry(id).or_default();
            if let Some(is_on) = plugin.enabled {
                *off = off_here(is_on);
            }
        }
    }

    /// From the start folder up to the top of the project. An empty `.git` folder is no top here.
    fn project_folders<'a>(&self, search: &Search<'a>) -> Vec<&'a Path> {
        let view = search.view;
        let marks = |path: PathBuf| {
            if path.ends_with(".git") && view.is_dir(&path) {
                return view.exists(&path.join("HEAD"));
            }
            view.exists(&path)
        };
        let is_top = |folder: &Path| self.markers.iter().any(|name| marks(folder.join(name)));
        search.up_to(is_top).unwrap_or(vec![&search.env.cwd])
    }

    /// The folder's own entry decides, else that of the project's top, else the main checkout's.
    fn trusts(&self, folder: &Path, top: &Path) -> bool {
        if let Some(&trusted) = self.trust.get(folder).or(self.trust.get(top)) {
            return trusted;
        }
        Repo::around(folder).is_some_and(|repo| self.trust.get(&repo.main) == Some(&true))
    }
}

/// Only `codex --profile NAME` lays `NAME.config.toml` over the user's file, so whether one counts
/// is not known.
fn note_profiles(search: &mut Search<'_>) {
    for path in search.children(&CODEX.folder(search.env)) {
        if leaf(&path).ends_with(".config.toml")
            && let Ok(Some(text)) = search.view.text(&path, JSON_LIMIT)
            && let Ok(profile) = parse_toml(&text)
            && (profile.contains_key("skills") || profile.contains_key("plugins"))
        {
            let file = search.env.show(&path);
            search.note_limit(format!(
                "skills are shown without {file}, which Codex reads only with --profile"
            ));
        }
    }
}

/// The user's `[[skills.config]]` entries. Of those that match a skill, the last one counts.
#[derive(Default)]
pub struct Switches {
    /// For each entry, the switch unless it says `enabled = true`.
    entries: Vec<Option<OffSwitch>>,
    last_by_name: HashMap<String, usize>,
    last_by_real_path: HashMap<PathBuf, usize>,
}

impl Switches {
    fn new(search: &Search<'_>, file: &Path, entries: &[SkillEntry]) -> Switches {
        let folder = CODEX.folder(search.env);
        let mut switches = Switches::default();
        for entry in entries {
            let position = switches.entries.len();
            let rule = match (&entry.name, &entry.path) {
                (Some(name), None) => {
                    let trimmed = name.trim().to_owned();
                    switches.last_by_name.insert(trimmed, position);
                    SwitchRule::Name
                }
                (None, Some(path)) => {
                    let real = search.view.real(&search.env.locate_from(&folder, path));
                    switches.last_by_real_path.insert(real, position);
                    SwitchRule::Path
                }
                (Some(_), Some(_)) | (None, None) => continue,
            };
            let switch = (!entry.enabled).then(|| OffSwitch::in_file(file, rule));
            switches.entries.push(switch);
        }
        switches
    }

    pub fn turning_off(&self, skill: &AgentSkill) -> Option<OffSwitch> {
        let by_name = self.last_by_name.get(&skill.name);
        let real = skill.real.as_ref();
        let by_path = real.and_then(|real| self.last_by_real_path.get(real));
        self.entries[*by_name.max(by_path)?].clone()
    }
}
