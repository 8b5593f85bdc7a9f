//! Where the text lies that can reach another agent's model, or run. Any of it may name a skill.

use super::Inventory;
use crate::agent::claude::memory;
use crate::agent::reach::{Reach, folders_below, own_paths};
use crate::agent::setup::Setup;
use crate::agent::switch::Configs;
use crate::disk::View;
use crate::env::Env;
use crate::skill::candidate::folder_or_file;
use serde_json::Value;
use std::path::{Path, PathBuf};

impl Inventory {
    /// Adds what a session in the current folder can reach. `setup` is this inventory's.
    pub fn add_reach_here(&self, setup: &Setup, reach: &mut Reach) {
        let env = &setup.env;
        for candidate in &setup.candidates {
            reach.paths.extend(own_paths(candidate));
        }
        reach.unread.extend_from_slice(&setup.blind_spots);
        self.add_own_folder(env, &self.agent.folder(env), reach);
        self.add_configs(env, setup.project(), reach);
        self.add_project(env, setup.project(), reach);
    }

    /// Adds what a session that starts as `env` does can reach besides.
    pub fn add_reach_elsewhere(&self, env: &Env, reach: &mut Reach) {
        let there = self.load_elsewhere(env, &View::default());
        for file in there.skills.iter().flat_map(|skill| &skill.real) {
            let mut known = self.skills.iter().flat_map(|skill| &skill.real);
            if !known.any(|known| known == file) {
                reach.paths.insert(folder_or_file(file).to_owned());
            }
        }
        there.add_configs(env, &env.cwd, reach);
        self.add_project(env, &env.cwd, reach);
    }

    /// With the files that they name, such as hooks' scripts and further instructions.
    fn add_configs(&self, env: &Env, project: &Path, reach: &mut Reach) {
        let mut configs = Configs::load(self, env, &View::default());
        for file in &self.configs {
            let Some(Value::Object(mut config)) = configs.files.swap_remove(file) else {
                // One that cannot be parsed is back in force as soon as it is mended.
                reach.paths.insert(file.clone());
                continue;
            };
            for key in self.rules().switch_keys {
                config.remove(*key);
            }
            let config = Value::Object(config);
            reach.add_named_files(env, project, &config, &Value::Null);
            if reach.texts.iter().all(|(known, _)| known != file) {
                reach.texts.push((file.clone(), config.to_string()));
            }
        }
    }

    /// The memory files in, above and below a project, and the agent's folders there.
    fn add_project(&self, env: &Env, project: &Path, reach: &mut Reach) {
        let mut folders: Vec<PathBuf> = project.ancestors().map(Path::to_owned).collect();
        // A session that started in the home folder does not make a project of all that is in it.
        if !env.real_home.starts_with(project) {
            folders.extend(folders_below(project));
        }
        for folder in folders {
            self.add_memory(env, &folder, reach);
            let own_folder = folder.join(self.agent.project_folder());
            if own_folder.is_dir() {
                self.add_own_folder(env, &own_folder, reach);
            }
        }
    }

    fn add_own_folder(&self, env: &Env, folder: &Path, reach: &mut Reach) {
        self.add_memory(env, folder, reach);
        for name in self.rules().in_own_folders {
            reach.paths.insert(folder.join(name));
        }
    }

    fn add_memory(&self, env: &Env, folder: &Path, reach: &mut Reach) {
        let names = self.rules().memory.iter();
        let files: Vec<PathBuf> = names
            .map(|name| folder.join(name))
            .filter(|file| file.exists())
            .collect();
        reach.paths.extend(files.iter().cloned());
        let imports = memory::with_imports(env, files).into_iter();
        reach.paths.extend(imports.map(|file| file.path));
    }
}
